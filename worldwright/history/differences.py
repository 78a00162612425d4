"""What differs between two versions, of one world or of two that are related."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from assistant.replies import report
from world_record.features import Change, Feature, Intent, Stroke, WorldObject
from world_record.geometry import Box
from world_record.plan_edits import Intend
from world_record.reach import bounds, hull, tiles_changed
from worldwright.history.fields import ATTRIBUTE, alike, fields_of, same_features
from worldwright.history.shapes import ChangeFeed, Diff, Difference, FieldChange
from worldwright.history.world_at import WorldAt, is_generated, subject_of

FEED_VERSIONS = 2_000
"""One answer of the change feed spans no more than this."""


def stored_changes(before: WorldAt, after: WorldAt) -> list[Change]:
    changes = (
        Change(before.features.get(each), after.features.get(each)) for each in before.ids_that_may_differ(after)
    )
    return [change for change in changes if change.before != change.after]


def seen_changes(before: WorldAt, after: WorldAt, stored: Sequence[Change] | None = None) -> list[Change]:
    """As a designer sees them: to pin a generated object is no change, and to paint it is not to make it."""
    changes = []
    for change in stored_changes(before, after) if stored is None else stored:
        sides = Change(*(side.seen(change.id, generated=is_generated(*change)) for side in (before, after)))
        changes += [] if same_features(*sides) else [sides]
    return changes


def diff(before: WorldAt, after: WorldAt, start: int, limit: int | None) -> Diff:
    changes = seen_changes(before, after)
    counts, stop = Counter(map(sort_of, changes)), len(changes) if limit is None else start + limit
    return Diff(
        before=before.revision,
        after=after.revision,
        summary=report(changes) if changes else "There is no difference.",
        added=counts["added"],
        changed=counts["changed"],
        removed=counts["removed"],
        bbox=extent(changes),
        items=list(map(_difference, changes[start:stop])),
        next=str(stop) if stop < len(changes) else None,
    )


def feed(since: WorldAt, box: Box | None) -> ChangeFeed:
    until = since.at(min(since.world.version, since.version + FEED_VERSIONS))
    changes = stored_changes(since, until)
    tiles = tiles_changed(changes, until.features)
    objects = [change for change in changes if change.subject.type in ("object", "removal")]
    if box:
        tiles = {tile for tile in tiles if box.touches(Box.of_cell(tile))}
        objects = [change for change in objects if any(box.touches(each) for each in _boxes(change))]
    gone = {change.id for change in objects if not until.seen(change.id, generated=is_generated(*change))}
    return ChangeFeed(
        since=since.version,
        version=until.version,
        more=until.version < since.world.version,
        tiles=sorted(tiles),
        changed=[change.id for change in objects if change.id not in gone],
        removed=sorted(gone),
    )


def sort_of(change: Change) -> Literal["added", "changed", "removed"]:
    return "added" if change.before is None else "removed" if change.after is None else "changed"


def extent(changes: Sequence[Change]) -> Box | None:
    boxes = [box for change in changes for box in _boxes(change)]
    return hull(boxes) if boxes else None


def box_of(feature: Feature) -> Box | None:
    """The ground that it is about. A prefab has none."""
    match feature:
        case WorldObject():
            return bounds(feature)
        case Stroke():
            return Box(*getattr(feature.edit, "bbox", None) or Box.around(feature.edit.at, feature.edit.radius))
        case Intent(edit=Intend() as wish):
            return Box.around(wish.at, wish.leeway_m + wish.radius_m)
        case Intent():
            return getattr(feature.edit, "area", None) or feature.edit.reach()
    return getattr(feature, "origin", None)


def _boxes(change: Change) -> list[Box]:
    return [box for side in change if side and (box := box_of(side))]


def _difference(change: Change) -> Difference:
    old, new = map(fields_of, change)
    fields = [
        FieldChange(name=name.removeprefix(ATTRIBUTE), before=old.get(name), after=new.get(name))
        for name in (old | new if all(change) else ())
        if not alike(old.get(name), new.get(name))
    ]
    return Difference(
        **dict(subject_of(change.subject)), change=sort_of(change), summary=report([change]), fields=fields
    )
