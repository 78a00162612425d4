"""Where a gate goes in a wall or a fence."""

from assistant.decision import Action
from assistant.grounding.anchors import Anchor, anchor_of
from assistant.grounding.outlines import enclosing_circle, gap_to, heading_of
from assistant.grounding.places import Site, directions, locate
from assistant.grounding.scene import Scene
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, project_on_path, step, walk_path

SNAP_M = 4
"""A gate put this near a wall goes into it."""


def _is_barrier(item: WorldObject) -> bool:
    return bool(item.path) and KINDS[item.kind].solid


def opening(scene: Scene, action: Action) -> tuple[Site, float] | None:
    """The spot in the wall that is named, pointed at or just built, and the heading of the way through."""
    anchors = [anchor_of(scene, action, place) for place in action.having("place") if place.phrase]
    named = [anchor.line for anchor in anchors if anchor.line]
    points = [anchor.at for anchor in anchors if not anchor.items]
    just_built = scene.existing(() if points else scene.focus or (scene.memory.focus if not anchors else ()))
    about = [item for at in points for item in scene.view.objects(Box.around(at, SNAP_M)) if gap_to(item, at) <= SNAP_M]
    wall = next(filter(_is_barrier, [*named, *just_built, *about]), None)
    if wall is None or wall.path is None:
        return None
    if ways := directions(action):
        centre, radius_m = enclosing_circle([wall])
        wanted = step(centre, heading_of(ways[0].choice, scene.heading) or 0, radius_m)
    elif points or not anchors or wall.path[0] == wall.path[-1]:
        wanted = points[0] if points else scene.pointer
    else:
        wanted = locate(scene, action, 0).at
    at, along_m = project_on_path(wanted, wall.path)
    return Site(at, Anchor.of(wall), exact=True), walk_path(wall.path, along_m)[1] + 90
