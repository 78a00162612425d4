"""Makes new things."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from assistant import wording
from assistant.decision import Action
from assistant.grounding import bridges, gates, lines, prefabs, wishes
from assistant.grounding.arrangements import Arrangement, arrange, how_many
from assistant.grounding.covering import mind_what_is_covered
from assistant.grounding.distributing import at_each_place
from assistant.grounding.outlines import tidy
from assistant.grounding.places import Site, elevation_at, locate
from assistant.grounding.scene import Scene, ask
from assistant.grounding.traits import attributes_of, facing_of, named_apart
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import Noun, read_noun
from assistant.results import Option
from world_record.attributes import Attributes
from world_record.catalogue import KINDS, Kind
from world_record.edits import Create
from world_record.geometry import Point

_ENCLOSURES = ("pen", "paddock", "corral", "enclosure", "moat", "stockade")
_SUGGESTIONS = ("house", "tower", "tree", "bridge", "village")
_USUAL_KINDS = {"water": "lake", "body of water": "lake", "monster": "goblin", "enemy": "goblin"}
_TOO_GENERAL = ("animal", "creature", "shape", "prop", "livestock", "wildlife", "mob")
_PATCHWORK = ("forest", "field")
"""Areas are round, and these can follow a drawn shape as several."""


def create(scene: Scene, action: Action) -> None:
    at_each_place(scene, action, _create)


def _create(scene: Scene, action: Action) -> None:
    for extra in [look for look in action.having("look") if not read_look(look.phrase)]:
        action = action.without(extra)
        scene.said.append(f'I left out "{extra.phrase}", which I don\'t know as a colour, material or species.')
    things = action.having("thing") or action.having("target")
    for noun in [read_noun(thing.phrase) for thing in things] or [read_noun("something")]:
        if prefab := prefabs.to_place(scene, noun):
            radius_m = prefabs.radius_of(prefab)
            site = locate(scene, action, radius_m)
            prefabs.place(scene, action, prefab, _spots(scene, action, noun, site, radius_m))
        elif not wishes.extend_wish(scene, action, noun):
            kind = kind_of(scene, action, noun)
            {"line": _create_line, "area": _create_area}.get(kind.family, _create_standing)(scene, action, noun, kind)


def kind_of(scene: Scene, action: Action, noun: Noun) -> Kind:
    if noun.word in _TOO_GENERAL:
        raise ask(f"Which sort of {noun.word}?", [Option(label=wording.a(kind)) for kind in noun.kinds[:6]])
    if noun.kinds:
        return KINDS[_USUAL_KINDS.get(noun.word, noun.kinds[0])]
    if not noun.unknown:
        if any(place.choice == "across" for place in action.having("place")):
            return KINDS["bridge"]
        spoken_of = scene.existing(scene.focus or scene.memory.focus)
        if spoken_of and not re.search(r"(some|any)thing|stuff", noun.phrase.lower()):  # "another", "a blue one"
            return KINDS[spoken_of[0].kind]
    words = [word for kind in KINDS.values() if kind.name != "group" for word in (kind.name, *kind.words)]
    alike = get_close_matches(" ".join(noun.unknown[-1:]), words, n=2, cutoff=0.8)
    near = dict.fromkeys([*noun.part_of[:1], *alike, *_SUGGESTIONS])
    labels = [wording.a(wording.kind_word(word)) for word in near][: len(_SUGGESTIONS)]
    lead = f'I don\'t know how to make "{noun.phrase}", so nothing changed.' if noun.unknown else "What should I make?"
    raise ask(
        f"{lead} I can make {wording.listed(labels, 'or')}, and much else.", [Option(label=each) for each in labels]
    )


def _spots(scene: Scene, action: Action, noun: Noun, site: Site, radius_m: float) -> list[Point]:
    return arrange(scene, site, Arrangement.of(action, how_many(scene, action, noun, site), radius_m, noun.layout))


def _create_standing(scene: Scene, action: Action, noun: Noun, kind: Kind) -> None:
    # With several things, these measures are the pattern's.
    several = noun.several or action.first("count", "layout")
    in_a_round = (action.choice("layout") or noun.layout) in ("ring", "scatter")
    own = action.without("radius" if several else None, "width" if in_a_round else None)
    attributes = attributes_of(own, noun, kind)
    radius_m = max(attributes.get("width", kind.width), attributes.get("length", kind.length)) / 2
    if kind.name == "gate" and (opening := gates.opening(scene, action)):
        site, attributes = opening[0], {"heading": opening[1]} | attributes
    else:
        site = locate(scene, action, radius_m)
    if site.anchor.is_a_passage and kind.solid and kind.family == "placed" and kind.look.shape not in ("gate", "arch"):
        site = replace(site, exact=False)
    spots = _spots(scene, action, noun, site, radius_m)
    scene.apply([
        _standing(scene, its, kind, spot, attributes | elevation_at(site))
        for spot, its in zip(spots, named_apart(action, len(spots)), strict=True)
    ])  # fmt: skip


def _standing(
    scene: Scene, action: Action, kind: Kind, at: Point, attributes: dict[str, Any], radius_m: float | None = None
) -> Create:
    heading = facing_of(scene, action, at)
    posed = Attributes(**attributes | ({} if heading is None else {"heading": round(heading, 1)}))
    return Create(kind=kind.name, name=action.phrase("name"), at=tidy(at), radius=radius_m, attributes=posed)


def _create_area(scene: Scene, action: Action, noun: Noun, kind: Kind) -> None:
    attributes = attributes_of(action, noun, kind)
    said_m = attributes.pop("radius", None)
    site = locate(scene, action, said_m or kind.radius)
    if site.sketch and kind.name in _PATCHWORK and not (said_m and site.sketch.is_outline):
        first, *rest = site.sketch.circles(said_m or kind.radius / 3)
        circles = [(action, *first), *((action.without("name"), *circle) for circle in rest)]
        scene.apply([_standing(scene, said, kind, at, attributes, its_m) for said, at, its_m in circles])
        return
    radius_m = said_m or _fitted(kind, site)
    if wishes.wish_instead(scene, noun, _standing(scene, action, kind, site.at, {}, radius_m), site):
        return
    is_one = not action.first("count") and (not noun.several or noun.word in ("wood", "crop"))
    spots = [site.at] if is_one else _spots(scene, action.without("radius"), noun, site, radius_m)
    scene.apply([_standing(scene, action, kind, spot, attributes, radius_m) for spot in spots])
    mind_what_is_covered(scene, site.anchor.items if site.relation in ("in", "on", "at", "around") else ())


def _fitted(kind: Kind, site: Site) -> float:
    """A wood around a lake must reach past it, and a lake in a village must fit in it."""
    if site.sketch and site.sketch.is_outline:
        return site.anchor.radius_m
    if site.anchor.items and site.relation == "around":
        return max(kind.radius, site.anchor.radius_m + kind.radius / 2)
    if site.anchor.item and site.anchor.item.radius and site.relation in ("in", "on"):
        return min(kind.radius, site.anchor.radius_m)
    return kind.radius


def _create_line(scene: Scene, action: Action, noun: Noun, kind: Kind) -> None:
    attributes = attributes_of(action.without("radius"), noun, kind)
    if noun.phrase.lower() in ("wall", "fence") and action.choice("place") == "in":  # a verb: "wall in the village"
        action = action.recast("place", "place", "around")
    if noun.word in _ENCLOSURES or (action.choice("layout") or noun.layout) == "ring":
        action = _enclosing(action)
    width_m = attributes.get("width", kind.width)
    path = [tidy(point) for point in lines.course(scene, action, kind, width_m, attributes.pop("length", None))]
    scene.apply([
        Create(kind=kind.name, name=action.phrase("name"), path=tuple(path), attributes=Attributes(**attributes)),
        *(bridges.carrying(scene, path, width_m) if kind.name == "road" else ()),
    ])  # fmt: skip
    scene.focus = scene.focus[:1]


def _enclosing(action: Action) -> Action:
    """A pen or a moat closes on itself wherever it is put."""
    place = action.first("place")
    if place is None:
        return action.plus("place", "here", "around")
    return action.recast(place, "place", "around") if place.choice == "at" else action
