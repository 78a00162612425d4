"""Commands that lean on the one before: answers, corrections and repeats."""

from collections.abc import Sequence
from typing import get_args

from assistant.decision import Action, OrderVerb, Role
from assistant.grounding import narrowing, search
from assistant.grounding.mentions import Mention
from assistant.grounding.names import best_named, named
from assistant.grounding.places import directions
from assistant.grounding.references import limits_of
from assistant.grounding.scene import Scene, ask, refuse
from assistant.phrases.nouns import Noun, read_noun
from world_record.catalogue import KINDS
from world_record.edits import Revert

LEANING_VERBS = ("amend", "again", "confirm", "undo")
_ADJUSTMENTS: tuple[Role, ...] = ("look", "name", "compare", "height", "width", "length", "depth", "size", "facing")
_OUTDATED_BY: dict[Role, Role] = {"target": "which", "compare": "size", "facing": "spin"}


def in_full(scene: Scene, action: Action) -> tuple[Action, ...]:
    """The actions that this one stands for. It sets the scene back to when they were said."""
    memory = scene.memory
    if action.verb not in LEANING_VERBS:
        return (action,)
    if action.verb == "undo":  # "undo that and put a barn there"
        if memory.version is None:
            raise refuse('Send "undo" as a command of its own.')
        scene.revert(Revert(version=memory.version))
        return ()
    if action.verb == "amend" and not memory.waiting and (follow_up := _follow_up(action, memory.actions)):
        return (follow_up,)
    if not memory.actions or (action.verb == "confirm" and not memory.waiting):
        missing = "open question" if action.verb == "confirm" else "earlier command"
        raise ask(f"There is no {missing} in this conversation. What would you like to do?")
    if action.verb == "again":
        return _merged(memory.actions, action)
    return _answered(scene, action) if memory.waiting else _corrected(scene, action)


def _follow_up(fragment: Action, last: Sequence[Action]) -> Action | None:
    """ "In red, please" and "back a bit" go on from what the last command did, rather than take it back."""
    if not last and fragment.first("target") and fragment.first("place"):
        return fragment.with_verb("move")
    if fragment.choice("place") in ("back", "further") or (directions(fragment) and last and last[-1].verb == "create"):
        return fragment.with_verb("move")
    adjusts = fragment.first(*_ADJUSTMENTS) and not fragment.without("amount", *_ADJUSTMENTS).arguments
    if adjusts and (
        fragment.first("compare")
        or not last
        or last[-1].verb not in ("change", "turn", "dig", "raise", "lower", "level", "cover")
    ):
        return fragment.with_verb("change")
    return None


def _merged(actions: Sequence[Action], news: Action) -> tuple[Action, ...]:
    """The actions, with the last one's arguments replaced by new ones of the same roles."""
    last = actions[-1]
    if last.verb in ("create", "cover"):  # "no, a barn" names what to make, however it was labelled
        news = news.recast("target", "thing")
    elif last.verb not in ("replace", "fill"):
        news = news.recast("thing", "target")
    if last.verb in ("change", "turn", "remove") and news.choice("place") == "at" and not news.first("target"):
        news = news.recast("place", "target")  # "the same for the barn"
    if last.first("distance") and not last.first("amount"):
        news = news.recast("amount", "distance")
    roles = [each.role for each in news.arguments]
    outdated: list[Role | None] = [*map(_OUTDATED_BY.get, roles), "distance" if news.phrase("place") else None]
    return (*actions[:-1], last.with_arguments([*last.without(*roles, *outdated).arguments, *news.arguments]))


def _corrected(scene: Scene, correction: Action) -> tuple[Action, ...]:
    """Takes the last command back and says it anew, as one change."""
    memory = scene.memory
    if not correction.arguments:
        raise ask("What should be different?")
    if memory.version is not None:
        scene.revert(Revert(version=memory.version))
    if memory.actions[-1].verb in get_args(OrderVerb) and _names_no_creature(scene, correction):
        correction = correction.recast("target", "place", memory.actions[-1].choice("place") or "at")
    if not (correction.first("place") or read_noun(correction.phrase("target") or "").pointing):
        scene.context = memory.context
    if not correction.first("target", "which"):
        scene.chosen = dict(memory.chosen)
        scene.memory = memory.model_copy(update={"focus": memory.earlier_focus})
    return _merged(memory.actions, correction)


def _names_no_creature(scene: Scene, correction: Action) -> bool:
    """After an order, "I meant the well" says where to go and not who goes."""
    noun = read_noun(correction.phrase("target") or "")
    kinds = [item.kind for item in named(scene, noun)] if noun.phrase else []
    return any(KINDS[kind].family != "creature" for kind in (kinds or noun.kinds)[:1])


def _answered(scene: Scene, answer: Action) -> tuple[Action, ...]:
    memory, about = scene.memory, scene.memory.asked_about
    scene.chosen = dict(memory.chosen)
    if answer.verb == "confirm" and memory.waiting == "confirmation":
        scene.context, scene.confirmed = memory.context, memory.confirmable
        return memory.actions
    if about and answer.arguments and (ids := _chosen(scene, answer)):
        scene.context = memory.context
        scene.chosen[about] = ids
        return memory.actions
    phrase = answer.phrase("target", "thing")
    reworded = tuple(
        action.with_arguments(
            each.model_copy(update={"phrase": phrase}) if phrase and each.phrase == about else each
            for each in action.arguments
        )
        for action in memory.actions
    )
    return reworded if reworded != memory.actions else _merged(memory.actions, answer)


def _chosen(scene: Scene, answer: Action) -> tuple[str, ...]:
    """The ids that an answer picks among those offered."""
    memory, phrase = scene.memory, answer.phrase("target", "thing", "look", "name", "count") or "the one"
    if clicked := tuple(option.id for option in memory.options if option.id and option.label == phrase):
        return clicked
    offered, noun = scene.existing([option.id for option in memory.options if option.id]), read_noun(phrase)
    if (index := _position_in_list(noun, len(offered))) is not None:
        return tuple(item.id for item in offered[index : index + 1])
    fitting = best_named(phrase, [item for item in offered if item.name], lambda item: item.name or "")
    if not fitting and noun.pointing:
        fitting = scene.existing(scene.context.selection) or search.under_cursor(scene, noun)
    if not fitting and not noun.unknown:
        limits = limits_of(scene, noun, Mention(phrase, tuple(answer.having("which", "place"))))
        fitting = narrowing.narrow(scene, [item for item in offered if search.fits(item, noun)], limits, noun)
    if len(fitting) > 1 and not noun.several and not phrase.lower().startswith("both"):
        raise ask("That still fits more than one. Which do you mean?", memory.options, memory.asked_about)
    return tuple(item.id for item in fitting)


def _position_in_list(noun: Noun, length: int) -> int | None:
    if noun.phrase.isdecimal() and noun.count:
        return noun.count - 1
    return length - 1 if "last" in noun.phrase.lower().split() else noun.ordinal
