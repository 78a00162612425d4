"""Copies things, and puts one thing in another's place."""

from typing import Any

from assistant import wording
from assistant.decision import Action
from assistant.grounding.anchors import Anchor
from assistant.grounding.arrangements import Arrangement, arrange
from assistant.grounding.creating import kind_of
from assistant.grounding.outlines import enclosing_circle
from assistant.grounding.places import Site, directions, displacement, locate
from assistant.grounding.prefabs import duplicate
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.traits import attributes_of, look_of
from assistant.phrases.nouns import read_noun
from assistant.phrases.quantities import read_count
from world_record.attributes import Attributes
from world_record.edits import Create, Remove, Update
from world_record.features import WorldObject
from world_record.geometry import Point


def copy(scene: Scene, action: Action) -> None:
    items = targets(scene, action)
    centre, radius_m = enclosing_circle(items)
    plan = Arrangement.of(action, read_count(action.phrase("count", "thing")) or 1, radius_m)
    name, look = action.phrase("name"), look_of(action)
    offsets = [(x - centre[0], y - centre[1]) for x, y in _copy_spots(scene, action, items, centre, plan)]
    scene.apply([duplicate(item, offset, name, look) for offset in offsets for item in items])


def _copy_spots(
    scene: Scene, action: Action, items: list[WorldObject], centre: Point, plan: Arrangement
) -> list[Point]:
    if action.phrase("place"):
        return arrange(scene, locate(scene, action, plan.radius_m, centre), plan)
    if ways := directions(action):  # "20 m east" of the original, and each further copy as far again
        x, y = displacement(scene, action, ways, plan.pitch_m)
        return [(centre[0] + x * index, centre[1] + y * index) for index in range(1, plan.count + 1)]
    return arrange(scene, Site(centre, Anchor(centre, tuple(items), plan.radius_m), "near"), plan)


def replace(scene: Scene, action: Action) -> None:
    said = action.phrase("thing") or ""
    if not said or said.lower().startswith("the "):  # both exist already
        _swap(scene, action.recast("thing", "target"))
        return
    items, noun = targets(scene, action, places_narrow=True), read_noun(said)
    kind = kind_of(scene, action, noun)
    if any(bool(item.path) != (kind.family == "line") for item in items):
        raise refuse(f"A {wording.kind_word(kind.name)} can't take that shape. Remove the one and build the other.")
    attributes = attributes_of(action, noun, kind)
    radius_m = attributes.pop("radius", None)
    scene.apply([Remove(id=item.id) for item in items])
    scene.apply([
        Create(
            kind=kind.name,
            name=action.phrase("name"),
            at=None if item.path else item.at,
            path=item.path,
            radius=(item.radius or radius_m) if kind.family == "area" else None,
            attributes=Attributes(**_facing(item) | attributes),
        )
        for item in items
    ])  # fmt: skip


def _facing(item: WorldObject) -> dict[str, Any]:
    return {"heading": item.attributes["heading"]} if "heading" in item.attributes else {}


def _swap(scene: Scene, action: Action) -> None:
    items = targets(scene, action)
    if len(items) != 2:
        raise refuse(f"I can swap two things, and that names {len(items)}. To replace something, say with what.")
    scene.apply([Update(id=item.id, at=other.at) for item, other in zip(items, reversed(items), strict=True)])
