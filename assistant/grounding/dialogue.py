"""Commands that lean on the one before: answers, corrections and repeats."""

from collections.abc import Sequence

from assistant.decision import Action, Argument, Role
from assistant.grounding import narrowing
from assistant.grounding.names import best_named
from assistant.grounding.references import Mention, fits, limits_of
from assistant.grounding.scene import Scene, ask
from assistant.phrases.nouns import read_noun
from assistant.results import Memory
from world_record.features import WorldObject

_SAID_TOGETHER: tuple[tuple[Role, ...], ...] = (("target", "which"), ("compare", "size"), ("facing", "spin"))


def merged(actions: Sequence[Action], news: Sequence[Argument]) -> tuple[Action, ...]:
    """The actions, with the last one's arguments replaced by new ones of the same roles."""
    last = actions[-1]
    if last.verb == "create":  # "no, a barn" names what to make, however it was labelled
        news = [each.model_copy(update={"role": "thing"}) if each.role == "target" else each for each in news]
    elif last.verb in ("cover", "fill") or not last.first("thing") and last.verb != "replace":
        role = "thing" if last.verb in ("cover", "fill") else "target"
        news = [each.model_copy(update={"role": role}) if each.role in ("thing", "target") else each for each in news]
    roles = {each.role for each in news}
    roles |= {role for group in _SAID_TOGETHER if group[0] in roles for role in group}
    if any(each.role == "place" and each.phrase for each in news):
        roles.add("distance")
    kept = [each for each in last.arguments if each.role not in roles]
    return (*actions[:-1], last.with_arguments([*kept, *news]))


def chosen_options(scene: Scene, memory: Memory, answer: Action) -> tuple[str, ...]:
    """The ids that an answer picks among those offered, or among what its own words refer to."""
    phrase = answer.phrase("target", "thing", "look", "name") or "the one"
    offered = scene.existing([option.id for option in memory.options if option.id])
    if picked := [option.id for option in memory.options if option.id and option.label == phrase]:
        return tuple(picked)
    noun = read_noun(phrase)
    if noun.every or phrase.lower().startswith("both"):
        return tuple(item.id for item in offered if fits(item, noun))
    ordinal = (
        noun.ordinal
        if noun.ordinal is not None
        else len(offered) - 1
        if "last" in phrase.lower()
        else noun.count - 1
        if noun.count and phrase.isdecimal()
        else None
    )
    if ordinal is not None and 0 <= ordinal < len(offered):
        return (offered[ordinal].id,)
    fitting: list[WorldObject] = best_named(
        phrase, [item for item in offered if item.name], lambda item: item.name or ""
    )
    if not fitting and noun.pointing:
        fitting = scene.existing(scene.context.selection)
    if not fitting and not noun.unknown:
        mention = Mention(phrase, tuple(answer.having("which", "place")))
        fitting = narrowing.narrow(
            scene, [item for item in offered if fits(item, noun)], limits_of(scene, noun, mention), False, None
        )
    if len(fitting) > 1:
        raise ask("That still fits more than one. Which do you mean?", memory.options, memory.asked_about)
    return tuple(item.id for item in fitting)
