"""Finds things by their names."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rapidfuzz import fuzz

from assistant.grounding.scene import Scene
from assistant.phrases.nouns import Noun
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box
from world_record.plan_edits import Intend

INHABITANTS_M = 200
LANDMARKS_M = (1_200, 3_000)
_SETTLEMENTS_SEARCHED = 2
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
    found = _matching(noun, scene.view.stored(named=True))
    if found or not noun.unknown:
        return found
    for pool in _generated(scene, noun):
        fitting = _matching(noun, pool)
        if any(same_name(item.name or "", noun.phrase) for item in fitting):
            return fitting
        found = found or fitting
        if found and len(_words(noun.phrase)) == 1:  # a first name; a longer one may still be met whole further off
            break
    return found


def _generated(scene: Scene, noun: Noun) -> Iterator[list[WorldObject]]:
    view = scene.view
    wishes = [intent.edit for intent in view.intents() if isinstance(intent.edit, Intend)]
    for wish in best_named(noun.phrase, [wish for wish in wishes if wish.name], lambda wish: wish.name or ""):
        yield view.landmarks(Box.around(wish.at, wish.leeway_m), [wish.kind])
    yield view.objects(Box.around(scene.pointer, INHABITANTS_M))
    near, far = LANDMARKS_M
    yield (landmarks := view.landmarks(Box.around(scene.designer, near)))
    if not noun.phrase.islower():  # an inn or a person in a village nearby
        settlements = [item for item in landmarks if "settlement" in KINDS[item.kind].groups]
        for each in sorted(settlements, key=lambda item: math.dist(item.at, scene.designer))[:_SETTLEMENTS_SEARCHED]:
            yield view.objects(Box.around(each.at, each.radius or 0))
    yield view.landmarks(Box.around(scene.designer, far))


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
    said = {*noun.unknown, *(() if noun.kinds else noun.look.values())}  # "the Red Otter" is not Otter Forest
    in_part = [item for item in items if said <= set(_words(item.name or ""))]
    return best_named(noun.phrase, items, lambda item: item.name or "") or in_part
