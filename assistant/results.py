"""What goes into grounding and what comes out of it."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from assistant.decision import Action
from world_record.edits import Edit
from world_record.geometry import Point
from world_record.values import Id, Name, Number, Path, Position


class Context(BaseModel, frozen=True, extra="forbid"):
    """Where the designer is and what they point at."""

    position: Position | None = Field(None, description='What "me" means.')
    heading: Number | None = Field(None, description="Degrees clockwise from north; gives left, right and ahead.")
    cursor: Position | None = Field(None, description='What "here" and "there" mean.')
    selection: Annotated[tuple[Id, ...], Field(max_length=1000)] = Field((), description='What "this" means.')
    sketch: Path | None = Field(
        None, description='A drawn stroke, which "along this" means; closed, an outline, which "in here" means.'
    )
    conversation: Name | None = Field(None, description="Commands that share it can refer to each other.")


class Option(BaseModel, frozen=True):
    """One answer to a question. Sending `label` as the next command of the conversation chooses it."""

    label: str
    id: str | None = None
    at: Point | None = None


class Memory(BaseModel, frozen=True):
    """What a conversation carries from one command to the next."""

    actions: tuple[Action, ...] = ()
    """The last command, or the one that waits for an answer."""
    waiting: Literal["answer", "confirmation"] | None = None
    context: Context = Context()
    """What that command was said with, so that an answer does not take on a cursor that has since moved."""
    asked_about: str | None = None
    """The phrase that the open question is about."""
    options: tuple[Option, ...] = ()
    chosen: dict[str, tuple[str, ...]] = {}
    """The ids that earlier answers gave to the waiting command's phrases."""
    confirmable: int = 0
    """How many objects the designer was told that the waiting command changes."""
    focus: tuple[str, ...] = ()
    """The ids that "it" and "them" mean."""
    together: tuple[str, ...] = ()
    """All that the last command changed, which "them" means when the focus is one thing."""
    earlier_focus: tuple[str, ...] = ()
    """What they meant when the last command was said."""
    version: int | None = None
    """The version that the last command made, which a correction takes back."""
    last_move: Point | None = None


@dataclass(frozen=True)
class Grounded:
    """A command in ids and metres, or the reason that nothing is to change."""

    status: Literal["edit", "undo", "redo", "answered", "needs_clarification", "refused"]
    message: str = ""
    """The whole reply when nothing changes; otherwise a remark to add after the report of what was committed."""
    edits: list[Edit] = field(default_factory=list)
    steps: int = 1
    """How many changes to undo or redo."""
    options: tuple[Option, ...] = ()
    memory: Memory = field(default_factory=Memory)
