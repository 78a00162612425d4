"""Short ways to say what a designer does."""

import numpy as np
import shapely

from world_record.geometry import Box


def create(kind, at=None, *, path=None, radius=None, name=None, **attributes):
    shape = {"at": at, "path": path, "radius": radius, "name": name}
    return {"op": "create", "kind": kind, "attributes": attributes} | {k: v for k, v in shape.items() if v is not None}


def make(world, kind, at=None, **how):
    return world.edit(create(kind, at, **how)).created[0]


def update(world, object_id, **fields):
    return world.edit({"op": "update", "id": object_id, **fields})


def ground(world, x, y):
    return world.ground([(x, y)])[0]


def along(start, end, count):
    return [tuple(point) for point in np.linspace(start, end, count).tolist()]


def points_of(path, step_m):
    return shapely.get_coordinates(shapely.segmentize(shapely.LineString(path), step_m)).tolist()


def members(world, area_id):
    area = world.find(area_id)
    return {item.id: item for item in world.objects(Box.around(area.at, area.radius + 30)) if item.parent == area_id}


def digests(world, box):
    land = world.land()
    return {tile: land.tile(*tile).digest for tile in box.cells()}
