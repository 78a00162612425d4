"""Saves objects as a prefab, composes one from solids, and places it."""

import math
import re
from collections.abc import Sequence
from typing import Any

from assistant.decision import Action
from assistant.grounding.names import best_named
from assistant.grounding.outlines import enclosing_circle, tidy
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.stock_prefabs import stock_prefab
from assistant.grounding.traits import facing_of
from assistant.phrases.looks import read_look
from assistant.phrases.nouns import Noun, read_noun
from world_record.attributes import Attributes
from world_record.catalogue import KINDS
from world_record.edits import Create, PlacePrefab, SavePrefab, Update
from world_record.features import Prefab, WorldObject
from world_record.geometry import Point

_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_PART = re.compile(rf"\s*(\w+){_NUMBER}x{_NUMBER}x{_NUMBER}at{_NUMBER},{_NUMBER},{_NUMBER}(.*)", re.IGNORECASE)
_KEPT = ("color", "material", "species", "height", "width", "length", "depth", "heading", "health", "elevation", "tags")


def duplicate(
    item: WorldObject, offset: Point, name: str | None = None, look: dict[str, Any] | None = None
) -> Create | PlacePrefab:
    def shifted(point: Point) -> Point:
        return tidy((point[0] + offset[0], point[1] + offset[1]))

    if item.kind == "group":
        return PlacePrefab(name=item.name or "", at=shifted(item.at), heading=item.attributes.get("heading", 0))
    # What the generator noted for itself, such as a river's levels, holds only where it stood.
    attributes = {
        key: value for key, value in item.attributes.items() if key in _KEPT or (item.origin is None and key != "order")
    }
    return Create(
        kind=item.kind,
        name=name,
        at=None if item.path else shifted(item.at),
        path=tuple(map(shifted, item.path)) if item.path else None,
        radius=item.radius,
        attributes=Attributes(**attributes | (look or {})),
    )


def save(scene: Scene, action: Action) -> None:
    name = action.phrase("name", "thing")
    items = [item for item in targets(scene, action, places_narrow=True) if item.kind != "group"]
    if name is None or not items:
        raise ask("What should the prefab be called?") if items else refuse("That is a prefab already.")
    x, y = enclosing_circle(items)[0]
    parts = tuple(part for item in items if isinstance(part := duplicate(item, (-x, -y), item.name), Create))
    scene.apply([SavePrefab(name=name, parts=parts)])


def compose(scene: Scene, action: Action) -> None:
    name, parts = action.phrase("name", "thing"), [_solid(part.phrase) for part in action.having("part")]
    if name is None or not parts:
        raise refuse("I could not work out how to compose that from solids, so nothing changed.")
    scene.apply([SavePrefab(name=name, parts=tuple(parts))])


def _solid(phrase: str) -> Create:
    part = _PART.fullmatch(phrase)
    if part is None or part[1].lower() not in KINDS or "shape" not in KINDS[part[1].lower()].groups:
        raise refuse(f'The model described a part as "{phrase}", which is not a solid with a size and a place.')
    width, length, height, east, north, up = map(float, part.groups()[1:7])
    measures = {"width": width, "length": length, "height": height, "elevation": max(0.0, up)}
    return Create(
        kind=part[1].lower(), at=(east, north), attributes=Attributes.model_validate(measures | read_look(part[8]))
    )


def meant_by(scene: Scene, noun: Noun) -> Prefab | None:
    return next(iter(best_named(noun.phrase, scene.view.prefabs(), lambda prefab: prefab.name)), None)


def to_place(scene: Scene, noun: Noun) -> Prefab | None:
    """A stock prefab is saved when it is first asked for. Its plain "camp" does not stand in for a "bandit camp"."""
    own, stock = meant_by(scene, noun), stock_prefab(noun)
    if stock and (own is None or (own.name == "camp" and stock.name != "camp")):
        scene.apply([stock])
        return next(prefab for prefab in scene.view.prefabs() if prefab.name == stock.name)
    is_about_another_thing = own and noun.kinds and noun.word not in own.name.lower()  # "a camp fire"
    return None if is_about_another_thing and own and stock_prefab(read_noun(own.name)) else own


def radius_of(prefab: Prefab) -> float:
    return max(
        math.hypot(*point) + (part.radius or (part.attributes.width or KINDS[part.kind].width) / 2)
        for part in prefab.parts
        for point in part.path or (part.at or (0.0, 0.0),)
    )


def place(scene: Scene, action: Action, prefab: Prefab, spots: Sequence[Point]) -> None:
    scene.apply(
        [PlacePrefab(name=prefab.name, at=tidy(spot), heading=facing_of(scene, action, spot) or 0) for spot in spots]
    )
    if name := action.phrase("name"):
        scene.apply([Update(id=group, name=name) for group in scene.focus])
