"""Actions that shape and paint the ground, or change a region's plan."""

import math
import re
import statistics

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import altering, creating
from assistant.grounding.outlines import tidy
from assistant.grounding.places import Site, locate
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask
from assistant.phrases.looks import read_cover
from assistant.phrases.nouns import SIZE_WORDS, read_noun
from assistant.phrases.quantities import read_distance, read_length, read_sides
from assistant.results import Option
from world_record.catalogue import Biome
from world_record.edits import LevelGround, PaintGround, RaiseGround, Remove
from world_record.geometry import Point, step
from world_record.plan_edits import PlanRegion, Reroll, WishedLandUse

BRUSH_M = 20
USUAL_RISE_M = 4
WIDEST_BRUSH_M = 400
"""Beyond this a cover is a matter for the plan, so that woods, fields and villages follow it."""
_GROUND = re.compile(
    r"\b(ground|terrain|land|earth|floor|area|spot|here|there|patch|grass|dirt|valley|region)\b", re.IGNORECASE
)
_REGION = re.compile(r"\b(region|valley|province|country|countryside|district)\b", re.IGNORECASE)
_LAND_USES: dict[WishedLandUse, str] = {
    "farmland": "farm|crop|field", "pasture": "pasture|grazing", "meadow": "meadow", "woodland": "forest|wood", "wilderness": "wild",
}  # fmt: skip


def is_ground(phrase: str) -> bool:
    return bool(_GROUND.search(phrase)) and not read_noun(phrase).kinds


def _as_places(action: Action) -> Action:
    """For these verbs a target is just a place."""
    arguments = [
        each.model_copy(update={"role": "place", "choice": "at", "phrase": "here" if is_ground(each.phrase) and not _REGION.search(each.phrase) else each.phrase})
        if each.role == "target" else each
        for each in action.arguments
    ]  # fmt: skip
    return action.with_arguments(arguments)


def _brush(scene: Scene, action: Action) -> tuple[Site, Point, float]:
    said_m = read_length(action.phrase("radius"))
    if said_m is None and (sides := read_sides(action.phrase("size", "width", "length") or "")):
        said_m = math.hypot(sides[0], sides[-1]) / 2 if len(sides) > 1 else sides[0] / 2
    words = " ".join(argument.phrase for argument in action.having("size", "place", "thing")).lower().split()
    scale = next((SIZE_WORDS[word][1] for word in words if SIZE_WORDS.get(word, ("",))[0] == "size"), 1)
    site = locate(scene, _as_places(action), said_m or BRUSH_M)
    if (
        site.anchor.items
        and site.relation in ("around", "near", "at", "in", "on", "shore", "along")
        and not action.first("distance")
    ):
        margin_m = 0 if site.relation in ("at", "in", "on") and site.anchor.radius_m > BRUSH_M / 2 else BRUSH_M
        return site, tidy(site.anchor.at), said_m or site.anchor.radius_m + margin_m
    return site, tidy(site.at), said_m or BRUSH_M * scale


def lift(scene: Scene, action: Action) -> None:
    up, target = action.verb == "raise", action.phrase("target")
    if target and not is_ground(target) and (read_noun(target).kinds or scene.context.selection or scene.focus):
        comparison = (
            []
            if action.first("height")
            else [Argument(role="compare", choice="taller" if up else "shorter", phrase="")]
        )
        altering.change(scene, Action(verb="change", arguments=[*action.arguments, *comparison]))
        return
    _, at, radius_m = _brush(scene, action)
    rise_m = read_distance(action.phrase("amount", "depth"), USUAL_RISE_M) * (1 if up else -1)
    if (goal_m := read_length(action.phrase("height"))) is not None:
        to_goal_m = goal_m - scene.view.ground([at])[0].height
        rise_m = to_goal_m if (to_goal_m > 0) == up else goal_m * (1 if up else -1)
    scene.apply([RaiseGround(at=at, radius=radius_m, rise=round(rise_m, 2))])


def level(scene: Scene, action: Action) -> None:
    site, at, radius_m = _brush(scene, action)
    height_m, mound = read_length(action.phrase("height", "amount")), site.anchor.item
    if mound and site.relation in ("at", "in", "on") and mound.kind in ("hill", "mountain", "pit") and height_m is None:
        if mound.rank and mound.origin is None:
            scene.apply([Remove(id=mound.id)])
            return
        height_m = statistics.median(
            ground.height for ground in scene.view.ground([step(at, turn, radius_m) for turn in range(0, 360, 30)])
        )
    if height_m is None:
        height_m = scene.view.ground([at])[0].height
    scene.apply([LevelGround(at=at, radius=radius_m, height=round(height_m, 2))])


def dig(scene: Scene, action: Action) -> None:
    arguments = [
        each.model_copy(update={"role": "depth"}) if each.role == "amount" else each
        for each in _as_places(action).arguments
    ]
    hole = [] if action.first("thing") else [Argument(role="thing", choice="none", phrase="a pit")]
    creating.create(scene, Action(verb="create", arguments=[*hole, *arguments]))


def fill(scene: Scene, action: Action) -> None:
    filling = read_noun(action.phrase("thing") or "earth")
    if not action.first("target"):
        place = action.phrase("place")
        said = Argument(role="target", choice="none", phrase=place if place and not is_ground(place) else "this pit")
        action = action.with_arguments([said, *(each for each in action.arguments if each.role != "place")])
    hollows = targets(scene, action, places_narrow=True)
    if any(item.kind not in ("pit", "lake", "river") for item in hollows):
        if not action.first("thing"):
            raise ask(f"What should I fill {wording.named_or_counted(hollows)} with?")
        creating.create(
            scene,
            Action(
                verb="create",
                arguments=[
                    each.model_copy(update={"role": "place", "choice": "in"}) if each.role == "target" else each
                    for each in action.arguments
                ],
            ),
        )
    elif filling.word == "water":
        creating.replace(scene, action)
    else:
        scene.apply([Remove(id=item.id) for item in hollows])


def cover(scene: Scene, action: Action) -> None:
    said = action.phrase("thing", "look") or ""
    noun, biome = read_noun(said), read_cover(said)
    where = " ".join(argument.phrase for argument in action.having("place", "target"))
    _, at, radius_m = _brush(scene, action)
    if (
        _REGION.search(where)
        or radius_m > WIDEST_BRUSH_M
        or (math.dist(at, scene.designer) > 5 * WIDEST_BRUSH_M and not action.first("radius"))
    ):
        _plan_region(scene, said, biome, at, radius_m if radius_m > WIDEST_BRUSH_M else None)
    elif noun.kinds and (biome in (None, "forest") or noun.kinds[0] == "field" and biome == "farmland"):
        thing = "a forest" if biome == "forest" and noun.kinds[0] == "tree" else said
        scatter = [
            Argument(role="thing", choice="none", phrase=thing),
            Argument(role="layout", choice="scatter", phrase=""),
        ]
        creating.create(
            scene,
            Action(
                verb="create",
                arguments=[*scatter, *_as_places(action).having("place", "which", "radius", "distance", "size")],
            ),
        )
    elif biome:
        scene.apply([PaintGround(at=at, radius=radius_m, biome=biome)])
    else:
        raise _which_cover(said)


def _plan_region(scene: Scene, said: str, biome: Biome | None, at: Point, radius_m: float | None) -> None:
    land_use = next((use for use, words in _LAND_USES.items() if re.search(rf"\b({words})", said.lower())), None)
    if biome is None and land_use is None:
        raise _which_cover(said)
    scene.apply(
        [PlanRegion(at=at, radius=radius_m, biome=None if land_use and biome != "forest" else biome, land_use=land_use)]
    )


def _which_cover(said: str) -> Exception:
    covers = ("grass", "sand", "snow", "swamp", "rock", "farmland", "forest")
    lead = f'I don\'t know "{said}" as a ground cover. ' if said else ""
    return ask(f"{lead}Should it be {wording.listed(covers, 'or')}?", [Option(label=cover) for cover in covers])


def reroll(scene: Scene, action: Action) -> None:
    site = locate(scene, _as_places(action), 0)
    scene.apply([Reroll(at=tidy(site.anchor.at if site.anchor.items else site.at))])
