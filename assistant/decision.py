"""What a command meant: the one typed answer that every model gives.

Verbs, roles and choices are closed. Phrases are the designer's own words, which grounding resolves.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, Field, WithJsonSchema, model_validator

ObjectVerb = Literal["create", "copy", "move", "turn", "change", "replace", "remove", "lock", "unlock"]
GroundVerb = Literal["raise", "lower", "level", "dig", "fill", "cover", "reroll"]
OrderVerb = Literal["go_to", "follow", "guard", "patrol", "attack", "flee", "wander", "stop"]
QueryVerb = Literal["locate", "tally", "describe", "measure", "route", "survey"]
LibraryVerb = Literal["tag", "untag", "save", "compose", "imagine"]
DialogueVerb = Literal["undo", "redo", "again", "amend", "confirm"]
Verb = Literal[ObjectVerb, GroundVerb, OrderVerb, QueryVerb, LibraryVerb, DialogueVerb]

Compass = Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
Side = Literal["left", "right", "front", "behind"]
Nearness = Literal["at", "near", "in", "on", "shore", "between", "along", "around", "across"]
Course = Literal["from", "to", "through", "toward", "away", "back", "further"]
Extreme = Literal["nearest", "farthest", "tallest", "shortest", "biggest", "smallest", "newest", "except"]
Comparison = Literal["bigger", "smaller", "taller", "shorter", "wider", "narrower", "longer", "deeper", "shallower"]
Layout = Literal["row", "ring", "grid", "scatter"]
Character = Literal[
    "cold", "hot", "dry", "wet", "flat", "hilly", "mountainous", "coastal", "islands", "wild", "sparse", "dense",
]  # fmt: skip
Choice = Literal["none", Compass, Side, Nearness, Course, Extreme, Comparison, Layout, Character]

Dimension = Literal["height", "width", "length", "radius", "depth", "size"]
Role = Literal[
    "thing", "target", "which", "place", "distance", "count", "layout", "spacing",
    "name", "look", Dimension, "compare", "amount", "facing", "spin", "property", "value", "part", "brief",
]  # fmt: skip

CHOICES: dict[Role, tuple[Choice, ...]] = {
    "place": get_args(Literal[Compass, Side, Nearness, Course]),
    "which": get_args(Literal[Compass, Side, Nearness, Extreme]),
    "facing": get_args(Literal[Compass, "left", "right", "toward", "away"]),
    "spin": ("left", "right", "around"),
    "compare": get_args(Comparison),
    "layout": get_args(Layout),
    "brief": get_args(Character),
}
"""The roles that take a choice. Every other role takes "none" and needs a phrase."""

Doubt = Literal["vague", "unsure"]
Reason = Literal["negated", "chat", "help", "unsupported"]
WITHOUT_ACTIONS = {
    **{about: {"type": "question", "about": about} for about in get_args(Doubt)},
    **{reason: {"type": "refusal", "reason": reason} for reason in get_args(Reason)},
}

MAX_ACTIONS = 12
MAX_ARGUMENTS = 24


def _as_enum(tag: str) -> WithJsonSchema:
    """Gemini knows `enum` but not `const`."""
    return WithJsonSchema({"type": "string", "enum": [tag]})


class Argument(BaseModel, frozen=True, extra="forbid"):
    role: Role
    choice: Choice = Field(description='The relation or comparison; "none" for a role that has no choices.')
    phrase: str = Field(description="Words copied from the command, or an empty string.")

    @property
    def label(self) -> str:
        return self.role if self.choice == "none" else f"{self.role}.{self.choice}"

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

    def choice(self, *roles: Role) -> Choice | None:
        return next((argument.choice for argument in self.having(*roles)), None)

    def with_arguments(self, arguments: Iterable[Argument]) -> "Action":
        return Action(verb=self.verb, arguments=list(arguments))

    def with_verb(self, verb: Verb) -> "Action":
        return Action(verb=verb, arguments=self.arguments)

    def plus(self, role: Role, phrase: str = "", choice: Choice = "none") -> "Action":
        return self.with_arguments([*self.arguments, Argument(role=role, choice=choice, phrase=phrase)])

    def without(self, *unwanted: Role | Argument | None) -> "Action":
        return self.with_arguments(
            each for each in self.arguments if each.role not in unwanted and each not in unwanted
        )

    def recast(self, old: Role | Argument, role: Role, choice: Choice = "none") -> "Action":
        """Gives a role's arguments, or one argument, another role."""
        return self.with_arguments(
            Argument(role=role, choice=choice, phrase=each.phrase) if old in (each.role, each) else each
            for each in self.arguments
        )


class Act(BaseModel, frozen=True, extra="forbid"):
    """The designer wants something done or answered."""

    type: Annotated[Literal["act"], _as_enum("act")]
    actions: list[Action]

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        # Not Field bounds: some providers refuse them in a schema.
        if len(self.actions) > MAX_ACTIONS or any(len(action.arguments) > MAX_ARGUMENTS for action in self.actions):
            raise ValueError(f"give at most {MAX_ACTIONS} actions of at most {MAX_ARGUMENTS} arguments each")
        return self


class Question(BaseModel, frozen=True, extra="forbid"):
    """The command is too vague to act on."""

    type: Annotated[Literal["question"], _as_enum("question")]
    about: Doubt


class Refusal(BaseModel, frozen=True, extra="forbid"):
    """Nothing should be done."""

    type: Annotated[Literal["refusal"], _as_enum("refusal")]
    reason: Reason


class Decision(BaseModel, frozen=True, extra="forbid"):
    """What the designer's command meant."""

    meaning: Act | Question | Refusal

    @property
    def actions(self) -> list[Action]:
        """A question or a refusal has none."""
        return self.meaning.actions if isinstance(self.meaning, Act) else []

    @classmethod
    def from_labels(cls, labelled: Sequence[tuple[str, str]]) -> Self:
        """From (label, phrase) pairs, a label being a verb, `role`, `role.choice` or one of WITHOUT_ACTIONS."""
        if len(labelled) == 1 and labelled[0][0] in WITHOUT_ACTIONS:
            return cls.model_validate({"meaning": WITHOUT_ACTIONS[labelled[0][0]]})
        actions: list[dict[str, Any]] = []
        for label, phrase in labelled:
            role, _, choice = label.partition(".")
            if not phrase and not choice:
                actions.append({"verb": label, "arguments": []})
            elif actions:
                actions[-1]["arguments"].append({"role": role, "choice": choice or "none", "phrase": phrase})
            else:
                raise ValueError("a verb must come before the first argument")
        return cls.model_validate({"meaning": {"type": "act", "actions": actions}})


class Reading(NamedTuple):
    """One Decision that a command may mean."""

    decision: Decision
    probability: float = 1.0


UNSURE = Decision.from_labels([("unsure", "")])
