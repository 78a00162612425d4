"""A day's allowance of hosted model calls. It is kept in the database, so all processes share it across restarts."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter
from sqlalchemy import select

from world_record.store.database import Database
from worldwright.access.tables import model_usage
from worldwright.errors import TooManyError
from worldwright.inputs import checking
from worldwright.metrics import MODEL_CALLS, MODEL_TOKENS

DAY_S = 86_400


class Usage(NamedTuple):
    calls: int
    tokens: int


DEFAULT_ALLOWANCE = Usage(calls=5_000, tokens=20_000_000)
_AMOUNT: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=0, lt=2**62)])


def daily_allowance(calls: int | None, tokens: int | None) -> Usage:
    """What is not given comes from the environment, so that every command keeps to the server's budget."""
    return Usage(_amount("calls", calls), _amount("tokens", tokens))


def _amount(unit: str, given: int | None) -> int:
    variable = f"WORLDWRIGHT_MODEL_{unit.upper()}_PER_DAY"
    with checking(variable if given is None else f"model_{unit}_per_day"):
        return _AMOUNT.validate_python(
            os.environ.get(variable) or getattr(DEFAULT_ALLOWANCE, unit) if given is None else given
        )


class Budget:
    """The gateway's meter. A day runs from midnight UTC."""

    def __init__(
        self, database: Database, allowance: Usage, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.allowance = allowance
        self._database, self._clock = database, clock

    def used(self) -> Usage:
        query = select(model_usage.c.calls, model_usage.c.tokens).where(model_usage.c.day == self._today())
        with self._database.reading() as connection:
            return Usage(*connection.execute(query).first() or (0, 0))

    def left(self) -> Usage:
        return Usage(*(max(0, allowed - used) for allowed, used in zip(self.allowance, self.used(), strict=True)))

    def admit(self, model: str, *, hosted: bool) -> None:
        """Takes one call, before it is made: a call that fails may be billed too."""
        if hosted:
            calls, tokens = model_usage.c.calls, model_usage.c.tokens
            within = (model_usage.c.day == self._today(), calls < self.allowance.calls, tokens < self.allowance.tokens)
            opening = self._database.insert(model_usage).values(day=self._today(), calls=0, tokens=0)
            with self._database.writing() as connection:
                connection.execute(opening.on_conflict_do_nothing())
                taken = connection.execute(model_usage.update().where(*within).values(calls=calls + 1)).rowcount
            if not taken:
                raise self._spent()
        MODEL_CALLS.labels(model).inc()

    def record(self, model: str, read: int, written: int, *, hosted: bool) -> None:
        MODEL_TOKENS.labels(model, "input").inc(read)
        MODEL_TOKENS.labels(model, "output").inc(written)
        if hosted:
            today = model_usage.update().where(model_usage.c.day == self._today())
            with self._database.writing() as connection:
                connection.execute(today.values(tokens=model_usage.c.tokens + read + written))

    def _today(self) -> str:
        return self._clock().date().isoformat()

    def _spent(self) -> TooManyError:
        unit = "calls" if self.used().calls >= self.allowance.calls else "tokens"
        return TooManyError(
            f"Today's budget of {getattr(self.allowance, unit):,} hosted model {unit} is spent, so nothing was "
            f"changed. It starts afresh at midnight UTC, or the setting model_{unit}_per_day raises it. "
            "Typed edits need no model.",
            DAY_S - int(self._clock().timestamp()) % DAY_S,
        )
