"""Shapes and paints the ground, and changes a region's plan."""

import math
import re
import statistics
from dataclasses import dataclass

from assistant import wording
from assistant.decision import Action
from assistant.grounding import altering, copying, creating, lines
from assistant.grounding.outlines import enclosing_circle, tidy
from assistant.grounding.places import Site, locate
from assistant.grounding.references import targets
from assistant.grounding.scene import HaltError, Scene, ask
from assistant.grounding.sketches import DAB_OVERLAP, DRAWN
from assistant.phrases.looks import read_cover
from assistant.phrases.nouns import SIZE_WORDS, read_noun
from assistant.phrases.quantities import is_negative, read_distance, read_length, read_sides
from assistant.results import Option
from world_record.catalogue import KINDS, Biome
from world_record.edits import GroundEdit, LevelGround, PaintGround, RaiseGround, Remove
from world_record.geometry import Point, path_length, step, walk_path
from world_record.plan_edits import PlanRegion, Reroll, WishedLandUse

BRUSH_M = 20
USUAL_RISE_M = 4
TRENCH_WIDTH_M = 4
MOST_DABS = 200
WIDEST_BRUSH_M = 400
"""Beyond this a cover is a matter for the plan, so that woods, fields and villages follow it."""
OUT_OF_SIGHT_M = 2_000
_GROUND = re.compile(
    r"\b(ground|terrain|land|earth|floor|area|spot|here|there|patch|grass|dirt|valley|region)\b", re.IGNORECASE
)
_REGION = re.compile(r"\b(region|valley|province|country|countryside|district)\b", re.IGNORECASE)
_LAND_USES: dict[WishedLandUse, str] = {
    "farmland": "farm|crop|field",
    "pasture": "pasture|grazing",
    "meadow": "meadow",
    "woodland": "forest|wood",
    "wilderness": "wild",
}


@dataclass(frozen=True)
class Brush:
    site: Site
    dabs: list[Point]
    """One point, or many along a line."""
    radius_m: float
    overlap: float = 1
    """How many dabs' worth of rise a point among them gets."""


def is_ground(phrase: str) -> bool:
    return bool(_GROUND.search(phrase)) and not read_noun(phrase).kinds


def _with_places(action: Action) -> Action:
    """For these verbs a target is just a place, and "the ground" says nothing of where."""
    mere = [
        target for target in action.having("target") if is_ground(target.phrase) and not _REGION.search(target.phrase)
    ]
    kept = action.without(*mere).recast("target", "place", "at")
    unplaced = mere or not kept.first("place")
    return kept.with_arguments(
        each.model_copy(update={"role": "place"}) if unplaced and each.role == "which" and each.phrase else each
        for each in kept.arguments
    )


def _runs_along(action: Action) -> bool:
    choices = {place.choice for place in action.having("place") if place.phrase}
    return (
        {"from", "to"} <= choices
        or "along" in choices
        or ("between" in choices and read_noun(action.phrase("thing") or "").word in ("trench", "ditch"))
    )


def _brush(scene: Scene, action: Action, usual_m: float = BRUSH_M) -> Brush:
    action = _with_places(action)
    if action.choice("place") == "around" and not action.first("radius"):
        action = action.recast("distance", "radius")
    said_m = read_length(action.phrase("radius"))
    if said_m is None and (sides := read_sides(action.phrase("size", "width") or "")):
        said_m = math.hypot(*sides[:2]) / 2
    words = " ".join(argument.phrase for argument in action.having("size", "place", "thing")).lower().split()
    scale = next((SIZE_WORDS[word][1] for word in words if SIZE_WORDS.get(word, ("",))[0] == "size"), 1)
    site = locate(scene, action, said_m or usual_m)
    if site.sketch and site.sketch.is_outline and site.relation != "along":
        return Brush(site, *site.sketch.dabs(MOST_DABS), DAB_OVERLAP)
    if site.sketch or _runs_along(action):
        radius_m = said_m or usual_m / 2
        return Brush(site, _dabs(lines.course(scene, action, KINDS["fence"], 0, None), radius_m), radius_m)
    anchor = site.anchor
    if anchor.items and site.relation in ("around", "near", "at", "in", "on", "shore") and not action.first("distance"):
        covers_it = site.relation in ("at", "in", "on") and anchor.radius_m > BRUSH_M / 2
        return Brush(site, [tidy(anchor.at)], said_m or anchor.radius_m + (0 if covers_it else BRUSH_M))
    at = anchor.at if site.relation == "near" and not action.first("distance") else site.at
    return Brush(site, [tidy(at)], said_m or usual_m * scale)


def _dabs(path: list[Point], radius_m: float) -> list[Point]:
    length_m = path_length(path)
    gaps = min(MOST_DABS, math.ceil(length_m / radius_m))
    return [tidy(walk_path(path, length_m * index / gaps)[0]) for index in range(gaps + 1)]


def _shape(scene: Scene, strokes: list[GroundEdit]) -> None:
    scene.apply(strokes)
    scene.spot = strokes[len(strokes) // 2].at, strokes[0].radius


def _heights(scene: Scene, points: list[Point]) -> list[float]:
    return [ground.height for ground in scene.view.ground(points)]


def lift(scene: Scene, action: Action) -> None:
    up, target = action.verb == "raise", action.phrase("target")
    is_thing = target and not is_ground(target) and not (scene.spot and target.lower() == "it")
    if (
        target
        and is_thing
        and (
            read_noun(target).kinds
            or read_noun(target).unknown
            or scene.context.selection
            or scene.focus
            or scene.memory.focus
        )
    ):
        compared = action if action.first("height") else action.plus("compare", choice="taller" if up else "shorter")
        altering.change(scene, compared.with_verb("change"))
        return
    brush, sign = _brush(scene, action), 1 if up and not is_negative(action.phrase("amount")) else -1
    rise_m = sign * read_distance(action.phrase("amount", "depth"), USUAL_RISE_M)
    if (goal_m := read_length(action.phrase("height"))) is not None:  # up to that height, if it lies that way
        to_goal_m = goal_m - _heights(scene, brush.dabs[:1])[0]
        rise_m = to_goal_m if to_goal_m * sign > 0 else goal_m * sign
    each_m = round(rise_m / min(brush.overlap, len(brush.dabs)), 2)
    _shape(scene, [RaiseGround(at=at, radius=brush.radius_m, rise=each_m) for at in brush.dabs])


def level(scene: Scene, action: Action) -> None:
    brush, height_m = _brush(scene, action), read_length(action.phrase("height", "amount"))
    if height_m and is_negative(action.phrase("height", "amount")):
        height_m = -height_m
    mound, sounded = brush.site.anchor.item, brush.dabs
    if mound and mound.kind in ("hill", "mountain", "pit") and brush.site.relation in ("at", "in") and height_m is None:
        if mound.rank and mound.origin is None:
            scene.apply([Remove(id=mound.id)])
            scene.spot = enclosing_circle([mound])
            return
        sounded = [step(mound.at, way, brush.radius_m) for way in range(0, 360, 30)]
    if height_m is None:
        height_m = statistics.median(_heights(scene, sounded))
    _shape(scene, [LevelGround(at=at, radius=brush.radius_m, height=round(height_m, 2)) for at in brush.dabs])


def dig(scene: Scene, action: Action) -> None:
    action = _with_places(action).recast("amount", "depth")
    noun = read_noun(action.phrase("thing") or "")
    if not noun.kinds:  # whatever else is dug, it is a hole
        action = action.without("thing").plus("thing", "a pit")
    is_drawn = action.phrase("place") == DRAWN
    if not (is_drawn or _runs_along(action)) or (noun.kinds and noun.kinds[0] != "pit"):
        creating.create(scene, action.with_verb("create"))
        return
    brush = _brush(scene, action, TRENCH_WIDTH_M)
    depth_m = read_length(action.phrase("depth")) or noun.measures.get("depth") or KINDS["pit"].depth
    beds = zip(brush.dabs, _heights(scene, brush.dabs), strict=True)
    _shape(scene, [LevelGround(at=at, radius=brush.radius_m, height=round(top_m - depth_m, 2)) for at, top_m in beds])


def fill(scene: Scene, action: Action) -> None:
    if scene.spot and action.first("thing") and (action.phrase("target", "place") or "it").lower() == "it":
        there = action.without("target", "place").plus("place", "it", "at")  # the ground that was just shaped
        creating.create(scene, there.plus("radius", f"{scene.spot[1]:.2f} m").with_verb("create"))
        return
    if not action.first("target"):
        place = action.phrase("place")
        action = action.without("place").plus("target", place if place and not is_ground(place) else "this pit")
    hollows = targets(scene, action, places_narrow=True)
    if any(item.kind not in ("pit", "lake", "river") for item in hollows):
        if not action.first("thing"):
            raise ask(f"What should I fill {wording.named_or_counted(hollows)} with?")
        creating.create(scene, action.recast("target", "place", "in").with_verb("create"))
    elif read_noun(action.phrase("thing") or "").word == "water":
        copying.replace(scene, action.without("thing").plus("thing", "water"))
    else:
        altering.remove(scene, action)


def cover(scene: Scene, action: Action) -> None:
    said = action.phrase("thing", "look") or ""
    kind, biome, brush = next(iter(read_noun(said).kinds), None), read_cover(said), _brush(scene, action)
    is_region = any(_REGION.search(argument.phrase) for argument in action.having("place", "target"))
    is_far = math.dist(brush.dabs[0], scene.designer) > OUT_OF_SIGHT_M and not action.first("radius")
    if not brush.site.sketch and (is_region or is_far or brush.radius_m > WIDEST_BRUSH_M):
        _plan_region(scene, said, biome, brush)
    elif kind and (biome in (None, "forest") or (kind, biome) == ("field", "farmland")):  # a cover of things
        where = _with_places(action).without("thing", "look").plus("layout", choice="scatter")
        creating.create(scene, where.plus("thing", "a forest" if biome == "forest" and kind == "tree" else said))
    elif biome:
        _shape(scene, [PaintGround(at=at, radius=brush.radius_m, biome=biome) for at in brush.dabs])
    else:
        raise _which_cover(said)


def _plan_region(scene: Scene, said: str, biome: Biome | None, brush: Brush) -> None:
    land_use = next((use for use, words in _LAND_USES.items() if re.search(rf"\b({words})", said.lower())), None)
    if biome is None and land_use is None:
        raise _which_cover(said)
    radius_m = brush.radius_m if brush.radius_m > WIDEST_BRUSH_M else None
    biome = None if land_use and biome != "forest" else biome
    scene.apply([PlanRegion(at=brush.dabs[0], radius=radius_m, biome=biome, land_use=land_use)])


def _which_cover(said: str) -> HaltError:
    covers = ("grass", "sand", "snow", "swamp", "rock", "farmland", "forest")
    lead = f'I don\'t know "{said}" as a ground cover. ' if said else ""
    return ask(f"{lead}Should it be {wording.listed(covers, 'or')}?", [Option(label=cover) for cover in covers])


def reroll(scene: Scene, action: Action) -> None:
    scene.apply([Reroll(at=_brush(scene, action).dabs[0])])
