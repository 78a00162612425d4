"""A database of worlds, with the model and the caches that serve them."""

import copy
import os
import secrets
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Self

from platformdirs import user_data_path
from pydantic import Field, TypeAdapter

from assistant.gateway import TIMEOUT_S
from world_record.catalogue import KINDS, Kind
from world_record.errors import InputError, NotFoundError
from world_record.recipe import Brief, Preset, Recipe
from world_record.store.worlds import WorldRow
from world_record.team_kinds import read_entries
from worldwright import inputs
from worldwright.access.budget import Budget, daily_allowance
from worldwright.access.caller import Caller, Role
from worldwright.access.managing import Access
from worldwright.access.roles import Holdings
from worldwright.inputs import checking
from worldwright.services import Services
from worldwright.simulation.lives import EngineName
from worldwright.world import World

DEFAULT_CACHE_MB = 128
RANDOM_SEEDS = 2**31
"""A seed that we pick stays short enough to type, and exact in JavaScript."""
_SECONDS: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(gt=0, le=3_600)])


def default_database() -> str:
    return os.environ.get("WORLDWRIGHT_DB") or str(user_data_path("worldwright") / "worlds.db")


class Studio:
    """`db` is a SQLAlchemy URL or the path of a SQLite file. `model` and `planner_model` are litellm names.

    `adapter` is the folder of a team's own tuning of the embedded model. No model is loaded until a command needs it.
    With `engine="reference"` the exact teachers move the creatures, in place of the learned engine and policy.
    `model_timeout` is the seconds that each attempt at a hosted model may take.
    The two daily limits are the budget for hosted models, which all users of the database draw on.
    """

    def __init__(
        self,
        db: str | Path | None = None,
        *,
        model: str | None = None,
        adapter: str | Path | None = None,
        planner_model: str | None = None,
        cache_mb: int | None = None,
        engine: EngineName = "learned",
        model_timeout: float | None = None,
        model_calls_per_day: int | None = None,
        model_tokens_per_day: int | None = None,
    ) -> None:
        if adapter and not Path(adapter).is_dir():
            raise InputError(f"there is no adapter folder {adapter}")
        tuning = Path(adapter) if adapter else None
        cache_bytes = (cache_mb or DEFAULT_CACHE_MB) * 2**20
        with checking("model_timeout"):
            timeout_s = _SECONDS.validate_python(
                model_timeout or os.environ.get("WORLDWRIGHT_MODEL_TIMEOUT") or TIMEOUT_S
            )
        allowance = daily_allowance(model_calls_per_day, model_tokens_per_day)
        self._services = Services(
            db or default_database(), model, tuning, planner_model, timeout_s, cache_bytes, engine, allowance
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._services.close()

    def acting_as(self, caller: Caller) -> Self:
        """The same Studio with one person's rights and name, which every World opened from it keeps."""
        theirs = copy.copy(self)
        theirs._services = self._services.acting_as(caller)
        return theirs

    @property
    def caller(self) -> Caller:
        return self._services.caller

    @property
    def access(self) -> Access:
        """Tokens and roles."""
        return Access(self._services)

    def roles(self) -> Holdings:
        """The caller's own."""
        return self._services.roles.of(self.caller)

    @property
    def budget(self) -> Budget:
        """For hosted models: its `allowance`, and what is `used()` and `left()` today."""
        return self._services.budget

    @property
    def database(self) -> str:
        """Where the worlds are kept, without any password."""
        return str(self._services.store.database)

    def create(
        self,
        name: str,
        *,
        seed: int | None = None,
        preset: Preset = "natural",
        brief: Brief | Mapping[str, str] | None = None,
        prompt: str | None = None,
        idempotency_key: str | None = None,
    ) -> World:
        """A new world. `prompt` says in words what `brief` says in choices; where both speak, `brief` counts."""
        services = self._services
        services.require_maker()
        with checking("name"):
            name = inputs.WORLD_NAME.validate_python(name)
        with checking("brief"):
            chosen = Brief.model_validate(brief or {}).model_dump(exclude_unset=True)
        with checking("prompt"):
            prompt = inputs.COMMAND_TEXT.validate_python(prompt) if prompt else None
        decider = {"decider": services.planner_model} if services.planner_model else {}
        with checking("world"):
            recipe = Recipe(seed=secrets.randbelow(RANDOM_SEEDS) if seed is None else seed, preset=preset, **decider)
        ticket = services.ticket("", idempotency_key, name, seed, preset, chosen, prompt)
        if prompt and not services.store.first_answer(ticket):
            chosen = services.gateway.imagine(prompt).model_dump() | chosen
        made = services.store.create(name, recipe.model_copy(update={"brief": Brief(**chosen)}), ticket)
        return World(services, services.claim(made))

    def restore(
        self, archive: str | Path | BinaryIO, *, name: str | None = None, progress: Callable[[int], None] | None = None
    ) -> World:
        """The world of an archive, with any forks that it holds. A damaged or too new one leaves nothing behind."""
        from worldwright.history.archive.restoring import restore

        return World(self._services, restore(self._services, archive, name, progress))

    def get(self, world_id: str, *, role: Role = "viewer") -> World:
        """`role` is the least that the caller must have in it."""
        self._services.require(world_id, role)
        return World(self._services, self._services.world(world_id))

    def open(self, id_or_name: str) -> World:
        try:
            return self.get(id_or_name)
        except NotFoundError:
            namesakes = self._visible(0, 10, id_or_name)
            if not namesakes:
                raise
        if len(namesakes) > 1:
            ids = ", ".join(world.id for world in namesakes)
            raise InputError(f"several worlds are named {id_or_name!r}; give one of their ids: {ids}")
        return World(self._services, namesakes[0])

    def delete(self, world_id: str, *, idempotency_key: str | None = None) -> None:
        """Hides the world. Its forks stay whole."""
        self._services.require(world_id, "owner")
        self._services.store.hide(world_id, self._services.ticket("", idempotency_key, "delete", world_id))

    def worlds(self, *, after_key: int = 0, limit: int | None = None) -> list[World]:
        """Oldest first. To page, pass the last one's `opened.key`."""
        return [World(self._services, self._services.as_running(row)) for row in self._visible(after_key, limit)]

    def kinds(self) -> list[Kind]:
        self._services.store.kinds.catch_up()
        return list(KINDS.values())

    def add_kinds(self, document: str | bytes) -> list[Kind]:
        """Adds the kinds and words of a YAML document to this database, for all its worlds."""
        self._services.require_admin("adding kinds")
        return self._services.store.kinds.add(read_entries(document))

    def _visible(self, after_key: int, limit: int | None, name: str | None = None) -> list[WorldRow]:
        held = self.roles()
        rows = self._services.store.worlds(
            after_key=after_key, limit=limit if held.sees_everything else None, name=name
        )
        return [row for row in rows if held.role_in(row.id)][:limit]


@cache
def _shared_studio(db: str, model: str | None, engine: EngineName) -> Studio:
    return Studio(db, model=model, engine=engine)


def create(
    name: str, *, db: str | Path | None = None, model: str | None = None, engine: EngineName = "learned", **recipe: Any
) -> World:
    """Studio.create, on a Studio that lasts as long as the process."""
    return _shared_studio(str(db or default_database()), model, engine).create(name, **recipe)


def open(
    id_or_name: str, *, db: str | Path | None = None, model: str | None = None, engine: EngineName = "learned"
) -> World:
    """Studio.open, on a Studio that lasts as long as the process."""
    return _shared_studio(str(db or default_database()), model, engine).open(id_or_name)
