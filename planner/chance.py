"""All of the planner's randomness: hashes of a seed, a purpose and a place. There is no shared random stream."""

import math
from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

Item = TypeVar("Item")


def digest(*parts: object, size: int = 8) -> str:
    """Hex digits that depend on nothing but the parts' text."""
    return blake2b(repr(parts).encode(), digest_size=size).hexdigest()


def derive(seed: int, *purpose: object) -> int:
    """A 63-bit seed of its own for one purpose."""
    return int(digest(seed, *purpose), 16) >> 1


def roll(seed: int, *purpose: object) -> float:
    """A number strictly between 0 and 1."""
    return ((derive(seed, *purpose) >> 11) + 0.5) / 2**52


def between(low: float, high: float, seed: int, *purpose: object) -> float:
    return low + (high - low) * roll(seed, *purpose)


def pick(items: Sequence[Item], seed: int, *purpose: object) -> Item:
    return items[derive(seed, *purpose) % len(items)]


def gumbel(seed: int, *purpose: object) -> float:
    """Added to log weights, it turns taking the best choice into drawing one by weight."""
    return -math.log(-math.log(roll(seed, *purpose)))
