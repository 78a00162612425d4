"""Changes that have been worked out and shown, and may yet be accepted."""

import hashlib
import re

from sqlalchemy import select

from world_record.errors import ConflictError, NotFoundError
from world_record.store.database import Database
from world_record.store.log import now_ms
from world_record.store.tables import previews
from world_record.store.worlds import WorldRow

LIFETIME_MS = 7 * 24 * 3600 * 1000
ID_BYTES = 8


class Previews:
    """A preview's id begins with the version that it was made on, so an outdated one need not be kept."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, world: WorldRow, body: str) -> str:
        preview_id = f"{world.version}-{hashlib.blake2b(body.encode(), digest_size=ID_BYTES).hexdigest()}"
        outdated = (previews.c.version < world.version) | (previews.c.created_ms < now_ms() - LIFETIME_MS)
        row = {"world": world.key, "id": preview_id, "version": world.version, "created_ms": now_ms(), "body": body}
        with self._database.writing() as connection:
            connection.execute(previews.delete().where(previews.c.world == world.key, outdated))
            connection.execute(self._database.insert(previews).on_conflict_do_nothing(), row)
        return preview_id

    def get(self, world: WorldRow, preview_id: str) -> str:
        if form := re.fullmatch("([0-9]{1,9})-[0-9a-f]+", preview_id):
            if int(form[1]) < world.version:
                raise ConflictError(
                    f"the preview was made at version {form[1]}, and the world is now at {world.version}"
                )
            query = select(previews.c.body).where(previews.c.world == world.key, previews.c.id == preview_id)
            with self._database.reading() as connection:
                if body := connection.scalar(query):
                    return str(body)
        raise no_such_preview(preview_id)


def no_such_preview(preview_id: str) -> NotFoundError:
    return NotFoundError(f"this world has no preview {preview_id[:80]!r}")
