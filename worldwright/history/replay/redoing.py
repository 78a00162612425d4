"""Works one entry of the log out again, and compares it with what the log says that it did."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from world_record.draft import Draft
from world_record.editing import apply_edits
from world_record.edits import PlanEdit
from world_record.errors import WorldwrightError, describe_faults
from world_record.features import Change, FeatureSource, WorldObject
from world_record.patches import Patch
from world_record.plan_edits import Fixture
from world_record.store.digests import canonical_json
from worldwright import inputs
from worldwright.history.replay.rebuilt import Rebuilt

if TYPE_CHECKING:
    from worldwright.streaming.lands import LandMaker

SHOWN_CHARS = 120


class UnlikeError(Exception):
    """The entry does not do what the log says that it did."""


class LateGenerator:
    """Most edits never ask the generator, which takes seconds to load."""

    def __init__(self, maker: Callable[[], "LandMaker"]) -> None:
        self._maker = maker

    def find(self, features: FeatureSource, object_id: str) -> WorldObject | None:
        return self._maker().find(features, object_id)

    def accept(self, features: FeatureSource, edit: PlanEdit) -> tuple[tuple[Fixture, ...], str]:
        return self._maker().accept(features, edit)

    def holds_grid(self, grid: str) -> bool:
        return self._maker().holds_grid(grid)


def redo(row: Mapping[str, Any], world: Rebuilt, generator: LateGenerator) -> Sequence[Change]:
    try:
        changes = _changes(row, world, generator)
        patches = [Patch.of(change).model_dump(exclude_defaults=True) for change in changes]
    except ValidationError as error:
        raise UnlikeError(f"it cannot be read: {describe_faults(error.errors())}") from None
    except WorldwrightError as error:
        raise UnlikeError(f"it can no longer be applied: {error}") from None
    if patches != row["changes"]:
        raise UnlikeError(_first_difference(patches, row["changes"]))
    return changes


def _changes(row: Mapping[str, Any], world: Rebuilt, generator: LateGenerator) -> Sequence[Change]:
    if row["edits"]:
        return apply_edits(Draft(world), inputs.EDITS.validate_python(row["edits"]), generator).draft.changes()
    if row["reverts"]:
        patches = [patch.inverse() for patch in world.patches(row["reverts"])]
    else:  # a merge, whose source may be gone by now: its patches are all there is, and they must fit
        patches = [Patch.model_validate(patch) for patch in row["changes"]]
    changes = (Change(present := world.get(patch.id), patch.applied_to(present)) for patch in patches)
    return [change for change in changes if any(change)]


def _first_difference(replayed: list[dict[str, Any]], stored: list[dict[str, Any]]) -> str:
    nothing: dict[str, Any] = {"id": "nothing more"}
    now, then = next(pair for pair in zip_longest(replayed, stored, fillvalue=nothing) if pair[0] != pair[1])
    if now["id"] != then.get("id"):
        return f"the replay changes {now['id']}, and the log says {then.get('id')}"
    side = "after" if now.get("after") != then.get("after") else "before"
    new, old = now.get(side) or {}, then.get(side) or {}
    name = next((name for name in new | old if new.get(name) != old.get(name)), "type")
    values = (canonical_json(each.get(name))[:SHOWN_CHARS] for each in (new, old))
    return "{} of {} {} it is {} in the replay, and {} in the log".format(name, now["id"], side, *values)
