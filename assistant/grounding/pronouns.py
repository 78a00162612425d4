"""What "it", "her" and "them" mean, among the things that a command and its conversation have spoken of."""

import re
from collections.abc import Collection

from assistant.decision import Action
from assistant.grounding.outlines import extent
from assistant.grounding.scene import Scene
from world_record.catalogue import KINDS
from world_record.features import WorldObject

_PRONOUN = re.compile(
    r"((all|both|each) (of )?)?(it|its|them|they|their|him|her|his|he|she|both|'?em|you|u|yourself)( all| both)?"
    r"|the (new )?(cop(y|ies)|clones?|duplicates?|original)|(the )?top",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"him|her|his|he|she", re.IGNORECASE)
_PLURAL = re.compile(r"\b(them|they|their|both|em)\b", re.IGNORECASE)


def is_pronoun(phrase: str) -> bool:
    return bool(_PRONOUN.fullmatch(phrase))


def agreeing(scene: Scene, pronoun: str, latest: list[WorldObject]) -> list[WorldObject]:
    """What was last spoken of, unless the pronoun does not agree with that and does with something earlier."""
    if _PLURAL.search(pronoun) and len(latest) == 1:
        groups = [ids for ids in scene.mentioned if len(ids) > 1]
        together = tuple(scene.touched) or scene.memory.together
        return scene.existing(groups[-1] if groups else together if latest[0].id in together else ()) or latest
    if _PERSONAL.fullmatch(pronoun) and not any(map(_is_a_person, latest)):
        spoken_of = (scene.existing(ids) for ids in reversed(scene.mentioned) if len(ids) == 1)
        return next((items for items in spoken_of if any(map(_is_a_person, items))), latest)
    return latest


def antecedent(scene: Scene, earlier: Action | None, action: Action) -> tuple[str, ...]:
    """What "it" is in this action's place. In "a barn, hay behind it and hens in front of it" it stays the barn."""
    if earlier and _is_beside_it(earlier) and _is_beside_it(action):
        older, newer = scene.existing(scene.antecedent), scene.existing(scene.focus)
        if len(older) == 1 and newer and extent(older[0]) > extent(newer[0]) and older[0].family == "placed":
            return scene.antecedent
    return scene.focus


def _is_beside_it(action: Action) -> bool:
    is_beside = action.choice("place") not in ("on", "in", "at")
    return action.verb == "create" and is_beside and (action.phrase("place") or "").lower() == "it"


def someone_else(scene: Scene, ordered: Collection[str]) -> list[WorldObject]:
    """In "put Ada by the bear and have her attack it", "it" is the last thing spoken of that is not Ada."""
    others = (scene.existing(ids) for ids in reversed(scene.mentioned) if not set(ids) & set(ordered))
    return next(filter(None, others), [])


def _is_a_person(item: WorldObject) -> bool:
    return item.family == "creature" and (item.name is not None or KINDS[item.kind].look.shape == "person")
