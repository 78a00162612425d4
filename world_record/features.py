"""Features: what the record holds about a world at one version. Compiled geometry is never among them."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel, Field

from world_record.catalogue import KINDS, Family
from world_record.edits import Create, GroundEdit, PlanEdit
from world_record.geometry import Box, Point
from world_record.plan_edits import Fixture

MEMBER_MARK = ":"
"""A member's id is its area's id, this mark, and its role there."""


class WorldObject(BaseModel, frozen=True):
    """A thing in the world, whether made by hand or generated.

    A generated object is stored, whole and under its own id, from its first hand edit or lock: it is then pinned.
    """

    type: Literal["object"] = "object"
    id: str
    kind: str
    name: str | None = None
    at: Point
    path: tuple[Point, ...] | None = None
    radius: float | None = None
    parent: str | None = None
    attributes: dict[str, Any] = {}
    locked: bool = False
    origin: Box | None = None
    """For a pinned object, where the generator would put it, and so must leave it out."""
    rank: int = 0
    """Order of creation: where features overlap, the higher rank lies on top."""

    @property
    def family(self) -> Family:
        return KINDS[self.kind].family

    def size(self, dimension: Literal["width", "length", "height", "depth"]) -> float:
        """The object's own measure in metres, or else its kind's."""
        return float(self.attributes.get(dimension) or getattr(KINDS[self.kind], dimension))


class Removal(BaseModel, frozen=True):
    """Marks the generated object of this id as taken away."""

    type: Literal["removal"] = "removal"
    id: str
    parent: str | None = None
    origin: Box
    rank: int = 0


class Stroke(BaseModel, frozen=True):
    """One stroke of the ground brush."""

    type: Literal["stroke"] = "stroke"
    id: str
    edit: Annotated[GroundEdit, Field(discriminator="op")]
    rank: int = 0


class Intent(BaseModel, frozen=True):
    """One edit of the plan, in force until it is undone or removed."""

    type: Literal["intent"] = "intent"
    id: str
    edit: Annotated[PlanEdit, Field(discriminator="op")]
    fixtures: tuple[Fixture, ...] = ()
    """What stood in its reach when it was given."""
    rank: int = 0


class Prefab(BaseModel, frozen=True):
    """A saved arrangement of objects. It has no place in the world; its placed copies do."""

    type: Literal["prefab"] = "prefab"
    id: str
    name: str
    parts: tuple[Create, ...]
    """Placed relative to (0, 0)."""
    rank: int = 0


Feature = Annotated[WorldObject | Removal | Stroke | Intent | Prefab, Field(discriminator="type")]
FeatureType = Literal["object", "removal", "stroke", "intent", "prefab"]
AnyFeature = TypeVar("AnyFeature", bound=WorldObject | Removal | Stroke | Intent | Prefab)


class Change(NamedTuple):
    """One feature before and after an entry of the log; None where it does not exist."""

    before: Feature | None
    after: Feature | None

    @property
    def subject(self) -> Feature:
        """The feature as it is now, or as it last was."""
        subject = self.after or self.before
        assert subject is not None, "a change has at least one side"
        return subject

    @property
    def id(self) -> str:
        return self.subject.id


class FeatureSource(Protocol):
    """The stored features of one world at one version. Lists come in order of rank."""

    def touching(self, box: Box, types: Collection[FeatureType] | None = None) -> list[Feature]:
        """The features whose `reach` touches the box."""

    def get(self, feature_id: str) -> Feature | None: ...

    def children(self, parent_id: str) -> list[Feature]:
        """An area's pinned and removed members."""

    def objects(
        self, *, kinds: Collection[str] | None = None, named: bool = False, limit: int = 1000
    ) -> list[WorldObject]:
        """The newest stored objects anywhere in the world, optionally of some kinds or only those with a name."""

    def intents(self) -> list[Intent]: ...


def in_rank_order(features: Iterable[AnyFeature]) -> list[AnyFeature]:
    return sorted(features, key=lambda feature: (feature.rank, feature.id))
