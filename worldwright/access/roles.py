"""Which person has which role in which world."""

from collections.abc import Mapping

from pydantic import BaseModel, Field
from sqlalchemy import bindparam, select

from world_record.store.database import Database
from worldwright.access.caller import EVERY_WORLD, ROLES, Caller, Role
from worldwright.access.tables import roles

_GRANTED = select(roles).where(roles.c.role.is_not(None))
_OF_PERSON = _GRANTED.where(roles.c.name == bindparam("name"))


class Grant(BaseModel, frozen=True, from_attributes=True):
    name: str
    world: str = Field(description='A world\'s id, or "*" for every world, present and future.')
    role: Role


class Holdings:
    """One caller's roles, as they were when read."""

    def __init__(self, by_world: Mapping[str, Role]) -> None:
        self._by_world = by_world

    @property
    def sees_everything(self) -> bool:
        return EVERY_WORLD in self._by_world

    def role_in(self, world_id: str) -> Role | None:
        held = [self._by_world[key] for key in (world_id, EVERY_WORLD) if key in self._by_world]
        return max(held, key=ROLES.index) if held else None


class Roles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, caller: Caller) -> Holdings:
        if caller.rank == "admin":
            return Holdings({EVERY_WORLD: "owner"})
        with self._database.reading() as connection:
            return Holdings({row.world: row.role for row in connection.execute(_OF_PERSON, {"name": caller.name})})

    def listed(self, world_id: str | None = None) -> list[Grant]:
        """All of them, or those that apply in one world."""
        query = _GRANTED if world_id is None else _GRANTED.where(roles.c.world.in_([world_id, EVERY_WORLD]))
        with self._database.reading() as connection:
            return [Grant.model_validate(row) for row in connection.execute(query.order_by("name", "world"))]

    def set(self, name: str, world_id: str, role: Role | None) -> None:
        insert = self._database.insert(roles).values(name=name, world=world_id, role=role)
        with self._database.writing() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["name", "world"], set_={"role": role}))

    def claim(self, name: str, world_id: str) -> None:
        """Makes the maker of a world its owner, once."""
        insert = self._database.insert(roles).values(name=name, world=world_id, role="owner")
        with self._database.writing() as connection:
            connection.execute(insert.on_conflict_do_nothing())
