"""Finds which values are directions, so that a record can be turned to face one way.

The network is told the turn, so turning loses nothing in a game that is not symmetric, and in one that is, what is
learned facing north holds in all four directions.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from logic_engine.schema import Label
from logic_engine.state import Ints

STEPS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
"""Headings 0 to 3; each is a quarter turn from the one before."""
Rose = tuple[int, int, int, int]
"""Four values that turn into each other, by heading."""

_SPELLINGS = (
    ("n", "e", "s", "w"),
    ("north", "east", "south", "west"),
    ("up", "right", "down", "left"),
    ("u", "r", "d", "l"),
    ("^", ">", "v", "<"),
    ("↑", "→", "↓", "←"),
)
_DIAGONAL_SPELLINGS = (("ne", "se", "sw", "nw"), ("northeast", "southeast", "southwest", "northwest"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|.")
MIN_MOVES = 5
MIN_AGREEMENT = 0.6


class Evidence(NamedTuple):
    labels: Sequence[Label]
    moves: Sequence[Ints]  # tallies [value, heading] of the straight moves seen with each value


def headings_of(moves: Ints) -> Ints:
    """The heading of each move [n, 2], or -1 for one that is not straight."""
    matches = (np.sign(moves)[:, None] == STEPS).all(axis=2)
    return np.where(matches.any(axis=1), matches.argmax(axis=1), -1)


def turned(offsets: Ints, turn: int) -> Ints:
    """From the frame of a record that faces heading `turn` to the map's frame."""
    for _ in range(turn):
        offsets = np.stack([offsets[:, 1], -offsets[:, 0]], axis=1)
    return offsets


def find_roses(attributes: Mapping[int, Evidence]) -> dict[int, list[Rose]]:
    """Moves say where a value points; names say it for values that move nothing, once moves have shown north."""
    roses: dict[int, list[Rose]] = defaultdict(list)
    unproven: list[tuple[int, Rose]] = []
    north_is_up = 0
    for attribute, evidence in attributes.items():
        named = _named(evidence.labels, _SPELLINGS)
        for members in named:
            if rose := _proven(members, evidence.moves):
                roses[attribute].append(rose)
                north_is_up += 1 if rose[0] == members[0] else -1
            else:
                unproven.append((attribute, members))
        if not named and (rose := _proven(range(len(evidence.labels)), evidence.moves)):
            roses[attribute].append(rose)
    if not north_is_up:
        return dict(roses)
    for attribute, (north, east, south, west) in unproven:
        roses[attribute].append((north, east, south, west) if north_is_up > 0 else (south, east, north, west))
    for attribute, evidence in attributes.items():
        for rose in _named(evidence.labels, _DIAGONAL_SPELLINGS):
            if not any(set(rose) & set(other) for other in roses[attribute]):
                roses[attribute].append(rose if north_is_up > 0 else (rose[1], rose[0], rose[3], rose[2]))
    return {attribute: found for attribute, found in roses.items() if found}


def _named(labels: Sequence[Label], spellings: Sequence[Sequence[str]]) -> list[Rose]:
    """Sets of four labels that differ only in a direction word, such as belt_n, belt_e, belt_s and belt_w."""
    families: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
    for value, label in enumerate(labels):
        words = [word.lower() for word in _WORD.findall(str(label))]
        for place, word in enumerate(words):
            for spelling in spellings:
                if word in spelling:
                    families[spelling[0], *words[:place], None, *words[place + 1 :]][spelling.index(word)] = value
    roses: list[Rose] = []
    for family in families.values():
        if len(family) == 4 and not any(set(family.values()) & set(rose) for rose in roses):
            roses.append((family[0], family[1], family[2], family[3]))
    return roses


def _proven(values: Sequence[int], tallies: Sequence[Ints]) -> Rose | None:
    for tally in tallies:
        pointing = {
            value: int(tally[value].argmax())
            for value in values
            if tally[value].max() >= max(MIN_MOVES, MIN_AGREEMENT * tally[value].sum())
        }
        if sorted(pointing.values()) == [0, 1, 2, 3]:
            first, second, third, fourth = sorted(pointing, key=pointing.__getitem__)
            return first, second, third, fourth
    return None
