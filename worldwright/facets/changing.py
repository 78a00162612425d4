"""Commands, typed edits, undo and redo."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack

from assistant.results import Context
from world_record.edits import Edit, edit_json
from world_record.geometry import Point
from world_record.store.worlds import WorldRow
from worldwright import inputs
from worldwright.facets.handle import Handle, Terms
from worldwright.inputs import checking
from worldwright.metrics import COMMAND_SECONDS
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal, previewed, recall
from worldwright.writer import Propose


class Changing(Handle):
    def say(
        self,
        text: str,
        *,
        position: Point | None = None,
        heading: float | None = None,
        cursor: Point | None = None,
        selection: Sequence[str] = (),
        sketch: Sequence[Point] | None = None,
        conversation: str | None = None,
        **terms: Unpack[Terms],
    ) -> Outcome:
        """Carries out a command in plain language. "Here" is the cursor, "me" the position, "this" the selection."""
        with checking("text"):
            text = inputs.COMMAND_TEXT.validate_python(text)
        with checking("context"):
            context = Context(
                position=position,
                heading=heading,
                cursor=cursor,
                selection=selection,
                sketch=sketch,
                conversation=conversation,
            )
        given = context.model_dump(mode="json", exclude_defaults=True)
        cause = self._cause(text, terms)
        if conversation is not None:
            context = context.model_copy(update={"conversation": self._services.caller.own(conversation)})

        def understand(world: WorldRow) -> Propose:
            gateway, memory = self._services.gateway, recall(self._store, world, context)
            readings = gateway.read(text, memory)
            told = cause.model_copy(update={"context": given, "model": gateway.model})
            return lambda latest: self._proposer(latest).command(readings, context, told)

        with COMMAND_SECONDS.time():
            return self._write(terms, ["say", text, given], understand)

    def edit(self, *edits: Edit | Mapping[str, Any], **terms: Unpack[Terms]) -> Outcome:
        """Applies typed edits as one version: all of them or, with an error, none."""
        self._store.kinds.catch_up()
        with checking("edits"):
            batch = inputs.EDITS.validate_python(list(edits))
        cause = self._cause("", terms)
        return self._write_typed(terms, ["edit", *map(edit_json, batch)], lambda now: now.edit(batch, cause))

    def accept(self, preview: str, **terms: Unpack[Terms]) -> Outcome:
        """Commits exactly what a dry run showed. Raises ConflictError if the world has changed since."""
        signature = self._cause("", terms)

        def propose(now: WorldRow) -> Proposal:
            return previewed(self._store, now, preview, self._services.caller).signed(signature)

        return self._write(terms, ["accept", preview], lambda _: propose)

    def undo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._revert("undo", steps, terms)

    def redo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._revert("redo", steps, terms)

    def _revert(self, action: Literal["undo", "redo"], steps: int, terms: Terms) -> Outcome:
        with checking("steps"):
            count = inputs.STEPS.validate_python(steps)
        cause = self._cause(action, terms)
        return self._write_typed(terms, [action, count], lambda now: now.revert(action, count, cause))
