"""Checks in a few fixed English forms, such as "one can walk from A to B". No model reads them."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from assistant.walking_time import duration, walking_seconds
from assistant.wording import kind_word, metres, position, the
from world_record.catalogue import KINDS
from world_record.errors import InputError, NotFoundError
from world_record.features import WorldObject
from world_record.geometry import Box, Point, path_length
from world_record.store.named_checkpoints import folded
from worldwright import inputs
from worldwright.history.levels import Survey
from worldwright.history.naming import DECIMAL, identify, read_point
from worldwright.history.walking import approach
from worldwright.history.world_at import WorldAt
from worldwright.inputs import checked_box, checking

Check = Callable[[WorldAt], tuple[bool, str]]
"""Whether it holds in that version, and what was found."""

NEAR_M = 100
MAX_CHECK_CHARS = 300
EXAMPLES = (
    "one can walk from A to B [within 3 min]", "A exists", "A is alive", "A is dry", "A is walkable",
    "color of A is red", "height of A is at least 12", "ground at A is above 10", "A is within 50 m of B",
    "at least 5 houses near A", "no overlaps near A", "tile 0,0 is as in VERSION", "not CHECK",
)  # fmt: skip
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "at least": operator.ge, ">=": operator.ge, "at most": operator.le, "<=": operator.le,
    "more than": operator.gt, "above": operator.gt, "over": operator.gt, ">": operator.gt,
    "fewer than": operator.lt, "less than": operator.lt, "below": operator.lt, "under": operator.lt, "<": operator.lt,
    "not": operator.ne, "!=": operator.ne, "exactly": operator.eq, "==": operator.eq, "=": operator.eq, "": operator.eq,
}  # fmt: skip
_PROBLEMS = {
    "problems": None, "overlaps": "overlapping", "overlapping": "overlapping", "unreachable": "unreachable",
    "too steep": "too_steep", "in water": "in_water",
}  # fmt: skip
_HOW = "|".join(map(re.escape, _COMPARISONS))
_WALKER = "(?:one|you|i|we|players|(?:the|a) player)"
_AROUND = rf"(?:near|around|in|within (?P<reach>{DECIMAL}) ?m of) (?P<place>.+)"


class _GoneError(Exception):
    """The check names something that this version does not have."""


class _Spot(NamedTuple):
    label: str
    point: Point | None = None
    object_id: str = ""

    def item(self, world: WorldAt) -> WorldObject:
        if found := world.presence.find(self.object_id):
            return found
        raise _GoneError(f"{self.label} does not exist")

    def at(self, world: WorldAt, towards: Point | None = None) -> Point:
        if self.point:
            return self.point
        return self.item(world).at if towards is None else approach(self.item(world), towards)


def read_check(newest: WorldAt, text: str) -> Check:
    """Names are looked up once, in all of the past, so that a check follows a thing through its renamings."""
    with checking("check"):
        words = " ".join(inputs.COMMAND_TEXT.validate_python(text).split()).rstrip(".?")
    if len(words) > MAX_CHECK_CHARS:
        raise InputError(f"a check is at most {MAX_CHECK_CHARS} characters")
    if negated := re.fullmatch(r"not (.+)|(?:one|you) (?:cannot|can't) (walk .+)", words, re.IGNORECASE):
        inner = read_check(newest, negated[1] or negated[2])
        return lambda world: (not (found := inner(world))[0], found[1])
    unknown: NotFoundError | None = None
    for pattern, build in _FORMS:
        if parts := re.fullmatch(pattern, words, re.IGNORECASE):
            try:
                return _failing_without_its_subject(build(newest, **parts.groupdict()))
            except NotFoundError as error:  # "Well of Ash is dry" also fits "color of A is red"
                unknown = unknown or error
    raise unknown or InputError(
        f"cannot read the check {text[:80]!r}; the forms are: {'; '.join(EXAMPLES)}. A and B are names, ids or points"
    )


def _failing_without_its_subject(check: Check) -> Check:
    def checked(world: WorldAt) -> tuple[bool, str]:
        try:
            return check(world)
        except _GoneError as gone:
            return False, str(gone)

    return checked


def _spot(newest: WorldAt, text: str, *, may_be_point: bool = True) -> _Spot:
    if may_be_point and (point := read_point(text)):
        return _Spot(position(point), point)
    found = identify(newest, text)
    if not isinstance(found, WorldObject):
        raise InputError(f"{text[:80]!r} is no object, and a check is about objects and points")
    return _Spot(the(found), object_id=found.id)


def _walk(newest: WorldAt, start: str, goal: str, most: str | None, unit: str | None) -> Check:
    first, last = _spot(newest, start), _spot(newest, goal)

    def check(world: WorldAt) -> tuple[bool, str]:
        way = world.land.walk(first.at(world, last.at(world)), last.at(world, first.at(world)))
        if way is None:
            return False, f"there is no way on foot from {first.label} to {last.label}"
        length_m, seconds = path_length(way), walking_seconds(way)
        measure = {"km": length_m / 1000, "m": length_m, "s": seconds}.get(_unit(unit), seconds / 60)
        return most is None or measure <= float(most), f"the walk is {metres(length_m)}, {duration(seconds)}"

    return check


def _unit(word: str | None) -> str:
    word = (word or "").lower()
    return "min" if word.startswith("mi") else word if word == "km" else word[:1]


def _state(newest: WorldAt, subject: str, state: str) -> Check:
    state = state.lower()
    spot = _spot(newest, subject, may_be_point=state in ("is dry", "is walkable"))

    def check(world: WorldAt) -> tuple[bool, str]:
        if state == "exists":
            return True, f"{spot.label} is at {position(spot.at(world))}"
        if state == "is alive":
            health = spot.item(world).attributes.get("health", 0)
            return health > 0, f"{spot.label} has health {health:g}"
        (ground,) = world.land.ground([spot.at(world)])
        if state == "is dry":
            return not ground.water, f"the water at {spot.label} is {metres(ground.water)} deep"
        return ground.walkable, f"one {'can' if ground.walkable else 'cannot'} stand at {spot.label}"

    return check


def _value(newest: WorldAt, name: str, subject: str, how: str, wanted: str) -> Check:
    name = {"colour": "color"}.get(name.lower(), name.lower())
    spot, compare = _spot(newest, subject, may_be_point=name in ("ground", "water", "biome")), _COMPARISONS[how.lower()]
    number = re.fullmatch(rf"({DECIMAL})(?: ?m)?", wanted)
    if not number and compare not in (operator.eq, operator.ne):
        raise InputError(f"{how!r} needs a number, and {wanted[:40]!r} is none")

    def check(world: WorldAt) -> tuple[bool, str]:
        value = _read_value(world, spot, name)
        if number and isinstance(value, int | float):
            return compare(value, float(number[1])), f"{name} of {spot.label} is {value:g}"
        holds = compare in (operator.eq, operator.ne) and compare(folded(str(value)), folded(wanted.strip("\"'")))
        return holds, f"{name} of {spot.label} is {'not set' if value is None else value}"

    return check


def _read_value(world: WorldAt, spot: _Spot, name: str) -> Any:
    if name in ("ground", "water", "biome"):
        return getattr(world.land.ground([spot.at(world)])[0], "height" if name == "ground" else name)
    item = spot.item(world)
    if name in ("name", "kind", "radius", "locked"):
        return getattr(item, name)
    value = item.attributes.get(name, getattr(KINDS[item.kind], name, None))
    return value["action"] if name == "order" and value else value


def _distance(newest: WorldAt, subject: str, most: str, other: str) -> Check:
    first, second = _spot(newest, subject), _spot(newest, other)

    def check(world: WorldAt) -> tuple[bool, str]:
        apart_m = math.dist(first.at(world), second.at(world))
        return apart_m <= float(most), f"{first.label} is {metres(apart_m)} from {second.label}"

    return check


def _count(newest: WorldAt, how: str | None, count: str | None, things: str, reach: str | None, place: str) -> Check:
    named = (kind for kind in KINDS.values() for word in (kind.name, *kind.words) if folded(things) in _forms_of(word))
    kinds = {kind.name for kind in named} | {kind.name for kind in KINDS.values() if folded(things)[:-1] in kind.groups}
    if not kinds:
        raise NotFoundError(f"there is no kind called {things[:40]!r}")
    spot = _spot(newest, place)

    def check(world: WorldAt) -> tuple[bool, str]:
        box = _surroundings(world, spot, reach)
        near = (item for item in world.presence.objects(box, kinds) if item.attributes.get("health") != 0)
        found = sum(item.family == "line" or math.dist(item.at, box.centre) <= (box.x1 - box.x0) / 2 for item in near)
        return _COMPARISONS[(how or "").lower()](found, int(count or 0)), f"{things} near {spot.label}: {found}"

    return check


def _forms_of(word: str) -> tuple[str, str]:
    return kind_word(word), kind_word(word, 2)


def _sound(newest: WorldAt, problem: str, reach: str | None, place: str) -> Check:
    spot, sought = _spot(newest, place), _PROBLEMS[problem.lower()]

    def check(world: WorldAt) -> tuple[bool, str]:
        box = _surroundings(world, spot, reach)
        found = [each for each in Survey(world, box, box.centre).findings if sought in (None, each.problem)]
        return not found, found[0].message if found else f"nothing of the sort near {spot.label}"

    return check


def _surroundings(world: WorldAt, spot: _Spot, reach: str | None) -> Box:
    own_m = None if spot.point else spot.item(world).radius
    return checked_box(Box.around(spot.at(world), float(reach or own_m or NEAR_M)))


def _tile(newest: WorldAt, tx: str, ty: str, version: str) -> Check:
    with checking("tile"):
        tile = inputs.TILE.validate_python((int(tx), int(ty)))
    wanted = newest.at(version).land.tile(*tile).digest
    return lambda world: ((digest := world.land.tile(*tile).digest) == wanted, f"its digest is {digest}")


_FORMS: tuple[tuple[str, Callable[..., Check]], ...] = (
    (
        rf"(?:{_WALKER} can (?:still )?|can (?:{_WALKER} )?(?:still )?)?(?:walk|get|go|travel|cross)"
        r" from (?P<start>.+?) to (?P<goal>.+?)"
        rf"(?: (?:within|in|in under) (?P<most>{DECIMAL}) ?(?P<unit>km|m|metres|meters|s|seconds?|min|minutes?))?",
        _walk,
    ),
    (r"tile (?P<tx>-?[0-9]+) ?, ?(?P<ty>-?[0-9]+) is as (?:in|at) (?:version )?(?P<version>.+)", _tile),
    (rf"(?:no|nothing(?: is)?) (?P<problem>{'|'.join(_PROBLEMS)}) {_AROUND}", _sound),
    (rf"(?:there (?:is|are) )?(?:no|(?P<how>{_HOW}) ?(?P<count>[0-9]+)) (?P<things>.+?) {_AROUND}", _count),
    (rf"(?P<subject>.+) is within (?P<most>{DECIMAL}) ?m of (?P<other>.+)", _distance),
    (r"(?P<subject>.+) (?P<state>exists|is alive|is dry|is walkable)", _state),
    (
        rf"(?:the )?(?P<name>\w+) (?:of|at) (?P<subject>.+?) (?:is |(?=[<>=!]))"
        rf"(?P<how>{_HOW})(?:(?<!\w)|\b) ?(?P<wanted>.+)",
        _value,
    ),
)
