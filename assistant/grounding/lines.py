"""The course of a new road, river, wall, fence, bridge or dock."""

import math
from itertools import pairwise

from shapely import LineString

from assistant.decision import Action, Argument
from assistant.grounding import bridges
from assistant.grounding.outlines import advance, heading_of, radius_of
from assistant.grounding.places import GAP_M, Anchor, anchor_of, locate
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.spots import stretch_of
from assistant.phrases.quantities import read_length
from world_record.catalogue import KINDS
from world_record.geometry import Point, heading_to, path_length, project_on_path, step, walk_path

ENCLOSURE_M = 8
"""The radius of a ring around a bare point."""
_STOPS = {"from": 0, "between": 1, "through": 1, "to": 2, "toward": 2}


def course(
    scene: Scene, action: Action, kind: str, width_m: float, length_m: float | None, usual_m: float
) -> list[Point]:
    places = action.having("place")
    anchored = {place.choice: place for place in places if place.phrase}
    way = next(
        (
            place
            for place in [*places, *action.having("facing")]
            if not place.phrase and heading_of(place.choice, 0) is not None
        ),
        None,
    )
    stops = sorted(
        (place for place in places if place.phrase and place.choice in _STOPS), key=lambda place: _STOPS[place.choice]
    )
    if "around" in anchored or (
        "along" in anchored and not anchor_of(scene, action, anchored["along"]).line and kind != "dock"
    ):
        return _ring(action, anchor_of(scene, action, anchored.get("around") or anchored["along"]), width_m)
    if stops and not (way and stops[-1].choice == "from") and not (kind in ("bridge", "dock") and "across" in anchored):
        return _through(scene, action, kind, stops, length_m)
    if kind == "dock":
        return bridges.jetty(scene, locate(scene, action, 0), _reach(places), length_m or usual_m)
    if kind == "bridge" and not (way and length_m):
        near = [place for place in places if place.phrase and place.choice != "across"]
        return _bridge(scene, action, near, anchored.get("across"), _reach(places))
    if (beside := anchored.get("along") or anchored.get("shore")) and anchor_of(scene, action, beside).line:
        return _alongside(scene, anchor_of(scene, action, beside), way, width_m, length_m)
    return _straight(scene, action, way, width_m, length_m, usual_m)


def _reach(places: list[Argument]) -> float:
    return bridges.POINTED_AT_M if places else bridges.UNSAID_M


def _bridge(scene: Scene, action: Action, near: list[Argument], across: Argument | None, reach_m: float) -> list[Point]:
    """ "Over the river, by the mill" says both what to span and where."""
    others = [argument for argument in action.arguments if argument is not across]
    if across and (near or any(place.role == "place" for place in others)):
        site = locate(scene, action.with_arguments(others), 0)
        spanned = anchor_of(scene, action, across).item
        if spanned and spanned.kind == "river" and not spanned.rank:  # a generated river comes in stretches
            spanned = bridges.nearest_spanned(scene, site.at, bridges.UNSAID_M) or spanned
        if spanned and (
            deck := bridges.span_over(scene, spanned, site.anchor.at if site.relation == "near" else site.at)
        ):
            return deck
        return bridges.span(scene, site, bridges.UNSAID_M)
    site = locate(scene, action, 0)
    return bridges.span(scene, site, bridges.UNSAID_M if site.anchor.items else reach_m)


def _through(scene: Scene, action: Action, kind: str, stops: list[Argument], length_m: float | None) -> list[Point]:
    anchors = [anchor_of(scene, action, stop) for stop in stops]
    if len(anchors) == 1:
        only = anchors[0]
        if stops[0].choice == "between" and len(only.items) > 1:
            anchors = [Anchor(item.at, (item,), radius_of(item)) for item in only.items]
        elif stops[0].choice == "through":
            reach_m = max(only.radius_m + GAP_M, (length_m or KINDS[kind].length) / 2)
            anchors = [Anchor(step(only.at, heading_to(scene.designer, only.at), sign * reach_m)) for sign in (-1, 1)]
        else:
            anchors = [only, Anchor(scene.here())] if stops[0].choice == "from" else [Anchor(scene.here()), only]
    points = [anchor.nearest(anchors[index - 1 if index else 1].at) for index, anchor in enumerate(anchors)]
    if path_length(points) < 1:
        raise ask(f"Where should the {kind} run to? Its two ends came out at the same spot.")
    if (
        kind == "bridge"
        and all(anchor.items for anchor in anchors)
        and len(decks := bridges.crossings(scene, points)) == 1
    ):
        return decks[0]  # "between two villages" crosses the river that parts them
    for end, other in ((0, 1), (-1, -2)):
        item = anchors[end].item
        if (
            item
            and not item.path
            and (item.family == "placed" or (kind in ("wall", "fence") and item.family == "area"))
        ):
            points[end] = step(
                points[end],
                heading_to(points[end], points[other]),
                min(radius_of(item) + 0.5, math.dist(points[end], points[other]) / 3),
            )
    if length_m and stops[-1].choice == "toward":
        points = [points[0], step(points[0], heading_to(points[0], points[-1]), length_m)]
    if kind == "road":
        return [
            points[0],
            *(point for start, end in pairwise(points) for point in scene.view.road_between(start, end)[1:]),
        ]
    if kind == "river" and stops[0].choice == "between":
        first, last = scene.view.ground([points[0], points[-1]])
        return points[::-1] if first.height < last.height else points
    return points


def _ring(action: Action, anchor: Anchor, width_m: float) -> list[Point]:
    said_m = read_length(action.phrase("radius"))
    inner_m = (
        math.dist(anchor.at, max(anchor.line.path or (), key=lambda point: math.dist(anchor.at, point)))
        if anchor.line
        else anchor.radius_m
    )
    if anchor.item and anchor.item.family == "placed":
        inner_m = math.hypot(anchor.item.size("width"), anchor.item.size("length")) / 2
    radius_m = said_m or (
        inner_m + width_m / 2 + (read_length(action.phrase("distance")) or GAP_M) if anchor.items else ENCLOSURE_M
    )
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
        rest = [argument for argument in action.arguments if argument is not way and argument.role != "distance"]
        site = locate(scene, action.with_arguments(rest), 0)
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
