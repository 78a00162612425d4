"""The attributes that an action's words give to an object: look, size, facing and properties."""

import math
import re
from typing import Any, Literal, get_args

from assistant.decision import Action, Dimension
from assistant.grounding.anchors import anchor_of
from assistant.grounding.mentions import Mention
from assistant.grounding.outlines import heading_of
from assistant.grounding.references import resolve_place
from assistant.grounding.scene import Scene, ask, refuse
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import SIZE_WORDS, Noun
from assistant.phrases.quantities import is_negative, read_length, read_sides
from world_record.catalogue import KINDS, Kind
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, path_length

Measure = Literal["height", "width", "length", "depth", "radius"]


def look_of(action: Action) -> dict[str, Any]:
    look: dict[str, Any] = {}
    for argument in action.having("look"):
        if not (said := read_look(argument.phrase)):
            raise ask(
                f'I don\'t know "{argument.phrase}" as a colour, material or species. Try a CSS colour or #rrggbb.'
            )
        look = said | look  # in "stone rather than timber" the first is wanted
    return look


def suited(look: dict[str, Any], kind: str) -> dict[str, Any]:
    """An "oak bridge" is a wooden one."""
    if "species" in look and kind not in ("tree", "forest", "bush"):
        return {name: value for name, value in look.items() if name != "species"} | {"material": "wood"}
    return look


def named_apart(action: Action, count: int) -> list[Action]:
    """The action for each of several things. With as many names as things, "Tom and Bert", each gets its own."""
    names = [name for said in action.having("name") for name in re.split(r",? (?:and|&) |, ", said.phrase)]
    if count < 2 or len(names) != count or not all(map(str.strip, names)):
        return [action] * count
    return [action.without("name").plus("name", name) for name in names]


def properties_of(action: Action) -> dict[str, Any]:
    pairs = zip(action.having("property"), action.having("value") or action.having("amount", "name"), strict=False)
    return {_property_name(name.phrase): _property_value(value.phrase) for name, value in pairs}


def _property_name(phrase: str) -> str:
    name = "_".join(word for word in re.findall(r"\w+", phrase.lower()) if word not in ("the", "its", "a"))
    return {"colour": "color", "hp": "health", "hit_points": "health"}.get(name, name)


def _property_value(phrase: str) -> Any:
    if re.fullmatch(r"-?\d+(\.\d+)?", phrase):
        return float(phrase) if "." in phrase else int(phrase)
    return {"true": True, "false": False}.get(phrase.lower(), phrase)


def scaled_together(kind: Kind) -> tuple[Measure, ...]:
    """The measures that "bigger" changes."""
    if kind.family == "area":
        return ("radius", "height") if kind.height else ("radius",)
    if kind.family == "line":
        return ("height", "width") if kind.solid else ("width",)
    return "height", "width", "length"


def measure_for(kind: Kind, dimension: str) -> Measure:
    """The kind's own measure for a said dimension: a lake's "width" is its radius, a pit's "height" its depth."""
    if dimension == "size":
        return "length" if kind.family == "line" else "height" if kind.height else "radius"
    if kind.family == "area" and dimension in ("width", "length"):
        return "radius"
    if dimension == "height" and not kind.height and kind.depth:
        return "depth"
    if dimension == "depth" and not kind.depth:
        return "length"
    if dimension == "radius" and kind.family != "area":
        return "width"
    measure: Measure = next(measure for measure in get_args(Measure) if measure == dimension)
    return measure


def with_borrowed_measures(scene: Scene, action: Action) -> Action:
    """Puts metres in the place of "as tall as the barn"."""
    for argument in action.having("height", "width", "length"):
        words = argument.phrase.lower().split()
        if words[0] in ("the", "that") or (read_length(argument.phrase) is None and not set(words) & SIZE_WORDS.keys()):
            model = resolve_place(scene, Mention(argument.phrase))[0]
            size_m = measure_now(model, measure_for(KINDS[model.kind], argument.role))
            across = 2 if model.radius and argument.role != "height" else 1
            action = action.without(argument).plus(argument.role, f"{size_m * across:.2f} m")
    return action


def measure_now(item: WorldObject, measure: Measure) -> float:
    if measure == "radius":
        return item.radius or 0
    return path_length(item.path) if item.path and measure == "length" else item.size(measure)


def measures_of(action: Action, noun: Noun | None, kind_name: str, now: dict[str, float]) -> dict[str, float]:
    """Metres by measure, for what was said. `now` holds the sizes that words such as "huge" scale."""
    kind = KINDS[kind_name]
    scales, sides = dict(noun.scales if noun else {}), noun.sides if noun else []
    said = dict(noun.measures if noun else {})
    for argument in action.having(*get_args(Dimension)):
        if is_negative(argument.phrase):
            raise refuse(f"A {argument.role} can't be negative, so nothing changed.")
        if argument.role == "size" and len(read_sides(argument.phrase)) > 1:
            sides = read_sides(argument.phrase)
        elif "%" in argument.phrase:
            scales[argument.role] = (read_length(argument.phrase) or 100) / 100
        elif (length_m := read_length(argument.phrase)) is not None:
            said[argument.role] = length_m
        else:
            scales |= dict(SIZE_WORDS[word] for word in argument.phrase.lower().split() if word in SIZE_WORDS)
    measures: dict[str, float] = {}
    for dimension, factor in scales.items():
        if dimension == "height" and factor < 1 and kind.family == "line" and not kind.solid:
            dimension = "length"  # a short road
        for measure in scaled_together(kind) if dimension == "size" else (measure_for(kind, dimension),):
            measures[measure] = round(now[measure] * factor, 2)
    measures |= _from_sides(kind, sides)
    for dimension, length_m in said.items():
        measure = measure_for(kind, dimension)
        halved = measure == "radius" and dimension != "radius"
        measures[measure] = (
            length_m / 2 if halved else length_m * 2 if (dimension, measure) == ("radius", "width") else length_m
        )
        if kind.name in ("box", "sphere") and dimension in ("size", "radius"):
            measures = dict.fromkeys(scaled_together(kind), measures[measure]) | measures
    return measures


def attributes_of(action: Action, noun: Noun, kind: Kind) -> dict[str, Any]:
    """For a new object: what its word implies, overlaid with what was said. An area's radius is among them."""
    usual = {measure: float(noun.implied.get(measure) or getattr(kind, measure)) for measure in get_args(Measure)}
    look = suited(noun.look | look_of(action), kind.name)
    return noun.implied | look | measures_of(action, noun, kind.name, usual) | properties_of(action)


def _from_sides(kind: Kind, sides: list[float]) -> dict[str, float]:
    if not sides:
        return {}
    if kind.family == "area":
        return {"radius": math.sqrt(sides[0] * sides[1]) / 2} | {
            measure_for(kind, "height"): side for side in sides[2:] if kind.height or kind.depth
        }
    if kind.family == "line":
        return {"length": max(sides[:2]), "height" if kind.solid else "width": min(sides[:2])}
    return dict(zip(("width", "length", "height"), sides, strict=False))


def facing_of(scene: Scene, action: Action, at: Point) -> float | None:
    facing = action.first("facing")
    if facing is None:
        return None
    if facing.phrase and facing.choice in ("toward", "away"):
        return (
            heading_to(at, anchor_of(scene, action, facing).nearest(at)) + (180 if facing.choice == "away" else 0)
        ) % 360
    if facing.choice in ("toward", "away"):
        return (heading_to(at, scene.designer) + (180 if facing.choice == "away" else 0)) % 360
    return heading_of(facing.choice, scene.heading)
