"""Actions that move and turn things."""

import math

from assistant import wording
from assistant.decision import Action
from assistant.grounding.anchors import Anchor, anchor_of
from assistant.grounding.arrangements import Arrangement, arrange
from assistant.grounding.outlines import COMPASS_HEADINGS, enclosing_circle, gap_to, tidy
from assistant.grounding.places import USUAL_DISTANCE_M, Site, directions, displacement, elevation_at, locate
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask, refuse
from assistant.grounding.traits import facing_of
from assistant.phrases.quantities import read_angle, read_distance, read_length
from assistant.results import Option
from world_record.attributes import Attributes
from world_record.edits import Update
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, step

WHERE_PLACED = "where they were placed"
_RELATIVE = ("toward", "away", "back", "further", "from")


def move(scene: Scene, action: Action) -> None:
    if action.phrase("place") == WHERE_PLACED:
        _reset(scene, action)
        return
    items = targets(scene, action)
    if len(action.having("place")) > 1:  # in "from the barn to the well" only the goal counts
        action = action.without(*(place for place in action.having("place") if place.choice == "from"))
    for place in action.having("place"):
        if place.phrase.lower() == "my" and place.choice in ("left", "right") and action.first("distance"):
            action = action.without(place).plus("place", choice=place.choice)  # "5 m to my left" is a way, not a spot
    places = action.having("place")
    if not places and not action.first("layout"):
        options = [Option(label=label) for label in ("here", "10 m north", "next to me")]
        raise ask(f"Where should {wording.named_or_counted(items)} go?", options)
    footing: dict[str, float | None] = {}
    if action.first("layout") or any(place.phrase and place.choice not in _RELATIVE for place in places):
        goals, site = _goals(scene, action, items)
        footing = {"elevation": None} if any("elevation" in item.attributes for item in items) else {}
        footing |= elevation_at(site)
    else:
        goals = [step(item.at, *_shift(scene, action, item)) for item in items]
    scene.last_move = goals[0][0] - items[0].at[0], goals[0][1] - items[0].at[1]
    edits = []
    for item, goal in zip(items, goals, strict=True):
        facing = {} if (heading := facing_of(scene, action, goal)) is None else {"heading": heading}
        edits.append(Update(id=item.id, at=tidy(goal), attributes=Attributes.model_validate(footing | facing)))
    scene.apply(edits)


def _reset(scene: Scene, action: Action) -> None:
    resets = scene.view.resets()
    if action.first("target"):
        ids = {item.id for item in targets(scene, action)}
        resets = [edit for edit in resets if edit.id in ids]
    if not resets:
        raise refuse("Play has moved or hurt none of those creatures, so nothing changed.")
    scene.apply(resets)


def _shift(scene: Scene, action: Action, item: WorldObject) -> tuple[float, float]:
    """The heading and the metres of a move that counts from where the thing is."""
    if ways := directions(action):
        offset = displacement(scene, action, ways, max(USUAL_DISTANCE_M, item.radius or 0))
        return heading_to((0, 0), offset), math.hypot(*offset)
    place, said = action.having("place")[-1], action.phrase("distance", "amount")
    last_move = scene.last_move or scene.memory.last_move
    was_moved = item.id in (*scene.touched, *scene.memory.focus)
    if place.choice in ("back", "further") and not place.phrase and last_move and was_moved:
        share = 1 if place.choice == "back" and said is None else 0.6
        heading = heading_to((0, 0), last_move) + (180 if place.choice == "back" else 0)
        return heading, read_distance(said, share * math.hypot(*last_move))
    anchor = anchor_of(scene, action, place, item.at) if place.phrase else Anchor(scene.me())
    origin = anchor.nearest(item.at)
    if place.choice != "toward" and not (place.choice == "back" and place.phrase):
        return heading_to(origin, item.at), read_distance(said, USUAL_DISTANCE_M)
    gap_m = max(0.0, gap_to(item, origin) - anchor.radius_m - 1)
    return heading_to(item.at, origin), read_length(said) or min(gap_m, read_distance(said, gap_m / 2))


def _goals(scene: Scene, action: Action, items: list[WorldObject]) -> tuple[list[Point], Site]:
    centre = enclosing_circle(items)[0]
    own_m = max(enclosing_circle([item])[1] for item in items)
    site = locate(scene, action, own_m, centre) if action.first("place") else Site(centre, Anchor(centre))
    if len(items) == 1 and items[0].family in ("area", "line"):
        return [site.at], site
    return arrange(scene, site, Arrangement.of(action, len(items), own_m), moving={item.id for item in items}), site


def turn(scene: Scene, action: Action) -> None:
    place = action.first("place")
    if place and not action.first("facing") and (place.phrase or place.choice in COMPASS_HEADINGS):
        action = action.recast(place, "facing", "toward" if place.phrase else place.choice)
    scene.apply([turned(item, _new_heading(scene, action, item)) for item in targets(scene, action)])


def heading_now(item: WorldObject) -> float:
    return heading_to(item.path[0], item.path[-1]) if item.path else float(item.attributes.get("heading", 0))


def _new_heading(scene: Scene, action: Action, item: WorldObject) -> float:
    amount, ways = (
        action.phrase("amount", "distance"),
        [each.choice for each in action.having("spin", "facing", "place")],
    )
    way = min(ways, key=lambda choice: choice == "around", default=None)  # in "spin it round to the left", left counts
    if not (amount and way in ("left", "right")) and (heading := facing_of(scene, action, item.at)) is not None:
        return heading
    return heading_now(item) + read_angle(amount, 180 if way == "around" else 90) * (-1 if way == "left" else 1)


def turned(item: WorldObject, heading: float) -> Update:
    if item.path is None:
        return Update(id=item.id, attributes=Attributes(heading=round(heading, 1)))
    angle = heading - heading_now(item)
    return Update(
        id=item.id,
        path=tuple(
            tidy(step(item.at, heading_to(item.at, point) + angle, math.dist(item.at, point))) for point in item.path
        ),
    )
