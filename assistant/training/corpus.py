"""The marked-up sentences, split by voice."""

from collections.abc import Sequence
from pathlib import Path

from assistant.training.markup import MarkupError, read_lines

SENTENCES = Path(__file__).with_name("sentences")
HELD_OUT_VOICES = ("qa_tester", "casual_gamer")
"""Never trained on, so that they measure wording that the model has not seen."""


def training_lines(extra: Sequence[Path] = ()) -> list[str]:
    voices = [path for path in sorted(SENTENCES.glob("*.txt")) if path.stem not in HELD_OUT_VOICES]
    return lines_of([*voices, *extra])


def held_out_lines() -> list[str]:
    return lines_of([SENTENCES / f"{voice}.txt" for voice in HELD_OUT_VOICES])


def lines_of(paths: Sequence[Path]) -> list[str]:
    lines = list(dict.fromkeys(line for path in paths for line in read_lines(path)))
    if not lines:
        raise MarkupError(f"there are no sentences in {', '.join(path.name for path in paths)}")
    return lines
