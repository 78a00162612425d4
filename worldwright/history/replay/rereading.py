"""Puts the stored sentences to another model, and compares its Decisions with those that were carried out."""

from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from assistant.decision import Decision
from assistant.errors import BAD_ANSWER, ModelError
from assistant.gateway import Gateway
from assistant.results import Memory, Option
from assistant.training.evaluate import Trial, notation
from world_record.store.log import Entry
from worldwright.history.shapes import Rereading

FAILURES_IN_A_ROW = 3


def reread(entries: Iterable[Entry], gateway: Gateway) -> Iterator[Rereading]:
    """Each sentence comes with the one before it in its conversation, as it did at first."""
    memories: dict[tuple[str | None, str], Memory] = {}
    failures = 0
    for entry in entries:
        if (stored := _decision(entry)) is None:
            continue
        conversation = (entry.context or {}).get("conversation")
        memory = _as_it_was(memories.get((entry.author, conversation or ""), Memory()), entry.text, stored)
        if conversation:
            memories[entry.author, conversation] = Memory(actions=tuple(stored.actions))
        try:
            # The embedded model gives several readings, and grounding may have chosen any of them.
            readings = [reading.decision for reading in gateway.read(entry.text, memory)]
            same = any(Trial(entry.text, stored, each, 0).verdict == "right" for each in readings)
            again, failures = notation(stored if same else readings[0]), 0
        except ModelError as error:
            same, again, failures = False, str(error), failures + 1
            if error.status != BAD_ANSWER or failures == FAILURES_IN_A_ROW:
                raise
        told = {"version": entry.version, "text": entry.text, "model": entry.model}
        yield Rereading(**told, same=same, stored=notation(stored), reread=again)


def _decision(entry: Entry) -> Decision | None:
    try:
        return Decision.model_validate(entry.decision) if entry.decision else None
    except ValidationError:  # made by a release with other verbs
        return None


def _as_it_was(memory: Memory, text: str, stored: Decision) -> Memory:
    """A question changes nothing and so is not in the log, but its answer shows that one was open."""
    if stored == Decision.from_labels([("amend", ""), ("target", text)]):
        return memory.model_copy(update={"waiting": "answer", "options": (Option(label=text),)})
    if stored == Decision.from_labels([("confirm", "")]):
        return memory.model_copy(update={"waiting": "confirmation", "options": (Option(label="yes"),)})
    return memory
