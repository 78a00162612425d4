"""Chooses among a model's readings of a command by how well each fits the world, and asks where none stands out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.decision import UNSURE, Act, Decision, Reading
from assistant.grounding.command import ground, put_to_the_designer
from assistant.grounding.leftovers import unused_details
from assistant.grounding.repairs import as_worded
from assistant.results import Context, Grounded, Memory
from assistant.view import WorldView
from world_record.edits import edit_json

# Calibrated on commands that were neither trained on nor scored for the benchmarks.
MISFIT_ODDS = 0.1
"""What is left of a reading's probability if it names what is not there, or lacks what its verb needs."""
UNUSED_DETAIL_ODDS = 0.3
"""And for each detail of the command that it leaves out."""
UNSEEN_ODDS = 0.3
"""And of the probability that no reading accounts for."""
SURE_SHARE = 0.6
SURE_SHARE_TO_REMOVE = 0.75
"""The share of all readings' weight that must agree on a change before it is made unasked."""


@dataclass(frozen=True)
class Candidate:
    decision: Decision
    grounded: Grounded
    weight: float

    @property
    def changes_the_world(self) -> bool:
        return self.grounded.status in ("edit", "undo", "redo")

    @property
    def effect(self) -> str:
        """Equal for readings that come to the same."""
        if self.changes_the_world:
            return repr([self.grounded.status, self.grounded.steps, *map(edit_json, self.grounded.edits)])
        return self.grounded.message if self.grounded.status == "answered" and _acts(self.decision) else ""


def choose(
    text: str, readings: Sequence[Reading], context: Context, view: WorldView, memory: Memory
) -> tuple[Decision, Grounded]:
    agreeing: dict[str, list[Candidate]] = defaultdict(list)
    names = {item.name for item in view.stored(named=True) if item.name}
    for reading in readings:
        decision = as_worded(text, reading.decision, names)
        grounded = ground(decision, context, view, memory)
        weight = reading.probability * UNUSED_DETAIL_ODDS ** unused_details(text, decision, names)
        candidate = Candidate(decision, grounded, weight * (MISFIT_ODDS if _is_misfit(decision, grounded) else 1))
        agreeing[candidate.effect].append(candidate)
    party = max(agreeing.values(), key=_weight)
    best = max(party, key=lambda each: each.weight)
    removes = any(edit.op == "remove" for edit in best.grounded.edits)
    unseen = UNSEEN_ODDS * max(0.0, 1 - sum(each.probability for each in readings))
    needed = (SURE_SHARE_TO_REMOVE if removes else SURE_SHARE) * (unseen + sum(map(_weight, agreeing.values())))
    if not best.changes_the_world or _weight(party) >= needed:
        return best.decision, best.grounded
    if best.grounded.status != "edit" or best.grounded.edits[0].op == "revert":  # a later yes could not redo these
        return UNSURE, ground(UNSURE, context, view, memory)
    return best.decision, put_to_the_designer(best.grounded, view, memory)


def _weight(candidates: Sequence[Candidate]) -> float:
    return sum(each.weight for each in candidates)


def _acts(decision: Decision) -> bool:
    return isinstance(decision.meaning, Act)


def _is_misfit(decision: Decision, grounded: Grounded) -> bool:
    """A choice between objects, or a change so large that it needs a yes, is no sign of a misreading."""
    if not _acts(decision) or grounded.status not in ("needs_clarification", "refused"):
        return False
    return not any(option.id or option.label == "yes" for option in grounded.options)
