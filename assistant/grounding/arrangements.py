"""How many things an action asks for, and in what pattern."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from assistant.decision import Action
from assistant.grounding.free_ground import free_among, free_spots
from assistant.grounding.outlines import advance, radius_of
from assistant.grounding.places import GAP_M, Site
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.sketches import Sketch
from assistant.phrases.nouns import Noun
from assistant.phrases.quantities import read_count, read_length
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Point, path_length, project_on_path, step, walk_path

MOST_THINGS = 1_000
UNCOUNTED = 5
"""How many "trees" are."""
UNCOUNTED_IN_A_PATTERN = 8
USUAL_SPACING_M = 25
WIDEST_SPACING_M = 150
SCATTER_M = 20
DRAWN_SPACING_M = 10
MOST_UNCOUNTED_DRAWN = 48
"""Few enough that filling a sketch needs no confirmation."""
ALONG_M = 400
"""The most of a long line that things are spread along, around its point nearest the cursor."""


@dataclass(frozen=True)
class Arrangement:
    count: int
    radius_m: float
    """Of each thing."""
    layout: str | None = None
    spacing_m: float | None = None
    spread_m: float | None = None
    """The radius of a ring or a scatter."""

    @classmethod
    def of(cls, action: Action, count: int, radius_m: float, layout: str | None = None) -> "Arrangement":
        if not 0 < count <= MOST_THINGS:
            raise refuse(f"I can place from 1 to {MOST_THINGS:,} things at once, not {count:,}.")
        layout = action.choice("layout") or layout
        spread_m = read_length(action.phrase("radius"))
        if action.choice("place") == "around":
            spread_m = spread_m or read_length(action.phrase("distance"))
        if layout in ("ring", "scatter") and (across_m := read_length(action.phrase("width"))):
            spread_m = spread_m or across_m / 2
        return cls(count, radius_m, layout, read_length(action.phrase("spacing")), spread_m)

    @property
    def pitch_m(self) -> float:
        return self.spacing_m or 2 * self.radius_m + min(GAP_M, max(1.0, self.radius_m))


def how_many(scene: Scene, action: Action, noun: Noun, site: Site) -> int:
    for said in (read_count(action.phrase("count")), noun.count):
        if said is not None:
            return said
    layout = action.choice("layout") or noun.layout
    if not (noun.plural or layout in ("row", "ring", "grid")):
        return 1
    if site.sketch:
        return _enough_for(site, site.sketch, noun, read_length(action.phrase("spacing")))
    if site.anchor.line and site.relation in ("along", "shore"):
        start_m, end_m = stretch_of(scene, site.anchor.line)
        return max(3, round((end_m - start_m) / (read_length(action.phrase("spacing")) or USUAL_SPACING_M)))
    return UNCOUNTED_IN_A_PATTERN if layout or site.relation == "around" else UNCOUNTED


def _is_filled(site: Site, sketch: Sketch) -> bool:
    return sketch.is_outline and site.relation not in ("along", "around")


def _enough_for(site: Site, sketch: Sketch, noun: Noun, said_m: float | None) -> int:
    kind = KINDS[noun.kinds[0]] if noun.kinds else None
    if kind and kind.family == "creature" and not said_m:
        return UNCOUNTED
    spacing_m = said_m or max(DRAWN_SPACING_M, 2 * max(kind.width, kind.length) if kind else 0)
    if _is_filled(site, sketch):
        count = round(sketch.ground.area / spacing_m**2)
    else:
        count = round(sketch.length_m / spacing_m) + (not sketch.is_outline)
    return max(2, count if said_m else min(count, MOST_UNCOUNTED_DRAWN))


def _on_sketch(scene: Scene, site: Site, sketch: Sketch, plan: Arrangement, moving: Collection[str]) -> list[Point]:
    if not _is_filled(site, sketch):
        return sketch.marks(plan.count)
    tried = sketch.strewn(8 * plan.count, plan.radius_m)
    spots = free_among(scene, site, tried, plan.count, plan.radius_m, plan.pitch_m, moving)
    if len(spots) < plan.count:
        scene.said.append(f"The outline has free, dry ground for only {len(spots)} of {plan.count}.")
    if not spots:
        raise refuse("There is no free, dry ground in the outline. Draw a larger one, or clear it first.")
    return spots


def arrange(scene: Scene, site: Site, plan: Arrangement, moving: Collection[str] = ()) -> list[Point]:
    """A spot for each thing. Rows, rings and grids keep their shape; anything else looks for free ground."""
    anchor, relation, several = site.anchor, site.relation, plan.count > 1
    if site.sketch and several and not (plan.layout in ("ring", "grid", "row") and _is_filled(site, site.sketch)):
        return _on_sketch(scene, site, site.sketch, plan, moving)
    if anchor.line and several and (relation in ("along", "shore") or (relation in ("on", "near") and plan.count > 2)):
        return _along(scene, site, anchor.line, plan)
    if plan.layout == "ring" or (plan.layout is None and _surrounds(site, several)):
        return _ring(site, plan)
    if plan.layout == "grid":
        return _grid(scene, site, plan, math.ceil(math.sqrt(plan.count)))
    if plan.layout == "row" or (plan.spacing_m and plan.layout is None):
        return _row(scene, site, plan)
    if site.exact and not several:
        return [site.at]
    within_m = anchor.radius_m if relation in ("in", "on", "at", "across") and not anchor.line else 0
    spread_m = plan.spread_m or 0
    if plan.layout == "scatter" or (within_m and plan.count > 3):
        spread_m = spread_m or 0.85 * within_m or SCATTER_M + (anchor.radius_m if relation == "around" else 0)
    spots = free_spots(scene, site, plan.count, plan.radius_m, plan.pitch_m, spread_m, within_m, moving)
    if len(spots) == plan.count:
        return spots
    if within_m:  # an area's own houses and trees make way, and a pen is crowded rather than left empty
        return (
            _ring(Site(site.at, anchor), Arrangement(plan.count, 0, spread_m=0.8 * within_m)) if several else [site.at]
        )
    raise refuse("There is not enough free, dry ground there. Pick another spot, or give exact coordinates.")


def _surrounds(site: Site, several: bool) -> bool:
    if site.relation == "around":
        return bool(site.anchor.items) or site.anchor.is_designer
    return several and site.relation in ("shore", "along") and bool(site.anchor.items) and site.heading is None


def stretch_of(scene: Scene, line: WorldObject, most_m: float = ALONG_M) -> tuple[float, float]:
    """From and to how far along the line its part nearest the cursor runs."""
    path = line.path or ()
    length_m = path_length(path)
    start_m = max(0.0, min(project_on_path(scene.pointer, path)[1] - most_m / 2, length_m - most_m))
    return start_m, min(length_m, start_m + most_m)


def _along(scene: Scene, site: Site, line: WorldObject, plan: Arrangement) -> list[Point]:
    path = line.path or ()
    widest_m = WIDEST_SPACING_M if line.rank else USUAL_SPACING_M  # a generated road has no ends to spread toward
    start_m, end_m = stretch_of(scene, line, plan.count * (plan.spacing_m or max(widest_m, plan.pitch_m)))
    foot, foot_m = project_on_path(site.at, path)
    turn = 90 if advance(foot, site.at, walk_path(path, foot_m)[1] + 90) >= 0 else -90
    verge_m = GAP_M if line.kind == "river" else 1
    offset_m = 0 if site.relation == "on" else radius_of(line) + plan.radius_m + verge_m
    marks = (walk_path(path, start_m + (end_m - start_m) * (index + 0.5) / plan.count) for index in range(plan.count))
    return [step(point, heading + turn, offset_m) for point, heading in marks]


def _ring(site: Site, plan: Arrangement) -> list[Point]:
    centre, inner_m = site.at, 0.0
    if site.relation in ("around", "shore", "along", "near"):
        centre, inner_m = site.anchor.item.at if site.anchor.item else site.anchor.at, site.anchor.radius_m
    radius_m = plan.spread_m or max(inner_m + plan.radius_m + GAP_M, plan.count * plan.pitch_m / math.tau)
    return [step(centre, 360 * index / plan.count, radius_m) for index in range(plan.count)]


def _row(scene: Scene, site: Site, plan: Arrangement) -> list[Point]:
    """From a bare point a row runs the way that was said; beside something, it runs across that way."""
    if site.heading is None or site.anchor.items or site.exact or site.relation in ("front", "behind"):
        return _grid(scene, site, plan, plan.count)
    start = site.at if site.anchor.is_designer else site.anchor.at
    return [step(start, site.heading, index * plan.pitch_m) for index in range(plan.count)]


def _grid(scene: Scene, site: Site, plan: Arrangement, columns: int) -> list[Point]:
    ahead = scene.heading if site.heading is None else site.heading
    rows = math.ceil(plan.count / columns)
    corner = step(site.at, ahead - 90, (columns - 1) * plan.pitch_m / 2)
    if site.heading is None:
        corner = step(corner, ahead + 180, (rows - 1) * plan.pitch_m / 2)
    cells = (divmod(index, columns) for index in range(plan.count))
    return [step(step(corner, ahead, row * plan.pitch_m), ahead + 90, column * plan.pitch_m) for row, column in cells]
