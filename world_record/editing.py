"""What each Edit does to the features of a world."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from world_record.attributes import DESIGNER, Attributes
from world_record.catalogue import KINDS
from world_record.draft import Draft
from world_record.edits import Create, Edit, GroundEdit, Lock, PlanEdit, Remove, Update, check_shape
from world_record.errors import EditError
from world_record.features import Feature, FeatureSource, Intent, Removal, Stroke, WorldObject
from world_record.geometry import WORLD_EDGE_M, Box, Point, path_middle
from world_record.plan_edits import Fixture

ID_HASH_BYTES = 5


class Generator(Protocol):
    """What editing asks of the planner and the compiler."""

    def find(self, features: FeatureSource, object_id: str) -> WorldObject | None:
        """The object of this id that is generated from these features, with its `origin` set."""

    def accept(self, features: FeatureSource, edit: PlanEdit) -> tuple[tuple[Fixture, ...], str]:
        """What the plan must be built around, and a remark for the designer. Raises EditError if it cannot be met."""


class Edited(NamedTuple):
    draft: Draft
    changed_ids: list[str]
    """Those asked for first, in the order asked."""
    remarks: list[str]


def apply_edits(start: Draft, edits: Sequence[Edit], generator: Generator) -> Edited:
    """A new draft with all the edits in it. Each sees those before it, and `start` stays as it is."""
    editor = _Editor(start, generator)
    asked = []
    for number, edit in enumerate(edits, start=1):
        try:
            asked.append(editor.apply(edit))
        except EditError as error:
            if len(edits) == 1:
                raise
            raise EditError(f"edit {number} of {len(edits)}: {error}") from error
    return Edited(editor.draft, list(dict.fromkeys(asked + editor.carried)), editor.remarks)


class _Editor:
    def __init__(self, start: Draft, generator: Generator) -> None:
        self.draft = start.copy()
        self.carried: list[str] = []
        """Members that went along with their area."""
        self.remarks: list[str] = []
        self._start = start
        self._generator = generator

    def apply(self, edit: Edit) -> str:
        match edit:
            case Create():
                return self._put(self._created(edit))
            case Update():
                return self._update(edit)
            case Remove():
                return self._remove(self._find(edit.id))
            case Lock():
                return self._put(self._object(edit.id).model_copy(update={"locked": edit.locked}))
            case _ if isinstance(edit, GroundEdit):
                return self._put(Stroke(**self._identity("stroke", edit), edit=edit))
            case _:
                fixtures, remark = self._generator.accept(self.draft.copy(), edit)
                self.remarks.append(remark)
                return self._put(Intent(**self._identity("intent", edit), edit=edit, fixtures=fixtures))

    def _put(self, feature: Feature) -> str:
        self.draft.write(feature.id, feature)
        return feature.id

    def _identity(self, prefix: str, edit: Edit) -> dict[str, Any]:
        """An id made from the edit's content, so that equal edits give equal worlds, and a rank."""
        content = json.dumps(edit.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        feature_id = f"{prefix}-{hashlib.blake2b(content.encode(), digest_size=ID_HASH_BYTES).hexdigest()}"
        rank = self.draft.take_rank()
        return {"id": f"{feature_id}~{rank}" if self.draft.ever_held(feature_id) else feature_id, "rank": rank}

    def _created(self, edit: Create) -> WorldObject:
        return WorldObject(
            **self._identity(edit.kind, edit),
            kind=edit.kind,
            name=edit.name,
            at=path_middle(edit.path) if edit.path else edit.at,
            path=edit.path,
            radius=edit.radius or KINDS[edit.kind].radius or None,
            attributes=self._merged({}, edit.attributes),
        )

    def _update(self, edit: Update) -> str:
        old = self._object(edit.id)
        try:
            check_shape(old.kind, path=edit.path, radius=edit.radius)
        except ValueError as error:
            raise EditError(str(error)) from error
        fields: dict[str, Any] = {"attributes": self._merged(old.attributes, edit.attributes)}
        if "name" in edit.model_fields_set:
            fields["name"] = edit.name
        if edit.radius:
            fields["radius"] = edit.radius
        if edit.path:
            fields |= {"path": edit.path, "at": path_middle(edit.path)}
        elif edit.at and edit.at != old.at:
            offset = (edit.at[0] - old.at[0], edit.at[1] - old.at[1])
            fields |= _shifted_shape(old, offset) | {"at": edit.at}
            self._move_members(old.id, offset)
        return self._put(old.model_copy(update=fields))

    def _move_members(self, area_id: str, offset: Point) -> None:
        for member in self.draft.children(area_id):
            fields = _shifted_shape(member, offset) if isinstance(member, WorldObject) else {}
            if origin := getattr(member, "origin", None):
                fields["origin"] = Box(*_shifted(origin[:2], offset), *_shifted(origin[2:], offset))
            self.carried.append(self._put(member.model_copy(update=fields)))
            self._move_members(member.id, offset)

    def _remove(self, feature: Feature) -> str:
        self._drop_members(feature.id)
        if isinstance(feature, WorldObject) and feature.origin:
            return self._put(Removal(id=feature.id, parent=feature.parent, origin=feature.origin, rank=feature.rank))
        self.draft.write(feature.id, None)
        return feature.id

    def _drop_members(self, area_id: str) -> None:
        for member in self.draft.children(area_id):
            self.draft.write(member.id, None)
            self.carried.append(member.id)
            self._drop_members(member.id)

    def _merged(self, attributes: dict[str, Any], given: Attributes) -> dict[str, Any]:
        if given.order and given.order.target not in (None, DESIGNER):
            self._object(str(given.order.target))
        return {name: value for name, value in (attributes | given.named()).items() if value is not None}

    def _object(self, object_id: str) -> WorldObject:
        feature = self._find(object_id)
        if not isinstance(feature, WorldObject):
            raise EditError(f"{object_id!r} is no object; it can only be removed")
        return feature

    def _find(self, feature_id: str) -> Feature:
        feature = self.draft.get(feature_id) or self._generated(feature_id)
        if feature is None:
            raise EditError(f"no object has the id {feature_id!r}")
        if isinstance(feature, Removal):
            raise EditError(f"{feature_id!r} has been removed")
        return feature

    def _generated(self, object_id: str) -> WorldObject | None:
        # Look first in the land as it was before the batch, or felling 500 trees would compile their tile 500 times.
        found = None if self.draft.has_written(object_id) else self._generator.find(self._start, object_id)
        if found and not (found.parent and self.draft.has_written(found.parent)):
            return found
        return self._generator.find(self.draft.copy(), object_id)


def _shifted(point: Sequence[float], offset: Point) -> Point:
    return point[0] + offset[0], point[1] + offset[1]


def _shifted_shape(item: WorldObject, offset: Point) -> dict[str, Any]:
    at, *path = (_shifted(point, offset) for point in (item.at, *(item.path or ())))
    if any(abs(coordinate) > WORLD_EDGE_M for point in (at, *path) for coordinate in point):
        raise EditError(f"the move would take the {item.kind} past the edge of the world, {WORLD_EDGE_M:,} m out")
    return {"at": at, "path": tuple(path) or None}
