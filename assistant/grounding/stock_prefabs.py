"""Arrangements that designers ask for as one thing. A world's own prefab of the same name comes first."""

from collections.abc import Iterator
from typing import Any

from assistant.grounding.outlines import tidy
from assistant.phrases.nouns import Noun, read_noun
from world_record.attributes import Attributes
from world_record.catalogue import KINDS
from world_record.edits import Create, SavePrefab
from world_record.geometry import step

_CAMPS = ("camp", "camps", "campsite", "campsites", "encampment", "encampments", "hideout", "hideouts")
_GRAVEYARDS = ("graveyard", "graveyards", "cemetery", "cemeteries")


def stock_prefab(noun: Noun) -> SavePrefab | None:
    """A camp, with whoever its phrase says is camping, or a graveyard."""
    head = noun.unknown[-1] if noun.unknown and not noun.kinds else ""
    if head in _GRAVEYARDS:
        graves = (_part("gravestone", (2.5 * column, 3.5 * row)) for row in (-1, 0, 1) for column in range(-2, 3))
        fence = Create(kind="fence", path=((-1.5, -7), (-8, -7), (-8, 7), (8, 7), (8, -7), (1.5, -7)))
        return SavePrefab(name="graveyard", parts=(*graves, fence))
    if head not in _CAMPS:
        return None
    camper = read_noun(noun.phrase.lower().rpartition(head)[0])
    kind = next((kind for kind in camper.kinds if KINDS[kind].family == "creature"), None)
    kind = "goblin" if kind and camper.word in ("enemy", "monster") else kind
    stores = _part("crate", (11, 0)), _part("barrel", (11, 1.6)), _part("chest", (-11, 0))
    parts = _part("campfire", (0, 0)), *_ring("tent", 5, 8), *stores, *(_ring(kind, 4, 3) if kind else ())
    return SavePrefab(name=f"{camper.word} camp" if kind else "camp", parts=parts)


def _ring(kind: str, count: int, radius_m: float) -> Iterator[Create]:
    """Facing inwards."""
    for index in range(count):
        heading = 360 * index / count
        yield _part(kind, step((0, 0), heading, radius_m), heading=(heading + 180) % 360)


def _part(kind: str, at: tuple[float, float], **attributes: Any) -> Create:
    return Create(kind=kind, at=tidy(at), attributes=Attributes(**attributes))
