"""Plurals and slips of the keyboard."""

from collections.abc import Collection

from rapidfuzz import process
from rapidfuzz.distance import OSA

_IRREGULAR = {
    "men": "man", "women": "woman", "children": "child", "people": "person", "folk": "person", "oxen": "ox",
    "cacti": "cactus", "guardsmen": "guardsman", "watchmen": "watchman", "townspeople": "townsperson",
    "highwaymen": "highwayman",
}  # fmt: skip
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}


def singulars(word: str) -> list[str]:
    """What the word may be the plural of."""
    endings = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"))
    regular = [word.removesuffix(plural) + single for plural, single in endings if word.endswith(plural)]
    return [_IRREGULAR[word]] if word in _IRREGULAR else regular


def corrected(word: str, known: Collection[str], least: int = 4) -> str:
    """The known word that this one is a likely slip for, or else the word itself."""
    if word in known:
        return word
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=2 if len(word) > 8 else 1, limit=None)
    return next((meant for meant, _, _ in near if len(meant) >= least and _is_slip(word, meant)), word)


def _is_slip(typed: str, meant: str) -> bool:
    # Short words lie one letter from many real ones ("hall", "boat"), so only the slips that fingers make count.
    if typed[0] != meant[0]:
        return sorted(typed) == sorted(meant) and len(typed) > 4
    if len(typed) >= 6 or sorted(typed) == sorted(meant) or set(typed) == set(meant):
        return True
    if len(typed) != len(meant):
        return len(typed) >= 4
    if len(typed) == 5 and typed[:2] == meant[:2] and typed[-1] == meant[-1]:
        return True
    pair = next((_KEYS.get(one), _KEYS.get(other)) for one, other in zip(typed, meant, strict=True) if one != other)
    return (
        pair[0] is not None and pair[1] is not None and pair[0][0] == pair[1][0] and abs(pair[0][1] - pair[1][1]) == 1
    )
