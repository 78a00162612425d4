"""A stage as the networks see it: one record of traits and geometry for each cell of a sheet. It holds no pixel.

A record is the colours of its seven layers, and then the ground, the two uppermost parts, two bodies, an effect and
the camera. Spare slots follow, for the bodies and effects of a crowded cell, which only the U-Net's sprites read.
Lengths are in pixels or in a thing's own halves, and no kind has a number.
"""

import math

import numpy as np

from planner.kernels import kernel
from planner.noise import Floats
from renderer.ground import FURROW_M
from renderer.stage import Stage
from renderer.stage import actors as actor
from renderer.stage import parts as part
from renderer.stage import scenery as cover
from renderer.stage import terrain as land
from renderer.stage.sheet import CELL, ZOOMS, Grid, Sheet, clamp, within
from renderer.stage.terrain import Singles

TINTS = 7
"""Ground, cover, water, two parts and two bodies; of each pair the upper first."""
GROUND_TRAITS, PART_TRAITS, BODY_TRAITS, EFFECT_TRAITS = 27, 26, 18, 15
GROUND = 3 * TINTS
PARTS = GROUND + GROUND_TRAITS
BODIES = PARTS + 2 * PART_TRAITS
EFFECTS = BODIES + 2 * BODY_TRAITS
CAMERA = EFFECTS + EFFECT_TRAITS
CHANNELS = CAMERA + len(ZOOMS) + 2
PART_TINTS, BODY_TINTS = 9, 15
SPARES, SPARE_BODY_TRAITS = 2, BODY_TRAITS + 3
"""A spare body carries its colour after its traits."""
SPARE_BODIES = CHANNELS
SPARE_EFFECTS = SPARE_BODIES + SPARES * SPARE_BODY_TRAITS
RECORD = SPARE_EFFECTS + SPARES * EFFECT_TRAITS
_PRESENCE = 0
"""The first trait of a part, a body or an effect."""


def project(stage: Stage, sheet: Sheet) -> Singles:
    """[rows from the south, columns, RECORD]. Colours run from -1 to 1."""
    scenery, corners, pixel_m = stage.scenery, sheet.corners, 1 / sheet.zoom
    records = np.zeros((sheet.rows, sheet.columns, RECORD), np.float32)
    terrain = scenery.terrain.at(corners)
    _project_ground(
        records, terrain, scenery.cover_at(corners, terrain), scenery.shadow_gaps(corners, pixel_m), pixel_m
    )
    _project_parts(records, scenery.parts, sheet.middles)
    _project_bodies(records, stage.cast.bodies, sheet.middles)
    _project_effects(records, stage.cast.effects, sheet.middles)
    records[..., CAMERA + ZOOMS.index(sheet.zoom)] = 1
    records[..., CHANNELS - 2 : CHANNELS] = math.cos(stage.tide), math.sin(stage.tide)
    return records


@kernel
def _put_color(record: Singles, first: int, red: float, green: float, blue: float) -> None:
    record[first], record[first + 1], record[first + 2] = red / 127.5 - 1, green / 127.5 - 1, blue / 127.5 - 1


@kernel
def _mean(corners: Floats | Singles, trait: int) -> float:
    return float(corners[0, 0, trait] + corners[0, 1, trait] + corners[1, 0, trait] + corners[1, 1, trait]) / 4


@kernel
def _put_edge(record: Singles, first: int, corners: Floats | Singles, trait: int, pixel_m: float) -> None:
    """How near an edge is in metres and in pixels, and which way it faces. All are 0 far outside it."""
    reach_m, gap_m = max(1.2, 5 * pixel_m), _mean(corners, trait)
    if gap_m < reach_m:
        southwest, southeast = min(corners[0, 0, trait], 2 * reach_m), min(corners[0, 1, trait], 2 * reach_m)
        northwest, northeast = min(corners[1, 0, trait], 2 * reach_m), min(corners[1, 1, trait], 2 * reach_m)
        record[first] = min(reach_m - gap_m, 3.0) / 1.5
        record[first + 1] = clamp(2 - 0.4 * gap_m / pixel_m, 0.0, 4.0) / 2
        if gap_m > -reach_m:
            record[first + 2] = clamp((southeast + northeast - southwest - northwest) / (2 * CELL * pixel_m), -1.2, 1.2)
            record[first + 3] = clamp((northwest + northeast - southwest - southeast) / (2 * CELL * pixel_m), -1.2, 1.2)


@kernel
def _project_ground(records: Singles, terrain: Singles, covers: Floats, shadows: Floats, pixel_m: float) -> None:
    for row in range(records.shape[0]):
        for column in range(records.shape[1]):
            record, here = records[row, column], terrain[row : row + 2, column : column + 2]
            laid, shade = covers[row : row + 2, column : column + 2], shadows[row : row + 2, column : column + 2]
            _put_color(record, 0, _mean(here, 0), _mean(here, 1), _mean(here, 2))
            _put_edge(record, GROUND, here, land.SHORE_GAP, pixel_m)
            _put_edge(record, GROUND + 4, laid, cover.ROAD_GAP, pixel_m)
            _put_edge(record, GROUND + 8, laid, cover.CROP_GAP, pixel_m)
            _put_edge(record, GROUND + 12, shade, 0, pixel_m)
            if record[GROUND]:
                water = land.WATER_COLOR
                _put_color(record, 6, _mean(here, water), _mean(here, water + 1), _mean(here, water + 2))
            record[GROUND + 16] = 2 * max(shade[0, 0, 1], shade[0, 1, 1], shade[1, 0, 1], shade[1, 1, 1])
            record[GROUND + 17] = 2 * math.tanh(_mean(here, land.SLOPE_X))
            record[GROUND + 18] = 2 * math.tanh(_mean(here, land.SLOPE_Y))
            record[GROUND + 19], record[GROUND + 20] = 1 - _mean(here, land.LUSH), _mean(here, land.ROCKY)
            if record[GROUND + 4] or record[GROUND + 8]:
                _project_cover(record, laid, pixel_m)


@kernel
def _project_cover(record: Singles, laid: Floats, pixel_m: float) -> None:
    """From the corner that lies deepest in a road or a crop."""
    deepest, least = laid[0, 0], math.inf
    for corner in (laid[0, 0], laid[0, 1], laid[1, 0], laid[1, 1]):
        gap = min(corner[cover.ROAD_GAP], corner[cover.CROP_GAP])
        if gap < least:
            deepest, least = corner, gap
    _put_color(record, 3, deepest[0], deepest[1], deepest[2])
    if record[GROUND + 4]:
        record[GROUND + 21] = deepest[cover.PAVED]
        record[GROUND + 22] = clamp(-_mean(laid, cover.ROAD_GAP) / max(deepest[cover.ROAD_HALF], 0.4), 0.0, 1.0)
    step = CELL * pixel_m * math.tau / FURROW_M
    east = (laid[0, 1, cover.FURROW] - laid[0, 0, cover.FURROW]) / step
    north = (laid[1, 0, cover.FURROW] - laid[0, 0, cover.FURROW]) / step
    if record[GROUND + 8] and abs(east * east + north * north - 1) < 0.01:  # else the corners are of two parcels
        phase = laid[0, 0, cover.FURROW] + step * (east + north) / 2
        record[GROUND + 23], record[GROUND + 24] = math.sin(phase), math.cos(phase)
        record[GROUND + 25], record[GROUND + 26] = east, north


@kernel
def _upper_shows_more(shares: Floats) -> bool:
    return bool(shares[0] >= shares[1] * (1 - shares[0]))


@kernel
def _spare(record: Singles, first: int, traits: int) -> Singles:
    """The uppermost spare slot, once the others have moved down."""
    for trait in range((SPARES - 1) * traits - 1, -1, -1):
        record[first + traits + trait] = record[first + trait]
    return record[first : first + traits]


@kernel
def _set_body_aside(record: Singles, shares: Floats) -> None:
    """Keeps the body that is about to lose its slot."""
    losing = 1 if _upper_shows_more(shares) else 0
    first, tint = BODIES + losing * BODY_TRAITS, BODY_TINTS + 3 * losing
    if record[first]:
        spare = _spare(record, SPARE_BODIES, SPARE_BODY_TRAITS)
        for trait in range(SPARE_BODY_TRAITS):
            spare[trait] = record[first + trait if trait < BODY_TRAITS else tint + trait - BODY_TRAITS]


@kernel
def _make_room(record: Singles, shares: Floats, share: float, first: int, traits: int, tint: int) -> Singles:
    """Empties the upper of two slots for a newcomer. The lower keeps whichever of the others shows more."""
    if _upper_shows_more(shares):
        shares[1] = shares[0]
        for trait in range(traits):
            record[first + traits + trait] = record[first + trait]
        for channel in range(tint, tint + 3):
            record[channel + 3] = record[channel]
    shares[0] = share
    if share >= 1:
        shares[1], record[first + traits : first + 2 * traits], record[tint + 3 : tint + 6] = 0, 0, 0
    record[first : first + traits] = 0
    return record[first : first + traits]


@kernel
def _project_parts(records: Singles, parts: Floats, middles: Grid) -> None:
    pixel_m, shares = middles.step_m / CELL, np.zeros((middles.rows, middles.columns, 2))
    for row_of_part in parts:
        stray_m = 2.4 * pixel_m + 0.8 * part.fray_m(row_of_part)
        near_m = stray_m + max(part.HALO_M - pixel_m, 0.0)
        reach_x, reach_y = part.reaches(row_of_part, 1.5 * near_m)
        west, east, south, north = within(middles, row_of_part[part.X], row_of_part[part.Y], reach_x, reach_y)
        for row in range(south, north):
            for column in range(west, east):
                x, y = middles.x + column * middles.step_m, middles.y + row * middles.step_m
                gap_m = part.gap_to(row_of_part, x, y, pixel_m)
                if gap_m < near_m:
                    record, share = records[row, column], clamp(0.5 - 0.5 * gap_m / stray_m, 0.01, 1.0)
                    slot = _make_room(record, shares[row, column], share, PARTS, PART_TRAITS, PART_TINTS)
                    _put_color(
                        record, PART_TINTS, row_of_part[part.RED], row_of_part[part.GREEN], row_of_part[part.BLUE]
                    )
                    _describe_part(slot, row_of_part, part.spot_on(row_of_part, x, y, pixel_m), pixel_m)


@kernel
def _describe_part(slot: Singles, row: Floats, spot: part.Spot, pixel_m: float) -> None:
    (courses, ribs), (width, length) = part.pattern_depths(row, spot, pixel_m), part.halves(row, pixel_m)
    slot[_PRESENCE], slot[1], slot[2] = 1, clamp(0.4 * spot.gap / pixel_m, -2.0, 2.0), clamp(2 * spot.gap, -2.0, 2.0)
    slot[3], slot[4] = spot.out_x, spot.out_y
    corner = 2 + 0.4 * spot.side_gap / pixel_m
    if corner > 0:
        slot[5], slot[6], slot[7] = min(corner, 4.0) / 2, spot.side_x, spot.side_y
    slot[8], slot[9], slot[10] = spot.tilt_x, spot.tilt_y, max(1 - spot.crease / max(4 * pixel_m, 0.3), 0.0)
    slot[11] = max(2 - 0.5 * min(width, length) / pixel_m, 0.0)
    slot[12], slot[13] = row[part.IS_ROUND], int(row[part.RELIEF]) == part.Relief.DOMED
    slot[14], slot[15], slot[16] = row[part.MASONRY], row[part.LEAVES], 2 * part.fray_m(row)
    slot[17], slot[18] = 8 * courses * math.sin(spot.course), 8 * courses * math.cos(spot.course)
    slot[19], slot[20] = 6 * ribs * math.sin(spot.rib), 6 * ribs * math.cos(spot.rib)
    # How fast each pattern's phase turns from pixel to pixel: the ribs' to the east and north, then the courses'.
    wave = min(math.tau * pixel_m / row[part.PERIOD], 3.0)
    if row[part.POINTS]:
        turn = min(row[part.POINTS] * pixel_m / max(width + spot.gap, pixel_m), 3.0)
        slot[21], slot[22], slot[24] = turn * spot.out_y, -turn * spot.out_x, 1
    elif ribs:
        slot[21], slot[22] = wave * row[part.AHEAD_X], wave * row[part.AHEAD_Y]
    if courses:
        slot[23] = -wave if int(row[part.RELIEF]) == part.Relief.PEAKED and not row[part.IS_ROUND] else wave
    slot[25] = int(row[part.RELIEF]) == part.Relief.PEAKED


@kernel
def _project_bodies(records: Singles, bodies: Floats, middles: Grid) -> None:
    pixel_m, shares = middles.step_m / CELL, np.zeros((middles.rows, middles.columns, 2))
    for body in bodies:
        width, length = actor.halves(body, pixel_m)
        reach_m = actor.BODY_REACH * max(width, length) + 2 * pixel_m
        west, east, south, north = within(middles, body[actor.X], body[actor.Y], reach_m, reach_m)
        for row in range(south, north):
            for column in range(west, east):
                x, y = middles.x + column * middles.step_m, middles.y + row * middles.step_m
                across, along = actor.own_place(body, x, y)
                out = math.hypot(
                    across / (1.65 * width + 2 * pixel_m), along / (1.3 * length + 0.4 * width + 2 * pixel_m)
                )
                if out < 1:
                    record = records[row, column]
                    _set_body_aside(record, shares[row, column])
                    slot = _make_room(record, shares[row, column], 0.9 * (1 - out), BODIES, BODY_TRAITS, BODY_TINTS)
                    _put_color(record, BODY_TINTS, body[actor.RED], body[actor.GREEN], body[actor.BLUE])
                    _describe_place(slot, body, x, y, pixel_m)
                    slot[11], slot[12], slot[13] = body[actor.IS_PERSON], body[actor.IS_ARMED], body[actor.IS_DEAD]
                    slot[14], slot[15] = body[actor.SWING], body[actor.LUNGE]
                    slot[16], slot[17] = abs(slot[3]), body[actor.SWING] * math.copysign(1.0, across)


@kernel
def _describe_place(slot: Singles, row: Floats, x: float, y: float, pixel_m: float) -> None:
    """Where a cell lies on a body or an effect, and how that is turned and sized. It fills up to eleven traits."""
    (width, length), (across, along) = actor.halves(row, pixel_m), actor.own_place(row, x, y)
    size_m = math.sqrt(width * length)
    slot[_PRESENCE], slot[1], slot[2] = 1, (x - row[actor.X]) / size_m, (y - row[actor.Y]) / size_m
    slot[3], slot[4] = clamp(across / width, -4.0, 4.0), clamp(along / length, -4.0, 4.0)
    slot[5], slot[6], slot[7] = row[actor.AHEAD_X], row[actor.AHEAD_Y], 2 * pixel_m / size_m
    if len(slot) == BODY_TRAITS:
        slot[8], slot[9] = math.log(length / width), math.hypot(slot[3], slot[4]) - 1
        slot[10] = clamp(0.4 * slot[9] * min(width, length) / pixel_m, -2.0, 2.0)


@kernel
def _project_effects(records: Singles, effects: Floats, middles: Grid) -> None:
    pixel_m = middles.step_m / CELL
    for effect in effects:
        width, length = actor.halves(effect, pixel_m)
        reach_m = max(width, length) + 3 * pixel_m
        west, east, south, north = within(middles, effect[actor.X], effect[actor.Y], reach_m, reach_m)
        for row in range(south, north):
            for column in range(west, east):
                x, y = middles.x + column * middles.step_m, middles.y + row * middles.step_m
                across, along = actor.own_place(effect, x, y)
                if abs(across) < width + 1.8 * pixel_m and abs(along) < length + 1.8 * pixel_m:
                    slot = records[row, column, EFFECTS:CAMERA]
                    if slot[_PRESENCE]:
                        spare = _spare(records[row, column], SPARE_EFFECTS, EFFECT_TRAITS)
                        for trait in range(EFFECT_TRAITS):
                            spare[trait], slot[trait] = slot[trait], 0
                    _describe_place(slot, effect, x, y, pixel_m)
                    slot[8], slot[9 + int(effect[actor.SORT])] = 2 * effect[actor.PHASE] - 1, 1
