"""What each Edit does to the features of a world."""

import hashlib
import json
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol, assert_never

from world_record.attributes import DESIGNER, Attributes
from world_record.catalogue import KINDS
from world_record.draft import Draft
from world_record.edits import (
    Create,
    Edit,
    GroundEdit,
    ImportGround,
    Lock,
    PlacePrefab,
    PlanEdit,
    Remove,
    Revert,
    SavePrefab,
    Update,
    check_shape,
)
from world_record.errors import EditError
from world_record.features import Feature, FeatureSource, Intent, Prefab, Removal, Stroke, WorldObject
from world_record.geometry import path_middle
from world_record.motion import GROUP, Motion
from world_record.plan_edits import Fixture
from world_record.reach import bounds

ID_HASH_BYTES = 5


class Generator(Protocol):
    """What editing asks of the planner and the compiler."""

    def find(self, features: FeatureSource, object_id: str) -> WorldObject | None:
        """The object of this id that is generated from these features, with its `origin` set."""

    def accept(self, features: FeatureSource, edit: PlanEdit) -> tuple[tuple[Fixture, ...], str]:
        """What the plan must be built around, and a remark for the designer. Raises EditError if it cannot be met."""

    def holds_grid(self, grid: str) -> bool:
        """Whether the samples of that imported heightmap are stored."""


class Edited(NamedTuple):
    draft: Draft
    changed_ids: list[str]
    """Those asked for first, in the order asked, then the members that went along with their areas."""
    remarks: list[str]


def apply_edits(start: Draft, edits: Sequence[Edit], generator: Generator) -> Edited:
    """A new draft with all the edits in it. Each sees those before it, and `start` stays as it is."""
    editor = _Editor(start, generator)
    for number, edit in enumerate(edits, start=1):
        try:
            editor.apply(edit)
        except EditError as error:
            if len(edits) == 1:
                raise
            raise EditError(f"edit {number} of {len(edits)}: {error}") from error
    return Edited(editor.draft, list(dict.fromkeys(editor.asked + editor.carried)), editor.remarks)


class _Editor:
    def __init__(self, start: Draft, generator: Generator) -> None:
        self.draft = start.copy()
        self.asked: list[str] = []
        self.carried: list[str] = []
        self.remarks: list[str] = []
        self._start = start
        self._generator = generator

    def apply(self, edit: Edit) -> None:
        match edit:
            case Create():
                self._put(self._created(edit))
            case Update():
                self._update(self._object(edit.id), edit)
            case Remove():
                self._remove(self._find(edit.id))
            case Lock():
                self._put(self._object(edit.id).model_copy(update={"locked": edit.locked}))
            case Revert():
                self._revert(edit.version)
            case SavePrefab():
                self._put(
                    Prefab(id=_prefab_id(edit.name), name=edit.name, parts=edit.parts, rank=self.draft.take_rank())
                )
            case PlacePrefab():
                self._place(edit)
            case ImportGround() if not self._generator.holds_grid(edit.grid):
                raise EditError(f"no heightmap {edit.grid} has been imported into this database")
            case _ if isinstance(edit, GroundEdit):
                self._put(Stroke(**self._identity("stroke", edit), edit=edit))
            case _ if isinstance(edit, PlanEdit):
                fixtures, remark = self._generator.accept(self.draft, edit)
                self.remarks.append(remark)
                self._put(Intent(**self._identity("intent", edit), edit=edit, fixtures=fixtures))
            case _:
                assert_never(edit)

    def _put(self, feature: Feature) -> None:
        self._write(feature.id, feature, self.asked)

    def _write(self, feature_id: str, feature: Feature | None, listing: list[str]) -> None:
        self.draft.write(feature_id, feature)
        listing.append(feature_id)

    def _identity(self, prefix: str, edit: Edit, parent: str = "") -> dict[str, Any]:
        """An id made from the edit's content, so that equal edits give equal worlds, and a rank."""
        content = json.dumps(edit.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        feature_id = f"{prefix}-{_short_hash(parent + content)}"
        rank = self.draft.take_rank()
        while self.draft.ever_held(feature_id):  # a merge may have brought in the id with this very rank
            feature_id += f"~{rank}"
        return {"id": feature_id, "rank": rank}

    def _created(self, edit: Create, parent: str | None = None) -> WorldObject:
        return WorldObject(
            **self._identity(edit.kind, edit, parent or ""),
            kind=edit.kind,
            name=edit.name,
            at=path_middle(edit.path) if edit.path else edit.at,
            path=edit.path,
            radius=edit.radius or KINDS[edit.kind].radius or None,
            parent=parent,
            attributes=self._merged({}, edit.attributes),
        )

    def _update(self, old: WorldObject, edit: Update) -> None:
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
            fields |= Motion(old.at, edit.at).shape(old)
        new = old.model_copy(update=fields)
        self._put(new)
        self._move_members(new, Motion.of_members(old, new))

    def _remove(self, feature: Feature) -> None:
        self._drop_members(feature)
        if isinstance(feature, WorldObject) and feature.origin:
            self._put(Removal(id=feature.id, parent=feature.parent, origin=feature.origin, rank=feature.rank))
        else:
            self._write(feature.id, None, self.asked)

    def _revert(self, version: int) -> None:
        if version > self.draft.base.version:
            raise EditError(f"there is no version {version} to revert; the newest is {self.draft.base.version}")
        patches = self.draft.base.patches(version)
        patched = {patch.id for patch in patches}
        for patch in patches:
            present = self.draft.get(patch.id)
            if not patch.still_holds(present):
                raise EditError(f"version {version} cannot be reverted: {patch.id!r} has been changed since")
            restored = patch.inverse().applied_to(present)
            self._write(patch.id, restored, self.asked)
            if isinstance(present, WorldObject):
                self._follow_revert(present, restored, patched)

    def _follow_revert(self, area: WorldObject, restored: Feature | None, patched: set[str]) -> None:
        """Members that were edited after the reverted entry are not in its patches, but go with their area too."""
        if not self._members(area, patched):
            return
        restored = restored or self._generator.find(self.draft, area.id)
        if isinstance(restored, WorldObject):
            self._move_members(area, Motion.of_members(area, restored), patched)
        else:
            self._drop_members(area, patched)

    def _place(self, edit: PlacePrefab) -> None:
        prefab = self.draft.get(_prefab_id(edit.name))
        if not isinstance(prefab, Prefab):
            known = ", ".join(repr(saved.name) for saved in self.draft.prefabs()[-10:]) or "none"
            raise EditError(f"no prefab is named {edit.name!r}; this world has {known}")
        identity = self._identity(GROUP, edit)
        parts = [self._created(part, identity["id"]) for part in prefab.parts]
        radius = math.ceil(max(map(_furthest_m, parts)))
        attributes = {"heading": edit.heading}
        self._put(
            WorldObject(**identity, kind=GROUP, name=prefab.name, at=edit.at, radius=radius, attributes=attributes)
        )
        for part in parts:
            repeat = {"id": f"{part.id}~{part.rank}"} if self.draft.has_written(part.id) else {}
            placed = Motion((0, 0), edit.at, edit.heading).member(part).model_copy(update=repeat)
            self._write(placed.id, placed, self.carried)

    def _members(self, area: Feature, skipped: Collection[str]) -> list[Feature]:
        if not isinstance(area, WorldObject) or area.family != "area":
            return []
        return [member for member in self.draft.children(area.id) if member.id not in skipped]

    def _move_members(self, area: Feature, motion: Motion, skipped: Collection[str] = ()) -> None:
        for member in () if motion.is_still else self._members(area, skipped):
            moved = motion.member(member)
            self._write(member.id, moved, self.carried)
            if isinstance(member, WorldObject) and isinstance(moved, WorldObject):
                self._move_members(member, Motion.of_members(member, moved), skipped)

    def _drop_members(self, area: Feature, skipped: Collection[str] = ()) -> None:
        for member in self._members(area, skipped):
            self._write(member.id, None, self.carried)
            self._drop_members(member, skipped)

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
        return self._generator.find(self.draft, object_id)


def _short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=ID_HASH_BYTES).hexdigest()


def _prefab_id(name: str) -> str:
    return f"prefab-{_short_hash(' '.join(name.casefold().split()))}"


def _furthest_m(part: WorldObject) -> float:
    """How far a prefab's part reaches from the prefab's centre."""
    if part.path:
        return max(math.hypot(*point) for point in part.path) + part.size("width") / 2
    return math.hypot(*part.at) + bounds(part).x1 - part.at[0]
