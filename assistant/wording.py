"""How replies name things, places and measures."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from assistant.decision import Compass
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to

_PLURALS = {
    "sheep": "sheep",
    "deer": "deer",
    "wolf": "wolves",
    "stairs": "flights of stairs",
    "rubble": "heaps of rubble",
}


def metres(length_m: float) -> str:
    if length_m >= 2000:
        return f"{length_m / 1000:,.1f} km".replace(".0 km", " km")
    return f"{round(length_m, 1) if abs(length_m) < 20 else round(length_m):g} m"


def position(point: Point) -> str:
    return f"({round(point[0])}, {round(point[1])})"


def compass(heading: float) -> str:
    return str(get_args(Compass)[round(heading / 45) % 8])


def bearing(origin: Point, point: Point) -> str:
    return f"{metres(math.dist(origin, point))} {compass(heading_to(origin, point))}"


def kind_word(kind: str, count: int = 1) -> str:
    word = "prefab" if kind == "group" else kind.replace("_", " ")
    return word if count == 1 else _PLURALS.get(kind, word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s"))


def sort_of(item: WorldObject) -> str:
    """ "red house", "oak tree", "stone bridge"."""
    trait = next((item.attributes[name] for name in ("color", "species", "material") if item.attributes.get(name)), "")
    return f"{'wooden' if trait == 'wood' else trait} {kind_word(item.kind)}".strip()


def a(words: str) -> str:
    return words if words.endswith(("stairs", "rubble")) else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def the(item: WorldObject) -> str:
    return item.name or f"the {sort_of(item)}"


def listed(parts: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {joint} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def counted(items: Sequence[WorldObject]) -> str:
    """ "3 trees and 1 house"."""
    return listed(
        [f"{count} {kind_word(kind, count)}" for kind, count in Counter(item.kind for item in items).most_common()]
    )


def named_or_counted(items: Sequence[WorldObject]) -> str:
    labels = [the(item) for item in items]
    return listed(labels) if len(set(labels)) == len(labels) <= 3 else counted(items)


def sentence(text: str) -> str:
    """Ends it with a full stop. Only a leading "the" is capitalised: a name stays as it was given."""
    return (f"T{text[1:]}" if text.startswith("the ") else text) + "."
