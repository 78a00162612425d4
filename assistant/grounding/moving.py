"""Actions that move and turn things."""

import math

from assistant import wording
from assistant.decision import Action, Argument
from assistant.grounding.outlines import COMPASS_HEADINGS, enclosing_circle, gap_to, heading_of, radius_of, tidy
from assistant.grounding.places import USUAL_DISTANCE_M, anchor_of, displacement, elevation_at, locate
from assistant.grounding.references import targets
from assistant.grounding.scene import Scene, ask
from assistant.grounding.spots import Arrangement, arrange
from assistant.grounding.traits import facing_of
from assistant.phrases.quantities import read_angle, read_distance, read_length
from assistant.results import Option
from world_record.attributes import Attributes
from world_record.edits import Update
from world_record.features import WorldObject
from world_record.geometry import Point, heading_to, step

_RELATIVE = ("toward", "away", "back", "further")


def move(scene: Scene, action: Action) -> None:
    items = targets(scene, action)
    places = [place for place in action.having("place") if place.choice != "from" or len(action.having("place")) == 1]
    if not places and not action.first("layout"):
        options = [Option(label=label) for label in ("here", "10 m north", "next to me")]
        raise ask(f"Where should {wording.named_or_counted(items)} go?", options)
    if not action.first("layout") and all(not place.phrase or place.choice in (*_RELATIVE, "from") for place in places):
        offsets = [_offset(scene, action, places, item) for item in items]
        goals = [(item.at[0] + x, item.at[1] + y) for item, (x, y) in zip(items, offsets, strict=True)]
        lift = {}
    else:
        goals, lift = _goals(
            scene,
            action.with_arguments([each for each in action.arguments if each.role != "place" or each in places]),
            items,
        )
    scene.last_move = goals[0][0] - items[0].at[0], goals[0][1] - items[0].at[1]
    edits = []
    for item, goal in zip(items, goals, strict=True):
        heading = facing_of(scene, action, goal)
        pose = ({"elevation": None} if "elevation" in item.attributes and places and places[0].phrase else {}) | lift
        edits.append(
            Update(
                id=item.id,
                at=tidy(goal),
                attributes=Attributes.model_validate(pose | ({} if heading is None else {"heading": heading})),
            )
        )
    scene.apply(edits)


def _offset(scene: Scene, action: Action, places: list[Argument], item: WorldObject) -> Point:
    ways = [place for place in places if heading_of(place.choice, 0) is not None]
    if ways:
        return displacement(scene, action, ways, max(USUAL_DISTANCE_M, radius_of(item) if item.radius else 0))
    place, said = places[-1], action.phrase("distance", "amount")
    last_move = scene.last_move or scene.memory.last_move
    if place.choice in ("back", "further") and not place.phrase:
        if last_move is None or item.id not in (*scene.touched, *scene.memory.focus):
            return step((0, 0), heading_to(scene.designer, item.at), read_distance(said, USUAL_DISTANCE_M))
        moved_m = math.hypot(*last_move)
        whole_way = place.choice == "back" and said is None
        return step(
            (0, 0),
            heading_to((0, 0), last_move) + (180 if place.choice == "back" else 0),
            read_distance(said, moved_m if whole_way else moved_m * 0.6),
        )
    anchor = anchor_of(scene, action, place) if place.phrase else None
    origin = anchor.nearest(item.at) if anchor else scene.me()
    if place.choice not in ("toward", "back"):
        return step((0, 0), heading_to(origin, item.at), read_distance(said, USUAL_DISTANCE_M))
    gap_m = max(0.0, gap_to(item, origin) - (anchor.radius_m if anchor else 0) - 1)
    return step((0, 0), heading_to(item.at, origin), read_length(said) or min(gap_m, read_distance(said, gap_m / 2)))


def _goals(scene: Scene, action: Action, items: list[WorldObject]) -> tuple[list[Point], dict[str, float]]:
    own_m = max(enclosing_circle([item])[1] for item in items)
    if not action.first("place"):  # "line them up": where they are
        centre = enclosing_circle(items)[0]
        action = action.with_arguments(
            [*action.arguments, Argument(role="place", choice="at", phrase=f"{centre[0]:.2f}, {centre[1]:.2f}")]
        )
    site = locate(scene, action, own_m)
    if len(items) == 1 and items[0].family in ("area", "line"):
        return [site.at], {}
    layout = next((argument.choice for argument in action.having("layout")), None)
    plan = Arrangement(
        len(items), own_m, layout, read_length(action.phrase("spacing")), read_length(action.phrase("radius"))
    )
    return arrange(scene, site, plan, moving={item.id for item in items}), elevation_at(site)


def turn(scene: Scene, action: Action) -> None:
    way = next((place for place in action.having("place") if place.choice in (*COMPASS_HEADINGS, "toward", "to")), None)
    if way and not action.first("facing"):
        action = action.with_arguments(
            [
                *action.arguments,
                Argument(role="facing", choice="toward" if way.phrase else way.choice, phrase=way.phrase),
            ]
        )
    scene.apply([turned(item, _new_heading(scene, action, item)) for item in targets(scene, action)])


def heading_now(item: WorldObject) -> float:
    return heading_to(item.path[0], item.path[-1]) if item.path else float(item.attributes.get("heading", 0))


def _new_heading(scene: Scene, action: Action, item: WorldObject) -> float:
    amount = action.phrase("amount", "distance")
    spin = next(
        (
            each.choice
            for each in action.having("spin", "facing", "place")
            if each.choice in ("left", "right", "around")
        ),
        "right",
    )
    if not (action.first("facing") and amount) and spin == "right" or action.first("facing") and not amount:
        if (heading := facing_of(scene, action, item.at)) is not None:
            return heading
    return heading_now(item) + read_angle(amount, 180 if spin == "around" else 90) * (-1 if spin == "left" else 1)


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
