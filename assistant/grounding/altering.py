"""Actions that change what a thing is like, or take it away."""

import re
from typing import Any, get_args

from assistant import wording
from assistant.decision import Action
from assistant.grounding.moving import turned
from assistant.grounding.outlines import enclosing_circle, heading_of, tidy
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.traits import (
    Measure,
    facing_of,
    look_of,
    measure_for,
    measure_now,
    measures_of,
    named_apart,
    properties_of,
    scaled_together,
    suited,
)
from assistant.phrases.quantities import read_count, read_resize
from assistant.results import Option
from world_record.attributes import Attributes
from world_record.catalogue import KINDS
from world_record.edits import Lock, Remove, Update
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, path_length, step, walk_path

_COMPARISONS: dict[str, tuple[str, bool]] = {
    "bigger": ("size", True), "smaller": ("size", False), "taller": ("height", True), "shorter": ("height", False),
    "wider": ("width", True), "narrower": ("width", False), "longer": ("length", True),
    "deeper": ("depth", True), "shallower": ("depth", False),
}  # fmt: skip


def change(scene: Scene, action: Action) -> None:
    # In "extend the wall north" the place says which end, and not which wall.
    extends = action.first("compare") and (not action.phrase("place") or action.choice("place") == "to")
    items = targets(scene, action, places_narrow=not extends)
    edits = [
        edit
        for item, its in zip(items, named_apart(action, len(items)), strict=True)
        for edit in _changes(scene, its, item)
    ]
    if not edits:
        options = [Option(label=label) for label in ("bigger", "red", "stone")]
        raise ask(
            f"How should {wording.named_or_counted(items)} change? I can set colour, material, size and name.", options
        )
    scene.apply(edits)


def _changes(scene: Scene, action: Action, item: WorldObject) -> list[Update]:
    now = {measure: measure_now(item, measure) for measure in get_args(Measure)}
    measures = _compared(action, item, now) if action.first("compare") else {}
    measures |= measures_of(action, None, item.kind, now)
    attributes: dict[str, Any] = suited(look_of(action), item.kind) | measures | properties_of(action)
    fields: dict[str, Any] = {}
    if name := action.phrase("name") if not action.first("property") else None:
        fields["name"] = name
    if "radius" in attributes:
        fields["radius"] = attributes.pop("radius")
    if item.path and "length" in attributes:
        fields["path"] = _resized_path(scene, action, item.path, attributes.pop("length"))
    edits = [Update(id=item.id, attributes=Attributes(**attributes), **fields)] if attributes or fields else []
    heading = facing_of(scene, action, item.at)
    return edits + ([] if heading is None else [turned(item, heading)])


def _compared(action: Action, item: WorldObject, now: dict[str, float]) -> dict[str, float]:
    kind = KINDS[item.kind]
    measures: dict[str, float] = {}
    amounts = [argument.phrase for argument in action.having("amount") or action.having("distance")] or [""]
    for index, comparison in enumerate(action.having("compare")):
        dimension, grow = _COMPARISONS[comparison.choice]
        if comparison.choice == "shorter" and item.path and not kind.solid:
            dimension = "length"
        if dimension == "length" and kind.family == "placed" and kind.height >= 2 * kind.length:
            dimension = "height"  # a tower is longest upward
        if dimension == "height" and not kind.height:
            raise refuse(f"A {wording.kind_word(item.kind)} has no height to change. I can make it wider or narrower.")
        resize = read_resize(amounts[min(index, len(amounts) - 1)], grow=grow)
        for measure in scaled_together(kind) if dimension == "size" else (measure_for(kind, dimension),):
            across = 2 if measure == "radius" and dimension != "size" else 1  # "10 m wider" is of the diameter
            measures[measure] = round(resize.of(now[measure] * across) / across, 2)
            if measures[measure] <= 0:
                raise refuse(
                    f"That would leave nothing of {wording.the(item)}: its {measure} is {wording.metres(now[measure])}."
                )
    return measures


def _resized_path(scene: Scene, action: Action, path: tuple[Point, ...], length_m: float) -> tuple[Point, ...]:
    """Grows or trims the end that a direction names, or else the last."""
    way = next(
        (
            heading
            for place in action.having("place")
            if (heading := heading_of(place.choice, scene.heading)) is not None
        ),
        None,
    )
    if way is not None and abs((heading_to(path[0], path[-1]) - way + 180) % 360 - 180) > 90:
        return _resized_path(scene, action.with_arguments([]), path[::-1], length_m)[::-1]
    if length_m >= path_length(path):
        return (
            *path,
            tidy(step(path[-1], heading_to(path[-2], path[-1]) if way is None else way, length_m - path_length(path))),
        )
    kept = [point for index, point in enumerate(path) if path_length(path[: index + 1]) < length_m]
    return (*kept, tidy(walk_path(path, length_m)[0]))


def remove(scene: Scene, action: Action) -> None:
    items, said = targets(scene, action, places_narrow=True), action.phrase("count", "amount")
    if said and re.search(r"half|third|quarter|%|per ?cent", said):  # thinned evenly
        share = abs(1 - read_resize(said, grow=False).factor)
        items = [item for index, item in enumerate(items) if int((index + 1) * share) > int(index * share)]
        if not items:
            raise refuse(f"There is too little there to take {said} of, so nothing changed.")
    else:
        items = items[: read_count(said)]
    ids = {item.id for item in items}
    scene.apply([Remove(id=item.id) for item in items if item.parent not in ids])
    scene.spot = enclosing_circle(items)


def lock(scene: Scene, action: Action) -> None:
    scene.apply([Lock(id=item.id, locked=action.verb == "lock") for item in targets(scene, action, places_narrow=True)])


def tag(scene: Scene, action: Action) -> None:
    items = targets(scene, action, places_narrow=True)
    said = [word for argument in action.having("name", "value") for word in re.split(r"\s*,\s*", argument.phrase)]
    if not said and action.verb == "tag":
        raise ask("What should the tag be?")

    def tags(item: WorldObject) -> list[str]:
        had = list(item.attributes.get("tags") or ())
        return (
            list(dict.fromkeys([*had, *said]))
            if action.verb == "tag"
            else [each for each in had if said and each not in said]
        )

    scene.apply(
        [Update(id=item.id, attributes=Attributes.model_validate({"tags": tags(item) or None})) for item in items]
    )
