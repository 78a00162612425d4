"""Which code carries out each verb."""

from collections.abc import Callable, Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb
from assistant.grounding import altering, copying, creating, moving, orders, prefabs, questions, terrain
from assistant.grounding.access import keep_access
from assistant.grounding.drawing import on_the_sketch
from assistant.grounding.pronouns import antecedent
from assistant.grounding.repairs import about_what_exists, repaired
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.traits import with_borrowed_measures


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
    earlier = None
    for action in repaired(actions):
        if action.verb not in _VERBS:
            raise refuse(f'Send "{action.verb}" as a command of its own.')
        scene.antecedent, earlier = antecedent(scene, earlier, action), action
        meant = with_borrowed_measures(scene, about_what_exists(scene, on_the_sketch(scene, action)))
        _VERBS[meant.verb](scene, meant)
    keep_access(scene)
