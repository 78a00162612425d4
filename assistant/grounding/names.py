"""Finds things by their names."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from rapidfuzz import fuzz

from assistant.grounding.scene import Scene
from assistant.phrases.nouns import Noun
from world_record.features import WorldObject
from world_record.geometry import Box

INHABITANTS_M = 200
LANDMARKS_M = (1_200, 3_000)
_CLOSE_SPELLING = 82
Named = TypeVar("Named")


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", re.sub(r"['\u2019]", "", text.casefold()))
    return [word for word in words if word not in ("the", "a", "an", "of")] or [text.casefold()]


def same_name(one: str, other: str) -> bool:
    return _words(one) == _words(other)


def best_named(phrase: str, things: Sequence[Named], name_of: Callable[[Named], str]) -> list[Named]:
    """The things whose whole name the phrase holds, or nearly spells."""
    said = _words(phrase)

    def fit(name: list[str]) -> float:
        runs = (" ".join(said[start : start + len(name)]) for start in range(len(said)))
        closeness = max(fuzz.ratio(run, " ".join(name)) for run in (*runs, " ".join(said)))
        return closeness + len(name) * 20 if closeness >= _CLOSE_SPELLING else 0

    fits = [fit(_words(name_of(thing))) for thing in things]
    return [thing for thing, score in zip(things, fits, strict=True) if score and score == max(fits)]


def named(scene: Scene, noun: Noun) -> list[WorldObject]:
    """What the phrase names. Generated places are searched, ever wider, only for words that the catalogue lacks."""
    view = scene.view
    found = _matching(noun, view.stored(named=True))
    if not found and noun.unknown:
        found = _matching(noun, view.objects(Box.around(scene.pointer, INHABITANTS_M)))
        for reach_m in LANDMARKS_M:
            found = found or _matching(noun, view.landmarks(Box.around(scene.designer, reach_m)))
    return found


def nearly_named(scene: Scene, noun: Noun) -> list[WorldObject]:
    """For a mistyped name made of ordinary words, such as "the silver rivr"."""
    if not (noun.look or noun.extreme or noun.scales):
        return []
    return best_named(noun.phrase, scene.view.stored(named=True), lambda item: item.name or "")


def _matching(noun: Noun, items: Sequence[WorldObject]) -> list[WorldObject]:
    items = [item for item in items if item.name]
    exact = [item for item in items if item.name == noun.phrase] or [
        item for item in items if same_name(item.name or "", noun.phrase)
    ]
    if exact or not noun.unknown:
        return exact
    # "Mira's house" is a house, not Mira.
    items = [
        item for item in items if not noun.kinds or item.kind in noun.kinds or noun.word in _words(item.name or "")
    ]
    in_part = [item for item in items if set(noun.unknown) <= set(_words(item.name or ""))]
    return best_named(noun.phrase, items, lambda item: item.name or "") or in_part
