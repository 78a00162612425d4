"""Repairs of a verb that does not suit what it is said of."""

import re

from assistant.decision import Action
from assistant.grounding import prefabs, terrain
from assistant.grounding.names import same_name
from assistant.grounding.scene import Scene
from assistant.phrases.looks import read_cover, read_look
from assistant.phrases.nouns import Noun, read_noun

_ALL_COMERS = re.compile(
    r"(?:any|who|what)(?:one|body|thing|ever)\b.*|(?:any |all )?(?:intruder|trespasser|passers?[- ]by|stranger)s?",
    re.IGNORECASE,
)


def with_fitting_verb(action: Action) -> Action:
    """ "Turn it into X" may name a look, a kind or a ground cover."""
    if action.verb == "replace" and action.first("place") and not action.first("thing", "look"):
        return action.with_verb("move")
    if action.verb in ("describe", "locate") and action.first("target") and action.choice("place") == "to":
        return action.with_verb("measure")
    if action.verb == "attack" and _ALL_COMERS.fullmatch(action.phrase("place") or ""):
        return action.without(action.first("place"), "which").with_verb("guard")
    said = action.first("thing", "look")
    if said is None or action.verb not in ("create", "change", "replace", "raise"):
        return action
    noun, is_cover = read_noun(said.phrase), read_cover(said.phrase) is not None
    if action.verb == "raise":
        return action.recast("amount", "height").with_verb("create") if noun.kinds and noun.indefinite else action
    if action.verb == "create":
        if noun.word in ("trench", "ditch"):
            return action.with_verb("dig")
        paints = is_cover and not (noun.kinds or noun.part_of or noun.anything) and said.role == "thing"
        return action.with_verb("cover") if paints else action
    subject = action.phrase("target")
    if is_cover and (terrain.is_ground(subject) if subject else action.first("place")):
        return action.with_verb("cover")
    if _is_look(noun, subject or "") or (action.verb == "change" and not noun.kinds):
        return action.recast(said, "look").with_verb("change")
    return action.recast(said, "thing").with_verb("replace")


def _is_look(noun: Noun, subject: str) -> bool:
    """ "Stone" is a look and "a stone" a rock; "a pine" is a look for a tree, and a new thing in a rock's place."""
    if not read_look(noun.phrase) or noun.phrase.lower().startswith("the "):
        return False
    if "species" in noun.look:
        return not noun.indefinite or read_noun(subject).kinds[:1] in ((), ("tree",), ("forest",))
    return not noun.kinds or not (noun.indefinite or (noun.plural and noun.word != "block"))


def about_what_exists(scene: Scene, action: Action) -> Action:
    """ "Put Mira by the well" makes no second Mira, and "move to the well", said to her, is an order."""
    if action.verb == "move" and action.choice("place") == "to" and not action.first("target"):
        selected = scene.existing(scene.context.selection)
        if selected and not scene.focus and all(item.family == "creature" for item in selected):
            return action.with_verb("go_to")
    said = action.phrase("thing") or ""
    if action.verb != "create" or len(action.having("thing")) > 1 or action.first("name") or not said:
        return action
    noun = read_noun(said)
    is_name = (noun.unknown or noun.look) and not noun.indefinite and not prefabs.meant_by(scene, noun)
    if is_name and any(same_name(item.name or "", said) for item in scene.view.stored(named=True)):
        return action.recast("thing", "target").with_verb("move" if action.first("place") else "change")
    return action
