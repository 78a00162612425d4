"""What a command meant: the one typed answer that every model gives.

Verbs, roles and choices are closed. Phrases are the designer's own words, which grounding resolves.
"""

from typing import Literal, Self, get_args

from pydantic import BaseModel, Field, model_validator

ObjectVerb = Literal["create", "copy", "move", "turn", "change", "replace", "remove", "lock", "unlock"]
GroundVerb = Literal["raise", "lower", "level", "dig", "fill", "cover", "reroll"]
OrderVerb = Literal["go_to", "follow", "guard", "patrol", "attack", "flee", "wander", "stop"]
QueryVerb = Literal["locate", "count", "describe", "measure", "route", "survey"]
DialogueVerb = Literal["undo", "redo", "again", "amend", "confirm"]
Verb = Literal[ObjectVerb, GroundVerb, OrderVerb, QueryVerb, DialogueVerb]

Compass = Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
Side = Literal["left", "right", "front", "behind"]
Nearness = Literal["at", "near", "in", "on", "shore", "between", "along", "around", "across"]
Course = Literal["from", "to", "through", "toward", "away", "back", "further"]
Extreme = Literal["nearest", "farthest", "tallest", "shortest", "biggest", "smallest", "newest", "except"]
Comparison = Literal["bigger", "smaller", "taller", "shorter", "wider", "narrower", "longer", "deeper", "shallower"]
Layout = Literal["row", "ring", "grid", "scatter"]
Choice = Literal["none", Compass, Side, Nearness, Course, Extreme, Comparison, Layout]

Dimension = Literal["height", "width", "length", "radius", "depth", "size"]
Role = Literal[
    "thing", "target", "which", "place", "distance", "count", "layout", "spacing",
    "name", "look", Dimension, "compare", "amount", "facing", "spin",
]  # fmt: skip

CHOICES: dict[Role, tuple[Choice, ...]] = {
    "place": get_args(Literal[Compass, Side, Nearness, Course]),
    "which": get_args(Literal[Compass, Side, Nearness, Extreme]),
    "facing": get_args(Literal[Compass, "left", "right", "toward", "away"]),
    "spin": ("left", "right", "around"),
    "compare": get_args(Comparison),
    "layout": get_args(Layout),
}
"""The roles that take a choice. Every other role takes "none" and needs a phrase."""

MAX_ACTIONS = 12
MAX_ARGUMENTS = 16


class Argument(BaseModel, frozen=True, extra="forbid"):
    role: Role
    choice: Choice = Field(description='The relation or comparison; "none" for a role that has no choices.')
    phrase: str = Field(description="Words copied from the command, or an empty string.")

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        choices = CHOICES.get(self.role, ("none",))
        if self.choice not in choices:
            raise ValueError(f"the role {self.role} takes the choice {' or '.join(choices)}, not {self.choice}")
        if self.choice == "none" and not self.phrase.strip():
            raise ValueError(f"the role {self.role} needs a phrase")
        return self


class Action(BaseModel, frozen=True, extra="forbid"):
    verb: Verb
    arguments: list[Argument]

    def having(self, *roles: Role) -> list[Argument]:
        return [argument for argument in self.arguments if argument.role in roles]

    def first(self, *roles: Role) -> Argument | None:
        return next(iter(self.having(*roles)), None)

    def phrase(self, *roles: Role) -> str | None:
        return next((argument.phrase for argument in self.having(*roles) if argument.phrase), None)


class Act(BaseModel, frozen=True, extra="forbid"):
    """The designer wants something done or answered."""

    type: Literal["act"]
    actions: list[Action]

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        # Not Field bounds: some providers refuse them in a schema.
        if len(self.actions) > MAX_ACTIONS or any(len(action.arguments) > MAX_ARGUMENTS for action in self.actions):
            raise ValueError(f"give at most {MAX_ACTIONS} actions of at most {MAX_ARGUMENTS} arguments each")
        return self


class Question(BaseModel, frozen=True, extra="forbid"):
    """The command is too vague to act on."""

    type: Literal["question"]
    about: Literal["vague", "unsure"]


class Refusal(BaseModel, frozen=True, extra="forbid"):
    """Nothing should be done."""

    type: Literal["refusal"]
    reason: Literal["negated", "chat", "help", "unsupported"]


class Decision(BaseModel, frozen=True, extra="forbid"):
    """What the designer's command meant."""

    meaning: Act | Question | Refusal
