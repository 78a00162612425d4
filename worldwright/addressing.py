"""Questions that are put to a creature, such as "Mira, where is the mill?"."""

import re
from collections.abc import Callable

from assistant.decision import Act, Action, Decision

_THE_ONE_ASKED = frozenset({"you", "u", "it", "he", "she", "they", "him", "her", "them", "that", "this"})


def understood(text: str, decide: Callable[[str], Decision]) -> Decision:
    """A reading that names only the one who is asked has lost the question, which is then read on its own."""
    decision = decide(text)
    action = _locating(decision)
    if action is None or len(asked := action.having("target")) != 1 or not asked[0].phrase:
        return decision
    found = re.search(rf"{re.escape(asked[0].phrase)}\W+(\w.*)", text, re.DOTALL)
    if not (found and re.search(r"\bwhere\b.*\w", found[1], re.IGNORECASE)):
        return decision
    question = _locating(decide(found[1]))
    if question is None or (question.phrase("target") or "it").lower() in _THE_ONE_ASKED:
        return decision
    return Decision(meaning=Act(type="act", actions=[question.with_arguments([*asked, *question.arguments])]))


def _locating(decision: Decision) -> Action | None:
    actions = decision.meaning.actions if isinstance(decision.meaning, Act) else []
    return actions[0] if len(actions) == 1 and actions[0].verb == "locate" else None
