"""Decides which words of an action speak of the designer's sketch."""

import re
from typing import get_args

from assistant.decision import Action, Argument, GroundVerb
from assistant.grounding.scene import Scene, ask
from assistant.grounding.sketches import DRAWN, Sketch
from assistant.phrases.looks import read_cover
from assistant.phrases.nouns import read_noun
from assistant.results import Option
from world_record.catalogue import KINDS

_SHAPES = "line|stroke|outline|sketch|shape|curve|loop|drawing|area|zone|patch|space|route|circle|ground|terrain|land"
_BY_NAME = re.compile(
    rf"(?:(?:both |either |each )?(?:sides?|edges?) of )?(?:(?:this|that|the|my) (?:drawn |marked |outlined |whole )?"
    rf"(?:{_SHAPES})|(?:this|my) (?:path|region|way))|.*\b(?:i|i've|i have)(?: just)? (?:drew|drawn|sketched|outlined)"
)
_POINTING = re.compile(r"(?:(?:all |(?:both |either |each )?sides? )(?:of )?)?(?:this|that|these)")
_END = re.compile(r"the (?:(?P<first>start|beginning|near end)|(?:far |other )?end) of (?P<whole>.+)")
_HERE = re.compile(r"(?:right |over |in )?t?here")
_FILLINGS = tuple(Option(label=label) for label in ("water", "trees", "sand", "flowers"))


def on_the_sketch(scene: Scene, action: Action) -> Action:
    """The action with one phrase, DRAWN, wherever it means the sketch."""
    if scene.sketch is None:
        return action
    action = action.with_arguments(_reworded(scene, action, each, scene.sketch) for each in action.arguments)
    if target := next((each for each in action.having("target") if each.phrase == DRAWN), None):
        return _about_its_ground(action, target)
    spreads = action.verb in get_args(GroundVerb) or (action.verb == "create" and _takes_a_shape(action))
    is_unplaced = spreads and not action.first("place", "target", "which")
    return action.plus("place", DRAWN, "at") if is_unplaced and _is_new(scene) else action


def _reworded(scene: Scene, action: Action, argument: Argument, sketch: Sketch) -> Argument:
    end = _END.fullmatch(argument.phrase.lower())
    if end and _means_it(scene, action, argument.model_copy(update={"phrase": end["whole"]})):
        x, y = sketch.points[0 if end["first"] else -1]
        return argument.model_copy(update={"phrase": f"{x:.2f}, {y:.2f}"})
    return argument.model_copy(update={"phrase": DRAWN}) if _means_it(scene, action, argument) else argument


def _is_new(scene: Scene) -> bool:
    return scene.context.sketch != scene.memory.context.sketch


def _takes_a_shape(action: Action) -> bool:
    noun = read_noun(action.phrase("thing") or "")
    is_spread = any(KINDS[kind].family in ("line", "area") for kind in noun.kinds[:1])
    return is_spread or noun.several or action.first("count", "layout", "spacing") is not None


def _means_it(scene: Scene, action: Action, argument: Argument) -> bool:
    said = argument.phrase.lower().strip()
    if argument.role not in ("place", "which", "target"):
        return False
    if _BY_NAME.fullmatch(said):
        return True
    if _HERE.fullmatch(said):
        return not _is_the_cursor(scene, action, argument)
    if said == "it":
        return _is_new(scene) and not scene.focus and not scene.context.selection
    is_selected = argument.role == "target" and scene.context.selection
    return bool(_POINTING.fullmatch(said)) and not is_selected


def _is_the_cursor(scene: Scene, action: Action, here: Argument) -> bool:
    """One tower goes where the cursor is, unless that is outside an outline: models often hear "in here" as "here"."""
    cursor = scene.context.cursor
    if cursor is None or here.choice in ("in", "along") or (scene.sketch and scene.sketch.leaves_out(cursor)):
        return False
    is_a_spot = action.verb in ("create", "move", "copy", "go_to") and not _takes_a_shape(action)
    return is_a_spot or here.choice in ("from", "to")


def _about_its_ground(action: Action, target: Argument) -> Action:
    """A sketch is no object: "turn this into a road" builds on it, and "clear this" is about what stands in it."""
    there = action.recast(target, "place", "at")
    said = action.phrase("thing", "look")
    if action.verb == "fill" and said is None:
        raise ask("What should I fill it with?", _FILLINGS)
    if said and action.verb in ("fill", "replace", "change"):
        noun = read_noun(said)
        if noun.kinds and action.first("thing"):
            return there.with_verb("create")
        if read_cover(said):
            return there.with_verb("cover")
    if action.verb in ("describe", "measure", "locate"):
        return there.with_verb("survey")
    if action.verb in (*get_args(GroundVerb), "create", "survey"):
        return there
    everything = Argument(role="target", choice="none", phrase="everything")
    within = Argument(role="which", choice="in", phrase=DRAWN)
    return action.with_arguments(
        part for each in action.arguments for part in ((everything, within) if each is target else (each,))
    )
