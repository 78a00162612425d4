import pytest
from pydantic import TypeAdapter

from world_record.draft import Draft
from world_record.editing import apply_edits
from world_record.edits import Edit, edit_json
from world_record.geometry import Box
from world_record.recipe import Recipe
from world_record.store.log import Cause, Step
from world_record.store.store import Store
from world_record.store.undoing import Undoing

EDITS = TypeAdapter(list[Edit])


class NothingGenerated:
    def find(self, features, object_id):
        return None

    def accept(self, features, edit):
        return (), ""


class Scribe:
    """Writes one world straight to the store, with no land."""

    def __init__(self, store, row=None):
        self.store = store
        self.id = (row or store.create("Vale", Recipe(seed=1, preset="blank"))).id

    @property
    def row(self):
        return self.store.world(self.id)

    def at(self, version=None):
        return self.store.features(self.row, version)

    def step(self, *edits):
        batch = EDITS.validate_python(edits)
        edited = apply_edits(Draft(self.at()), batch, NothingGenerated())
        step = Step("edit", Cause(text="typed"), edited.draft.changes(), tuple(map(edit_json, batch)))
        return step, edited.changed_ids

    def edit(self, *edits):
        step, ids = self.step(*edits)
        self.store.commit(self.row, [step], {})
        return ids

    def create(self, kind="tower", at=(0, 0), **fields):
        return self.edit({"op": "create", "kind": kind, "at": at, **fields})[0]

    def update(self, object_id, **fields):
        return self.edit({"op": "update", "id": object_id, **fields})

    def remove(self, object_id):
        return self.edit({"op": "remove", "id": object_id})

    def revert(self, action, count=1):
        steps = (
            Undoing(self.store.database, self.row, Cause(text=action)).reverts(Draft(self.at()), action, count).steps
        )
        self.store.commit(self.row, steps, {})
        return len(steps)

    def fork(self, version=None):
        return Scribe(self.store, self.store.fork(self.row, "fork", version))

    def near(self, point, version=None):
        return [feature.id for feature in self.at(version).touching(Box.around(point, 1))]

    def everything(self, version=None):
        return {feature.id: feature for feature in self.at(version).touching(Box.around((0, 0), 10_000_000))}


@pytest.fixture
def store(database_url):
    store = Store(database_url)
    yield store
    store.close()


@pytest.fixture
def vale(store):
    """A world in each sort of database."""
    return Scribe(store)


@pytest.fixture
def sketch(sqlite_url):
    """A world for tests that do not depend on the database."""
    store = Store(sqlite_url)
    yield Scribe(store)
    store.close()
