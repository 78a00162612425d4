"""Tells of the designer's own work that a new settlement, water or landform has come down on."""

import math
from collections.abc import Collection

from assistant import wording
from assistant.grounding.scene import Scene
from world_record.features import WorldObject
from world_record.reach import SETTLEMENT_KINDS, is_landform, is_water


def mind_what_is_covered(scene: Scene, meant: Collection[WorldObject]) -> None:
    """Of the areas just made. `meant` is what the designer said to put them on or round."""
    made = scene.existing(scene.focus)
    areas = [area for area in made if area.kind in SETTLEMENT_KINDS or is_landform(area) or is_water(area)]
    spared = {*scene.touched, *(item.id for item in meant)}
    covered = [
        item
        for item in (scene.view.stored() if areas else ())
        if not (item.id in spared or item.parent or item.origin or item.path or is_landform(item))
        and any(_covers(area, item) for area in areas)
    ]
    if settlements := [item for item in covered if item.kind in SETTLEMENT_KINDS]:
        scene.danger = f"That would come down on {wording.named_or_counted(settlements)}."
    elif covered:
        scene.said.append(f"Its ground takes in {wording.named_or_counted(covered)}.")


def _covers(area: WorldObject, item: WorldObject) -> bool:
    is_at_home = area.kind in SETTLEMENT_KINDS and item.kind not in SETTLEMENT_KINDS
    return not is_at_home and math.dist(area.at, item.at) < (area.radius or 0)
