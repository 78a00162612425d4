"""Which code carries out each verb."""

from collections.abc import Callable, Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb
from assistant.grounding import altering, copying, creating, moving, orders, prefabs, questions, terrain
from assistant.grounding.scene import Scene, refuse
from assistant.grounding.traits import with_borrowed_measures
from assistant.phrases.looks import read_cover, read_look
from assistant.phrases.nouns import Noun, read_noun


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
    for action in map(_settled, _with_shared_places(_joined(actions))):
        if action.verb not in _VERBS:
            raise refuse(f'Send "{action.verb}" as a command of its own.')
        scene.antecedent = scene.focus
        _VERBS[action.verb](scene, with_borrowed_measures(scene, action))


def _joined(actions: Sequence[Action]) -> list[Action]:
    """A clause that only goes on with the one before, as in "copy this and put the copy there", is part of it."""
    joined: list[Action] = []
    for action in actions:
        subject = (action.phrase("thing", "target") or "it").lower()
        goes_on = joined and action.verb == joined[-1].verb and action.verb in ("create", "copy", "move")
        if goes_on and subject in ("it", "the copy") and not (action.first("place") and joined[-1].first("place")):
            joined[-1] = joined[-1].with_arguments(
                [*joined[-1].arguments, *action.without("thing", "target").arguments]
            )
        else:
            joined.append(action)
    return joined


def _with_shared_places(actions: Sequence[Action]) -> list[Action]:
    """In "a house and a barn by the well", the place is said once for both."""
    shared = list(actions)
    backwards = [(index, index - 1) for index in range(len(shared) - 1, 0, -1)]
    for giver, taker in [*backwards, *((taker, giver) for giver, taker in reversed(backwards))]:
        where = shared[giver].having("place", "which", "distance")
        about_each_other = any(each.phrase.lower() in ("it", "them") for each in where)
        if (
            shared[giver].verb == shared[taker].verb == "create"
            and not shared[taker].first("place")
            and not about_each_other
        ):
            shared[taker] = shared[taker].with_arguments([*shared[taker].arguments, *where])
    return shared


def _settled(action: Action) -> Action:
    """Where verbs are worded alike the phrase decides: "turn it into X" may name a look, a kind or a ground cover."""
    if action.verb == "replace" and action.first("place") and not action.first("thing", "look"):
        return action.with_verb("move")
    if action.verb == "change" and not action.first("property"):
        action = action.recast("value", "look")
    if action.verb == "create" and action.first("thing") and not action.first("place"):
        action = action.recast("target", "place", "at")
    if action.verb == "move" and not action.first("distance"):
        action = action.recast("count", "distance")
    said = action.first("thing", "look")
    if said is None or action.verb not in ("create", "change", "replace"):
        return action
    noun, is_cover = read_noun(said.phrase), read_cover(said.phrase) is not None
    if action.verb == "create":
        if noun.word in ("trench", "ditch"):
            return action.with_verb("dig")
        return (
            action.with_verb("cover")
            if is_cover and not (noun.kinds or noun.part_of) and said.role == "thing"
            else action
        )
    subject = action.phrase("target")
    if is_cover and (terrain.is_ground(subject) if subject else action.first("place")):
        return action.with_verb("cover")
    if _is_look(noun) or (action.verb == "change" and not noun.kinds):
        return action.recast(said, "look").with_verb("change")
    return action.recast(said, "thing").with_verb("replace")


def _is_look(noun: Noun) -> bool:
    """ "Stone" and "a pine" are looks, and "a stone" is a rock."""
    if not read_look(noun.phrase) or noun.phrase.lower().startswith("the "):
        return False
    return not noun.kinds or "species" in noun.look or not (noun.indefinite or (noun.plural and noun.word != "block"))
