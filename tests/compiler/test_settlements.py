import math
from collections import Counter

import pytest
import shapely

from compiler.outlines import Obstacles, footprints
from tests.compiler.making import create, digests, make, members, update
from world_record.catalogue import KINDS
from world_record.geometry import Box, project_on_path, step


def of_kind(items, *kinds):
    return [item for item in items.values() if item.kind in kinds]


def offsets(items, centre):
    return {key: (round(item.at[0] - centre[0], 2), round(item.at[1] - centre[1], 2)) for key, item in items.items()}


@pytest.mark.parametrize("x", range(0, 3000, 1000))
@pytest.mark.parametrize("kind", ["village", "town"])
def test_a_settlement_has_its_parts_and_every_house_faces_a_street(meadow, kind, x):
    parts = members(meadow, make(meadow, kind, (x, 0)))
    kinds = Counter(item.kind for item in parts.values())
    assert kinds["house"] >= 8 and kinds["field"] and kinds["villager"] >= 3
    assert (kinds["well"], kinds["church"], kinds["tavern"]) == (1, 1, 1)
    assert all(person.name for person in of_kind(parts, "villager", "merchant", "farmer", "guard"))

    streets = shapely.union_all(
        [shapely.LineString(s.path).buffer(s.size("width") / 2) for s in of_kind(parts, "road")]
    )
    buildings = of_kind(parts, "house", "church", "tavern", "barn")
    outlines = footprints(buildings)
    assert not shapely.intersects(outlines, streets).any()
    assert shapely.union_all(outlines).area == pytest.approx(shapely.area(outlines).sum())
    for house in buildings:
        front = shapely.LineString(
            [house.at, step(house.at, house.attributes["heading"], house.size("length") / 2 + 6)]
        )
        assert front.intersects(streets)
    assert all(
        spot.walkable for spot in meadow.ground([item.at for item in parts.values() if item.family == "creature"])
    )


def test_a_town_is_entered_by_its_gates_alone(meadow):
    parts = members(meadow, make(meadow, "town", (0, 0)))
    gates = of_kind(parts, "gate")
    way = meadow.land().walk((0, 160), (5, 0))
    assert min(math.dist(project_on_path(gate.at, way)[0], gate.at) for gate in gates) < 4

    meadow.edit(*(create("box", gate.at, width=12, length=12) for gate in gates))
    assert meadow.land().walk((0, 160), (5, 0)) is None


@pytest.mark.parametrize("kind", ["village", "forest"])
def test_members_keep_their_ids_and_places_when_their_area_is_moved_renamed_and_recoloured(meadow, kind):
    area = make(meadow, kind, (0, 0))
    before = offsets(members(meadow, area), (0, 0))
    update(meadow, area, at=(733.3, -95.1), name="Elsewhere", attributes={"color": "teal"})
    after = members(meadow, area)
    assert offsets(after, (733.3, -95.1)) == before
    assert {item.attributes["color"] for item in of_kind(after, "house" if kind == "village" else "tree")} == {"teal"}


@pytest.mark.parametrize(("kind", "member_kind"), [("village", "house"), ("village", "road"), ("forest", "tree")])
def test_editing_or_removing_one_member_changes_no_other(meadow, kind, member_kind):
    area = make(meadow, kind, (0, 0))
    before = members(meadow, area)
    first, second, third = of_kind(before, member_kind)[:3]
    update(meadow, first.id, at=third.at, attributes={"width": 14})
    meadow.edit({"op": "remove", "id": second.id})

    after = members(meadow, area)
    assert meadow.find(second.id) is None and after.pop(first.id).attributes["width"] == 14
    assert after == {key: item for key, item in before.items() if key not in (first.id, second.id)}


def test_a_removed_house_stays_away_when_its_village_is_resized(meadow):
    village = make(meadow, "village", (0, 0))
    houses = of_kind(members(meadow, village), "house")
    meadow.edit(*({"op": "remove", "id": house.id} for house in houses))
    update(meadow, village, radius=200)
    assert not {house.id for house in houses} & members(meadow, village).keys()


@pytest.mark.parametrize("pattern", ["linear", "radial", "grid"])
@pytest.mark.parametrize("change", [{"radius": 90}, {"radius": 45}, {"attributes": {"street_pattern": "grid"}}])
def test_a_village_laid_out_anew_builds_nothing_on_its_pinned_houses(meadow, pattern, change):
    village = make(meadow, "village", (0, 0), street_pattern=pattern)
    houses = of_kind(members(meadow, village), "house")
    meadow.edit(*({"op": "update", "id": house.id, "attributes": {"color": "white"}} for house in houses))

    update(meadow, village, **change)

    parts = members(meadow, village)
    outlines = footprints(of_kind(parts, "house", "church", "tavern", "barn"))
    assert shapely.union_all(outlines).area == pytest.approx(shapely.area(outlines).sum())
    if change.get("radius") == 90:
        assert len(of_kind(parts, "house")) > len(houses)
        assert not Obstacles(of_kind(parts, "road")).hits(outlines).size


def test_streets_bridge_a_river_that_was_there_first(meadow):
    make(meadow, "river", path=[(25, -300), (25, 300)], width=8)
    parts = members(meadow, make(meadow, "town", (0, 0)))
    assert of_kind(parts, "bridge")
    assert not any(
        spot.water for spot in meadow.ground([item.at for item in parts.values() if item.family == "placed"])
    )
    assert max(abs(y) for _, y in meadow.land().walk((5, 0), (45, 0))) < 100


def test_houses_make_way_for_a_castle_but_not_for_a_lamp(meadow):
    village = make(meadow, "village", (0, 0))
    house = of_kind(members(meadow, village), "house")[0]
    make(meadow, "lamp", house.at)
    assert meadow.find(house.id)
    make(meadow, "castle", house.at)
    assert meadow.find(house.id) is None


@pytest.mark.parametrize("seed", range(2))
def test_nothing_generated_stands_in_water_floats_or_blocks_a_road(studio, seed):
    world, box = studio.create("country", seed=seed), Box.around((0, 0), 600)
    things = world.objects(box)
    standing = [item for item in things if item.family in ("placed", "creature")]
    assert {"tree", "house", "bush", "villager"} <= {item.kind for item in standing}
    assert any(item.family == "creature" and item.parent is None for item in standing)
    assert not any(spot.water for spot in world.ground([item.at for item in standing][:10_000]))
    creatures = [item.at for item in standing if item.family == "creature"]
    assert all(spot.walkable for spot in world.ground(creatures))

    for building in (item for item in standing if "building" in KINDS[item.kind].groups):
        corners = shapely.get_coordinates(footprints([building], 0, 0.7 * building.size("width"))).tolist()
        heights = [spot.height for spot in world.ground(corners)]
        assert max(heights) - min(heights) < 0.05, building.id
    for road in (item for item in things if item.kind == "road"):
        middle = shapely.get_coordinates(shapely.segmentize(shapely.LineString(road.path), 1)).tolist()
        assert [point for point, spot in zip(middle, world.ground(middle), strict=True) if not spot.walkable] == []


def test_locking_any_generated_thing_leaves_the_land_exactly_as_it_was(studio):
    world = studio.create("country", seed=3)
    one_of_each = {item.kind: item for item in world.objects(Box.around((0, 0), 350))}
    before = digests(world, Box.around((0, 0), 380))
    assert len(one_of_each) > 12

    world.edit(*({"op": "lock", "id": item.id} for item in one_of_each.values()))

    assert digests(world, Box.around((0, 0), 380)) == before
    assert all(world.find(item.id).at == item.at for item in one_of_each.values())


def test_a_locked_village_and_a_moved_house_come_through_rerolls_unchanged(studio):
    world = studio.create("country", seed=3)
    village = min(world.land().landmarks(Box.around((0, 0), 600), ["village"]), key=lambda item: math.hypot(*item.at))
    house = of_kind(members(world, village.id), "house")[0]
    world.edit({"op": "lock", "id": village.id}, {"op": "update", "id": house.id, "at": step(house.at, 0, 1)})
    before = members(world, village.id)
    for _ in range(4):
        world.edit({"op": "reroll", "at": village.at})
        assert members(world, village.id) == before


@pytest.mark.parametrize("radius", [1, 30])
def test_the_smallest_town_is_still_walled_round_its_well(meadow, radius):
    assert {"wall", "gate", "well"} <= {
        item.kind for item in members(meadow, make(meadow, "town", (0, 0), radius=radius)).values()
    }


@pytest.mark.parametrize(
    "edit",
    [
        create("road", path=[(-90, 14), (90, 22)], width=8),
        create("lake", (20, 20), radius=25),
        create("castle", (25, 0)),
    ],
    ids=lambda edit: edit["kind"],
)
def test_the_buildings_that_give_way_are_listed_and_told_of_and_so_is_their_return(meadow, edit):
    village = make(meadow, "village", (0, 0))
    before = members(meadow, village)

    built = meadow.edit(edit)
    gone = {key for key in before.keys() - members(meadow, village).keys() if before[key].kind != "tree"}

    assert gone and set(built.removed) == gone and "now gone" in built.message
    undone = meadow.undo()
    assert set(undone.created) == gone and "brought back" in undone.message


def test_a_road_through_a_planned_village_lists_the_houses_that_it_takes(studio):
    world = studio.create("Vale", seed=3)
    (village,) = world.land().landmarks(Box.around((0, 0), 300), ["village"])
    x, y = next(item.at for item in members(world, village.id).values() if item.kind == "house")
    removed = world.edit(create("road", path=[(x - 30, y), (x + 30, y)])).removed
    assert removed and not any(map(world.find, removed))


def test_nobody_vanishes_when_something_is_built_where_they_were_made(studio):
    world, box = studio.create("Vale", seed=3), Box.around((0, 0), 300)
    creatures = [item for item in world.objects(box) if item.family == "creature"]
    chosen = [next(item for item in creatures if item.parent), next(item for item in creatures if not item.parent)]

    for creature in chosen:
        x, y = creature.at
        world.edit(create("tower", creature.at), create("wall", path=[(x - 9, y), (x + 9, y)]))

    assert {item.id for item in world.objects(box) if item.family == "creature"} == {item.id for item in creatures}
    assert all(world.find(creature.id) for creature in chosen)
