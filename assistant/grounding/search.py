"""Looks through the world for the objects that fit a noun phrase."""

import math
from collections.abc import Callable, Iterable, Iterator

from assistant.grounding.outlines import gap_to
from assistant.grounding.scene import Scene
from assistant.phrases.looks import same_color
from assistant.phrases.nouns import Noun
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box

AROUND_M = 200
"""What "all the trees" reaches, around the designer."""
WIDER_M = 500
LANDMARKS_M = 1_000
POINTED_M = 4
"""How near the cursor must be to a thing to be on it."""
POINTED_NEAR_M = 25
"""How near it must be for "this tree" to mean one."""
_STATES: dict[str, Callable[[float], bool]] = {
    **dict.fromkeys(("dead", "fallen", "slain", "killed"), lambda health: health == 0),
    **dict.fromkeys(("living", "alive", "live", "surviving"), lambda health: health > 0),
    **dict.fromkeys(("hurt", "wounded", "injured"), lambda health: 0 < health < 100),
}


def fits(item: WorldObject, noun: Noun) -> bool:
    return (not noun.kinds or item.kind in noun.kinds) and all(_has(item, *trait) for trait in noun.look.items())


def _has(item: WorldObject, trait: str, wanted: str) -> bool:
    kind, color = KINDS[item.kind], item.attributes.get("color")
    if trait == "color":
        return same_color(wanted, color) if color else wanted == "green" and "plant" in kind.groups
    if trait == "species":
        return item.attributes.get("species") == wanted or item.kind not in ("tree", "forest")
    return wanted in (item.attributes.get("material", kind.material), color)


def fitting(items: Iterable[WorldObject], noun: Noun) -> list[WorldObject]:
    """An adjective that the catalogue lacks ("the loot crates") counts where it is a tag or a property's value."""
    found = in_state([item for item in {item.id: item for item in items}.values() if fits(item, noun)], noun)
    labelled = [item for item in found if _labels(item) & set(noun.unknown)] if noun.unknown else []
    return labelled or ([] if noun.unknown and not noun.kinds else found)


def in_state(items: list[WorldObject], noun: Noun) -> list[WorldObject]:
    """ "The dead bandits" are not the living ones."""
    tests = [_STATES[word] for word in noun.unknown if word in _STATES]
    return [
        item for item in items if item.family != "creature" or all(test(item.attributes["health"]) for test in tests)
    ]


def _labels(item: WorldObject) -> set[str]:
    values = [*(item.attributes.get("tags") or ()), *item.attributes.values()]
    return {word for value in values if isinstance(value, str) for word in value.lower().split()}


def under_cursor(scene: Scene, noun: Noun) -> list[WorldObject]:
    cursor, reach_m = scene.context.cursor or scene.context.position, POINTED_NEAR_M if noun.kinds else POINTED_M
    if cursor is None:
        return []
    near = [item for item in scene.view.objects(Box.around(cursor, reach_m), noun.kinds or None) if fits(item, noun)]
    # Pointing into a village or a wood does not pick the whole of it, unless the phrase says so.
    near = [item for item in near if gap_to(item, cursor) <= reach_m and (noun.kinds or item.family != "area")]
    near.sort(key=lambda item: gap_to(item, cursor))
    return near if noun.several else near[:1]


def around_designer(scene: Scene, noun: Noun, reach_m: float) -> list[WorldObject]:
    boxes = {Box.around(scene.designer, reach_m), Box.around(scene.pointer, reach_m)}
    items = [item for box in boxes for item in scene.view.objects(box, noun.kinds or None)]
    return _within(scene, fitting(items, noun), reach_m)


def everywhere(scene: Scene, noun: Noun) -> list[WorldObject]:
    """All that was made by hand, and what the generator made around the designer; the rest is endless."""
    return fitting([*scene.view.stored(kinds=noun.kinds or None), *around_designer(scene, noun, AROUND_M)], noun)


def ever_wider(scene: Scene, noun: Noun) -> Iterator[list[WorldObject]]:
    """What fits around the designer, then further and further off. Places are sought widely from the start."""
    kinds = noun.kinds or None
    around = around_designer(scene, noun, AROUND_M)
    if noun.several or any(KINDS[kind].family != "area" for kind in noun.kinds) or not kinds:
        yield around
    if kinds is None:
        return
    stored = fitting(scene.view.stored(kinds=kinds), noun)
    landmarks = scene.view.landmarks(Box.around(scene.designer, LANDMARKS_M), kinds)
    yield fitting([*around, *_within(scene, stored, LANDMARKS_M), *landmarks], noun)
    if not noun.several:
        yield stored
        yield around_designer(scene, noun, WIDER_M)


def _within(scene: Scene, items: Iterable[WorldObject], reach_m: float) -> list[WorldObject]:
    return [item for item in items if min(gap_to(item, scene.designer), gap_to(item, scene.pointer)) <= reach_m]


def nearest_first(scene: Scene, items: Iterable[WorldObject]) -> list[WorldObject]:
    designer = scene.designer
    return sorted(items, key=lambda item: (max(0.0, gap_to(item, designer)), math.dist(item.at, designer), item.id))
