"""Which code carries out each verb."""

from collections.abc import Callable, Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb
from assistant.grounding import altering, copying, creating, moving, orders, prefabs, questions, terrain
from assistant.grounding.drawing import on_the_sketch
from assistant.grounding.names import same_name
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.settling import settled
from assistant.grounding.traits import with_borrowed_measures
from assistant.phrases.nouns import read_noun


def _imagine(scene: Scene, action: Action) -> None:
    raise refuse("A command edits this world. To make a new one from a sentence, give that sentence as its prompt.")


_VERBS: dict[str, Callable[[Scene, Action], None]] = {
    "create": creating.create,
    "copy": copying.copy,
    "replace": copying.replace,
    "move": moving.move,
    "turn": moving.turn,
    "change": altering.change,
    "remove": altering.remove,
    "lock": altering.lock,
    "unlock": altering.lock,
    "tag": altering.tag,
    "untag": altering.tag,
    "raise": terrain.lift,
    "lower": terrain.lift,
    "level": terrain.level,
    "dig": terrain.dig,
    "fill": terrain.fill,
    "cover": terrain.cover,
    "reroll": terrain.reroll,
    **dict.fromkeys(get_args(OrderVerb), orders.order),
    "locate": questions.locate_things,
    "tally": questions.tally,
    "describe": questions.describe,
    "measure": questions.measure,
    "route": questions.route,
    "survey": questions.survey,
    "save": prefabs.save,
    "compose": prefabs.compose,
    "imagine": _imagine,
}


def carry_out(scene: Scene, actions: Sequence[Action]) -> None:
    for action in settled(actions):
        if action.verb not in _VERBS:
            raise refuse(f'Send "{action.verb}" as a command of its own.')
        scene.antecedent = scene.focus
        meant = with_borrowed_measures(scene, _about_what_exists(scene, on_the_sketch(scene, action)))
        _VERBS[meant.verb](scene, meant)


def _about_what_exists(scene: Scene, action: Action) -> Action:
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
