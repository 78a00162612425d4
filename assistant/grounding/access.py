"""Keeps settlements within reach: their roads follow them when they move, and their walls get gates."""

import math
from collections.abc import Iterator

import shapely

from assistant import wording
from assistant.grounding import bridges
from assistant.grounding.outlines import tidy
from assistant.grounding.scene import Scene
from assistant.loose_ends import loose_ends, relocated
from world_record.attributes import Attributes
from world_record.catalogue import KINDS
from world_record.edits import Create, Update
from world_record.features import WorldObject
from world_record.geometry import Point, project_on_path, walk_path
from world_record.reach import SETTLEMENT_KINDS, bounds

LONGEST_LINK_M = 2_000
GATE_SERVES_M = 6
MOST_NAMED = 4


def keep_access(scene: Scene) -> None:
    """Runs after a command's last action. What it adds is not what "it" means afterwards."""
    focus = scene.focus
    for before, after in list(relocated(scene.changes)):
        for road, end in loose_ends(scene.view, before, after):
            if math.dist(end, after.at) <= LONGEST_LINK_M:
                _lead_on(scene, road, end, after)
        if before.at != after.at and (wall := _wall_round(scene, before)):
            scene.said.append(wording.sentence(f"{wording.the(wall)} round it stays where it was"))
    made = scene.existing([change.id for change in scene.changes if change.before is None])
    for wall in _walls_to_open(scene, made):
        _open(scene, wall, made)
    scene.focus = focus


def _lead_on(scene: Scene, road: WorldObject, end: Point, settlement: WorldObject) -> None:
    """A planned road keeps its course, which others may join, and gains a link. One made by hand is led anew."""
    if road.origin:
        course = bridges.road_between(scene, end, settlement.at)
        look = {name: road.attributes[name] for name in ("width", "material") if name in road.attributes}
        scene.apply([Create(kind="road", path=tuple(map(tidy, course)), attributes=Attributes(**look))])
    else:
        way = 1 if (road.path or ())[-1] == end else -1
        path = (road.path or ())[::way]
        kept = path[: min(range(len(path)), key=lambda index: math.dist(path[index], settlement.at)) + 1]
        course = bridges.road_between(scene, kept[-1], settlement.at)
        scene.apply([Update(id=road.id, path=(*kept, *map(tidy, course[1:]))[::way])])
    scene.apply(bridges.carrying(scene, course, road.size("width")))


def _wall_round(scene: Scene, settlement: WorldObject) -> WorldObject | None:
    near = scene.view.landmarks(bounds(settlement).grown(GATE_SERVES_M), list(filter(_bars_the_way, KINDS)))
    return next((wall for wall in near if wall.id not in scene.touched and _encloses(wall, settlement)), None)


def _walls_to_open(scene: Scene, made: list[WorldObject]) -> list[WorldObject]:
    """The new enclosures, and the older hand-made ones that a new road runs into."""
    roads = [_line(item) for item in made if item.kind == "road"]
    older = scene.view.stored(kinds=list(filter(_bars_the_way, KINDS))) if roads else []
    crossed = (wall for wall in older if wall.origin is None and shapely.intersects(_line(wall), roads).any())
    walls = {wall.id: wall for wall in (*made, *crossed) if _bars_the_way(wall.kind)}
    return [wall for wall in walls.values() if wall.path and wall.path[0] == wall.path[-1]]


def _open(scene: Scene, wall: WorldObject, made: list[WorldObject]) -> None:
    box, path = bounds(wall), wall.path or ()
    gates = scene.view.landmarks(box, [name for name, kind in KINDS.items() if kind.look.shape == "gate"])
    gates = [gate for gate in gates if math.dist(project_on_path(gate.at, path)[0], gate.at) <= GATE_SERVES_M]
    roads = [road for road in scene.view.landmarks(box, ["road", "bridge"]) if wall in made or road in made]
    closed: list[Point] = []
    for point in _crossings(wall, roads):
        if all(math.dist(point, other) > GATE_SERVES_M for other in (*closed, *(gate.at for gate in gates))):
            closed.append(point)
    # A pen is meant to be shut, and a designer who has just placed a gate has said where they want one.
    is_a_town_wall = any(_encloses(wall, place) for place in scene.view.landmarks(box, SETTLEMENT_KINDS))
    if closed and is_a_town_wall and not any(gate in made for gate in gates):
        scene.apply([_gate(wall, point) for point in closed])
    elif closed:
        where = wording.listed([wording.position(point) for point in closed[:MOST_NAMED]])
        scene.said.append(f"The {wording.kind_word(wall.kind)} closes a road at {where}; a gate would keep it open.")
    elif is_a_town_wall and not gates:
        scene.said.append('No road leads there, so it has no gate yet; try "add a gate on the south side".')


def _bars_the_way(kind: str) -> bool:
    return KINDS[kind].family == "line" and KINDS[kind].solid


def _line(item: WorldObject) -> shapely.LineString:
    return shapely.LineString(item.path)


def _crossings(wall: WorldObject, roads: list[WorldObject]) -> Iterator[Point]:
    for road in roads:
        yield from ((x, y) for x, y in shapely.get_coordinates(_line(wall).intersection(_line(road))).tolist())


def _encloses(wall: WorldObject, settlement: WorldObject) -> bool:
    path = wall.path or ()
    inside = shapely.Polygon(path if len(path) > 3 and path[0] == path[-1] else ())
    return bool(shapely.contains_xy(inside, *settlement.at) and inside.area > (settlement.radius or 0) ** 2)


def _gate(wall: WorldObject, point: Point) -> Create:
    path = wall.path or ()
    heading = walk_path(path, project_on_path(point, path)[1])[1] + 90
    return Create(kind="gate", at=tidy(point), attributes=Attributes(heading=round(heading, 1)))
