"""The marked-up sentences, split by voice."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from assistant.training.markup import MarkupError, parse_line, read_lines

SENTENCES = Path(__file__).with_name("sentences")
HELD_OUT_VOICES = ("qa_tester", "casual_gamer")
"""Never trained on, so that they measure wording that the model has not seen."""
ASIDES_VOICE = "bystander"
"""Its remarks ask for nothing, so they can be tacked on to any command."""
FAMILIAR_FROM = 5
"""How often a word must occur to be no slip itself."""
OWN_SHARE = 0.3
"""A team's sentences are repeated until they are this much of the mix, or a short run would hardly meet them."""


def training_lines(own: Sequence[Path] = ()) -> list[str]:
    ours = lines_of([path for path in sorted(SENTENCES.glob("*.txt")) if path.stem not in HELD_OUT_VOICES])
    if not own:
        return ours
    theirs = lines_of(own)
    return ours + theirs * max(1, round(len(ours) * OWN_SHARE / (1 - OWN_SHARE) / len(theirs)))


def held_out_lines() -> list[str]:
    return lines_of([SENTENCES / f"{voice}.txt" for voice in HELD_OUT_VOICES])


def asides() -> list[str]:
    return [parse_line(line).text for line in read_lines(SENTENCES / f"{ASIDES_VOICE}.txt")]


def lines_of(paths: Sequence[Path]) -> list[str]:
    lines = list(dict.fromkeys(line for path in paths for line in read_lines(path)))
    if not lines:
        raise MarkupError(f"there are no sentences in {', '.join(path.name for path in paths)}")
    return lines


def familiar_words(lines: Sequence[str]) -> list[str]:
    """The words that a slip of the keyboard is mended to, the commonest first."""
    counts = Counter(word for line in lines for word in re.findall("[a-z]+", parse_line(line).text.lower()))
    return [word for word, count in counts.most_common() if count >= FAMILIAR_FROM]
