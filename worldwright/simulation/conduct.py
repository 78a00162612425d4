"""What each order comes to, and how a creature lives when it has none."""

import math
from collections.abc import Callable

from assistant import wording
from compiler.traits import radius_of
from world_record.attributes import DESIGNER, Order, OrderAction
from world_record.catalogue import KINDS
from world_record.creatures import OrderStatus
from world_record.geometry import Point, project_on_path, step
from world_record.reach import is_deck
from worldwright.simulation.creature import Creature, Walk
from worldwright.simulation.goals import Goal
from worldwright.simulation.mind import Mind, is_monster
from worldwright.simulation.routes import HELD_UP

COMPANY_STEPS = 3
WATCH_M = 12
"""How near to a guard's post, or to its ward, an enemy may come."""
NOTICE_M = 8
LEASH_M = 30
"""How far from home a creature without an order will still pick a fight."""
SAFE_M = 40
UNSAFE_M = 30
BEAT_M = 10
WANDER_M = 16
STROLL_M = 6
FIGHTERS_DAMAGE = 10


class _CannotError(Exception):
    """Ends a turn with the reason that the order is blocked."""


def think(mind: Mind) -> None:
    task = mind.task
    if task.order is None:
        _live(mind)
    elif task.is_open:
        try:
            status, reason = _pass_by(mind, task.order) or _ORDERS[task.order.action](mind, task.order), None
        except _CannotError as cannot:
            status, reason = "blocked", str(cannot)
        mind.note(status=status, reason=reason)


def _live(mind: Mind) -> None:
    me, kind = mind.creature, KINDS[mind.creature.item.kind]
    if not me.awake:
        mind.note(walk=Walk(), whim=None)
        return
    enemy = mind.enemy_near(me.at, NOTICE_M)
    if enemy and (kind.damage < FIGHTERS_DAMAGE or "livestock" in kind.groups):
        mind.run_from(enemy.at, enemy)
    elif enemy and math.dist(enemy.at, mind.task.start) <= LEASH_M:
        mind.fight(enemy)
    else:
        mind.roam(mind.task.start, STROLL_M, longest_rest_s=10)


def _pass_by(mind: Mind, order: Order) -> OrderStatus | None:
    """A place on the way that cannot be reached is left out."""
    while mind.task.passed < len(order.via or ()):
        walk = mind.go(Goal((order.via or ())[mind.task.passed]))
        if not (walk.arrived or walk.failure):
            return "under_way"
        mind.note(passed=mind.task.passed + 1, walk=Walk())
    return None


def _subject(mind: Mind, order: Order) -> tuple[Goal, Creature | None]:
    """Where the order points now, and at whom."""
    around = mind.around
    target = order.target or (DESIGNER if order.at is None and order.action in ("follow", "flee") else None)
    if target is None:
        return Goal(order.at or mind.task.start), None
    if target == mind.creature.id:
        raise _CannotError("the order is about itself")
    found = around.designers_avatar() if target == DESIGNER else around.find(target)
    if isinstance(found, Creature):
        return Goal(found.at, moves=True, within=COMPANY_STEPS), found
    if target == DESIGNER:
        at = (order.at if order.action == "go_to" else None) or around.habitat.designer or order.at or (0.0, 0.0)
        return Goal(at, within=COMPANY_STEPS), None
    if found is None:
        raise _CannotError("its target is no longer there")
    if found.path and not (is_deck(found) and order.at is None):
        return Goal(project_on_path(order.at or mind.task.start, found.path)[0], found), None
    return Goal(found.at, found), None


def _reach(mind: Mind, goal: Goal) -> OrderStatus:
    walk = mind.go(goal)
    if walk.failure:
        raise _CannotError(walk.failure)
    return "arrived" if walk.arrived else "under_way"


def _go_to(mind: Mind, order: Order) -> OrderStatus:
    if order.target is None and order.at is None:
        raise _CannotError("the order names no place")
    return _reach(mind, _subject(mind, order)[0])


def _follow(mind: Mind, order: Order) -> OrderStatus:
    goal, leader = _subject(mind, order)
    if leader and not leader.alive:
        raise _CannotError(f"{wording.the(leader.item)} is dead")
    return _reach(mind, goal)


def _guard(mind: Mind, order: Order) -> OrderStatus:
    goal, ward = _subject(mind, order)
    if mind.task.post and (enemy := mind.enemy_near(ward.at if ward else mind.task.post, WATCH_M)) and enemy != ward:
        mind.fight(enemy)
        return "arrived"
    status = _reach(mind, goal)
    if status == "arrived":
        mind.note(post=mind.creature.at)
    return status


def _attack(mind: Mind, order: Order) -> OrderStatus:
    goal, foe = _subject(mind, order)
    if goal.item and goal.item.family == "area":
        return _clear_out(mind, Goal(goal.item.at))
    if goal.item:
        raise _CannotError(f"{wording.the(goal.item)} is no creature, and cannot be hurt")
    if foe is None and order.target:
        if _reach(mind, goal) == "arrived":
            raise _CannotError("the designer has no avatar to attack")
        return "under_way"
    if foe is None:
        return _clear_out(mind, goal)
    if not foe.alive and order.at:
        return _clear_out(mind, Goal(order.at))
    if not foe.alive:
        mind.note(walk=Walk())
        return "done"
    if failure := mind.fight(foe):
        raise _CannotError(failure)
    return "under_way"


def _clear_out(mind: Mind, goal: Goal) -> OrderStatus:
    """To attack a place is to go there and fight every enemy."""
    if enemy := mind.enemy_near(goal.at, WATCH_M):
        mind.fight(enemy)
        return "under_way"
    return "done" if _reach(mind, goal) == "arrived" else "under_way"


def _flee(mind: Mind, order: Order) -> OrderStatus:
    goal, chaser = _subject(mind, order)
    size_m = radius_of(goal.item) if goal.item else 0
    if math.dist(mind.creature.at, goal.at) - size_m >= (UNSAFE_M if mind.task.status == "done" else SAFE_M):
        mind.note(walk=Walk(), whim=None)
        return "done"
    if not mind.run_from(goal.at, chaser if chaser and chaser.alive else None):
        raise _CannotError("it is cornered")
    return "under_way"


def _wander(mind: Mind, order: Order) -> OrderStatus:
    goal = _subject(mind, order)[0]
    if mind.task.post is None:
        if (order.target or order.at) and _reach(mind, goal) != "arrived":
            return "under_way"
        mind.note(post=mind.creature.at)
    radius_m = radius_of(goal.item) if goal.item and goal.item.family == "area" else WANDER_M
    if not mind.roam(goal.at, radius_m, longest_rest_s=3):
        raise _CannotError("it is shut in")
    return "under_way"


def _patrol(mind: Mind, order: Order) -> OrderStatus:
    if not is_monster(mind.creature) and (enemy := mind.enemy_near(mind.creature.at, NOTICE_M)):
        mind.fight(enemy)
        return "under_way"
    stops = _stops(mind, order)
    if mind.task.walk.stale:
        mind.note(missed=())
    if mind.around.tick < mind.task.rests_until:
        return "under_way"
    for _ in stops:
        task = mind.task
        index = (task.passed - len(order.via or ())) % len(stops)
        if index not in task.missed:
            walk = mind.go(stops[index])
            is_last_left = len(task.missed) == len(stops) - 1
            if not (walk.arrived or (walk.failure and walk.failure != HELD_UP)) or (walk.arrived and is_last_left):
                break
            mind.note(missed=(*task.missed, index) if walk.failure else task.missed, walk=Walk())
        mind.note(passed=task.passed + 1)
    if mind.task.missed:
        places = wording.listed([wording.position(stops[index].at) for index in sorted(mind.task.missed)[:3]])
        raise _CannotError(f"there is no way on foot to {places}")
    return "under_way"


def _stops(mind: Mind, order: Order) -> list[Goal]:
    """With one stop, a patrol goes between it and where it was ordered; with none, round that place."""
    start = mind.task.start
    points: list[Point] = [*([order.at] if order.at else []), *(order.path or ())]
    stops = [*([_subject(mind, order)[0]] if order.target and not order.at else []), *map(Goal, points)]
    if len(stops) == 1 and math.dist(stops[0].at, start) > BEAT_M:
        return [*stops, Goal(start)]
    centre = stops[0].at if stops else start
    return stops if len(stops) > 1 else [Goal(step(centre, heading, BEAT_M)) for heading in (0, 90, 180, 270)]


_ORDERS: dict[OrderAction, Callable[[Mind, Order], OrderStatus]] = {
    "go_to": _go_to,
    "follow": _follow,
    "guard": _guard,
    "patrol": _patrol,
    "attack": _attack,
    "flee": _flee,
    "wander": _wander,
}
