"""Decides which objects a phrase refers to, and asks when it could be more than one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import narrowing, search
from assistant.grounding.mentions import Mention, target_mentions
from assistant.grounding.names import named, nearly_named
from assistant.grounding.narrowing import Limit
from assistant.grounding.outlines import gap_to, nearest_point
from assistant.grounding.points import read_point
from assistant.grounding.pronouns import agreeing, is_pronoun
from assistant.grounding.scene import HaltError, Scene, ask, refuse
from assistant.grounding.sketches import DRAWN
from assistant.phrases.nouns import Noun, read_noun
from assistant.results import Option
from world_record.features import WorldObject
from world_record.geometry import Point

MOST_OPTIONS = 6
WOOD_M = 40
CROWD = 50
"""To have spoken of more things than this singles none of them out."""
CLEARLY_NEARER = 2.0
"""How many times further off its rival must be for "next to the house" to mean the nearer one."""

_EVERYWHERE = re.compile(r"\b(world|map|everywhere|anywhere|level|scene)\b", re.IGNORECASE)


def targets(scene: Scene, action: Action, *, places_narrow: bool = False) -> list[WorldObject]:
    """What the action is about; with none said, what is selected or was last spoken of."""
    mentions = target_mentions(action, places_narrow=places_narrow)
    found = {item.id: item for mention in mentions for item in resolve(scene, mention)}
    scene.focus = tuple(found)
    scene.mentioned.append(scene.focus)
    return list(found.values())


def resolve(scene: Scene, mention: Mention) -> list[WorldObject]:
    """The objects to act on: at least one, and never a guess between several."""
    noun = read_noun(mention.phrase)
    found = candidates(scene, noun, mention)
    is_here = noun.pointing or any(each.phrase == "here" for each in mention.narrowed_by)
    if not found and noun.kinds == ("forest",) and any(each.phrase == DRAWN for each in mention.narrowed_by):
        return resolve(scene, replace(mention, phrase="the trees"))
    if is_here and noun.kinds == ("forest",) and all(gap_to(item, scene.pointer) > 5 * WOOD_M for item in found):
        here = (Argument(role="place", choice="near", phrase="here"),)  # a wood without a name is only its trees
        return resolve(scene, Mention("the trees", here, mention.within_m or WOOD_M))
    found = _as_many_as_said(noun, found, mention)
    return found if noun.several or _is_bare(noun) or len(found) == 1 else [_the_one(scene, noun, found)]


def resolve_place(scene: Scene, mention: Mention, subject: Point | None = None) -> list[WorldObject]:
    """The objects to go by. They do not change, so the one nearest the subject, or much the nearest, will do."""
    if is_pronoun(mention.phrase) and (earlier := scene.existing(scene.antecedent)):
        found = agreeing(scene, mention.phrase, earlier)
    else:
        found = _to_go_by(scene, mention, subject)
    scene.mentioned.append(tuple(item.id for item in found))
    return found


def _to_go_by(scene: Scene, mention: Mention, subject: Point | None) -> list[WorldObject]:
    noun = read_noun(mention.phrase)
    if noun.part_of and not named(scene, noun):
        noun = replace(noun, kinds=noun.part_of, unknown=[])
    found = _as_many_as_said(noun, candidates(scene, noun, mention), mention)
    if noun.several or _is_bare(noun) or len(found) == 1:
        return found
    by_hand = [item for item in found if _by_hand(item)]
    beside_cursor = [item for item in found if item.path and gap_to(item, scene.pointer) <= search.POINTED_NEAR_M]
    if len(beside_cursor) == 1 and scene.context.cursor and not (subject or noun.extreme or beside_cursor[0].parent):
        return beside_cursor
    rivals = by_hand or found

    def gap(item: WorldObject) -> float:
        return max(
            0.0, min(gap_to(item, point) for point in ([subject] if subject else [scene.pointer, scene.designer]))
        )

    nearest, *others = sorted(rivals, key=gap)
    if subject or not by_hand or noun.extreme or not others or gap(others[0]) > CLEARLY_NEARER * gap(nearest):
        return [nearest]
    return [_the_one(scene, noun, found)]


def candidates(scene: Scene, noun: Noun, mention: Mention) -> list[WorldObject]:
    """Everything that fits, the likeliest first."""
    if chosen := scene.existing(scene.chosen.get(mention.phrase, ())):
        return chosen
    if _is_bare(noun):
        if indicated := _meant_by_pronoun(scene, noun):
            return indicated
        return _searched(scene, replace(noun, anything=True), mention) if mention.narrowed_by else []
    if by_name := named(scene, noun):
        spots = [read_point(scene, each.phrase) for each in mention.narrowed_by if each.choice == "at" and each.phrase]
        there = [item for item in by_name if all(gap_to(item, spot) <= narrowing.NEAR_M for spot in spots if spot)]
        return search.nearest_first(scene, there)
    found = _indicated(scene, noun, mention) or _searched(scene, noun, mention) or nearly_named(scene, noun)
    if not found and noun.pointing and not noun.kinds:  # "these guys"
        return scene.existing(scene.context.selection)
    return found


def _is_bare(noun: Noun) -> bool:
    """A pronoun, or "this" with no noun."""
    return is_pronoun(noun.phrase) or (noun.pointing and not (noun.kinds or noun.look or noun.unknown))


def _meant_by_pronoun(scene: Scene, noun: Noun) -> list[WorldObject]:
    selection = scene.existing(scene.context.selection)
    if _points_anew(scene, noun):
        return selection or search.under_cursor(scene, noun)
    focus = agreeing(scene, noun.phrase, scene.existing(scene.focus or scene.memory.focus))
    pointed = noun.pointing and not scene.focus
    return (selection or focus if pointed else focus or selection) or search.under_cursor(scene, noun)


def _points_anew(scene: Scene, noun: Noun) -> bool:
    """Whether "this" or "that" is about the cursor rather than about what was last spoken of."""
    if not noun.pointing or scene.focus or scene.context.cursor is None:
        return False
    has_moved, is_this = scene.context.cursor != scene.memory.context.cursor, "that" not in noun.phrase.lower()
    return (has_moved and is_this) or ((has_moved or is_this) and bool(search.under_cursor(scene, noun)))


def _indicated(scene: Scene, noun: Noun, mention: Mention) -> list[WorldObject]:
    """What is selected, just spoken of or under the cursor, where the phrase leaves room for that."""
    singled_out = mention.narrowed_by or noun.extreme or noun.ordinal is not None or noun.other or noun.indefinite
    if not noun.kinds or (singled_out and not noun.pointing) or (noun.every and not noun.pointing):
        return []
    groups = (scene.context.selection, scene.focus) if noun.pointing else (scene.focus, scene.context.selection)
    for ids in groups if _points_anew(scene, noun) else (*groups, scene.memory.focus):
        if len(ids) > CROWD and not (noun.several or noun.pointing):
            continue
        fitting = search.in_state([item for item in scene.existing(ids) if search.fits(item, noun)], noun)
        if len(fitting) > (1 if noun.several and not noun.pointing and noun.word != "sheep" else 0):
            return fitting
    return search.under_cursor(scene, noun) if noun.pointing and not singled_out else []


def _searched(scene: Scene, noun: Noun, mention: Mention) -> list[WorldObject]:
    if not (noun.kinds or noun.anything or (noun.look and not noun.unknown)):
        return []
    last_ids = scene.focus or scene.memory.focus or scene.context.selection
    spoken_of = scene.existing(last_ids) if noun.other or not noun.kinds else []
    is_another = noun.other or noun.look or noun.extreme or noun.scales  # "the other one" is of its kind
    is_one_of_them = 1 < len(spoken_of) <= CROWD and not noun.kinds and noun.extreme and not noun.several
    if not noun.kinds and not noun.several and spoken_of and is_another:
        noun = replace(noun, kinds=tuple({item.kind for item in spoken_of}))
    if noun.scales and not (noun.kinds or noun.look or noun.several or mention.narrowed_by):
        raise ask(f'"{mention.phrase}" of what? Name its kind, select it or point at it.', about=mention.phrase)
    limits = limits_of(scene, noun, mention)
    pools: Iterable[list[WorldObject]]
    if box := narrowing.search_box(limits, mention.within_m):
        pools = [search.fitting(scene.view.objects(box, noun.kinds or None), noun)]
    elif any(_EVERYWHERE.search(argument.phrase) for argument in mention.narrowed_by):
        pools = [search.everywhere(scene, noun)]
    elif mention.within_m:
        pools = [search.around_designer(scene, noun, mention.within_m)]
    else:
        pools = search.ever_wider(scene, noun)
    if is_one_of_them:
        pools = chain([search.fitting(spoken_of, noun)], pools)
    for pool in pools:
        pool = [item for item in search.nearest_first(scene, pool) if not (noun.other and item in spoken_of)]
        if found := narrowing.narrow(scene, pool, limits, noun, mention.within_m):
            return found
    return []


def limits_of(scene: Scene, noun: Noun, mention: Mention) -> list[Limit]:
    limits = [_limit(scene, noun, each) for each in mention.narrowed_by if not _EVERYWHERE.search(each.phrase)]
    if noun.extreme and all(limit.choice != noun.extreme for limit in limits):
        limits.append(Limit(noun.extreme))
    return limits + narrowing.implied_limits(noun, limits)


def _limit(scene: Scene, noun: Noun, argument: Argument) -> Limit:
    if not argument.phrase:
        return Limit(argument.choice)
    if argument.phrase == DRAWN and (sketch := scene.sketch):
        is_within = argument.choice in ("in", "on", "at", "from", "along", "near", "around")
        return Limit(argument.choice, point=sketch.circle[0], sketch=sketch if is_within else None)
    if point := read_point(scene, argument.phrase):
        return Limit(argument.choice, point=point)
    mention = Mention(argument.phrase)
    if argument.choice != "except":
        return Limit(argument.choice, items=tuple(resolve_place(scene, mention)))
    spared = read_noun(argument.phrase)
    if spared.anything:  # "the pines except the tallest one"
        spared = replace(spared, kinds=noun.kinds, look=noun.look | spared.look)
    # All that could be meant is spared.
    return Limit("except", items=tuple(_as_many_as_said(spared, candidates(scene, spared, mention), mention)))


def _as_many_as_said(noun: Noun, found: list[WorldObject], mention: Mention) -> list[WorldObject]:
    if noun.ordinal is not None:
        found = found[noun.ordinal : noun.ordinal + 1]
    if found:
        return found[: noun.count or (1 if noun.indefinite and not noun.several else None)]
    if _is_bare(noun):
        raise ask("Which object do you mean? Select it, point at it or name it.", about=mention.phrase)
    where = "there" if mention.narrowed_by else "around here"
    raise refuse(f'I can\'t find "{mention.phrase}" {where}. Select it, point at it, or use its name.')


def _by_hand(item: WorldObject) -> bool:
    return item.rank > 0 and item.parent is None


def _the_one(scene: Scene, noun: Noun, found: list[WorldObject]) -> WorldObject:
    nearest, second, *_ = sorted(found, key=lambda item: gap_to(item, scene.pointer))
    by_hand = [item for item in found if _by_hand(item)]
    pointed_at = scene.context.cursor and gap_to(nearest, scene.pointer) <= search.POINTED_M < gap_to(
        second, scene.pointer
    )
    # A generated river or road comes in stretches, and the nearest of them is "the river".
    stretch = not by_hand and nearest.path and nearest.parent is None
    if pointed_at or stretch or by_hand == [nearest]:
        return nearest
    raise ask_which(scene, found, noun.phrase)


def ask_which(scene: Scene, found: list[WorldObject], about: str, lead: str = "Which do you mean") -> HaltError:
    options = []
    for item in found[:MOST_OPTIONS]:
        at = nearest_point(item, scene.designer)
        options.append(Option(label=f"{wording.the(item)} at {wording.position(at)}", id=item.id, at=at))
    more = f" There are {len(found)}; you can also select one." if len(found) > MOST_OPTIONS else ""
    return ask(f"{lead}: {wording.listed([option.label for option in options], 'or')}?{more}", options, about)
