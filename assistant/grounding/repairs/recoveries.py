"""Repairs of "revive the bandits" and "reset the level", which have no verb of their own and are heard as removals."""

import re

from assistant.decision import Action
from assistant.grounding.moving import WHERE_PLACED
from assistant.phrases.nouns import read_noun
from world_record.catalogue import KINDS

_LEAD = r"(?:(?:ok|okay|now|please|can you|could you),? )*"
_REST = r"(?P<rest>,? (?:and|then|so) .*|,? please)?\W*"
_FORMS = {
    "heal": (
        r"(?:revive|resurrect|heal|cure|reanimate|unkill) (?P<who>.+?)(?: (?:back )?(?:up|fully|to full\b.*?))?",
        r"(?:bring|raise) (?P<who>.+?) (?:back to life|(?:back )?from the dead)",
        r"(?:restore|refill) (?P<who>.+?)['\u2019]s? (?:health|hp)",
    ),
    "reset": (
        r"(?:reset|respawn|restart) (?P<who>.+?)(?: (?:to|as) (?:how|where|their|its|before|the start)\b.*?)?",
        r"(?:put|move|send) (?P<who>.+?) back (?:to )?where \w+ (?:started|began|spawned|(?:was|were) placed)",
    ),
}
_EVERYONE = re.compile(r"(?:the |this |my )?(?:whole )?(?:level|game|playtest|fight)|every(?:one|body)", re.IGNORECASE)
_FULL_HEALTH = "100"


def with_recovery(text: str, actions: list[Action]) -> list[Action]:
    for recovery, forms in _FORMS.items():
        for form in forms:
            said = re.fullmatch(_LEAD + form + _REST, text.strip(), re.IGNORECASE)
            if said and (subject := _subject(said["who"], actions, is_reset=recovery == "reset")):
                if recovery == "reset":
                    first = subject.plus("place", WHERE_PLACED, "to")
                else:
                    first = subject.with_verb("change").plus("property", "health").plus("value", _FULL_HEALTH)
                return [first, *actions[1:]] if said["rest"] else [first]
    return actions


def _subject(who: str, actions: list[Action], *, is_reset: bool) -> Action | None:
    """An action that holds only who is meant, or None if that is no creature."""
    nobody = Action(verb="move", arguments=[])
    if _EVERYONE.fullmatch(who):
        return nobody if is_reset else nobody.plus("target", "all the creatures")
    noun = read_noun(who)
    if noun.kinds:
        may_live = all(KINDS[kind].family == "creature" for kind in noun.kinds)
    else:
        may_live = not (is_reset and who.lower().startswith(("the ", "my ", "this", "that", "it")))
    if not may_live:
        return None
    read = [each for action in actions[:1] for each in action.having("target", "which") if each.phrase in who]
    return nobody.with_arguments(read) if read and read[0].role == "target" else nobody.plus("target", who)
