"""Land that is made afresh from the record, and for which no model is ever asked."""

from typing import NoReturn

from planner.choosing import PRIORS_NAME, Decider
from planner.model_decider import ModelDecider
from world_record.store.shelf import Shelf
from world_record.store.store import Store
from worldwright.streaming.lands import Lands

CACHE_BYTES = 64 * 2**20


class _StoredAnswers:
    """Where none is stored, the priors' answer stands in for now and is not kept."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def get(self, key: str) -> str | None:
        return self._shelf.get(key)

    def put(self, key: str, text: str) -> str:
        return text


class OfflineLands(Lands):
    def __init__(self, store: Store) -> None:
        super().__init__(store, CACHE_BYTES)

    def _decider(self, name: str) -> Decider:
        if name != PRIORS_NAME and name not in self._deciders:
            self._deciders[name] = ModelDecider(name, _never, _StoredAnswers(self._store.answers), max_calls_per_hour=0)
        return self._deciders[name]


def _never(*_: object) -> NoReturn:
    raise AssertionError("a decider that is allowed no calls has made one")
