import math
from typing import get_args

import numpy as np
import pytest

from benchmarks.plan_faults import downstream
from planner.climate import BIOMES
from planner.planner import Planner
from world_record.geometry import WORLD_EDGE_M, Box, path_length, project_on_path
from world_record.recipe import Brief, Recipe
from world_record.values import MAX_SEED

RELIEFS, CLIMATES, SETTLED = (
    get_args(Brief.model_fields[name].annotation) for name in ("relief", "climate", "settled")
)
STARTS = [Recipe(seed=seed) for seed in (0, -1, 42, MAX_SEED, -MAX_SEED - 1)] + [
    Recipe(seed=index, brief=Brief(relief=RELIEFS[index % 6], climate=CLIMATES[index % 5], settled=SETTLED[index % 4]))
    for index in range(100, 106)
]


def overview(recipe, span_m=7_000):
    marks = np.linspace(-span_m / 2, span_m / 2, 60)
    return Planner(recipe).terrain(marks[None, :], marks[:, None])


def share(terrain, *biomes):
    return np.isin(terrain.biome[terrain.height_m > 0], [BIOMES.index(biome) for biome in biomes]).mean()


@pytest.mark.parametrize("recipe", STARTS, ids=lambda recipe: f"{recipe.seed}-{recipe.brief.relief}")
def test_a_world_starts_in_a_meadow_by_an_unbridged_river_near_a_village(recipe):
    planner = Planner(recipe)
    near = planner.objects(Box.around((0, 0), 300))

    def distance(item):
        return math.hypot(*(project_on_path((0, 0), item.path)[0] if item.path else item.at))

    river = min((item for item in near if item.kind == "river"), key=distance)
    assert 60 <= distance(river) <= 100
    assert 10 <= river.attributes["width"] <= 20
    assert any(item.kind == "village" and item.name and distance(item) < 300 for item in near)
    assert all(distance(item) > 120 for item in near if item.kind == "bridge")
    assert all(distance(item) - (item.radius or 0) > 20 for item in near)
    ground = planner.terrain([0, 10, -10, 0, 0], [0, 0, 0, 10, -10])
    assert ground.height_m.min() > 1 and np.ptp(ground.height_m) < 4 and not ground.tree_cover.any()


def test_a_blank_world_is_flat_grassland_with_nothing_on_it():
    planner = Planner(Recipe(seed=3, preset="blank"))
    ground = planner.terrain([0, 5_000, -WORLD_EDGE_M], [0, -70, WORLD_EDGE_M])

    assert set(ground.height_m) == {10} and not ground.tree_cover.any()
    assert {BIOMES[code] for code in ground.biome} == {"grassland"}
    assert planner.objects(Box.around((0, 0), 1_500)) == []


@pytest.mark.parametrize("far_m", [0, WORLD_EDGE_M - 3_000, -WORLD_EDGE_M])
def test_a_point_has_one_height_however_it_is_asked_for(far_m):
    planner = Planner(Recipe(seed=MAX_SEED))
    xs, ys = far_m + np.random.default_rng(1).uniform(0, 3_000, (2, 60))

    together = planner.terrain(xs, ys)
    alone = [planner.terrain(x, y) for x, y in zip(xs, ys, strict=True)]

    assert together.height_m.tolist() == [float(ground.height_m) for ground in alone]
    assert together.biome.tolist() == [int(ground.biome) for ground in alone]
    assert 0 < np.abs(planner.heights(xs + 0.01, ys) - together.height_m).max() < 0.05


def test_a_long_journey_passes_sea_mountains_and_at_least_eight_biomes():
    along = np.arange(0, 120_000, 40)
    ground = Planner(Recipe(seed=7)).terrain(along, 0)

    assert ground.height_m.min() < -5 and ground.height_m.max() > 200
    assert len(set(ground.biome[ground.height_m > 0])) >= 8


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_the_river_at_the_start_widens_and_falls_all_the_way_to_a_sea_or_lake(seed):
    planner = Planner(Recipe(seed=seed))
    reaches = [planner.objects(Box.around((0, 0), 90), ["river"])[0]]
    while (onward := downstream(planner, reaches[-1])) not in ("sea", "lake"):
        reaches.append(onward)

    widths = [width for reach in reaches for width in reach.attributes["widths"]]
    levels = [level for reach in reaches for level in reach.attributes["levels"]]
    assert widths == sorted(widths) and widths[-1] > widths[0]
    assert levels == sorted(levels, reverse=True)
    flown_m = sum(math.dist(reach.path[0], reach.path[-1]) for reach in reaches)
    assert sum(path_length(reach.path) for reach in reaches) > 1.08 * flown_m


def test_the_brief_steers_climate_and_relief():
    def land(**brief):
        return overview(Recipe(seed=5, brief=Brief(**brief)))

    temperate, cold, dry, hot = land(), land(climate="cold"), land(climate="dry"), land(climate="hot")
    assert share(temperate, "grassland", "forest") > 0.5
    assert share(cold, "taiga", "tundra", "snow") > 0.5
    assert share(dry, "desert", "savanna") > 0.5
    assert share(hot, "jungle", "savanna", "desert") > 0.5
    assert land(relief="mountainous").height_m.max() > 3 * land(relief="flat").height_m.max()
    assert (land(relief="islands").height_m < 0).mean() > 0.35 > (temperate.height_m < 0).mean()


def test_the_brief_steers_how_settled_the_land_is():
    def settlements(settled):
        planner = Planner(Recipe(seed=5, brief=Brief(relief="flat", settled=settled)))
        return len(planner.objects(Box(10, 10, 4_000, 4_000), ["village", "town"]))

    assert settlements("dense") > 2 * settlements("wild") > 0
