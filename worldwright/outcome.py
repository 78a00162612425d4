"""The answer to every request to change a world."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from assistant.decision import Decision
from assistant.results import Option
from world_record.features import Change
from world_record.geometry import Cell
from worldwright.history.shapes import Conflict

Status = Literal["applied", "preview", "answered", "needs_clarification", "refused"]


class Outcome(BaseModel, frozen=True, json_schema_serialization_defaults_required=True):
    status: Status = Field(description="Only `applied` changes the world.")
    message: str
    version: int = Field(description="The world's version after the request.")
    created: list[str] = Field([], description="Objects, those asked for first and in the order asked.")
    updated: list[str] = []
    removed: list[str] = []
    tiles: list[Cell] = Field([], description="Every tile whose digest changed, and perhaps a few more.")
    strokes: list[str] = Field([], description="Strokes of the ground brush that were made or taken away.")
    intents: list[str] = Field([], description="Edits of the plan that were made or taken away.")
    prefabs: list[str] = Field([], description="Prefabs that were saved or taken away.")
    preview: str | None = Field(None, description="After a dry run, the id by which to picture or accept it.")
    options: list[Option] = Field([], description="Possible answers, when the assistant asks a question.")
    conflicts: list[Conflict] = Field([], description="Of a merge or a revert: what both sides changed.")
    decision: Decision | None = Field(None, description="What the model took a command to mean.")
    edits: list[dict[str, Any]] = Field(
        [], description="The typed edits that a command came to, or that a dry run holds."
    )

    @classmethod
    def applied(cls, message: str, version: int, changes: Sequence[Change], tiles: Iterable[Cell]) -> Self:
        objects = [change for change in changes if change.subject.type == "object"]
        return cls(
            status="applied",
            message=message,
            version=version,
            created=[change.id for change in objects if not change.before],
            updated=[change.id for change in objects if change.before and change.after],
            removed=[change.id for change in objects if not change.after],
            tiles=sorted(tiles),
            strokes=[change.id for change in changes if change.subject.type == "stroke"],
            intents=[change.id for change in changes if change.subject.type == "intent"],
            prefabs=[change.id for change in changes if change.subject.type == "prefab"],
        )

    def as_preview(self, preview_id: str, version: int) -> Self:
        message = f"Preview, nothing is changed yet: {self.message}"
        return self.model_copy(
            update={"status": "preview", "preview": preview_id, "version": version, "message": message}
        )
