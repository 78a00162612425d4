"""Commands, typed edits, undo and redo, on a server."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from pydantic import BaseModel

from world_record.edits import Edit, edit_json
from world_record.geometry import Point
from worldwright.client.handle import RemoteHandle
from worldwright.client.transport import segment
from worldwright.facets.handle import Terms
from worldwright.outcome import Outcome


class RemoteChanging(RemoteHandle):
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
        context = {"position": position, "heading": heading, "cursor": cursor, "selection": selection, "sketch": sketch}
        return self._change("/commands", text=text, context=context | {"conversation": conversation}, **terms)

    def edit(self, *edits: Edit | Mapping[str, Any], **terms: Unpack[Terms]) -> Outcome:
        batch = [edit_json(edit) if isinstance(edit, BaseModel) else edit for edit in edits]
        return self._change("/edits", edits=batch, **terms)

    def accept(self, preview: str, **terms: Unpack[Terms]) -> Outcome:
        return self._change(f"/previews/{segment(preview)}/accept", **terms)

    def undo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._change("/undo", steps=steps, **terms)

    def redo(self, steps: int = 1, **terms: Unpack[Terms]) -> Outcome:
        return self._change("/redo", steps=steps, **terms)
