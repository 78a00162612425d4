"""The reference rasteriser: the learned renderers' teacher, and their yardstick."""

from collections.abc import Sequence

import numpy as np

from renderer.reference.land import paint_land, paint_parts
from renderer.reference.life import paint_bodies, paint_effects
from renderer.reference.textures import textures_on
from renderer.stage import Stage
from renderer.stage.sheet import Pixels, Sheet


class Reference:
    def fill(self, stage: Stage, sheets: Sequence[Sheet]) -> list[Pixels]:
        return [rasterise(stage, sheet) for sheet in sheets]


def rasterise(stage: Stage, sheet: Sheet) -> Pixels:
    """[rows from the south, columns, 3]. Each pixel depends on its place, the zoom and the stage alone."""
    grid, grain, scenery = sheet.pixels, textures_on(sheet), stage.scenery
    terrain = scenery.terrain.at(grid)
    cover, shadows = scenery.cover_at(grid, terrain), scenery.shadow_gaps(grid, grid.step_m)
    image = paint_land(terrain, cover, shadows, grain, grid.step_m, stage.tide)
    paint_parts(image, scenery.parts, grid, grain)
    paint_bodies(image, stage.cast.bodies, grid)
    paint_effects(image, stage.cast.effects, grid)
    return np.clip(image + 0.5, 0, 255).astype(np.uint8)
