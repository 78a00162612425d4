"""The edits that put creatures back as they were placed, so that a level can be played again."""

from collections.abc import Iterable
from typing import Any

from world_record.attributes import Attributes
from world_record.edits import Update
from worldwright.simulation.creature import Creature, health_of


def resets(creatures: Iterable[Creature]) -> list[Update]:
    astray = sorted(filter(_is_astray, creatures), key=lambda each: (each.item.rank, each.id))
    return list(map(_reset, astray))


def _is_astray(creature: Creature) -> bool:
    """An edit would pin a generated creature, so one that has only strolled about is left to its own life."""
    item = creature.item
    has_strayed = creature.at != item.at and item.rank > 0
    return not (creature.is_avatar or creature.removed) and (has_strayed or creature.health != health_of(item))


def _reset(creature: Creature) -> Update:
    item = creature.item
    again: dict[str, Any] = {name: item.attributes[name] for name in ("heading", "order") if name in item.attributes}
    if creature.health != health_of(item):
        again["health"] = health_of(item)
    return Update(id=item.id, at=item.at, attributes=Attributes.model_validate(again))
