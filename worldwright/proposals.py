"""Works out what a request would do to one version of a world. Nothing here writes."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from assistant.decision import Reading
from assistant.loose_ends import roads_left_behind
from assistant.replies import made_way, report
from assistant.results import Context, Grounded, Memory
from assistant.wording import named_or_counted, the
from world_record.attributes import Attributes
from world_record.draft import Committed, Draft
from world_record.edits import Create, Edit, Update, edit_json
from world_record.errors import EditError, LimitError, describe_faults
from world_record.features import Change, WorldObject
from world_record.reach import tiles_changed, tiles_reached
from world_record.store.log import Cause, Step
from world_record.store.previews import no_such_preview
from world_record.store.store import Store
from world_record.store.undoing import Obstacle, Undoing
from world_record.store.worlds import WorldRow
from worldwright.access.caller import Caller
from worldwright.inputs import MAX_TILES_REACHED
from worldwright.outcome import Outcome, Status
from worldwright.snapshot import Snapshot

_REVERTED = {"undo": "Undone.", "redo": "Redone."}


class Proposal(BaseModel, frozen=True):
    outcome: Outcome
    steps: list[Step] = []
    memory: tuple[str, dict[str, Any]] | None = None
    """A conversation's name, and what it is to remember."""

    def draft(self, base: Committed) -> Draft:
        """The world as it would be."""
        draft = Draft(base)
        for step in self.steps:
            for change in step.changes:
                draft.write(change.id, change.after)
        return draft

    def signed(self, signature: Cause) -> "Proposal":
        """Under that author's name, if it has none."""
        signed = signature.model_dump(include={"author", "by_account"})
        steps = [
            step if step.cause.author else step._replace(cause=step.cause.model_copy(update=signed))
            for step in self.steps
        ]
        return self.model_copy(update={"steps": steps})

    def telling(self, **fields: Any) -> "Proposal":
        return self.model_copy(update={"outcome": self.outcome.model_copy(update=fields)})


class Proposer:
    def __init__(self, store: Store, world: WorldRow, now: Snapshot) -> None:
        self._store = store
        self._world = world
        self._now = now

    def edit(self, edits: Sequence[Edit], cause: Cause) -> Proposal:
        """An empty `cause.text` is filled with the report."""
        edited = self._now.edited(edits)
        stored = edited.draft.changes()
        _check_reach(stored)
        step = Step("edit", cause, stored, tuple(map(edit_json, edits)))
        later = self._now.following(edited.draft, [step])
        seen, displaced = self._now.changes_until(later, edited.changed_ids), self._now.displaced_until(later, stored)
        summary = report(seen, later.find)
        message = _sentences(
            summary, made_way(displaced), *roads_left_behind(later, seen), *edited.remarks, *_slips(edits)
        )
        outcome = Outcome.applied(
            message, self._world.version + 1, [*seen, *displaced], tiles_changed(stored, edited.draft)
        )
        cause = cause.model_copy(update={"text": cause.text or summary})
        return Proposal(outcome=outcome, steps=[step._replace(cause=cause)])

    def revert(self, action: Literal["undo", "redo"], count: int, cause: Cause) -> Proposal:
        draft = self._now.draft.copy()
        steps, obstacle = Undoing(self._store.database, self._world, cause).reverts(draft, action, count)
        if not steps:
            return self._unchanged("refused", _blocked(action, obstacle) or f"There is nothing to {action}.")
        stored, later = draft.changes(), self._now.following(draft, steps)
        seen = self._now.changes_until(later, (change.id for change in stored))
        displaced = self._now.displaced_until(later, stored)
        shortfall = f"There was no more than that to {action}." if len(steps) < count else ""
        summary = report(seen, later.find) if seen else ""
        message = _sentences(_REVERTED[action], summary, made_way(displaced), _blocked(action, obstacle) or shortfall)
        version, tiles = self._world.version + len(steps), tiles_changed(stored, draft)
        return Proposal(outcome=Outcome.applied(message, version, [*seen, *displaced], tiles), steps=steps)

    def reset_creatures(self, cause: Cause) -> Proposal:
        if not (resets := self._now.resets()):
            return self._unchanged("refused", "Every creature is as it was placed.")
        creatures = [item for edit in resets if (item := self._now.find(edit.id))]
        message = f"Put back {named_or_counted(creatures)}, as placed."
        return self.edit(resets, cause.model_copy(update={"text": message})).telling(message=message)

    def command(self, readings: Sequence[Reading], context: Context, cause: Cause) -> Proposal:
        # Imported here so that typed edits and reading never load the assistant.
        from assistant.grounding import choose

        memory = recall(self._store, self._world, context)
        decision = readings[0].decision
        try:
            decision, grounded = choose(cause.text, readings, context, self._now, memory)
            proposal = self._carry_out(
                grounded, cause.model_copy(update={"decision": decision.model_dump(mode="json")})
            )
            memory = grounded.memory
        except (EditError, LimitError, ValidationError) as error:
            reason = describe_faults(error.errors()) if isinstance(error, ValidationError) else error
            proposal, memory = self._unchanged("refused", f"Nothing changed: {reason}."), Memory(focus=memory.focus)
        remembered = None if context.conversation is None else (context.conversation, memory.model_dump(mode="json"))
        return proposal.telling(decision=decision).model_copy(update={"memory": remembered})

    def _carry_out(self, grounded: Grounded, cause: Cause) -> Proposal:
        match grounded.status:
            case "edit":
                if not grounded.edits:
                    return self._unchanged("refused", _sentences("Nothing changed.", grounded.message))
                proposal = self.edit(grounded.edits, cause)
            case "undo" | "redo":
                proposal = self.revert(grounded.status, grounded.steps, cause)
            case _:
                return self._unchanged(grounded.status, grounded.message, options=list(grounded.options))
        message = _sentences(proposal.outcome.message, grounded.message)
        return proposal.telling(message=message, edits=[edit_json(edit) for edit in grounded.edits])

    def _unchanged(self, status: Status, message: str, **more: Any) -> Proposal:
        return Proposal(outcome=Outcome(status=status, message=message, version=self._world.version, **more))


def recall(store: Store, world: WorldRow, context: Context) -> Memory:
    kept = None if context.conversation is None else store.memory(world, context.conversation)
    try:
        return Memory.model_validate(kept or {})
    except ValidationError:  # kept by a release with other verbs: the conversation starts afresh
        return Memory()


def previewed(store: Store, world: WorldRow, preview_id: str, caller: Caller) -> Proposal:
    """Raises ConflictError if the world has moved on since. Somebody with a token finds only their own."""
    proposal = Proposal.model_validate_json(store.previews.get(world, preview_id))
    if caller.name not in (None, proposal.steps[0].cause.author):
        raise no_such_preview(preview_id)
    return proposal


def _blocked(action: str, obstacle: Obstacle | None) -> str:
    if obstacle is None:
        return ""
    version, feature, change = obstacle
    thing = the(feature) if isinstance(feature, WorldObject) else "the same thing"
    who, when = (change.author, f" (version {change.version})") if change else (None, "")
    return (
        f"Cannot {action} version {version}: {who or 'somebody else'} has since changed {thing}{when}, "
        "and that would be overwritten."
    )


def _slips(edits: Sequence[Edit]) -> Iterator[str]:
    """Any name may be an attribute, so a misspelt one is stored, with a word of warning."""
    given = (edit.attributes for edit in edits if isinstance(edit, Create | Update))
    free = {name for each in given for name, value in (each.model_extra or {}).items() if value is not None}
    for name in sorted(free):
        for meant in get_close_matches(name.lower(), Attributes.model_fields, n=1, cutoff=0.8):
            yield f"{name!r} is kept as a property of your own, and has no effect; did you mean {meant!r}?"


def _sentences(*parts: str) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))


def _check_reach(changes: Sequence[Change]) -> None:
    """Counts as it goes, so that a batch of a thousand mountains is refused early."""
    tiles = 0
    for change in changes:
        tiles += len(tiles_reached(change.subject))
        if tiles > MAX_TILES_REACHED:
            raise LimitError(f"one batch may reach {MAX_TILES_REACHED:,} tiles in all; send it in parts")
