"""Finds what an engineer means by an id, a name, a kind or a point, also when it is long gone."""

import math
import re
from collections.abc import Iterable

from assistant.wording import position
from world_record.catalogue import KINDS
from world_record.errors import InputError, NotFoundError
from world_record.features import MEMBER_MARK, Feature, Removal
from world_record.geometry import Box, Point
from world_record.store.named_checkpoints import folded
from worldwright import inputs
from worldwright.history.world_at import WorldAt, place_of
from worldwright.inputs import checking
from worldwright.places import INHABITANTS_M, LANDMARKS_M

INTENTS_SEARCHED = 8
OPTIONS_NAMED = 6
DECIMAL = r"[-+]?[0-9]+(?:\.[0-9]+)?"
_POINT = re.compile(rf"[(\[]?\s*({DECIMAL})\s*[, ]\s*({DECIMAL})\s*[)\]]?")


def read_point(text: str) -> Point | None:
    if not (found := _POINT.fullmatch(text.strip())):
        return None
    with checking("point"):
        return inputs.POINTS.validate_python([(float(found[1]), float(found[2]))])[0]


def designers_place(world: WorldAt) -> Point:
    return world.services.store.designer_position(world.world, world.version) or (0, 0)


def identify(world: WorldAt, text: str) -> Feature:
    """The thing as it is or, if it is gone, as it last was."""
    with checking("object"):
        text = inputs.WORLD_NAME.validate_python(text).strip()
    if found := last_seen(world, text):
        return found[1]
    wanted = folded(text.strip("\"'“”‘’"))  # noqa: RUF001
    bare = wanted.removeprefix("the ")
    kinds = [kind.name for kind in KINDS.values() if bare in (kind.name, *kind.words)]
    ids = [each for each, name in world.chronicle.ever_named() if folded(name) in (wanted, bare)]
    candidates = _stored(world, ids) or _generated(world, (wanted, bare), ())
    if kinds and not candidates:
        candidates = _stored(world, world.chronicle.ever_of(kinds)) or _generated(world, (), kinds)
    if not candidates:
        raise NotFoundError(f"nothing in this world has had the id or the name {text[:80]!r}")
    if len(candidates) > 1 and not all(_is_stretch_of(each, candidates[0]) for each in candidates):
        options = ", ".join(f"{each.id} at {position(place_of(each) or (0, 0))}" for each in candidates[:OPTIONS_NAMED])
        raise InputError(f"{text[:80]!r} may mean {len(candidates)} things; give an id, such as {options}")
    return candidates[0]


def last_seen(world: WorldAt, feature_id: str) -> tuple[int, Feature] | None:
    """A version that had the thing: this one, or else the latest that the record points to."""
    if now := world.seen(feature_id, generated=_may_be_generated(feature_id)):
        return world.version, now
    states = world.chronicle.states(feature_id)
    if kept := [(version, state) for version, state in states if state and not isinstance(state, Removal)]:
        return kept[-1]
    if not _may_be_generated(feature_id):
        return None
    # A generated thing comes with the seed, with an intent, or with the area that it is a member of.
    area = world.chronicle.states(feature_id.partition(MEMBER_MARK)[0])
    versions = {0, *(version - 1 for version, _ in states), *(version for version, _ in area)}
    for version in sorted(versions | set(world.chronicle.versions_with_intents()[-INTENTS_SEARCHED:]), reverse=True):
        if then := world.at(version).seen(feature_id, generated=True):
            return version, then
    return None


def _may_be_generated(text: str) -> bool:
    return ("-" in text or "_" in text) and " " not in text


def _stored(world: WorldAt, ids: Iterable[str]) -> list[Feature]:
    """Those that stand, unless none does."""
    ids = list(dict.fromkeys(ids))
    world.features.load(ids)
    standing = [feature for each in ids if (feature := world.seen(each, generated=False))]
    return standing or [found[1] for each in ids[-OPTIONS_NAMED:] if (found := last_seen(world, each))]


def _generated(world: WorldAt, names: Iterable[str], kinds: Iterable[str]) -> list[Feature]:
    """Generated names never end, so they are sought near the designer and near the intents, now or at first."""
    centres = [designers_place(world), *(each.edit.at for each in world.features.intents()[-INTENTS_SEARCHED:])]
    for land in (world.land, world.at(0).land):
        for centre in centres:
            near = [*land.landmarks(Box.around(centre, LANDMARKS_M)), *land.objects(Box.around(centre, INHABITANTS_M))]
            fitting = {item.id: item for item in near if folded(item.name or "") in names or item.kind in kinds}
            if fitting:
                nearest_first = sorted(fitting, key=lambda each: math.dist(fitting[each].at, centre))
                return [fitting[each] for each in nearest_first]
    return []


def _is_stretch_of(feature: Feature, nearest: Feature) -> bool:
    """A generated river or road comes in stretches of one name."""
    name = getattr(nearest, "name", None)
    return bool(name and getattr(feature, "path", None) and getattr(feature, "origin", None)) and (
        getattr(feature, "name", None) == name
    )
