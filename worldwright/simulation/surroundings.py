"""What creatures know of the world while they make up their minds in one tick."""

from dataclasses import dataclass

from world_record.features import WorldObject
from worldwright.simulation.creature import Creature
from worldwright.simulation.crowd import Crowd
from worldwright.simulation.habitat import Habitat

FAR_SEARCHES_A_TICK = 2


@dataclass
class Surroundings:
    habitat: Habitat
    crowd: Crowd
    tick: int
    far_searches_left: int = FAR_SEARCHES_A_TICK
    """Of routes across tiles. Whoever finds none left asks again at its next turn."""

    def find(self, object_id: str) -> Creature | WorldObject | None:
        if resident := self.crowd.residents.get(object_id):
            return None if resident.removed else resident
        item = self.habitat.find(object_id)
        return Creature.of(item) if item and item.family == "creature" else item

    def designers_avatar(self) -> Creature | None:
        """The one that joined as the designer, or else the oldest."""
        avatars = (self.crowd.residents[avatar_id] for avatar_id in self.crowd.avatars)
        living = [avatar for avatar in avatars if avatar.alive]
        return min(living, key=lambda each: (not each.item.attributes.get("designer"), each.item.rank), default=None)
