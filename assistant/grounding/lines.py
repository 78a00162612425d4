"""The course of a new road, river, wall, fence, bridge or dock."""

import math
from itertools import groupby

from shapely import LineString

from assistant.decision import Action, Argument
from assistant.grounding import bridges
from assistant.grounding.anchors import Anchor, anchor_of
from assistant.grounding.arrangements import stretch_of
from assistant.grounding.outlines import advance, enclosing_circle, heading_of, radius_of
from assistant.grounding.places import GAP_M, directions, locate
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.sketches import DRAWN
from assistant.phrases.quantities import read_length
from world_record.catalogue import Kind
from world_record.geometry import Point, heading_to, path_length, project_on_path, step, walk_path

ENCLOSURE_M = 8
"""The radius of a ring around a bare point."""
YARD_M = 5
"""Left inside a fence around something."""
_STOPS = {"from": 0, "between": 1, "through": 1, "to": 2, "toward": 2}


def course(scene: Scene, action: Action, kind: Kind, width_m: float, length_m: float | None) -> list[Point]:
    places = [place for place in action.having("place") if place.phrase]
    by_relation = {place.choice: place for place in places}
    way = next((each for each in [*directions(action), *action.having("facing")] if not each.phrase), None)
    stops = sorted((place for place in places if place.choice in _STOPS), key=lambda place: _STOPS[place.choice])
    spans = kind.name in ("bridge", "dock")
    is_drawn = len(places) == 1 and places[0].phrase == DRAWN and places[0].choice != "across"
    if is_drawn and (sketch := anchor_of(scene, action, places[0]).sketch):
        drawn = list(sketch.points)
        return _downhill(scene, drawn) if kind.name == "river" else drawn
    if around := by_relation.get("around"):
        return _ring(action, anchor_of(scene, action, around), kind, width_m)
    if stops and not (way and stops[-1].choice == "from") and not (spans and "across" in by_relation):
        return _through(scene, action, kind, stops, length_m)
    reach_m = bridges.POINTED_AT_M if places else bridges.UNSAID_M
    if kind.name == "dock":
        return bridges.jetty(scene, locate(scene, action, 0), reach_m, length_m or kind.length)
    if kind.name == "bridge" and not (way and length_m):
        return _bridge(scene, action, by_relation.get("across"), reach_m)
    if beside := by_relation.get("along") or by_relation.get("shore"):
        anchor = anchor_of(scene, action, beside)
        return (
            _alongside(scene, anchor, way, width_m, length_m) if anchor.line else _ring(action, anchor, kind, width_m)
        )
    return _straight(scene, action, way, width_m, length_m, kind.length)


def _bridge(scene: Scene, action: Action, across: Argument | None, reach_m: float) -> list[Point]:
    where = action.without(across)
    if across is None or not where.first("place"):
        site = locate(scene, action, 0)
        return bridges.span(scene, site, bridges.UNSAID_M if site.anchor.items else reach_m)
    # "Over the river, by the mill" says both what to span and where.
    site = locate(scene, where, 0)
    near = site.anchor.at if site.relation == "near" else site.at
    spanned = anchor_of(scene, action, across, near).item
    return (spanned and bridges.span_over(scene, spanned, near)) or bridges.span(scene, site, bridges.UNSAID_M)


def _through(scene: Scene, action: Action, kind: Kind, stops: list[Argument], length_m: float | None) -> list[Point]:
    if [stop.choice for stop in stops[:2]] == ["between", "between"]:  # what is passed through lies between those
        stops = [stops[0], *sorted(stops[1:], key=lambda stop: stop.choice != "through")]
    anchors = [anchor_of(scene, action, stop) for stop in stops]
    if len(anchors) == 1:
        anchors = _both_ends(scene, anchors[0], stops[0].choice, length_m or kind.length)
    points = [anchor.nearest(anchors[index - 1 if index else 1].at) for index, anchor in enumerate(anchors)]
    if path_length(points) < 1:
        raise ask(f"Where should the {kind.name} run to? Its two ends came out at the same spot.")
    if kind.name == "bridge" and all(anchor.items for anchor in anchors):
        decks = bridges.crossings(scene, points)
        if len(decks) == 1:  # "between two villages" crosses the river that parts them
            return decks[0]
    for end, other in ((0, 1), (-1, -2)):
        item = anchors[end].item
        if item and (item.family == "placed" or (kind.solid and item.family == "area")):  # stop at its edge
            short_m = min(radius_of(item) + 0.5, math.dist(points[end], points[other]) / 3)
            points[end] = step(points[end], heading_to(points[end], points[other]), short_m)
    if length_m and stops[-1].choice == "toward":
        points = [points[0], step(points[0], heading_to(points[0], points[-1]), length_m)]
    if kind.name == "road":
        return _road(scene, anchors, points)
    if kind.name == "river" and stops[0].choice == "between":
        return _downhill(scene, points)
    return points


def _road(scene: Scene, anchors: list[Anchor], points: list[Point]) -> list[Point]:
    """A bridge among the stops is taken from end to end."""
    course = points[:1]
    for anchor, point in zip(anchors[1:], points[1:], strict=True):
        is_crossed = anchor.line and anchor.line.kind == "bridge" and anchor is not anchors[-1]
        deck = list(anchor.items[0].path or ()) if is_crossed else [point]
        deck = min(deck, deck[::-1], key=lambda way: math.dist(course[-1], way[0]) + math.dist(way[-1], points[-1]))
        course += [*bridges.road_between(scene, course[-1], deck[0]), *deck[1:]]
    return [point for point, _ in groupby(course)]


def _downhill(scene: Scene, points: list[Point]) -> list[Point]:
    first, last = scene.view.ground([points[0], points[-1]])
    return points[::-1] if first.height < last.height else points


def _both_ends(scene: Scene, only: Anchor, relation: str, length_m: float) -> list[Anchor]:
    if relation == "between" and len(only.items) > 1:
        return [Anchor.of(item) for item in only.items]
    if relation == "through":
        reach_m = max(only.radius_m + GAP_M, length_m / 2)
        return [Anchor(step(only.at, heading_to(scene.designer, only.at), sign * reach_m)) for sign in (-1, 1)]
    return [only, Anchor(scene.here())] if relation == "from" else [Anchor(scene.here()), only]


def _ring(action: Action, anchor: Anchor, kind: Kind, width_m: float) -> list[Point]:
    inner_m = enclosing_circle(anchor.items)[1] if anchor.items else anchor.radius_m
    if anchor.item and anchor.item.family == "placed":
        inner_m = math.hypot(anchor.item.size("width"), anchor.item.size("length")) / 2
    gap_m = read_length(action.phrase("distance")) or (YARD_M if kind.name == "fence" else GAP_M)
    radius_m = read_length(action.phrase("radius")) or (inner_m + width_m / 2 + gap_m if inner_m else ENCLOSURE_M)
    corners = 8 if radius_m < 12 else 16 if radius_m < 50 else 32
    ring = [step(anchor.at, 360 * index / corners, radius_m) for index in range(corners)]
    return [*ring, ring[0]]


def _alongside(
    scene: Scene, anchor: Anchor, way: Argument | None, width_m: float, length_m: float | None
) -> list[Point]:
    line = anchor.items[0]
    path = line.path or ()
    start_m, end_m = stretch_of(scene, line, length_m) if length_m else stretch_of(scene, line)
    pieces = max(1, math.ceil((end_m - start_m) / 8))
    middle = [walk_path(path, start_m + (end_m - start_m) * index / pieces)[0] for index in range(pieces + 1)]
    foot, foot_m = project_on_path(scene.designer, path)
    toward = step(foot, heading_of(way.choice, scene.heading) or 0, 1) if way else scene.designer
    left = advance(foot, toward, walk_path(path, foot_m)[1] - 90) >= 0
    offset_m = radius_of(line) + width_m / 2 + (GAP_M if line.kind == "river" else 1)
    beside = LineString(middle).offset_curve(offset_m if left else -offset_m).simplify(0.2)
    if beside.is_empty or beside.geom_type != "LineString":
        raise refuse("That line bends too tightly to follow. Give two ends instead.")
    return [(x, y) for x, y in beside.coords]


def _straight(
    scene: Scene, action: Action, way: Argument | None, width_m: float, length_m: float | None, usual_m: float
) -> list[Point]:
    sited = any(place.phrase for place in action.having("place"))
    if (
        way
        and (sited or length_m or action.first("distance") or way.role == "facing")
        and not (length_m and action.first("distance"))
    ):
        # "40 m north from here" is the way that the line runs, not where it lies.
        site = locate(scene, action.without(way, "distance"), 0)
        heading = heading_of(way.choice, scene.heading) or 0.0
        start = step(site.anchor.at, heading, site.anchor.radius_m) if site.anchor.item else site.anchor.at
        return [start, step(start, heading, length_m or read_length(action.phrase("distance")) or usual_m)]
    site = locate(scene, action, width_m)
    heading = (scene.heading if site.heading is None else site.heading) + 90
    if site.relation == "across" and site.anchor.item:
        crossed = site.anchor.item
        middle = site.anchor.nearest(scene.pointer)
        heading = walk_path(crossed.path, project_on_path(middle, crossed.path)[1])[1] + 90 if crossed.path else heading
        return [step(middle, heading, sign * (length_m or 2 * (radius_of(crossed) + GAP_M)) / 2) for sign in (-1, 1)]
    return [step(site.at, heading, sign * (length_m or usual_m) / 2) for sign in (-1, 1)]
