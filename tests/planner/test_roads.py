import math

import shapely

from benchmarks.plan_faults import is_on_a_road, river_faults, road_faults
from planner.planner import Planner
from world_record.geometry import REGION_M, Box, cell_of, path_length
from world_record.plan_edits import Intend
from world_record.recipe import Brief, Recipe


def tracks_near(world, at):
    return [road for road in world.objects(Box.around(at, 200), "road") if road.attributes.get("track")]


def test_a_road_climbs_to_a_village_high_above_the_valley_in_switchbacks(wishing):
    at = (-6_357, -9_540)
    planner = wishing(Recipe(seed=574815547982043528, brief=Brief(relief="mountainous")), Intend(kind="village", at=at))
    plan = planner.region_plan(cell_of(at, REGION_M))
    village, road = (next(item for item in plan.objects if item.kind == kind) for kind in ("village", "road"))

    assert is_on_a_road(village, plan) and list(road_faults(planner, plan)) == []
    assert abs(road.attributes["heights"][0] - road.attributes["heights"][-1]) > 200
    assert path_length(road.path) > 4 * math.dist(road.path[0], road.path[-1])


def test_a_wish_whose_road_must_be_too_steep_says_so(monkeypatch):
    planner = Planner(Recipe(seed=574815547982043528, brief=Brief(relief="mountainous")))
    wish = Intend(kind="village", at=(-6_357, -9_540))
    assert "steep" not in planner.accept(wish).remark
    monkeypatch.setattr("planner.accepting.MAX_GRADE", 0.04)
    assert "A road there will be steep" in planner.accept(wish).remark


def test_a_walled_port_has_a_gate_and_a_track_to_its_dock_also_after_it_is_locked_and_rerolled(studio):
    world = studio.create("Coast", seed=0)
    town = next(town for town in world.land().landmarks(Box(-1_000, -2_500, 1_500, -500), ["town"]) if town.name)
    (dock,) = world.objects(Box.around(town.at, 300), "dock")

    assert town.attributes["walled"]
    assert path_length(world.land().walk(town.at, dock.path[1])) < 1.2 * math.dist(town.at, dock.path[1])
    world.edit({"op": "lock", "id": town.id})
    world.edit({"op": "reroll", "at": town.at})
    assert dock.path[0] in [track.path[-1] for track in tracks_near(world, town.at)]


def test_a_track_leads_from_the_road_to_a_castles_door(studio):
    world = studio.create("Vale", seed=3)
    (castle,) = world.objects(Box.around((565, -750), 200), "castle")
    track = min(tracks_near(world, castle.at), key=lambda track: math.dist(track.path[0], castle.at))
    roads = [road for road in world.objects(Box.around(track.path[-1], 1), "road") if road.id != track.id]
    middle = shapely.get_coordinates(shapely.segmentize(shapely.LineString(track.path), 1)).tolist()

    assert math.dist(track.path[0], castle.at) < castle.size("length") / 2 + 3
    assert any(track.path[-1] in road.path for road in roads)
    assert all(spot.walkable for spot in world.ground(middle))


def test_a_river_that_meanders_to_its_mouth_still_ends_in_the_sea():
    assert list(river_faults(Planner(Recipe(seed=4665997660579645732)), Box.around((-37_800, 25_000), 500))) == []
