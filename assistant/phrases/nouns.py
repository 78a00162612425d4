"""What a noun phrase such as "three tall pines" or "the second red house" says."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from assistant.phrases.looks import species_of, take_look
from assistant.phrases.quantities import BY, MEASURE, NUMBER, UNIT, VAGUE_COUNTS, read_length, read_sides, with_digits
from assistant.phrases.spelling import corrected, singulars
from world_record.catalogue import KINDS

_DIMENSIONS = {
    "tall": "height", "high": "height", "wide": "width", "thick": "width", "across": "width", "diameter": "width",
    "long": "length", "deep": "depth", "radius": "radius",
}  # fmt: skip
_AREAS_M2 = {"hectare": 10_000, "acre": 4_047}
SIZE_WORDS: dict[str, tuple[str, float]] = {
    **dict.fromkeys(("tiny", "teeny", "mini", "miniature", "baby"), ("size", 0.45)),
    **dict.fromkeys(("small", "little", "lil", "wee", "smaller"), ("size", 0.65)),
    **dict.fromkeys(("big", "large", "grand", "great", "bigger", "larger"), ("size", 1.5)),
    **dict.fromkeys(("huge", "giant", "massive", "enormous", "gigantic", "colossal", "vast"), ("size", 2.2)),
    **dict.fromkeys(("tall", "high", "taller", "towering", "steep"), ("height", 1.6)),
    **dict.fromkeys(("short", "low", "shorter", "gentle"), ("height", 0.6)),
    **dict.fromkeys(("wide", "broad", "thick", "wider"), ("width", 1.7)),
    **dict.fromkeys(("narrow", "thin", "skinny"), ("width", 0.55)),
    "long": ("length", 2.2), "deep": ("depth", 2.0), "shallow": ("depth", 0.2),
}  # fmt: skip
_EXTREMES = {
    word: extreme
    for extreme, words in {
        "nearest": "nearest closest nearer closer near nearby",
        "farthest": "farthest furthest farther far distant",
        "tallest": "tallest highest",
        "shortest": "shortest lowest",
        "biggest": "biggest largest widest longest",
        "smallest": "smallest tiniest littlest",
        "newest": "newest latest last new recent",
        "left": "left leftmost",
        "right": "right rightmost",
        **{way: f"{way} {way}ern {way}ernmost {way}most" for way in ("north", "east", "south", "west")},
    }.items()
    for word in words.split()
}
_SUPERLATIVES = {
    "taller": "tallest", "higher": "tallest", "shorter": "shortest", "lower": "shortest",
    "bigger": "biggest", "larger": "biggest", "wider": "biggest", "longer": "biggest", "smaller": "smallest",
}  # fmt: skip
"""For "the taller of the two"."""
_ORDINALS = {
    word: index
    for words in (("first", "second", "third", "fourth", "fifth", "sixth"), ("1st", "2nd", "3rd", "4th", "5th", "6th"))
    for index, word in enumerate(words)
}
_LAYOUTS = {
    "row": "row",
    "line": "row",
    "avenue": "row",
    "ring": "ring",
    "circle": "ring",
    "grid": "grid",
    "scattering": "scatter",
}
_GROUP_WORDS = {
    "people": "person", "everyone": "person", "everybody": "person", "npc": "person", "human": "person",
    "enemy": "monster", "mob": "creature", "beast": "animal", "wildlife": "animal", "vegetation": "plant",
    "foliage": "plant", "structure": "building", "character": "person", "anyone": "person", "anybody": "person",
}  # fmt: skip
_COLLECTIVES = {"flock": "sheep", "herd": "cattle", "pack": "wolves", "squad": "guards"}
_EVERY = {"all", "every", "each", "any", "everything", "everyone", "everybody"}
_POINTING = {"this", "that", "these", "those", "selected", "selection", "highlighted"}
_INDEFINITE = {"a", "an", "another", "some"}
_ANYTHING = {
    "one",
    "ones",
    "thing",
    "things",
    "object",
    "objects",
    "stuff",
    "item",
    "items",
    "everything",
    "anything",
    "whatever",
}
_FILLER = {
    "the", "of", "my", "our", "your", "his", "her", "their", "its", "more", "extra", "whole", "entire", "single",
    "very", "really", "about", "or", "so", "and", "piece", "section", "segment", "stretch", "bit", "set", "just",
    "only", "there", "here", "same", "currently", "current", "s", "top", "middle", "centre", "center", "edge", "side",
    "area", "else", "over", "up", "sized", "place", "spot",
}  # fmt: skip
_UNCHANGED_IN_PLURAL = {"sheep", "deer", "cattle", "livestock", "townsfolk", "wildlife", "vegetation", "foliage", "elk"}
_AFTER_THE_NOUN = re.compile(r" (?:with|for|from|in|on|at|by|to|near|that|which|i|we|you|made|called|named) .*")
_POINTED_AT = re.compile(
    r"^(?:the (?P<noun>.+?)|what(?:ever)?\W*(?:i?s)?) (?:that |which )?"
    r"(?:(?:i\W*a?m|i\W*(?:ha)?ve|i) (?:point|look|aim|hover|click|select|highlight)"
    r"|(?:under|at) (?:my|the) (?:cursor|mouse)).*",
    re.IGNORECASE,
)


@dataclass
class Noun:
    phrase: str
    kinds: tuple[str, ...] = ()
    """The kinds that the head word may mean, the likeliest first; none if it is unknown or absent."""
    word: str = ""
    implied: dict[str, Any] = field(default_factory=dict)
    look: dict[str, str] = field(default_factory=dict)
    measures: dict[str, float] = field(default_factory=dict)
    """Metres by dimension; "size" when no dimension was said."""
    sides: list[float] = field(default_factory=list)
    scales: dict[str, float] = field(default_factory=dict)
    count: int | None = None
    plural: bool = False
    every: bool = False
    pointing: bool = False
    indefinite: bool = False
    other: bool = False
    anything: bool = False
    """The head is a word such as "one" or "everything"."""
    extreme: str | None = None
    ordinal: int | None = None
    layout: str | None = None
    unknown: list[str] = field(default_factory=list)
    part_of: tuple[str, ...] = ()
    """For "the barn door": the kinds of the known noun that stands before an unknown head."""

    @property
    def several(self) -> bool:
        return self.every or (self.plural if self.count is None else self.count > 1)


def _lexicon() -> dict[str, list[str]]:
    """Word to kinds. Built for each phrase, since a team may add kinds at any time."""
    lexicon: dict[str, list[str]] = {name.replace("_", " "): [name] for name in KINDS if name != "group"}
    groups: dict[str, list[str]] = {}
    for kind in KINDS.values():
        for word in kind.words:
            lexicon.setdefault(word.lower(), []).append(kind.name)
        for group in (*kind.groups, *(["creature"] if kind.family == "creature" else [])):
            groups.setdefault(group, []).append(kind.name)
    return lexicon | groups | {word: groups[group] for word, group in _GROUP_WORDS.items()}


def read_noun(phrase: str) -> Noun:
    noun, lexicon = Noun(phrase), _lexicon()
    pointed = _POINTED_AT.sub(lambda match: f"this {match['noun'] or ''}".strip(), phrase)
    text = with_digits(re.sub(r"(?i)\bone$", "thing", pointed))  # this "one" is no number
    text = re.sub(r"^((?:the|that|this)(?: whole| entire)?) (\w+)$", _in_members, text)
    text = _take_measures(noun, _AFTER_THE_NOUN.sub("", text))
    words = _take_container(noun, re.findall(r"#?\w+", text.replace("_", " ")), lexicon)
    look, words = take_look(_take_head(noun, words, lexicon))
    noun.look |= look
    for word in words:
        _take_word(noun, word)
    if re.fullmatch(r"the (middle|centre|center) \w+", text) and (noun.kinds or noun.anything):
        noun.extreme = "middle"
    if noun.word in _UNCHANGED_IN_PLURAL and noun.count is None and not noun.every:
        noun.plural &= not (noun.extreme or noun.ordinal is not None or {"this", "that"} & set(words))
    return noun


def _in_members(match: re.Match[str]) -> str:
    """ "The flock" is the sheep."""
    return f"all the {_COLLECTIVES[match[2]]}" if match[2] in _COLLECTIVES else match[0]


def _take_container(noun: Noun, words: list[str], lexicon: dict[str, list[str]]) -> list[str]:
    """ "A row of oaks" is about oaks, while "a statue of a horse" is about a statue."""
    before, _, after = (part.split() for part in " ".join(words).partition(" of "))
    if not after or " ".join(words[-3:]) in lexicon:
        return words
    before[-1] = _SUPERLATIVES.get(before[-1], before[-1])
    is_collective = before[-1] not in lexicon and any(one in lexicon for one in singulars(after[-1]))
    if not (_is_container(before[-1]) or is_collective):
        return [word for word in after if _describes(word)] + before
    noun.layout, noun.count = _LAYOUTS.get(before[-1]), VAGUE_COUNTS.get(before[-1])
    if before[-1].isdecimal() or before[-1] in _EXTREMES:  # "two of those sheep" picks among them
        noun.indefinite = before[-1].isdecimal()
        noun.count = None if noun.indefinite else 1
        return [word for word in after if word not in _POINTING and not word.isdecimal()] + before[-1:]
    return [word for word in before if word in _EVERY or word.isdecimal()] + after


def _is_container(word: str) -> bool:
    return word.isdecimal() or any(
        word in table for table in (VAGUE_COUNTS, _LAYOUTS, _EVERY, _FILLER, _EXTREMES, ("rows", "rest"))
    )


def _take_measures(noun: Noun, text: str) -> str:
    def sides(match: re.Match[str]) -> str:
        noun.sides = read_sides(match[0])
        return " "

    def measure(match: re.Match[str]) -> str:
        noun.measures[_DIMENSIONS.get(match["way"] or match["bare_way"] or "", "size")] = read_length(match[0]) or 0
        return " "

    def area(match: re.Match[str]) -> str:
        noun.measures["radius"] = math.sqrt(float(match["number"]) * _AREAS_M2[match["unit"]] / math.pi)
        return " "

    ways = "|".join(_DIMENSIONS)
    text = re.sub(rf"(?P<number>{NUMBER}) (?P<unit>{'|'.join(_AREAS_M2)})s?\b(?: of)?", area, text)
    text = re.sub(rf"{NUMBER} ?(?:m|{UNIT})?(?:{BY}{MEASURE}){{1,2}}", sides, text)
    # "3 tall pines" counts pines, while "a 3 tall wall" measures one; "5 blocks" at the end counts blocks.
    return re.sub(
        rf"{NUMBER} ?{UNIT}(?: (?P<way>{ways})\b|(?= [a-z\d]))|(?:(?<=^a )|(?<=^an )){NUMBER} (?P<bare_way>{ways})\b",
        measure,
        text,
    )


def _take_head(noun: Noun, words: list[str], lexicon: dict[str, list[str]]) -> list[str]:
    """Finds the last noun that the catalogue knows, and returns the other words."""
    spoken = [index for index, word in enumerate(words) if not _is_grammar(word) or word in lexicon]
    if words[-1:] in (["thing"], ["ones"]) and all(_describes(words[index]) for index in spoken):
        spoken = [index for index in spoken if species_of(words[index])]  # "a stone one" is no stone
    for last in reversed(spoken):
        if found := _noun_ending_at(words, last, lexicon):
            first, word, plural = found
            kinds = tuple(lexicon.get(word, ["tree"]))
            if not all(_describes(words[index]) for index in spoken if index > last):
                noun.part_of = kinds
                return words
            noun.kinds, noun.word, noun.plural, noun.every = kinds, word, plural, word in _EVERY
            noun.implied = dict(KINDS[kinds[0]].words.get(word, {}))
            if word not in lexicon:
                noun.look["species"] = word
            return words[:first] + words[last + 1 :]
    return words


def _describes(word: str) -> bool:
    return not take_look([word])[1]


def _noun_ending_at(words: list[str], last: int, lexicon: dict[str, list[str]]) -> tuple[int, str, bool] | None:
    head = words[last]
    exact = [(head, head in _UNCHANGED_IN_PLURAL or head == "people"), *((single, True) for single in singulars(head))]
    for first in range(max(0, last - 2), last + 1):
        for form, plural in exact:
            if (word := " ".join([*words[first:last], form])) in lexicon:
                return first, word, plural
    if species := species_of(head):
        return last, species, head.endswith("s") and head != species
    if not _describes(head):
        for form, plural in reversed(exact):
            if (word := corrected(form, lexicon)) in lexicon:
                return last, word, plural
    return None


def _is_grammar(word: str) -> bool:
    tables = (
        _EVERY,
        _POINTING,
        _INDEFINITE,
        _ANYTHING,
        _FILLER,
        _EXTREMES,
        _ORDINALS,
        SIZE_WORDS,
        VAGUE_COUNTS,
        ("other",),
    )
    return word.isdecimal() or any(word in table for table in tables)


def _take_word(noun: Noun, word: str) -> None:
    noun.every |= word in _EVERY
    noun.pointing |= word in _POINTING
    noun.indefinite |= word in _INDEFINITE
    noun.other |= word == "other"
    noun.plural |= word in ("these", "those", "ones", "things", "objects", "items", "stuff")
    noun.anything |= word in _ANYTHING and not noun.kinds
    noun.extreme = _EXTREMES.get(word, noun.extreme)
    noun.ordinal = _ORDINALS.get(word, noun.ordinal)
    if word.isdecimal():
        noun.count = int(word[:12])
    elif word in ("a", "an", "another", "single") and noun.count is None and noun.word in _UNCHANGED_IN_PLURAL:
        noun.plural = False
    elif word in VAGUE_COUNTS and (noun.plural or word != "some"):
        noun.count, noun.plural = noun.count or VAGUE_COUNTS[word], True
    elif word in SIZE_WORDS:
        dimension, factor = SIZE_WORDS[word]
        noun.scales[dimension] = factor
    elif not _is_grammar(word):
        noun.unknown.append(word)
        noun.plural |= noun.pointing and not noun.kinds and word.endswith("s")  # "the selected units"
