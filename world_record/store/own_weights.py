"""Weights that were trained for one world. Its forks inherit them, and its archive carries them."""

import re

from sqlalchemy import select

from world_record.errors import InputError, LimitError
from world_record.store.database import Database
from world_record.store.tables import weights, worlds
from world_record.store.worlds import WorldRow

MAX_WEIGHTS_BYTES = 256 * 2**20
NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,79}")


class OwnWeights:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, world: WorldRow, name: str, body: bytes) -> None:
        if not NAME.fullmatch(name):
            raise InputError("a name of weights is up to 80 letters a-z, digits, dots, dashes or underscores")
        if len(body) > MAX_WEIGHTS_BYTES:
            raise LimitError(f"a file of weights is at most {MAX_WEIGHTS_BYTES // 2**20} MiB")
        insert = self._database.insert(weights).values(world=world.key, name=name, body=body)
        with self._database.writing() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["world", "name"], set_={"body": body}))

    def get(self, world: WorldRow, name: str) -> bytes | None:
        if (owner := self.owners(world).get(name)) is None:
            return None
        query = select(weights.c.body).where(weights.c.world == owner, weights.c.name == name)
        with self._database.reading() as connection:
            body: bytes | None = connection.scalar(query)
        return body

    def names(self, world: WorldRow) -> list[str]:
        return sorted(self.owners(world))

    def owners(self, world: WorldRow) -> dict[str, int]:
        """By name, the key of the world itself or else of the nearest ancestor that has such weights."""
        owners: dict[str, int] = {}
        world_id: str | None = world.id
        with self._database.reading() as connection:
            while row := connection.execute(select(*worlds.c["key", "parent"]).where(worlds.c.id == world_id)).first():
                names = connection.scalars(select(weights.c.name).where(weights.c.world == row.key))
                owners, world_id = dict.fromkeys(names, row.key) | owners, row.parent
        return owners
