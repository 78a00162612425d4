"""Makes a marked-up sentence a little different each time it is drawn, keeping its labels true."""

import re
from collections.abc import Sequence
from random import Random

from world_record.catalogue import KINDS, MATERIALS

SWAP_SHARE = 0.3
TYPO_SHARE = 0.06
JOIN_SHARE = 0.15
ASIDE_SHARE = 0.08
UNPUNCTUATED_SHARE = 0.15

_COLORS = (
    "red",
    "blue",
    "green",
    "yellow",
    "white",
    "black",
    "purple",
    "pink",
    "brown",
    "grey",
    "orange",
    "teal",
    "crimson",
)
_JOINS = (" and ", ", then ", " and then ", ". ", "; ", ", and also ")
_ASIDE_JOINS = (", ", ". ", " - ")
_LONG_PHRASE = re.compile(r"(?<=\[)([\w.]+ \S+ )([^\]]+)(?=\])")
_JOINABLE = re.compile(
    r"\{(?!negated|chat|help|unsupported|vague|amend|again|confirm|undo|redo|imagine)\w+\}[^?]{,80}$"
)


def _interchangeable() -> dict[str, Sequence[str]]:
    groups: list[Sequence[str]] = [_COLORS, MATERIALS]
    for family in ("placed", "creature"):
        words = [word for kind in KINDS.values() if kind.family == family for word in (kind.name, *kind.words)]
        groups += [words, [f"{word}s" for word in words if not word.endswith(("s", "h", "y", "x", "f", "man"))]]
    # Lines and areas each go with their own verbs and prepositions, so they change only for a synonym.
    groups += [[kind.name, *kind.words] for kind in KINDS.values() if kind.family in ("line", "area")]
    return {word: group for group in groups for word in group}


_SWAPS = _interchangeable()


def vary(line: str, others: Sequence[str], asides: Sequence[str], random: Random) -> str:
    if random.random() < JOIN_SHARE:
        second = random.choice(others)
        if _JOINABLE.match(line) and _JOINABLE.match(second):
            line = line.rstrip(".!?") + random.choice(_JOINS) + second
    elif random.random() < ASIDE_SHARE and _JOINABLE.match(line):
        parts = [line.rstrip(".!?"), random.choice(asides)]
        line = random.choice(_ASIDE_JOINS).join(parts if random.random() < 0.7 else reversed(parts))
    if random.random() < SWAP_SHARE:
        line = _LONG_PHRASE.sub(lambda phrase: phrase[1] + _swap_words(phrase[2], random), line)
    if random.random() < TYPO_SHARE:
        line = _mistype(line, random)
    if random.random() < UNPUNCTUATED_SHARE:
        line = re.sub(r"[,.!?:](?= |$)(?![^\[]*\])", "", line)
    return line.removesuffix(".")


def _swap_words(phrase: str, random: Random) -> str:
    return " ".join(random.choice(_SWAPS.get(word, (word,))) for word in phrase.split())


def _mistype(line: str, random: Random) -> str:
    words = list(re.finditer(r"(?<![\[{.\w])[a-zA-Z]{4,}", line))
    if not words:
        return line
    word = random.choice(words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    pair = line[at : at + 2]
    slip = random.choice((pair[::-1], pair[1], pair[0] + pair, random.choice("aeiourstn") + pair[1]))
    return line[:at] + slip + line[at + 2 :]
