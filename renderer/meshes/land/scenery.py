"""What has no id: tufts and reeds nearby, and from afar the simple shapes of woods."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from compiler.bars import Bars
from compiler.flora import BIOME_TREES, Plant
from compiler.plants import STEEPEST
from compiler.points import Points
from compiler.surface import Cover
from planner.climate import BIOMES
from planner.noise import Floats, Mask, noise, white
from renderer.meshes.colors import BARK, LEAF
from renderer.meshes.faces import Faces
from renderer.meshes.land.patch import Patch
from renderer.meshes.land.standing import variant_of
from renderer.meshes.land.terrain import Terrain
from renderer.meshes.models.plants import CONIFERS, foliage
from renderer.palette import rgb

TUFT_GAP_M, WOOD_CELLS = 3.2, 40
GRASSY = [BIOMES.index(biome) for biome in ("grassland", "farmland", "savanna", "swamp", "tundra", "forest")]
USUAL_TREES = ("birch", "beech", "oak", "oak", "elm", "pine", "spruce")


def tufts(terrain: Terrain) -> Faces:
    """Three blades each, in drifts over open ground and taller along the banks."""
    patch, ground = terrain.patch, terrain.patch.ground
    places, roll = _scattered(patch, round(patch.side_m / TUFT_GAP_M))
    cover, biome, shore_m, trees = (
        patch.nearest(patch.grid(grid), places)
        for grid in (ground.cover, ground.biome, ground.shore_m, ground.tree_cover)
    )
    drifts = _drifts(patch, places, 28)
    is_reed = shore_m < 2.5
    kept = (roll < np.where(is_reed, 0.7, 0.5 * drifts + 0.05) - trees / 3) & (cover == Cover.NATURAL)
    kept &= np.isin(biome, GRASSY) & (patch.nearest(patch.depths_m, places) < 0)
    kept &= patch.nearest(patch.steepness, places) < 0.6
    kept &= ~Bars.joined(deck.bars for deck in patch.scene.terrain.decks).covers(Points.of(places + patch.origin), 1)
    places, size_m = places[kept], (np.where(is_reed, 1.2, 0.55) * (0.7 + roll * 31 % 0.6))[kept]
    angles = (roll[kept] * 500)[:, None, None] + np.arange(3)[:, None] * 2.1 + (-1.2, 1.2, 0)
    reach, rise = np.array([0.16, 0.16, 0.5]), np.array([-0.2, -0.2, 1])
    blades = np.stack([np.cos(angles) * reach, np.sin(angles) * reach, np.broadcast_to(rise, angles.shape)], axis=-1)
    blades = blades * size_m[:, None, None, None] + _on_the_ground(patch, places)[:, None, None]
    colors = np.rint(patch.nearest(terrain.colors, places) / 32) * 32 * 0.95 + 0.3 * np.array(LEAF)
    return Faces.colored(
        np.concatenate([blades, blades[:, :, ::-1]], axis=1).reshape(-1, 3, 3), np.repeat(colors, 6, 0)
    )


def far_trees(patch: Patch, trees: Sequence[Plant]) -> Faces:
    places = np.array([tree.at for tree in trees]).reshape(-1, 2) - patch.origin
    sizes_m = np.array([(tree.width, tree.height) for tree in trees]).reshape(-1, 2)
    colors = [rgb(tree.color) if tree.color else foliage(tree.species, variant_of(tree.id) % 2, LEAF) for tree in trees]
    return _crowns(patch, places, sizes_m, colors, np.array([tree.species in CONIFERS for tree in trees], bool))


def far_woods(patch: Patch) -> Faces:
    """Fewer and wider trees than grow there, from the ground's tree cover alone."""
    ground = patch.ground
    places, roll = _scattered(patch, WOOD_CELLS)
    is_open = (ground.shore_m > patch.pitch_m / 2) & ~ground.wet & (ground.cover == Cover.NATURAL)
    cover = patch.grid(ground.tree_cover * is_open) * (patch.steepness < STEEPEST)
    kept = roll < 1.25 * patch.nearest(cover, places)
    places, growth = places[kept], 0.8 + roll[kept] * 97 % 0.4
    stands = np.clip(0.5 + _drifts(patch, places, 160) + growth - 1, 0, 0.999)
    biomes, areas, covers = (
        patch.nearest(grid, places) for grid in (patch.grid(ground.biome), patch.grid(ground.area), cover)
    )
    given = {index: area.attributes for index, area in enumerate(patch.scene.terrain.areas)}
    colors, is_conifer = [], []
    for index, (biome, area, stand) in enumerate(zip(biomes.tolist(), areas.tolist(), stands.tolist(), strict=True)):
        wood, mixture = given.get(area, {}), BIOME_TREES.get(BIOMES[biome], USUAL_TREES)
        species = wood.get("species") or mixture[int(stand * len(mixture))]
        colors.append(rgb(wood["color"]) if wood.get("color") else foliage(species, index % 2, LEAF))
        is_conifer.append(species in CONIFERS)
    widths_m = np.interp(covers, (0.05, 0.6), (8, 1.15 * patch.side_m / WOOD_CELLS)) * np.where(is_conifer, 0.75, 1)
    sizes_m = np.column_stack([widths_m, np.where(is_conifer, 17, 11) + widths_m / 6]) * growth[:, None]
    return _crowns(patch, places, sizes_m, colors, np.array(is_conifer, bool))


def _scattered(patch: Patch, cells: int) -> tuple[Floats, Floats]:
    """One local place in each cell of a lattice, and a roll for each."""
    columns, rows = (each.ravel() for each in np.mgrid[:cells, :cells])
    west, south = (round(edge / patch.side_m) * cells for edge in patch.box[:2])
    east, north, roll = (white(seed, columns + west, rows + south) for seed in (11, 23, 47))
    return np.column_stack([columns + 0.1 + 0.8 * east, rows + 0.1 + 0.8 * north]) * patch.side_m / cells, roll


def _drifts(patch: Patch, places: Floats, wavelength_m: float) -> Floats:
    xs, ys = (places + patch.origin).T.copy()
    return noise(3, xs, ys, wavelength_m)


def _on_the_ground(patch: Patch, places: Floats) -> Floats:
    return np.column_stack([places, patch.heights_at(places)])


def _crowns(patch: Patch, places: Floats, sizes_m: Floats, colors: ArrayLike, is_conifer: Mask) -> Faces:
    feet, turns = _on_the_ground(patch, places), places @ (1.7, 2.9)
    parts = []
    leaves = np.reshape(colors, (-1, 3))
    shapes = [(is_conifer, _SPIRE, leaves), (~is_conifer, _CROWN if patch.level == 1 else _MOUND, leaves)]
    shapes += [(~is_conifer, _TRUNK, np.broadcast_to(BARK, leaves.shape))] if patch.level == 1 else []
    for chosen, shape, tints in shapes:
        angles = turns[chosen, None, None] + shape[..., 0]
        width_m, height_m = sizes_m[chosen].T[..., None, None]
        radii_m = shape[..., 1] * width_m
        corners = np.stack([radii_m * np.cos(angles), radii_m * np.sin(angles), shape[..., 2] * height_m], axis=-1)
        shades = np.repeat(tints[chosen], len(shape), axis=0)
        parts.append(Faces.colored((corners + feet[chosen, None, None]).reshape(-1, 3, 3), shades))
    return Faces.joined(parts)


def _solid(sides: int, *rings: tuple[float, float]) -> Floats:
    """Triangles of (angle, radius, height) corners. Each ring is turned half a side from the one below."""
    triangles = []
    for index in range(len(rings) - 1):
        for side in range(sides):
            angle, step = (side + index / 2) * 2 * np.pi / sides, np.pi / sides
            low, high = rings[index : index + 2]
            corners = (angle, *low), (angle + 2 * step, *low), (angle + step, *high), (angle + 3 * step, *high)
            triangles += [corners[:3]] if low[0] else []
            triangles += [(corners[1], corners[3], corners[2])] if high[0] else []
    return np.array(triangles)


_SPIRE = _solid(4, (0.6, 0.06), (0, 1))
_CROWN = _solid(4, (0, 0.26), (0.6, 0.48), (0.46, 0.86), (0, 1))
_TRUNK = _solid(3, (0.08, -0.05), (0, 0.8))
_MOUND = _solid(4, (0.3, 0), (0.68, 0.6), (0, 1))
