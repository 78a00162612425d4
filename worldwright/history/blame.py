"""Who did what to an object or a place, and with which command."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection

from assistant import wording
from assistant.replies import report
from compiler.outlines import touching
from world_record.features import MEMBER_MARK, Change, Feature, Removal, WorldObject
from world_record.geometry import Box, Point
from world_record.reach import BLEND_M
from world_record.store.log import Entry
from worldwright.history.differences import box_of
from worldwright.history.fields import ATTRIBUTE, alike, fields_of
from worldwright.history.naming import last_seen
from worldwright.history.shapes import Blame, Touch
from worldwright.history.world_at import WorldAt, is_generated, place_of, subject_of

MOST_STANDING = 50


def blame_object(world: WorldAt, subject: Feature, limit: int) -> Blame:
    states = world.chronicle.states(subject.id)
    generated = is_generated(subject, *(state for _, state in states))
    versions = {version for version, _ in states}
    present = world.seen(subject.id, generated=generated)
    if generated:
        versions |= _side_effects(world, subject.id, min(versions, default=world.version + 1), present is not None)
    newest = sorted(versions, reverse=True)
    changes = {version: _change(world, version, subject.id, generated) for version in newest[:limit]}
    items = [touch_of(world.entry(version), [change], {subject.id}) for version, change in changes.items()]
    attributes: dict[str, int] = {}
    for version, change in changes.items() if present else ():
        before, after = map(fields_of, change)
        set_there = (
            name for name in fields_of(present) if after.get(name) and not alike(before.get(name), after[name])
        )
        attributes = {name.removeprefix(ATTRIBUTE): version for name in set_there} | attributes
    label = wording.the(subject) if isinstance(subject, WorldObject) else f"the {subject.type} {subject.id}"
    untouched = f"{label} was generated from the seed, and no command has touched it"
    return Blame(
        message=told(items[0]) if items else wording.sentence(untouched),
        version=world.version,
        at=place_of(subject),
        subject=subject_of(subject),
        exists=present is not None,
        generated=generated,
        planner=world.world.recipe.decider,
        attributes=attributes,
        items=items,
        more=len(newest) > limit,
    )


def blame_place(world: WorldAt, at: Point, radius_m: float, limit: int) -> Blame:
    box = Box.around(at, radius_m)
    by_version: defaultdict[int, dict[str, bool]] = defaultdict(dict)
    for feature_id in {feature.id for feature in world.chronicle.ever_near(box) if _may_bear_on(feature, box)}:
        before = None
        for version, after in world.chronicle.states(feature_id):
            if _may_bear_on(before, box) or _may_bear_on(after, box):
                by_version[version][feature_id] = is_generated(before, after)
            before = after
    items: list[Touch] = []
    for version in sorted(by_version, reverse=True):
        changes = (_change(world, version, each, generated) for each, generated in sorted(by_version[version].items()))
        if here := [change for change in changes if any(_bears_on(side, box) for side in change)]:
            items.append(touch_of(world.entry(version), here, {change.id for change in here}))
        if len(items) > limit:
            break
    standing = world.presence.objects(box)[:MOST_STANDING]
    untouched = f"No command has touched {wording.position(at)}: all there was generated from the seed."
    return Blame(
        message=told(items[0]) if items else untouched,
        version=world.version,
        at=at,
        subject=None,
        generated=any(not world.features.get(item.id) or item.origin for item in standing),
        planner=world.world.recipe.decider,
        standing=list(map(subject_of, standing)),
        items=items[:limit],
        more=len(items) > limit,
    )


def touch_of(entry: Entry, seen: list[Change], ids: Collection[str] | None = None) -> Touch:
    patches = [patch for patch in entry.changes if ids is None or patch.id in ids]
    return Touch(**dict(entry) | {"changes": patches}, summary=report(seen))


def told(touch: Touch) -> str:
    who = f" by {touch.author}" if touch.author else ""
    said = f' ("{touch.text}")' if touch.model or touch.action != "edit" else ""
    did = touch.summary if touch.model or touch.action != "edit" or touch.summary == touch.text else None
    what = did or (f"{touch.summary} It came with: {touch.text}")
    return f"Version {touch.version}{who}, {touch.created_at:%Y-%m-%d %H:%M} UTC{said}: {what}"


def _change(world: WorldAt, version: int, feature_id: str, generated: bool) -> Change:
    return Change(*(world.at(each).seen(feature_id, generated=generated) for each in (version - 1, version)))


def _side_effects(world: WorldAt, feature_id: str, pinned_at: int, exists: bool) -> set[int]:
    """The versions that made a generated object appear, move or give way, without naming it."""

    def form(version: int) -> Feature | None:
        return world.at(version).seen(feature_id, generated=True)

    known = (last_seen(world, feature_id) or (0, None))[0]
    area = world.chronicle.states(feature_id.partition(MEMBER_MARK)[0]) if MEMBER_MARK in feature_id else []
    versions = {version for version, _ in area if not alike(fields_of(form(version - 1)), fields_of(form(version)))}
    if not form(0) and form(unpinned := min(known, pinned_at - 1)):
        versions.add(bisect_left(range(unpinned), True, key=lambda version: form(version) is not None))
    if not exists:
        later = range(known, world.version)
        versions.add(known + bisect_left(later, True, key=lambda version: form(version) is None))
    return versions


def _may_bear_on(feature: Feature | None, box: Box) -> bool:
    """A pinned object also bears on the place where the generator had it."""
    origin = getattr(feature, "origin", None)
    if origin and (origin.grown(-BLEND_M) if origin.x1 - origin.x0 > 2 * BLEND_M else origin).touches(box):
        return True
    return not isinstance(feature, Removal) and _bears_on(feature, box)


def _bears_on(feature: Feature | None, box: Box) -> bool:
    ground = feature and box_of(feature)
    if not (ground and ground.touches(box)):
        return False
    return bool(touching([feature], box)) if isinstance(feature, WorldObject) else True
