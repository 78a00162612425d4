"""Actions that make things."""

import math
import re
from difflib import get_close_matches
from typing import Any, get_args

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import bridges, lines, prefabs, wishes
from assistant.grounding.outlines import radius_of, tidy
from assistant.grounding.places import Anchor, Site, displacement, elevation_at, locate
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.spots import Arrangement, arrange, stretch_of
from assistant.grounding.traits import Measure, facing_of, look_of, measures_of, properties_of, suited
from assistant.phrases.nouns import Noun, read_noun
from assistant.phrases.quantities import read_count, read_length
from assistant.results import Option
from world_record.attributes import Attributes
from world_record.catalogue import KINDS
from world_record.edits import Create, Remove
from world_record.features import WorldObject
from world_record.geometry import Point

MOST_THINGS = 1_000
UNCOUNTED = 5
"""How many "some trees" or "trees" are."""
_ENCLOSURES = ("pen", "paddock", "corral", "enclosure", "moat", "stockade")
_SUGGESTIONS = ("house", "tower", "tree", "bridge", "village")


def create(scene: Scene, action: Action) -> None:
    things = action.having("thing") or action.having("target")
    if not things:
        raise ask("What should I make?", [Option(label=wording.a(kind)) for kind in _SUGGESTIONS])
    for thing in things:
        noun = read_noun(thing.phrase)
        if prefab := prefabs.meant_by(scene, noun):
            site = locate(scene, action, prefabs.radius_of(prefab))
            prefabs.place(
                scene,
                action,
                prefab,
                arrange(scene, site, arrangement(scene, action, noun, site, prefabs.radius_of(prefab))),
            )
        elif not wishes.extend_wish(scene, action, noun):
            _create_kind(scene, action, noun)


def kind_of(scene: Scene, action: Action, noun: Noun) -> str:
    if noun.kinds:
        if len(noun.kinds) > 1 and noun.word == "water":
            return "lake"
        if len(noun.kinds) > 1 and noun.word in ("animal", "creature", "shape", "prop", "livestock", "wildlife", "mob"):
            raise ask(f"Which sort of {noun.word}?", [Option(label=wording.a(kind)) for kind in noun.kinds[:6]])
        return "goblin" if noun.word in ("monster", "enemy") else noun.kinds[0]
    if action.first("place") and not noun.unknown and any(place.choice == "across" for place in action.having("place")):
        return "bridge"
    spoken_of = scene.existing(scene.focus or scene.memory.focus)
    if (
        spoken_of and not noun.unknown and not re.search(r"(some|any)thing|stuff", noun.phrase.lower())
    ):  # "another one", "a blue one"
        return spoken_of[0].kind
    words = [word for kind in KINDS.values() if kind.name != "group" for word in (kind.name, *kind.words)]
    near = dict.fromkeys([*get_close_matches(" ".join(noun.unknown[-1:]), words, n=2, cutoff=0.7), *_SUGGESTIONS])
    labels = [wording.a(word.replace("_", " ")) for word in near][:5]
    lead = f'I don\'t know how to make "{noun.phrase}", so nothing changed.' if noun.unknown else "What should I make?"
    raise ask(
        f"{lead} I can make {wording.listed(labels, 'or')}, and much else.", [Option(label=label) for label in labels]
    )


def _create_kind(scene: Scene, action: Action, noun: Noun) -> None:
    kind = KINDS[kind_of(scene, action, noun)]
    usual = {measure: float(noun.implied.get(measure) or getattr(kind, measure)) for measure in get_args(Measure)}
    several = (read_count(action.phrase("count")) or noun.count or (UNCOUNTED if noun.plural else 1)) > 1
    # With several things, or a ring, a radius is the arrangement's.
    own = action.with_arguments(
        [
            each
            for each in action.arguments
            if each.role != "radius" or (kind.family == "area" or not several and kind.family != "line")
        ]
    )
    attributes = (
        noun.implied
        | suited(noun.look | look_of(action), kind.name)
        | measures_of(own, noun, kind.name, usual)
        | properties_of(action)
    )
    name = action.phrase("name")
    if kind.family == "line":
        _create_line(scene, _with_enclosure(action, noun), kind.name, name, attributes)
        return
    radius_m = attributes.pop("radius", kind.radius) if kind.family == "area" else None
    own_m = radius_m or max(attributes.get("width", kind.width), attributes.get("length", kind.length)) / 2
    site = locate(scene, action, own_m)
    if radius_m and wishes.wish_instead(
        scene, noun, Create(kind=kind.name, name=name, at=tidy(site.at), radius=radius_m), site
    ):
        return
    if kind.family == "area" and (not several or kind.name == "forest" or noun.word == "crop") and not noun.count:
        radius_m, spots = (
            _fitted(kind.name, site, own_m, sized="radius" in measures_of(own, noun, kind.name, usual)),
            [site.at],
        )
    else:
        spots = arrange(scene, site, arrangement(scene, action, noun, site, own_m))
    scene.apply([
        Create(kind=kind.name, name=name, at=tidy(spot), radius=radius_m, attributes=Attributes(**attributes | _pose(scene, action, site, spot)))
        for spot in spots
    ])  # fmt: skip


def _fitted(kind: str, site: Site, radius_m: float, *, sized: bool) -> float:
    """A wood around a lake must reach past it, and a pond in a village must fit in it."""
    if sized or not site.anchor.items:
        return radius_m
    if site.relation == "around":
        return max(radius_m, site.anchor.radius_m + KINDS[kind].radius / 2)
    return (
        min(radius_m, site.anchor.radius_m) if site.relation in ("in", "on") and site.anchor.radius_m > 5 else radius_m
    )


def _pose(scene: Scene, action: Action, site: Site, spot: Point) -> dict[str, float]:
    pose = {} if (heading := facing_of(scene, action, spot)) is None else {"heading": round(heading, 1)}
    return pose | elevation_at(site)


def arrangement(scene: Scene, action: Action, noun: Noun, site: Site, radius_m: float) -> Arrangement:
    spacing_m, line = read_length(action.phrase("spacing")), site.anchor.line
    layout = next((argument.choice for argument in action.having("layout")), noun.layout)
    count = read_count(action.phrase("count"))
    if count is None:
        count = (
            noun.count
            if noun.count is not None
            else round(math.prod(noun.sides))
            if layout == "grid" and noun.sides
            else None
        )
    if count is None and (noun.plural or layout):
        start_m, end_m = stretch_of(scene, line) if line and site.relation in ("along", "shore") else (0, 0)
        count = round((end_m - start_m) / (spacing_m or max(25, 3 * radius_m))) or (
            8 if layout or site.relation == "around" else UNCOUNTED
        )
    if count is not None and not 0 < count <= MOST_THINGS:
        raise refuse(f"I can place from 1 to {MOST_THINGS:,} things at once, not {count:,}.")
    spread_m = read_length(action.phrase("radius")) or (
        read_length(action.phrase("distance")) if site.relation == "around" else None
    )
    return Arrangement(count or 1, radius_m, layout, spacing_m, spread_m)


def _with_enclosure(action: Action, noun: Noun) -> Action:
    """A pen or a moat closes on itself wherever it is put."""
    if (
        noun.word not in _ENCLOSURES
        and noun.layout != "ring"
        and not any(each.choice == "ring" for each in action.arguments)
    ):
        return action
    arguments = [
        each.model_copy(update={"choice": "around"}) if each.role == "place" and each.choice == "at" else each
        for each in action.arguments
    ]
    return action.with_arguments(
        arguments if action.first("place") else [*arguments, Argument(role="place", choice="around", phrase="here")]
    )


def _create_line(scene: Scene, action: Action, kind: str, name: str | None, attributes: dict[str, Any]) -> None:
    width_m = attributes.get("width", KINDS[kind].width)
    path = [
        tidy(point)
        for point in lines.course(scene, action, kind, width_m, attributes.pop("length", None), KINDS[kind].length)
    ]
    decks = bridges.crossings(scene, path) if kind == "road" else []
    made = scene.apply([
        Create(kind=kind, name=name, path=tuple(path), attributes=Attributes(**attributes)),
        *(Create(kind="bridge", path=tuple(map(tidy, deck)), attributes=Attributes(width=max(width_m, 3))) for deck in decks),
    ])  # fmt: skip
    scene.focus = tuple(change.after.id for change in made[:1] if change.after)


def copy(scene: Scene, action: Action) -> None:
    items = targets(scene, action)
    centre = items[0].at if len(items) == 1 else prefabs.centre_of(items)
    own_m = max(math.dist(centre, item.at) + radius_of(item) for item in items)
    count = read_count(action.phrase("count") or action.phrase("thing")) or 1
    plan = Arrangement(
        min(count, MOST_THINGS),
        own_m,
        next((each.choice for each in action.having("layout")), None),
        read_length(action.phrase("spacing")),
    )
    spots = _copy_spots(scene, action, items, centre, plan)
    name, look = action.phrase("name"), look_of(action)
    scene.apply(
        [
            prefabs.duplicate(item, (spot[0] - centre[0], spot[1] - centre[1]), name, look)
            for spot in spots
            for item in items
        ]
    )


def _copy_spots(
    scene: Scene, action: Action, items: list[WorldObject], centre: Point, plan: Arrangement
) -> list[Point]:
    places = action.having("place")
    if any(place.phrase for place in places):
        return arrange(scene, locate(scene, action, plan.radius_m), plan)
    if places:  # "20 m east" of the original, and each further copy as far again
        x, y = displacement(scene, action, places, plan.pitch_m)
        return [(centre[0] + x * index, centre[1] + y * index) for index in range(1, plan.count + 1)]
    return arrange(scene, Site(centre, Anchor(centre, tuple(items), plan.radius_m), "near"), plan)


def replace(scene: Scene, action: Action) -> None:
    items = targets(scene, action, places_narrow=True)
    noun = read_noun(action.phrase("thing") or "something")
    kind = KINDS[kind_of(scene, action, noun)]
    usual = {measure: float(noun.implied.get(measure) or getattr(kind, measure)) for measure in get_args(Measure)}
    attributes = (
        noun.implied | suited(noun.look | look_of(action), kind.name) | measures_of(action, noun, kind.name, usual)
    )
    radius_m = attributes.pop("radius", None)
    if any(bool(item.path) != (kind.family == "line") for item in items):
        raise refuse(
            f"A {wording.kind_word(kind.name)} can't take that shape. Remove the one and build the other instead."
        )
    made = [
        Create(
            kind=kind.name,
            name=action.phrase("name"),
            at=None if item.path else item.at,
            path=item.path,
            radius=(radius_m or item.radius) if kind.family == "area" else None,
            attributes=Attributes(
                **{name: value for name, value in item.attributes.items() if name == "heading"} | attributes
            ),
        )
        for item in items
    ]
    scene.apply([Remove(id=item.id) for item in items])
    scene.apply(made)
