"""Finds the objects that a phrase refers to, and asks when it could be more than one."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding import narrowing
from assistant.grounding.names import named
from assistant.grounding.outlines import gap_to, nearest_point
from assistant.grounding.points import read_point
from assistant.grounding.scene import Scene, ask, refuse
from assistant.phrases.looks import same_color
from assistant.phrases.nouns import Noun, read_noun
from assistant.phrases.quantities import read_length
from assistant.results import Option
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from world_record.geometry import Box, Point

AROUND_M = 200
"""What "all the trees" reaches, around the designer."""
WIDER_M = 1_000
POINTED_M = 4
"""How near the cursor must be to a thing to be on it."""
POINTED_NEAR_M = 25
MOST_OPTIONS = 6

_PRONOUNS = {
    "it",
    "its",
    "them",
    "they",
    "their",
    "him",
    "her",
    "his",
    "he",
    "she",
    "both",
    "em",
    "you",
    "u",
    "yourself",
}
_EVERYWHERE = re.compile(r"\b(world|map|everywhere|anywhere|level|scene)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    """A phrase, and the `which` arguments that narrow it."""

    phrase: str
    narrowed_by: tuple[Argument, ...] = ()
    within_m: float | None = None


def mention_of(action: Action, argument: Argument) -> Mention:
    following = action.arguments[next(index for index, other in enumerate(action.arguments) if other is argument) + 1 :]
    narrowed_by = []
    for other in following:
        if other.role in ("target", "place", "facing", "thing"):
            break
        narrowed_by += [other] if other.role == "which" else []
    return Mention(argument.phrase, tuple(narrowed_by))


def narrowed_mentions(action: Action) -> list[Mention]:
    """The targets of a verb that has no use for a place, so that "the trees by the well" may come as one."""
    mentions = [mention_of(action, argument) for argument in action.having("target")]
    within_m = read_length(action.phrase("radius", "distance")) if action.verb != "change" else None
    places = tuple(action.having("place"))
    shared = tuple(
        which for which in (mentions[-1].narrowed_by if mentions else action.having("which")) if which.phrase
    )
    return [
        Mention(mention.phrase, (mention.narrowed_by or shared) + places, within_m)
        for mention in mentions or [Mention("this" if places else "it")]
    ]


def targets(scene: Scene, action: Action, *, places_narrow: bool = False) -> list[WorldObject]:
    """What the action is about; with none said, what is selected or was last spoken of."""
    mentions = (
        narrowed_mentions(action) if places_narrow else [mention_of(action, each) for each in action.having("target")]
    )
    found = {item.id: item for mention in mentions or [Mention("it")] for item in resolve(scene, mention)}
    scene.focus = tuple(found)
    return list(found.values())


def resolve(scene: Scene, mention: Mention, *, as_place: bool = False) -> list[WorldObject]:
    """At least one object. A place may be guessed where one is much the nearest; what is to be changed never is."""
    noun = read_noun(mention.phrase)
    if as_place and noun.part_of and not named(scene, noun):
        noun.kinds, noun.unknown = noun.part_of, []
    found = candidates(scene, noun, mention)
    if not found:
        raise _nothing_found(noun, mention)
    if noun.ordinal is not None and noun.ordinal < len(found):
        return [found[noun.ordinal]]
    if noun.count and not noun.every:
        return found[: noun.count]
    if noun.several or len(found) == 1 or _is_bare(noun):
        return found
    return [_single(scene, noun, found, as_place)]


def candidates(scene: Scene, noun: Noun, mention: Mention) -> list[WorldObject]:
    """Everything that fits, nearest to the designer first."""
    if chosen := scene.existing(scene.chosen.get(mention.phrase, ())):
        return chosen
    limits = limits_of(scene, noun, mention)
    everywhere = any(_EVERYWHERE.search(argument.phrase) for argument in mention.narrowed_by)
    by_name = [] if _is_bare(noun) else named(scene, noun)
    if by_name:
        return _by_distance(scene, by_name)
    if indicated := _indicated(scene, noun, narrowed=bool(limits)):
        return indicated
    if not noun.kinds and not noun.anything and not (noun.look and not noun.unknown):
        return []
    pool = _by_distance(scene, _pool(scene, noun, limits, mention.within_m, everywhere))
    if noun.other:
        meant_before = {*scene.focus, *scene.memory.focus} or set(scene.context.selection)
        pool = [item for item in pool if item.id not in meant_before]
    return narrowing.narrow(scene, pool, limits, noun.several, mention.within_m)


def limits_of(scene: Scene, noun: Noun, mention: Mention) -> list[narrowing.Limit]:
    limits = [_limit(scene, argument) for argument in mention.narrowed_by if not _EVERYWHERE.search(argument.phrase)]
    if noun.extreme and not any(limit.choice == noun.extreme for limit in limits):
        limits.append(narrowing.Limit(noun.extreme))
    return limits + narrowing.implied_limits(noun, limits)


def _limit(scene: Scene, argument: Argument) -> narrowing.Limit:
    if not argument.phrase:
        return narrowing.Limit(argument.choice)
    if point := read_point(scene, argument.phrase):
        return narrowing.Limit(argument.choice, point=point)
    if argument.choice == "except":  # what is spared need not be unique
        return narrowing.Limit(
            "except",
            items=tuple(candidates(scene, _spared(argument.phrase), Mention(argument.phrase)))
            or tuple(resolve(scene, Mention(argument.phrase))),
        )
    focus = scene.focus
    items = tuple(resolve(scene, Mention(argument.phrase), as_place=True))
    scene.focus = focus
    return narrowing.Limit(argument.choice, items=items)


def _spared(phrase: str) -> Noun:
    noun = read_noun(phrase)
    noun.plural |= not (noun.extreme or noun.pointing or noun.scales)
    return noun


def _is_bare(noun: Noun) -> bool:
    """A pronoun, or "this" with no noun."""
    words = set(re.findall(r"\w+", noun.phrase.lower())) - {"all", "of", "the"}
    return (
        not noun.kinds
        and not noun.look
        and (words <= _PRONOUNS and bool(words) or (noun.pointing and not noun.unknown))
    )


def _indicated(scene: Scene, noun: Noun, *, narrowed: bool) -> list[WorldObject]:
    """What is selected, just spoken of or under the cursor, where the phrase allows that."""
    selection, focus = scene.existing(scene.context.selection), scene.existing(scene.focus or scene.memory.focus)
    if _is_bare(noun):
        first, second = (selection, focus) if noun.pointing and not scene.focus else (focus, selection)
        if (first or second or not noun.pointing) and not (narrowed and noun.phrase == "this"):
            return first or second or _under_cursor(scene, noun)
        noun.anything = True
        return [] if narrowed else _under_cursor(scene, noun)
    if narrowed or noun.other or noun.indefinite or noun.ordinal is not None or not noun.kinds:
        return []
    if noun.several and not noun.pointing:
        return [item for item in scene.existing(scene.focus) if fits(item, noun) and not noun.every]
    for group in (selection, focus) if noun.pointing else (scene.existing(scene.focus), selection, focus):
        if fitting := [item for item in group if fits(item, noun)]:
            return fitting
    return _under_cursor(scene, noun) if noun.pointing else []


def _under_cursor(scene: Scene, noun: Noun) -> list[WorldObject]:
    cursor, reach_m = scene.context.cursor or scene.context.position, POINTED_NEAR_M if noun.kinds else POINTED_M
    if cursor is None:
        return []
    near = [item for item in scene.view.objects(Box.around(cursor, reach_m), noun.kinds or None) if fits(item, noun)]
    # Pointing into a village or a wood does not pick the whole of it, unless the phrase says so.
    near = [item for item in near if gap_to(item, cursor) <= reach_m and (noun.kinds or item.family != "area")]
    near.sort(key=lambda item: gap_to(item, cursor))
    return near if noun.several else near[:1]


def fits(item: WorldObject, noun: Noun) -> bool:
    if noun.kinds and item.kind not in noun.kinds:
        return False
    has = {"material": KINDS[item.kind].material} | item.attributes
    for trait, wanted in noun.look.items():
        if trait == "color":
            if not has.get("color") or not same_color(wanted, has["color"]):
                return False
        elif wanted not in (has.get(trait), has.get("color")) and (
            trait != "species" or item.kind in ("tree", "forest")
        ):
            return False
    return True


def _pool(
    scene: Scene, noun: Noun, limits: Sequence[narrowing.Limit], within_m: float | None, everywhere: bool
) -> list[WorldObject]:
    view, kinds = scene.view, noun.kinds or None
    if noun.anything and not kinds and not noun.several:  # "the other one" is of the kind last spoken of
        kinds = tuple({item.kind for item in scene.existing(scene.focus or scene.memory.focus)}) or None

    def fitting(items: Sequence[WorldObject]) -> list[WorldObject]:
        return _labelled([item for item in {item.id: item for item in items}.values() if fits(item, noun)], noun)

    def near(items: Sequence[WorldObject], reach_m: float) -> list[WorldObject]:
        return [item for item in items if min(gap_to(item, scene.designer), gap_to(item, scene.pointer)) <= reach_m]

    if box := narrowing.search_box(limits, within_m):
        return fitting(view.objects(box, kinds))
    stored = fitting(view.stored(kinds=kinds))
    reach_m = within_m or AROUND_M
    boxes = {Box.around(scene.designer, reach_m), Box.around(scene.pointer, reach_m)}
    around = near(fitting([item for box in boxes for item in view.objects(box, kinds)]), reach_m)
    if everywhere:
        return fitting([*stored, *around])
    if within_m or (around and not narrowing.looks_far(limits, noun)):
        return around
    wider = fitting([*around, *near(stored, WIDER_M), *view.landmarks(Box.around(scene.designer, WIDER_M), kinds)])
    return (
        wider
        or (stored if not noun.several else [])
        or near(fitting(view.objects(Box.around(scene.designer, WIDER_M / 2), kinds)), WIDER_M / 2)
    )


def _labelled(items: list[WorldObject], noun: Noun) -> list[WorldObject]:
    """An adjective that the catalogue lacks ("the loot crates") may be a tag or a property's value."""

    def labels(item: WorldObject) -> set[str]:
        values = [
            *(item.attributes.get("tags") or ()),
            *(value for value in item.attributes.values() if isinstance(value, str)),
        ]
        return {word for value in values for word in value.lower().split()}

    return [item for item in items if labels(item) & set(noun.unknown)] or (
        [] if noun.unknown and not noun.kinds else items
    )


def _by_distance(scene: Scene, items: Sequence[WorldObject]) -> list[WorldObject]:
    return sorted(
        items, key=lambda item: (max(0.0, gap_to(item, scene.designer)), math.dist(item.at, scene.designer), item.id)
    )


def _single(scene: Scene, noun: Noun, found: list[WorldObject], as_place: bool) -> WorldObject:
    def gap(item: WorldObject) -> float:
        return max(0.0, gap_to(item, scene.pointer))

    nearest, second = sorted(found, key=gap)[:2]
    by_hand = [item for item in found if item.rank and item.parent is None]
    if noun.indefinite or (gap(nearest) <= POINTED_M < gap(second) and scene.context.cursor):
        return found[0] if noun.indefinite else nearest
    if len(by_hand) == 1 and (as_place or by_hand[0] is nearest):
        return by_hand[0]
    # A generated river or road comes in stretches, and any of them is "the river".
    if not by_hand and (as_place or (nearest.path and nearest.parent is None)):
        return nearest
    if as_place and gap(second) > 2.5 * gap(nearest):
        return nearest
    options = [option_for(item, scene.designer) for item in found[:MOST_OPTIONS]]
    more = f" There are {len(found)}; you can also select one." if len(found) > MOST_OPTIONS else ""
    raise ask(
        f"Which do you mean: {wording.listed([option.label for option in options], 'or')}?{more}", options, noun.phrase
    )


def option_for(item: WorldObject, designer: Point) -> Option:
    at = nearest_point(item, designer)
    return Option(label=f"{wording.the(item)} at {wording.position(at)}", id=item.id, at=at)


def _nothing_found(noun: Noun, mention: Mention) -> Exception:
    if _is_bare(noun):
        return ask("Which object do you mean? Select it, point at it or name it.", about=mention.phrase)
    where = "there" if mention.narrowed_by else "around here"
    return refuse(f'I can\'t find "{mention.phrase}" {where}. Select it, point at it, or use its name.')
