"""Which code carries out each verb."""

from collections.abc import Callable, Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb
from assistant.grounding import altering, creating, moving, orders, prefabs, questions, terrain
from assistant.grounding.scene import Scene, refuse
from assistant.phrases.looks import read_cover, read_look
from assistant.phrases.nouns import read_noun


def _imagine(scene: Scene, action: Action) -> None:
    raise refuse("A command edits this world. To make a new one from a sentence, give that sentence as its prompt.")


_VERBS: dict[str, Callable[[Scene, Action], None]] = {
    "create": creating.create,
    "copy": creating.copy,
    "replace": creating.replace,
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
    for action in _with_shared_places(actions):
        action = _settled(action)
        if action.verb not in _VERBS:
            raise refuse(f'Send "{action.verb}" as a command of its own.')
        _VERBS[action.verb](scene, action)


def _with_shared_places(actions: Sequence[Action]) -> list[Action]:
    """In "a house and a barn by the well", the place is said once for both."""
    shared = list(actions)
    for order in (range(len(shared) - 1, 0, -1), range(len(shared) - 1)):
        for index in order:
            giver, taker = shared[index], shared[other := index + order.step]
            about_each_other = (giver.phrase("place") or "").lower() in ("it", "them")
            if (
                giver.verb == taker.verb == "create"
                and giver.first("place")
                and not taker.first("place")
                and not about_each_other
            ):
                shared[other] = taker.with_arguments([*taker.arguments, *giver.having("place", "which", "distance")])
    return shared


def _settled(action: Action) -> Action:
    """Where two verbs are worded alike, the phrase decides: "turn it into X" may name a look, a kind or a cover."""
    said = action.phrase("thing", "look") or ""
    if action.verb not in ("change", "replace", "cover", "create") or not said:
        return action
    noun = read_noun(said)
    is_look = bool(read_look(said)) and (
        not noun.kinds
        or noun.word in ("stone", "wood", "rock", "log")
        and not noun.indefinite
        or "species" in noun.look
        and noun.kinds == ("tree",)
    )
    subject = action.first("target")
    on_ground = subject is None or terrain.is_ground(subject.phrase)
    if action.verb == "create":
        only_cover = not noun.kinds and not noun.part_of and not noun.indefinite and read_cover(said)
        return Action(verb="cover", arguments=action.arguments) if only_cover else action
    if on_ground and action.verb != "cover" and read_cover(said) and (subject or action.first("place")):
        return Action(verb="cover", arguments=action.arguments)
    if action.verb == "cover":
        return action
    role, verb = ("look", "change") if is_look or not noun.kinds and action.verb == "change" else ("thing", "replace")
    return Action.model_validate(
        {
            "verb": verb,
            "arguments": [
                each.model_dump() | ({"role": role} if each.phrase == said else {}) for each in action.arguments
            ],
        }
    )
