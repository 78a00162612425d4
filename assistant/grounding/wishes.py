"""A place far beyond the designer's sight is wished for, and the planner meets the wish when it gets there."""

import math
import re
from typing import get_args

from assistant.decision import Action
from assistant.grounding.places import Site
from assistant.grounding.scene import Scene, refuse
from assistant.phrases.nouns import Noun
from world_record.catalogue import KINDS
from world_record.edits import Create
from world_record.plan_edits import Intend

BEYOND_SIGHT_M = 2_000
_TRADES = {
    "fishing": "fish|harbou?r|port|coastal",
    "farming": "farm",
    "forestry": "logg|lumber|forest",
    "mining": "min(e|ing)",
    "market": "market|trad",
}


def wish_instead(scene: Scene, noun: Noun, asked: Create, site: Site) -> bool:
    """Records an intent in place of the Create, if the site is that far off and the planner makes such things."""
    if asked.kind not in get_args(Intend.model_fields["kind"].annotation) or noun.several:
        return False
    if math.dist(site.at, scene.designer) < BEYOND_SIGHT_M or (
        site.anchor.items and math.dist(site.at, site.anchor.at) < BEYOND_SIGHT_M
    ):
        return False
    wish = {
        "kind": asked.kind,
        "at": asked.at,
        "name": asked.name,
        "radius": None if asked.radius == KINDS[asked.kind].radius else asked.radius,
    }
    if "settlement" in KINDS[asked.kind].groups:
        said = noun.phrase.lower()
        wish["trade"] = next((trade for trade, words in _TRADES.items() if re.search(rf"\b({words})", said)), None)
        wish["walled"] = bool(re.search(r"walled|fortified", said)) or None
    scene.apply([Intend.model_validate(wish)])
    scene.spot = site.at, asked.radius or 0
    return True


def extend_wish(scene: Scene, action: Action, noun: Noun) -> bool:
    """Adds "a park inside it" or "a forest beside it" to the settlement that this command has just wished for."""
    wish, place = scene.edits[-1] if scene.edits else None, action.first("place")
    if (
        not isinstance(wish, Intend)
        or not wish.is_settlement
        or (place and place.phrase.lower() not in ("", "it", "the town", "the village"))
    ):
        return False
    kind = next(iter(noun.kinds), None)
    if kind == "wall":
        part: dict[str, object] = {"walled": True}
    elif kind == "park" or (kind == "lake" and place and place.choice == "in"):
        part = {"inside": (*wish.inside, "park" if kind == "park" else "pond")}
    elif kind in ("forest", "lake", "field"):
        part = {"beside": (*wish.beside, kind)}
    else:
        raise refuse(
            f"That far off I can plan a {wish.kind} with walls, a park or a pond, and a forest, lake or fields beside "
            f"it. Add {noun.phrase} once it is there."
        )
    scene.revise_last(Intend.model_validate(wish.model_dump() | part))
    return True
