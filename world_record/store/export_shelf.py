"""A server's export jobs and their files, kept where each of its processes can find them."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

from sqlalchemy import select

from world_record.store.database import Database
from world_record.store.log import Json, now_ms
from world_record.store.tables import export_parts, exports

PART_BYTES = 2**21
"""Each part is a transaction of its own, so that a large file keeps no edit waiting."""


class ShelvedExport(NamedTuple):
    id: str
    owner: str
    request: str | None
    state: Json
    seen_ms: int
    """When its process last told of it."""
    finished: bool


class ExportShelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, export: ShelvedExport) -> ShelvedExport:
        """Returns an earlier one instead, if its owner has made the same request."""
        with self._database.writing(alone=True) as connection:
            same = select(exports).where(exports.c.owner == export.owner, exports.c.request == export.request)
            if export.request and (earlier := connection.execute(same).first()):
                return ShelvedExport(*earlier)
            connection.execute(exports.insert(), export._asdict())
        return export

    def all(self) -> list[ShelvedExport]:
        """The last heard of first."""
        with self._database.reading() as connection:
            rows = connection.execute(select(exports).order_by(exports.c.seen_ms.desc()))
            return [ShelvedExport(*row) for row in rows]

    def tell(self, export_id: str, state: Json, *, finished: bool = False) -> bool:
        """False if it has been deleted, or is finished already."""
        update = exports.update().where(exports.c.id == export_id, ~exports.c.finished)
        with self._database.writing() as connection:
            return connection.execute(update.values(state=state, finished=finished, seen_ms=now_ms())).rowcount > 0

    def keep_file(self, export_id: str, file: BinaryIO) -> None:
        """It stops if the export is deleted meanwhile."""
        alive = exports.update().where(exports.c.id == export_id)
        for number, body in enumerate(iter(partial(file.read, PART_BYTES), b"")):
            with self._database.writing() as connection:
                if not connection.execute(alive.values(seen_ms=now_ms())).rowcount:
                    return
                connection.execute(export_parts.insert(), {"export": export_id, "number": number, "body": body})

    def file(self, export_id: str) -> Iterator[bytes]:
        number, query = 0, select(export_parts.c.body).where(export_parts.c.export == export_id)
        while True:
            with self._database.reading() as connection:
                body = connection.scalar(query.where(export_parts.c.number == number))
            if body is None:
                return
            yield body
            number += 1

    def delete(self, export_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(select(exports.c.id).where(exports.c.id == export_id).with_for_update())
            connection.execute(export_parts.delete().where(export_parts.c.export == export_id))
            connection.execute(exports.delete().where(exports.c.id == export_id))
