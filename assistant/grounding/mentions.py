"""A phrase of an action together with the arguments that narrow it."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from assistant.decision import Action, Argument
from assistant.phrases.looks import read_look
from assistant.phrases.quantities import read_length

_TWO_ADJECTIVES = re.compile(r"(?:both )?(?:the )?(\w+) (?:and|&) (?:the )?(\w+) (\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    phrase: str
    narrowed_by: tuple[Argument, ...] = ()
    within_m: float | None = None


def mention_of(action: Action, argument: Argument) -> Mention:
    index = next(index for index, other in enumerate(action.arguments) if other is argument)
    own = takewhile(
        lambda other: other.role not in ("target", "place", "facing", "thing"), action.arguments[index + 1 :]
    )
    return Mention(argument.phrase, tuple(other for other in own if other.role == "which"))


def target_mentions(action: Action, *, places_narrow: bool) -> list[Mention]:
    """With no target said, "it" is meant. For a verb that has no use for a place, a place narrows the targets."""
    mentions = [part for target in action.having("target") for part in _apart(mention_of(action, target))]
    if not places_narrow:
        return mentions or [Mention("it")]
    within_m = _reach_m(action) if action.verb != "change" else None
    places = tuple(action.having("place"))
    # "The rocks and bushes by the well" says where once for both.
    shared = tuple(
        which for which in (mentions[-1].narrowed_by if mentions else action.having("which")) if which.phrase
    )
    return [
        Mention(mention.phrase, (mention.narrowed_by or shared) + places, within_m)
        for mention in mentions or [Mention("the thing" if places else "it")]
    ]


def _reach_m(action: Action) -> float | None:
    radius_m, across_m = read_length(action.phrase("radius", "distance")), read_length(action.phrase("width"))
    return across_m / 2 if radius_m is None and across_m else radius_m


def _apart(mention: Mention) -> list[Mention]:
    """ "The red and blue houses" are the red ones and the blue ones."""
    match = _TWO_ADJECTIVES.fullmatch(mention.phrase)
    if match and read_look(match[1]) and read_look(match[2]):
        return [replace(mention, phrase=f"the {match[index]} {match[3]}") for index in (1, 2)]
    return [mention]
