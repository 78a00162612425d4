"""What creatures say about their orders. Each says a thing once, and not every time that it catches up again."""

from assistant.wording import position, sentence, the
from world_record.creatures import Report
from worldwright.simulation.creature import Creature

_DEEDS = {"go_to": "get there", "guard": "take up the post", "patrol": "walk the whole beat"}
_ARRIVALS = {"guard": "stands guard", "follow": "has caught up"}
_ENDINGS = {"attack": "has won the fight", "flee": "has got away"}


def news(creature: Creature, tick: int) -> Report | None:
    task = creature.task
    if task.order is None or task.status == task.told or (task.status == "under_way" and task.told != "blocked"):
        return None
    action, where = task.order.action, position(creature.at)
    ending = "sees no enemy left" if action == "attack" and not task.order.target else _ENDINGS.get(action)
    said = {
        "under_way": "has found a way, and goes on",
        "arrived": f"{_ARRIVALS.get(action, 'has arrived')} at {where}",
        "done": f"{ending}, and is at {where}",
        "blocked": f"cannot {_DEEDS.get(action, action)}: {task.reason}",
    }[task.status]
    return Report(tick=tick, creature=creature.id, status=task.status, message=sentence(f"{the(creature.item)} {said}"))


def death(creature: Creature, tick: int) -> Report:
    message = sentence(f"{the(creature.item)} has died at {position(creature.at)}")
    return Report(tick=tick, creature=creature.id, status="died", message=message)
