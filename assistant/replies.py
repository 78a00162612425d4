"""The reply to a change, written from what was committed and never from what a model said."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from assistant import wording
from assistant.wording import metres, position
from world_record.attributes import DESIGNER
from world_record.catalogue import KINDS
from world_record.edits import ImportGround, LevelGround, PaintGround, RaiseGround
from world_record.features import Change, Feature, Intent, Prefab, Stroke, WorldObject
from world_record.geometry import Box, Point, path_length
from world_record.plan_edits import Intend, PlanRegion

_ORDERS = {
    "go_to": "go", "follow": "follow", "guard": "stand guard", "patrol": "patrol", "attack": "attack", "flee": "flee",
    "wander": "wander", "stop": "stop",
}  # fmt: skip
_PREPOSITIONS = {"go_to": " to", "flee": " from", "follow": "", "attack": "", "wander": " near"}
_WITH_A_DEFAULT = ("height", "width", "length", "depth", "color", "material")
_MOST_SENTENCES = 6
_MOST_INTRODUCED = 4

Find = Callable[[str], WorldObject | None]


def report(changes: Sequence[Change], find: Find = lambda _: None) -> str:
    """With `find`, an order is told of by its target's name."""
    # An area's members come, move and go with it, so it speaks for them.
    ids = {feature.id for change in changes for feature in change if feature}
    placed = {after.name for _, after in changes if isinstance(after, WorldObject) and after.kind == "group"}
    made: list[WorldObject] = []
    removed: list[WorldObject] = []
    altered: dict[str, list[WorldObject]] = defaultdict(list)
    strokes: list[Stroke] = []
    others: list[str] = []
    for before, after in changes:
        feature = after or before
        if isinstance(after, Stroke):
            strokes.append(after)
        elif isinstance(after, Prefab) and before is None and after.name in placed:
            continue
        elif not isinstance(feature, WorldObject):
            others += [_other(feature, withdrawn=after is None)] if feature else []
        elif feature.parent in ids:
            continue
        elif isinstance(before, WorldObject) and isinstance(after, WorldObject):
            altered[_difference(before, after, find)].append(before)
        else:
            (made if after else removed).append(feature)
    sentences = [
        *([f"Removed {wording.named_or_counted(removed)}."] if removed else []),
        *([_made(made, find)] if made else []),
        *(f"Changed {wording.named_or_counted(items)}: {difference}." for difference, items in altered.items()),
        *(_strokes(list(run)) for _, run in groupby(strokes, key=lambda stroke: (stroke.edit.op, stroke.edit.radius))),
        *others,
    ]
    if len(sentences) > _MOST_SENTENCES:
        sentences[_MOST_SENTENCES - 1 :] = [f"And {len(sentences) - _MOST_SENTENCES + 1} more changes."]
    return " ".join(sentences) or "Nothing changed."


def made_way(displaced: Sequence[Change]) -> str:
    """Of the generated things that a change was not about, and that went or came back."""
    gone = [before for before, _ in displaced if isinstance(before, WorldObject)]
    back = [after for _, after in displaced if isinstance(after, WorldObject)]
    went = [f"That took the ground of {wording.named_or_counted(gone)}, now gone."] if gone else []
    return " ".join([*went, *([f"That brought back {wording.named_or_counted(back)}."] if back else [])])


def _made(items: Sequence[WorldObject], find: Find) -> str:
    """Like things are told of together, in the order in which they were asked for."""
    alike: dict[tuple[str, str | None], list[WorldObject]] = defaultdict(list)
    for item in items:
        alike[item.kind, item.name].append(item)
    if len(alike) > _MOST_INTRODUCED:
        return f"Added {wording.counted(items)}, starting at {position(items[0].at)}."
    parts = [_introduce(first, find) if not rest else _several([first, *rest], find) for first, *rest in alike.values()]
    return f"Added {wording.listed(parts)}."


def _several(items: Sequence[WorldObject], find: Find) -> str:
    first, count = items[0], len(items)
    is_one_sort = len(set(map(wording.sort_of, items))) == 1
    trait = wording.sort_of(first).removesuffix(wording.kind_word(first.kind)) if is_one_sort else ""
    what = f"{count} {trait}{wording.kind_word(first.kind, count)}" + (f" called {first.name}" if first.name else "")
    if count == 2:
        return f"{what} at {position(first.at)} and {position(items[1].at)}{_orders(first, find)}"
    return f"{what} around {position(Box.holding(item.at for item in items).centre)}{_orders(first, find)}"


def _orders(item: WorldObject, find: Find) -> str:
    return f", {_order(item.attributes['order'], find)}" if item.attributes.get("order") else ""


def _introduce(item: WorldObject, find: Find) -> str:
    what = wording.a(wording.sort_of(item)) + (f" called {item.name}" if item.name else "")
    if item.kind == "group" and item.name:
        what = f"the prefab {item.name}"
    if item.path and item.path[0] != item.path[-1]:
        return (
            f"{what}, {metres(path_length(item.path))} long, from {position(item.path[0])} to {position(item.path[-1])}"
        )
    return f"{what} {'around' if item.path else 'at'} {position(item.at)}{_orders(item, find)}"


def _difference(before: WorldObject, after: WorldObject, find: Find) -> str:
    parts = []
    if before.name != after.name:
        parts.append(f"now called {after.name}" if after.name else "no longer named")
    lengths_m = path_length(before.path or ()), path_length(after.path or ())
    if not math.isclose(*lengths_m, abs_tol=0.05):
        parts.append(f"now {metres(lengths_m[1])} long")
    elif math.dist(before.at, after.at) > 0.02:
        parts.append(f"moved {wording.bearing(before.at, after.at)}")
    elif before.path != after.path:
        parts.append("on a new course")
    if before.radius != after.radius and after.radius:
        parts.append(f"radius {metres(after.radius)}")
    if before.locked != after.locked:
        parts.append("locked" if after.locked else "unlocked")
    for name in dict.fromkeys([*after.attributes, *before.attributes]):
        if before.attributes.get(name) != after.attributes.get(name):
            parts.append(attribute(name, after.attributes.get(name), find))
    return wording.listed(parts) or "kept as it is"


def attribute(name: str, value: Any, find: Find = lambda _: None) -> str:
    word = "colour" if name == "color" else name.replace("_", " ")
    if value is None or value == []:
        return f"the usual {word}" if name in _WITH_A_DEFAULT else f"no {word}"
    match name:
        case "height" | "width" | "length" | "depth" | "elevation":
            return f"{name} {metres(value)}"
        case "heading":
            return f"facing {wording.compass(value)} ({value:.0f}\u00b0)"
        case "order":
            return _order(value, find)
        case _ if isinstance(value, bool) and name in ("walled", "wild", "natural", "park"):
            return name if value else f"not {name}"
        case "street_pattern":
            return f"{value} streets"
        case "tags":
            return f"tagged {wording.listed(value)}"
    return f"{word} {str(value).removesuffix('.0') if name == 'health' else value}"


def _order(order: dict[str, Any], find: Find) -> str:
    action, target_id = order["action"], order.get("target")
    target = find(target_id) if target_id and target_id != DESIGNER else None
    aim = "you" if target_id == DESIGNER else wording.the(target) if target else None
    if aim is None and order.get("at"):
        aim = position(order["at"])
    elif aim is None and target_id:
        kind = target_id.partition("-")[0]
        aim = f"the {wording.kind_word(kind) if kind in KINDS else 'target'}"
    told = f"ordered to {_ORDERS[action]}" + (f"{_PREPOSITIONS.get(action, ' at')} {aim}" if aim else "")
    if action == "patrol" and len(order.get("path") or ()) == 1 and not target:
        told = f"ordered to patrol between {position(order['at'])} and {position(order['path'][0])}"
    via: list[Any] = list(order.get("via") or ())
    return told + (f" by way of {position(via[0])}" if len(via) == 1 else "")


def _other(feature: Feature, *, withdrawn: bool) -> str:
    if isinstance(feature, Stroke):
        return f"Restored the ground at {position(feature.edit.at)}."
    if isinstance(feature, Intent):
        return f"{'Withdrew' if withdrawn else 'Planned'} {_wish(feature)}."
    return f"{'Forgot' if withdrawn else 'Saved'} the prefab {getattr(feature, 'name', '')}."


def _strokes(strokes: Sequence[Stroke]) -> str:
    edit, end = strokes[0].edit, strokes[-1].edit.at
    ground = f"the ground within {metres(edit.radius)} of {position(edit.at)}"
    if end != edit.at:
        ground = f"the ground from {position(edit.at)} to {position(end)}"
    match edit:
        case RaiseGround():
            return f"{'Raised' if edit.rise > 0 else 'Lowered'} {ground} by {metres(abs(_greatest_rise(strokes)))}."
        case LevelGround():
            return f"Levelled {ground} at a height of {metres(edit.height)}."
        case PaintGround():
            return f"Turned {ground} into {edit.biome}."
        case ImportGround():
            corners = f"from {position(edit.bbox[:2])} to {position(edit.bbox[2:])}"
            return f"Imported {edit.name or 'a heightmap'} as the ground {corners}."


def _greatest_rise(strokes: Sequence[Stroke]) -> float:
    """Overlapping dabs add up, so the rise is measured under a few of them."""
    dabs = [stroke.edit for stroke in strokes if isinstance(stroke.edit, RaiseGround)]
    middles = dabs[len(dabs) // 2], *dabs[:: len(dabs) // 8 + 1]

    def rise_at(point: Point) -> float:
        inward = ((dab.rise, max(0.0, 1 - math.dist(point, dab.at) / dab.radius)) for dab in dabs)
        return sum(rise * share * share * (3 - 2 * share) for rise, share in inward)

    return max((rise_at(dab.at) for dab in middles), key=abs)


def _wish(intent: Intent) -> str:
    edit, where = intent.edit, position(intent.edit.at)
    if isinstance(edit, Intend):
        called = f" called {edit.name}" if edit.name else ""
        return f"{wording.a(f'{edit.trade} {edit.kind}' if edit.trade else edit.kind)}{called} near {where}"
    if isinstance(edit, PlanRegion):
        return f"{wording.listed([word for word in (edit.biome, edit.land_use) if word])} for the land around {where}"
    return f"a fresh roll of the region around {where}"
