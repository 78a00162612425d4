"""Numbers, lengths, factors, angles and counts, as people write them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from assistant.phrases.spelling import corrected

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1_000, "million": 1_000_000}
_SHARES = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}
_FACTOR_WORDS = {
    "twice": 2,
    "double": 2,
    "doubled": 2,
    "thrice": 3,
    "triple": 3,
    "treble": 3,
    "quadruple": 4,
    "halve": 0.5,
}

_UNITS_M = {
    word: metres
    for metres, words in {
        0.001: "mm millimetre millimeter",
        0.01: "cm centimetre centimeter",
        0.0254: "inch inches",
        0.3048: "ft foot feet",
        0.75: "pace",
        0.9144: "yd yard",
        1: "m metre meter mtr block blk unit square cell step space",
        1.8288: "fathom",
        3: "storey story stories floor",
        128: "tile",
        1_000: "k km kilometre kilometer klick",
        1_609.344: "mi mile",
        4_828: "league",
    }.items()
    for word in words.split()
}
NUMBER = r"\d+(?:\.\d+)?"
UNIT = rf"(?:{'|'.join(sorted(_UNITS_M, key=len, reverse=True))})s?\b"
MEASURE = rf"{NUMBER} ?(?:{UNIT})?"
BY = r" ?(?:x|by|\*|\u00d7) ?"

VAGUE_COUNTS = {
    "pair": 2, "couple": 2, "both": 2, "brace": 2, "duo": 2, "quartet": 4,
    "trio": 3, "few": 3, "some": 4, "several": 5, "handful": 5, "bunch": 6,
    "group": 5, "cluster": 5, "clump": 5, "pack": 5, "family": 4, "squad": 5, "band": 5, "gang": 5, "patch": 8,
    "herd": 8, "flock": 8, "crowd": 10, "many": 10, "lot": 12, "lots": 12, "loads": 12, "plenty": 10, "tons": 20,
    "horde": 15, "army": 20, "dozens": 24, "stack": 3, "pile": 3,
}  # fmt: skip
_LITTLE = re.compile(r"\b(bit|little|lil|touch|tad|slight|smidge|hair|gentl|nudge|wee|somewhat|shade|notch)")
_MUCH = re.compile(r"\b(lot|lots|much|way|far|loads|heaps|considerabl|significant|massive|huge|really|great)")


_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\bhalf (?:of )?(?:a )?12\b", "6"),
    (r"(\d+) and a half", r"\1.5"),
    (rf"\ba (couple|few)(?: of| more)? (?={UNIT})", lambda match: f"{VAGUE_COUNTS[match[1]]} "),
    (rf"\b(?:a )?(half|quarter)(?: of)? (?:an? |1 )?(?={UNIT})", lambda match: f"{_SHARES[match[1]]} "),
    # "A metre" is a length, but "a square tower" and "a block of gold" are not.
    (rf"\b(?:an?|another) (?={UNIT}(?:$| (?:or|and|tall|high|wide|long|deep)\b))", "1 "),
    (rf"(\d+) ({UNIT}) and a half", r"\1.5 \2"),
)


def with_digits(phrase: str) -> str:
    """The phrase in lower case, with "two and a half" as 2.5, "a dozen" as 12 and "half a mile" as 0.5 mile."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", phrase.lower())
    text = re.sub(r"(?<=\d),(?=\d\d? ?[a-z])", ".", text)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    words: list[str] = []
    for word in re.sub(r"(?<=[a-z\d])-(?=[a-z])", " ", text).split():
        _append(words, word)
    text = " ".join(words)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _append(words: list[str], word: str) -> None:
    """Adds the word, joining a number word to the number before it."""
    value = _NUMBER_WORDS.get(word)
    if value and words[-1:] == ["and"] and "".join(words[-2:-1]).endswith("00"):
        words.pop()
    last = int(words[-1]) if words and re.fullmatch("[0-9]{1,12}", words[-1]) else 0
    if word in _MULTIPLIERS:
        if last or words[-1:] == ["a"]:
            words.pop()
        thousands = last - last % 1000 if word == "hundred" else 0
        words.append(str(thousands + (last - thousands or 1) * _MULTIPLIERS[word]))
    elif value and last >= 20 and last % (10 if value < 10 else 100) == 0:
        words[-1] = str(last + value)
    elif value is not None:
        words.append(str(value))
    else:
        words.append(corrected(word, ("metres", "meters", "blocks")) if last else word)


def is_measure(phrase: str) -> bool:
    """Whether the phrase is a length or a size and nothing more."""
    return bool(re.fullmatch(rf"(?:an? )?{MEASURE}(?:{BY}{MEASURE})*", with_digits(phrase)))


def read_unit(phrase: str | None) -> tuple[str, float] | None:
    """The unit that the phrase names, and its length in metres."""
    unit = re.search(rf"\b{UNIT}", (phrase or "").lower())
    return (unit[0], _unit_m(unit[0])) if unit else None


def read_length(phrase: str | None) -> float | None:
    """Metres, or None if the phrase holds no number. A bare number is metres; "6 ft 6 inches" adds up."""
    measures = re.findall(rf"({NUMBER}) ?({UNIT})?", with_digits(phrase or ""))
    with_units = [float(number) * _unit_m(unit) for number, unit in measures if unit]
    return sum(with_units) if with_units else float(measures[0][0]) if measures else None


def is_negative(phrase: str | None) -> bool:
    return bool(re.match(r"[-\u2212]\d|(minus|negative) ", (phrase or "").lower()))


def _unit_m(unit: str) -> float:
    return _UNITS_M.get(unit) or _UNITS_M.get(unit[:-1], 1)


def read_sides(phrase: str) -> list[float]:
    """The metres of "4 x 6" or "10 by 12 by 8 feet"; one length for a single measure."""
    parts = re.findall(rf"({NUMBER}) ?({UNIT}|m(?=x))?", re.sub(r"(?<=\d)x", " x", with_digits(phrase)))
    last_unit = next((unit for _, unit in reversed(parts) if unit), "m")
    return [float(number) * _unit_m(unit or last_unit) for number, unit in parts[:3]]


def read_count(phrase: str | None) -> int | None:
    text = with_digits(phrase or "")
    if number := re.search(rf"(\d{{1,12}})\d*(?:{BY}(\d{{1,12}}))?", text):
        return int(number[1]) * int(number[2] or 1)
    counts = VAGUE_COUNTS | {"once": 1, "another": 1, "twice": 2, "thrice": 3}
    return next((counts[word] for word in text.split() if word in counts), None)


def strength(phrase: str | None) -> float:
    """How much of the usual step "a bit" or "a lot" asks for."""
    text = (phrase or "").lower()
    return 0.4 if _LITTLE.search(text) else 2.5 if _MUCH.search(text) else 1.0


def read_distance(phrase: str | None, usual_m: float) -> float:
    length_m = read_length(phrase)
    return usual_m * strength(phrase) if length_m is None else length_m


def read_angle(phrase: str | None, usual: float = 90) -> float:
    text = with_digits(phrase or "")
    if share := next((share for word, share in _SHARES.items() if word in text), None):
        return 360 * share
    number = re.search(rf"-?{NUMBER}", text)
    return float(number[0]) if number else usual * min(1.0, strength(text) ** 2)


@dataclass(frozen=True)
class Resize:
    """A change of size: the new size is the old one times `factor`, plus `add_m`."""

    factor: float = 1
    add_m: float = 0

    def of(self, size_m: float) -> float:
        return size_m * self.factor + self.add_m


def read_resize(phrase: str | None, *, grow: bool) -> Resize:
    """ "5 m", "20%", "twice", "half" or "a bit", taken in the direction of the comparison."""
    text, sign = with_digits(phrase or ""), 1 if grow else -1
    times = re.search(rf"({NUMBER}) ?(?:x\b|times|fold)|\bx ?({NUMBER})|factor of ({NUMBER})", text)
    factor = float(times[1] or times[2] or times[3]) if times else None
    if factor := factor or next((_FACTOR_WORDS[word] for word in text.split() if word in _FACTOR_WORDS), None):
        return Resize(factor if grow or factor < 1 else 1 / factor)
    if percent := re.search(rf"({NUMBER}) ?(?:%|per ?cent|pct)", text):
        part = float(percent[1]) / 100
        return Resize(part if part > 1 else 1 + sign * part)  # "150%" is the new size; "20%" is the change
    if share := next((share for word, share in _SHARES.items() if word in text), None):
        return Resize(1 + sign * share * (read_count(text) or 1))
    if (length_m := read_length(text)) is not None:
        return Resize(add_m=sign * length_m)
    return Resize((1 + 0.5 * strength(text)) ** sign)
