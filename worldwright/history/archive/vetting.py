"""What a checksum cannot show: that what an archive holds is something this release could have written."""

import json
import math
from typing import Any

from pydantic import BaseModel, TypeAdapter

from assistant.results import Context
from planner.plans import RegionPlan, TilePlan
from world_record.attributes import Attributes
from world_record.catalogue import known_kind
from world_record.features import Feature, Intent, WorldObject
from world_record.geometry import WORLD_EDGE_M, path_length
from world_record.values import MAX_PATH_M, MAX_SIZE_M, Id, Name
from worldwright import inputs
from worldwright.history.archive import records
from worldwright.history.archive.container import MAX_LINE_BYTES, inflated

_LABELS: TypeAdapter[tuple[str, str | None, str | None]] = TypeAdapter(tuple[Id, Id | None, Name | None])
_CHOICES = TypeAdapter(dict[str, dict[str, str]])


class _Merged(BaseModel):
    version: records.Version
    digest: records.Digest


class _Noted(BaseModel):
    merged: _Merged | None = None
    reverted: records.Version | None = None


def vet_entry(entry: records.Entry, last_tick: int) -> None:
    if entry.edits:
        inputs.EDITS.validate_python(entry.edits)
    context = entry.context or {}
    Context.model_validate({name: context[name] for name in context.keys() & Context.model_fields.keys()})
    if _Noted.model_validate(context).merged is None and "merged" in context:
        raise ValueError("it is a merge of nothing")
    if entry.tick > last_tick or (entry.action == "edit") != (entry.reverts is None):
        raise ValueError("its tick or its action is out of place")
    pointers = (entry.next_undo, entry.next_redo, entry.reverts and entry.reverts + 1)
    if not all(version is None or 0 < version <= entry.version for version in pointers):
        raise ValueError("it points at a version that is not before it")


def vet_feature(feature: Feature) -> None:
    """Generated objects are in the log too, so the bounds are looser than those of an edit."""
    _LABELS.validate_python((feature.id, getattr(feature, "parent", None), getattr(feature, "name", None)))
    if not 0 <= feature.rank < 2**62:
        raise ValueError(f"{feature.id} has no possible rank")
    if origin := getattr(feature, "origin", None):
        _vet_shape(feature.id, [origin[:2], origin[2:]], min(origin.x1 - origin.x0, origin.y1 - origin.y0))
    for fixture in feature.fixtures if isinstance(feature, Intent) else ():
        known_kind(fixture.kind)
        _vet_shape(feature.id, fixture.path or [fixture.at], fixture.radius)
    if isinstance(feature, WorldObject):
        vet_object(feature)


def vet_object(item: WorldObject) -> None:
    known_kind(item.kind)
    Attributes.model_validate(
        {name: item.attributes[name] for name in item.attributes.keys() & Attributes.model_fields}
    )
    if (item.family == "line") != (item.path is not None) or len(item.path or "..") < 2:
        raise ValueError(f"{item.id} has not the shape of a {item.kind}")
    _vet_shape(item.id, [item.at], item.radius or 0)
    _vet_shape(item.id, item.path or [], 0)


def vet_time(record: records.Run | records.State, world: records.World) -> None:
    from worldwright.simulation.journal import Inputs
    from worldwright.simulation.moment import Moment

    if packed := record.body if isinstance(record, records.State) else record.inputs:
        inflated(packed, MAX_LINE_BYTES)
    if isinstance(record, records.State):
        moment = Moment.decoded(record.body)
        items, version = [each.item for each in moment.residents.values()], moment.version
        is_in_place = moment.tick == record.tick <= world.tick
    else:
        joined = Inputs.decoded(record.inputs).joined
        items, version = [joined] if joined else [], record.version
        is_in_place = record.first <= record.last <= world.tick
    if not is_in_place or not 0 <= version <= world.version:
        raise ValueError("it holds ticks or a version that the world has not reached")
    for item in items:
        vet_object(item)


def vet_shelved(record: records.Shelved, recipe_digest: str) -> None:
    if not record.key.startswith(f"{recipe_digest}:"):
        raise ValueError(f"the {record.record} {record.key} is another world's")
    value: dict[str, Any] = dict(json.loads(record.value))
    if record.record == "answer":
        _CHOICES.validate_python(value["choices"])
        inputs.ID.validate_python(value["decided_by"])
    elif "region" in value:
        inputs.REGION.validate_python(RegionPlan.model_validate(value | {"objects": ()}).region)
    else:
        TilePlan.model_validate(value)


def _vet_shape(feature_id: str, points: Any, size_m: float) -> None:
    is_inside = all(math.hypot(*point) <= 2 * WORLD_EDGE_M for point in points)
    if not (is_inside and 0 <= size_m <= 2 * MAX_PATH_M and path_length(points) <= 2 * (MAX_PATH_M + MAX_SIZE_M)):
        raise ValueError(f"{feature_id} is too large, or lies outside the world")
