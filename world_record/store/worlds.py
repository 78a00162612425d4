"""The list of worlds, and which world was forked from which."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Connection, bindparam, literal, select

from world_record.errors import NotFoundError
from world_record.recipe import Recipe
from world_record.store.log import moment, now_ms
from world_record.store.named_checkpoints import hand_down
from world_record.store.tables import NO_LAST_VERSION, lineage, worlds
from world_record.store.tenure import Tenure
from world_record.values import storable

ID_BYTES = 6


@dataclass(frozen=True)
class WorldRow:
    """A world as it stood when it was read."""

    key: int
    id: str
    name: str
    recipe: Recipe
    version: int
    tick: int
    parent: str | None
    forked_at: int | None
    created_at: datetime
    tenure: Tenure
    playing: bool
    """Whether ticks pass by themselves."""

    def checked(self, version: int | None) -> int:
        """The version, or the newest for None."""
        if version is not None and not 0 <= version <= self.version:
            raise NotFoundError(f"the world has no version {version}; its versions run from 0 to {self.version}")
        return self.version if version is None else version


_VISIBLE = select(worlds).where(~worlds.c.hidden).order_by(worlds.c.key)
_BY_ID = _VISIBLE.where(worlds.c.id == bindparam("id"))


def read_world(connection: Connection, world_id: str, *, lock: bool = False) -> WorldRow:
    """With `lock`, other writers to this world wait until the transaction ends."""
    query = _BY_ID.with_for_update(key_share=True) if lock else _BY_ID
    row = connection.execute(query, {"id": world_id}).first() if _could_be_stored(world_id) else None
    if row is None:
        raise NotFoundError(f"there is no world {world_id[:80]!r}")
    return _world(row)


def list_worlds(connection: Connection, after_key: int, limit: int | None, name: str | None) -> list[WorldRow]:
    if name is not None and not _could_be_stored(name):
        return []
    # A cursor may be any number, and PostgreSQL would refuse one that the column cannot hold.
    wanted = [worlds.c.key > literal(after_key, BigInteger), *([] if name is None else [worlds.c.name == name])]
    return [_world(row) for row in connection.execute(_VISIBLE.where(*wanted).limit(limit))]


def insert_world(connection: Connection, name: str, recipe: Recipe, **fork: Any) -> WorldRow:
    values: dict[str, Any] = {"id": secrets.token_hex(ID_BYTES), "name": name, "recipe": recipe.model_dump(mode="json")}
    values |= {"version": 0, "tick": 0, "hidden": False, "created_ms": now_ms()} | fork
    world = _world(connection.execute(worlds.insert().returning(worlds), values).one())
    own_rows = {"world": world.key, "source": world.key, "first": world.version + 1, "last": NO_LAST_VERSION}
    connection.execute(lineage.insert(), own_rows)
    return world


def insert_fork(connection: Connection, parent: WorldRow, name: str, version: int, tick: int, **more: Any) -> WorldRow:
    fork = insert_world(
        connection, name, parent.recipe, parent=parent.id, forked_at=version, version=version, tick=tick, **more
    )
    inherited = connection.execute(select(lineage).where(lineage.c.world == parent.key, lineage.c.first <= version))
    if rows := [{**row, "world": fork.key, "last": min(row["last"], version)} for row in inherited.mappings()]:
        connection.execute(lineage.insert(), rows)
    hand_down(connection, parent.key, fork.key, version, tick)
    return fork


def list_forks(connection: Connection, world: WorldRow) -> list[WorldRow]:
    """Its forks and theirs, oldest first. One whose parent was deleted counts as a fork of the ancestor before that."""
    forks = []
    visible_parent: dict[str, tuple[str, int]] = {world.id: (world.id, NO_LAST_VERSION)}
    later = select(worlds).where(worlds.c.key > world.key, worlds.c.parent.is_not(None)).order_by(worlds.c.key)
    for row in connection.execute(later):
        if row.parent in visible_parent:
            parent, shared = visible_parent[row.parent][0], min(visible_parent[row.parent][1], row.forked_at)
            visible_parent[row.id] = (parent, shared) if row.hidden else (row.id, NO_LAST_VERSION)
            forks += [] if row.hidden else [replace(_world(row), parent=parent, forked_at=shared)]
    return forks


def update_world(connection: Connection, world_key: int, **values: Any) -> None:
    connection.execute(worlds.update().where(worlds.c.key == world_key), values)


def _world(row: Any) -> WorldRow:
    recipe, created_at, tenure = Recipe.model_validate(row.recipe), moment(row.created_ms), Tenure.of(row)
    fields = row.key, row.id, row.name, recipe, row.version, row.tick, row.parent, row.forked_at, created_at
    return WorldRow(*fields, tenure, tenure.is_playing)


def _could_be_stored(text: str) -> bool:
    try:
        storable(text)
    except ValueError:
        return False
    return True
