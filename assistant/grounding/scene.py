"""One command's working state: the world with the command's edits so far, and what its pronouns mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from assistant.grounding.sketches import Sketch
from assistant.results import Context, Memory, Option
from assistant.view import WorldView
from world_record.edits import Edit, Revert
from world_record.features import Change, WorldObject
from world_record.geometry import Point


class HaltError(Exception):
    """Ends grounding with a question or a refusal; nothing of the command is applied."""

    def __init__(
        self,
        status: Literal["needs_clarification", "refused"],
        message: str,
        options: Sequence[Option] = (),
        about: str | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.options, self.about = status, tuple(options), about


def ask(message: str, options: Sequence[Option] = (), about: str | None = None) -> HaltError:
    return HaltError("needs_clarification", message, options, about)


def refuse(message: str) -> HaltError:
    return HaltError("refused", message)


@dataclass
class Scene:
    view: WorldView
    context: Context
    memory: Memory
    chosen: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The ids that the designer's answers gave to phrases."""
    edits: list[Edit] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    touched: dict[str, None] = field(default_factory=dict)
    """The objects changed, in order, an area counting as one."""
    mentioned: list[tuple[str, ...]] = field(default_factory=list)
    """What each phrase so far has meant, or each action made."""
    focus: tuple[str, ...] = ()
    """What this command last made or spoke of."""
    said: list[str] = field(default_factory=list)
    last_move: Point | None = None
    antecedent: tuple[str, ...] = ()
    """The focus as it was before the present action: in "send Mira to it", "it" is not Mira."""
    spot: tuple[Point, float] | None = None
    """The centre and radius of the ground last shaped, cleared or wished on, which "it" and "there" then mean."""
    confirmed: int = 0
    """How many objects the designer has agreed to change."""
    danger: str | None = None
    """Why the command needs a yes, however few objects it changes."""

    def __post_init__(self) -> None:
        self._untouched = self.view

    def revert(self, edit: Revert) -> None:
        """Takes an earlier command back, without that counting as something spoken of."""
        self.view = self.view.after([edit])[0]
        self.edits.append(edit)

    def revise_last(self, edit: Edit) -> None:
        self.edits[-1] = edit
        self.view = self._untouched.after(self.edits)[0]

    def apply(self, edits: Sequence[Edit]) -> list[Change]:
        if not edits:
            return []
        self.view, changes = self.view.after(edits)
        self.edits += edits
        self.changes += changes
        objects = [item for before, after in changes if isinstance(item := after or before, WorldObject)]
        ids = {item.id for item in objects}
        asked_for = tuple(item.id for item in objects if item.parent not in ids)
        self.touched |= dict.fromkeys(asked_for)
        self.mentioned.append(asked_for)
        self.focus = asked_for or self.focus
        self.spot = None
        return changes

    def existing(self, ids: Sequence[str]) -> list[WorldObject]:
        return [item for object_id in ids if (item := self.view.find(object_id))]

    @property
    def sketch(self) -> Sketch | None:
        return Sketch(self.context.sketch) if self.context.sketch else None

    @property
    def heading(self) -> float:
        return self.context.heading or 0.0

    @property
    def designer(self) -> Point:
        """Where searches start: the designer, else their cursor, else the world's start."""
        return self.context.position or self.context.cursor or (0.0, 0.0)

    @property
    def pointer(self) -> Point:
        return self.context.cursor or self.designer

    def here(self) -> Point:
        if self.context.cursor is None and self.context.position is None:
            raise ask(
                "Where? I have no cursor or position to go by. Give coordinates, or name something to go next to.",
                [Option(label="at 0, 0", at=(0, 0))],
            )
        return self.pointer

    def me(self) -> Point:
        return self.context.position or self.here()
