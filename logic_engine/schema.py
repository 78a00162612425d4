"""What a game is made of: map layers, kinds with their fields, actions, and how far things reach."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Discriminator, Field, Tag, model_validator

Label = str | bool | int | float | None
ENTITY_KEYS = ("id", "kind", "x", "y")
MAX_WINDOW = 16
MAX_INTEGER = 2**53
KIND, ACTION, FIRST_FIELD = range(3)  # places in Schema.attributes


class Range(BaseModel, frozen=True):
    """Whole numbers from `min` to `max`, both included."""

    min: int = Field(ge=-MAX_INTEGER)
    max: int = Field(le=MAX_INTEGER)

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.min > self.max:
            raise ValueError(f"min {self.min} is above max {self.max}")
        return self


def _distinct(labels: tuple[Label, ...]) -> tuple[Label, ...]:
    if len(set(labels)) < len(labels):
        raise ValueError("a value is listed twice")
    return labels


Choices = Annotated[tuple[Label, ...], Field(min_length=1, max_length=4096), AfterValidator(_distinct)]
Values = Annotated[
    Annotated[Choices, Tag("list")] | Annotated[Range, Tag("range")],
    Discriminator(lambda values: "range" if isinstance(values, dict | Range) else "list"),
]


@dataclass(frozen=True)
class Column:
    """A field as arrays hold it: the number itself for a range, the index of the choice for a list."""

    name: str
    values: tuple[Label, ...] | Range

    @property
    def low(self) -> int:
        return self.values.min if isinstance(self.values, Range) else 0

    @property
    def high(self) -> int:
        return self.values.max if isinstance(self.values, Range) else len(self.values) - 1

    def label(self, number: int) -> Label:
        return number if isinstance(self.values, Range) else self.values[number]


class Schema(BaseModel, frozen=True):
    """The first line of a recording. Kinds, layers and actions are numbered in the order written."""

    map: dict[str, Choices] = {}
    kinds: dict[str, dict[str, Values]] = {}
    actions: Annotated[tuple[Label, ...], AfterValidator(_distinct)] = ()
    window: int = Field(ge=0, le=MAX_WINDOW)
    inputs: dict[str, Values] = {}
    """What comes from outside the game and reaches every record, such as the wind."""

    @model_validator(mode="after")
    def _keeps_entity_keys_free(self) -> Self:
        for kind, fields in self.kinds.items():
            if taken := [name for name in fields if name in ENTITY_KEYS]:
                raise ValueError(f"{kind} cannot have a field named {taken[0]!r}: every entity has that already")
        return self

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The columns of `State.fields`. Kinds share a column where they declare the same name and values."""
        return tuple(dict.fromkeys(Column(*field) for fields in self.kinds.values() for field in fields.items()))

    @cached_property
    def kind_columns(self) -> tuple[tuple[int, ...], ...]:
        """For each kind, the columns that it uses."""
        return tuple(
            tuple(self.columns.index(Column(*field)) for field in fields.items()) for fields in self.kinds.values()
        )

    @cached_property
    def layers(self) -> dict[str, tuple[Label, ...]]:
        """The map's. A game without any has one of plain ground, so that records can see where that ends."""
        return self.map or {"ground": ("plain",)}

    @cached_property
    def comparisons(self) -> tuple[tuple[int, int], ...]:
        """Pairs of columns, a record's and a neighbour's: the same one, or ranges of the same name."""
        return tuple(
            (mine, theirs)
            for (mine, one), (theirs, other) in product(enumerate(self.columns), repeat=2)
            if one == other or (one.name == other.name and type(one.values) is type(other.values) is Range)
        )

    @cached_property
    def input_columns(self) -> tuple[Column, ...]:
        return tuple(Column(*item) for item in self.inputs.items())

    @cached_property
    def attributes(self) -> tuple[Column, ...]:
        """All that a record knows of itself: its kind, its action, its fields, the layers under it, and the inputs."""
        layers = (Column(*layer) for layer in self.layers.items())
        kind, action = Column("kind", tuple(self.kinds)), Column("action", self.actions)
        return (kind, action, *self.columns, *layers, *self.input_columns)

    @cached_property
    def first_layer(self) -> int:
        return FIRST_FIELD + len(self.columns)

    @cached_property
    def first_input(self) -> int:
        return self.first_layer + len(self.layers)

    def column(self, kind: str, field: str) -> int:
        return self.columns.index(Column(field, self.kinds[kind][field]))
