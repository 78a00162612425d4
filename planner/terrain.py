"""The ground's cover as planned: the natural climate, overlaid with what designers have made of some regions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from planner.climate import BIOME_CODES, Terrain, blank_terrain, natural_terrain, tree_cover
from planner.country import Country
from planner.noise import Floats, ramp
from planner.portable import hypot, power
from planner.relief import Nature
from planner.start import MEADOW_M
from planner.things import within
from world_record.catalogue import Biome
from world_record.plan_edits import PlanRegion, WishedLandUse

FADE_M = 240
"""How far outside its area a region's new character may be felt."""

_WEATHER: dict[Biome, tuple[float, float]] = {  # temperature in °C, and moisture
    "grassland": (13, 0.45), "forest": (13, 0.62), "desert": (27, 0.08), "swamp": (15, 0.9), "snow": (-8, 0.5),
    "beach": (18, 0.4), "rock": (6, 0.3), "farmland": (14, 0.5), "savanna": (24, 0.33), "taiga": (3, 0.55),
    "tundra": (-1, 0.4), "jungle": (26, 0.85),
}  # fmt: skip
_BIOME_OF_USE: dict[WishedLandUse | None, Biome] = {
    "farmland": "farmland", "pasture": "grassland", "meadow": "grassland", "woodland": "forest",
}  # fmt: skip
_WOODED: tuple[Biome, ...] = ("forest", "taiga", "jungle")
_BELTS: dict[Biome, Biome] = {"desert": "savanna", "snow": "tundra"}


def planned_terrain(country: Country, paints: Sequence[PlanRegion], xs: Floats, ys: Floats) -> Terrain:
    """For flat arrays of points. Later paints lie on top."""
    nature, ground = country.nature, country.ground(xs, ys)
    if nature.blank:
        terrain = blank_terrain(ground.height_m)
    else:
        terrain = natural_terrain(nature, xs, ys, ground.height_m, ground.lowness)
        if (near := np.flatnonzero(np.maximum(abs(xs), abs(ys)) < 2.5 * MEADOW_M)).size:
            terrain.tree_cover[near] *= ramp(hypot(xs[near], ys[near]), MEADOW_M, 2.5 * MEADOW_M)
    for paint in paints:
        if (held := np.flatnonzero(within(paint.area.grown(FADE_M), xs, ys))).size:
            _paint(terrain, nature, paint, held, xs[held], ys[held])
    return terrain


def hold(nature: Nature, paint: PlanRegion, xs: Floats, ys: Floats) -> Floats:
    """1 all through the painted area, fading to 0 along a ragged line outside it."""
    area = paint.area
    if paint.radius:
        outside_m = hypot(xs - paint.at[0], ys - paint.at[1]) - paint.radius
    else:
        outside_m = hypot(xs - np.clip(xs, area.x0, area.x1), ys - np.clip(ys, area.y0, area.y1))
    fade_m = min(FADE_M, (area.x1 - area.x0) / 4)
    ragged = ramp(nature.field("ragged", xs, ys, 1.3 * fade_m, 4, 0.55), -0.5, 0.4)
    if not paint.radius:  # a region spills over the middles of its sides, which hides that it is square
        to_corner = np.minimum(abs(xs - area.centre[0]), abs(ys - area.centre[1])) / (area.x1 - area.centre[0])
        ragged = (0.3 + 0.7 * ragged) * np.maximum(1 - power(to_corner, 3), 0)
    return 1 - ramp((outside_m / fade_m - 0.62 * ragged) / (0.3 + 0.08 * ragged), 0, 1)


def _paint(terrain: Terrain, nature: Nature, paint: PlanRegion, held: NDArray[np.intp], xs: Floats, ys: Floats) -> None:
    biome = paint.biome or _BIOME_OF_USE.get(paint.land_use)
    if biome is None:
        return
    share = hold(nature, paint, xs, ys)
    code = np.full(xs.size, BIOME_CODES[biome], np.uint8)
    woods = _WOODED if nature.blank else (*_WOODED, "swamp")
    wooded = paint.land_use == "woodland" or (biome in woods and paint.land_use in (None, "wilderness"))
    patches = nature.field("patches", xs, ys, 110, 3, 0.62)
    trees = tree_cover(code, ramp(patches, -0.42, -0.28) * wooded)
    # Nothing grows on blank land unless woods were asked for.
    wanted: tuple[float | Floats, ...] = (*_WEATHER[biome], trees * (wooded or not nature.blank))
    for values, target in zip((terrain.temperature_c, terrain.moisture, terrain.tree_cover), wanted, strict=True):
        values[held] += (target - values[held]) * share
    # The new biome and the old interleave in patches, with a belt of a third between them where nature would have one.
    share = share + 2.5 * patches * share * (1 - share)
    terrain.biome[held[share > (0.1 if biome in _BELTS else 0.5)]] = BIOME_CODES[_BELTS.get(biome, biome)]
    terrain.biome[held[share > 0.7]] = BIOME_CODES[biome]
