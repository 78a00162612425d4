"""Where a bridge or a dock goes: code finds the banks."""

import math
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise, starmap

from assistant.grounding.outlines import advance, gap_to, radius_of, tidy
from assistant.grounding.places import Site
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.water import bank, nearest_water
from world_record.attributes import Attributes
from world_record.edits import Create
from world_record.features import WorldObject
from world_record.geometry import Box, Point, blend, heading_to, path_length, project_on_path, step, walk_path

POINTED_AT_M = 40
"""How far from the cursor the water may be for "here" to mean it."""
UNSAID_M = 150
"""How far to look for water when no place was said."""
LONGEST_SPAN_M = 400
LANDING_M = 3
"""How far a deck runs onto each bank."""
NARROWEST_ROAD_BRIDGE_M = 3
SHARED_DECK_M = 12
_SHIFTS_M = (0, 4, -4, 9, -9, 16, -16)
_SPANNED = ("river", "lake", "pit")


def span(scene: Scene, site: Site, reach_m: float) -> list[Point]:
    """A deck from bank to bank, over what the site names or else the water nearest to it."""
    named = site.anchor.item
    over_it = named is not None and (named.kind in _SPANNED or (site.relation == "across" and named.kind != "bridge"))
    near = site.at if not over_it else scene.pointer if site.relation != "at" else site.anchor.at
    obstacle = named if over_it else nearest_spanned(scene, site.at, reach_m + site.anchor.radius_m)
    path = span_over(scene, obstacle, near) if obstacle else _over_open_water(scene, site.at, reach_m)
    if path is None:
        raise refuse(
            f"There is nothing to span there: I found no water with two banks within {reach_m:.0f} m, so nothing "
            "changed. Point at a river, or give the bridge two ends."
        )
    return path


def nearest_spanned(scene: Scene, point: Point, reach_m: float) -> WorldObject | None:
    near = [item for item in scene.view.objects(Box.around(point, reach_m), _SPANNED) if gap_to(item, point) <= reach_m]
    return min(near, key=lambda item: (max(0.0, gap_to(item, point)), item.kind != "river"), default=None)


def span_over(scene: Scene, obstacle: WorldObject, near: Point) -> list[Point] | None:
    if obstacle.path is None:
        heading = heading_to(near, obstacle.at) if math.dist(near, obstacle.at) > 1 else 90.0
        if obstacle.kind == "lake":
            return _bank_to_bank(scene, obstacle.at, heading)
        return [step(obstacle.at, heading, sign * (radius_of(obstacle) + LANDING_M)) for sign in (-1, 1)]
    along_m = project_on_path(near, obstacle.path)[1]
    if obstacle.kind != "river":
        middle, heading = walk_path(obstacle.path, along_m)
        return [step(middle, heading + 90, sign * (radius_of(obstacle) + 2 * LANDING_M)) for sign in (-1, 1)]
    # At a bend or a confluence a few steps up or down stream give a far shorter deck.
    best: tuple[float, list[Point]] | None = None
    for shift_m in _SHIFTS_M:
        middle, heading = walk_path(obstacle.path, along_m + shift_m)
        deck = _bank_to_bank(scene, middle, heading + 90, 3 * radius_of(obstacle) + 60)
        if deck and (best is None or math.dist(*deck) + abs(shift_m) < best[0]):
            best = math.dist(*deck) + abs(shift_m), deck
        if best and best[0] < 2.6 * radius_of(obstacle) + 4 * LANDING_M:
            break
    return sorted(best[1], key=lambda end: math.dist(end, scene.designer)) if best else None


def _bank_to_bank(scene: Scene, wet: Point, heading: float, reach_m: float = LONGEST_SPAN_M / 2) -> list[Point] | None:
    first, second = bank(scene, wet, heading + 180, reach_m), bank(scene, wet, heading, reach_m)
    if first is None or second is None or first == second:
        return None
    return [step(first, heading + 180, LANDING_M), step(second, heading, LANDING_M)]


def _over_open_water(scene: Scene, near: Point, reach_m: float) -> list[Point] | None:
    wet = nearest_water(scene, near, reach_m)
    if wet is None:
        return None
    if wet != near:
        return _bank_to_bank(scene, wet, heading_to(near, wet), LONGEST_SPAN_M)
    decks = [deck for heading in range(0, 180, 20) if (deck := _bank_to_bank(scene, wet, heading))]
    return min(decks, key=lambda deck: math.dist(*deck), default=None)


def road_between(scene: Scene, start: Point, goal: Point) -> list[Point]:
    """A road's course. Where it would cross just beside a bridge, it goes over that one."""
    course = scene.view.road_between(start, goal)
    for ends in crossings(scene, course):
        middle = blend(ends[0], ends[1], 0.5)
        near = scene.view.objects(Box.around(middle, SHARED_DECK_M), ["bridge"])
        if deck := next(
            (item.path for item in near if item.path and math.dist(item.at, middle) <= SHARED_DECK_M), None
        ):
            course = _led_over(course, deck)
    return course


def _led_over(course: list[Point], deck: Sequence[Point]) -> list[Point]:
    first_m, last_m = (project_on_path(end, course)[1] for end in (deck[0], deck[-1]))
    leaves_m, rejoins_m = min(first_m, last_m) - SHARED_DECK_M, max(first_m, last_m) + SHARED_DECK_M
    along_m = [0.0, *accumulate(starmap(math.dist, pairwise(course)))]
    before = [point for point, at_m in zip(course, along_m, strict=True) if at_m < leaves_m]
    after = [point for point, at_m in zip(course, along_m, strict=True) if at_m > rejoins_m]
    over = [walk_path(course, leaves_m)[0], *deck[:: 1 if first_m < last_m else -1], walk_path(course, rejoins_m)[0]]
    return [point for point, _ in groupby([*before, *over, *after])]


def carrying(scene: Scene, road: Sequence[Point], width_m: float) -> list[Create]:
    """The bridges that a road of that course and width needs."""
    deck = Attributes(width=max(width_m, NARROWEST_ROAD_BRIDGE_M))
    return [Create(kind="bridge", path=tuple(map(tidy, ends)), attributes=deck) for ends in crossings(scene, road)]


def crossings(scene: Scene, path: Sequence[Point]) -> list[list[Point]]:
    """A deck for each stretch of the path that lies in water too deep to walk."""
    length_m = path_length(path)
    stride_m = max(1.5, length_m / 4000)
    marks = [walk_path(path, index * stride_m)[0] for index in range(math.ceil(length_m / stride_m) + 1)]
    decks, entered, deep = [], None, False
    for index, ground in enumerate(scene.view.ground(marks)):
        if ground.water:
            entered, deep = index if entered is None else entered, deep or not ground.walkable
        elif entered is not None:
            if deep and entered > 0:
                heading = heading_to(marks[entered - 1], marks[index])
                decks.append([step(marks[entered - 1], heading, -LANDING_M), step(marks[index], heading, LANDING_M)])
            entered, deep = None, False
    return decks


def jetty(scene: Scene, site: Site, reach_m: float, length_m: float) -> list[Point]:
    """From the shore nearest the site out into the water."""
    wet = nearest_water(scene, site.at, reach_m + site.anchor.radius_m)
    if wet is None:
        raise refuse(f"A dock needs a shore, and I found no water within {reach_m:.0f} m, so nothing changed.")
    waters = nearest_spanned(scene, wet, 1)
    middle = (project_on_path(wet, waters.path)[0] if waters.path else waters.at) if waters else wet
    landward = heading_to(middle, site.at if math.dist(middle, site.at) > 1 else scene.designer)
    if waters and waters.path:  # straight to a bank, and never along the stream
        across = walk_path(waters.path, project_on_path(wet, waters.path)[1])[1] + 90
        landward = across if advance(middle, step(middle, landward, 1), across) >= 0 else across + 180
    shore = bank(scene, blend(wet, middle, 0.1), landward, LONGEST_SPAN_M)
    if shore is None:
        raise refuse("A dock needs a shore, and that is open water, so nothing changed.")
    if waters and waters.path:  # never across the stream
        length_m = min(length_m, radius_of(waters) + LANDING_M)
    return [step(shore, landward, LANDING_M), step(shore, landward, LANDING_M - length_m)]
