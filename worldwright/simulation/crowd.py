"""Who is where, and who is up and about. Sleepers are read from the land only when someone comes near them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from logic_engine.world import Field
from world_record.geometry import TILE_M, Box, Cell
from worldwright.simulation.creature import Creature
from worldwright.simulation.habitat import Habitat

BLOCK_M = 8
_FACTION = int(Field.FACTION)
_BLOCKS_A_TILE = TILE_M // BLOCK_M


class Crowd:
    """Its listings come in no set order, so whoever chooses among them must sort."""

    def __init__(self, residents: Mapping[str, Creature], habitat: Habitat) -> None:
        self.residents: dict[str, Creature] = {}
        """Those that are no longer just as the land has them."""
        self.active: set[str] = set()
        self.avatars: set[str] = set()
        self.changes = 0
        self._habitat = habitat
        self._placed: dict[str, Cell] = {}
        self._blocks: defaultdict[Cell, dict[str, Creature]] = defaultdict(dict)
        self._factions: defaultdict[Cell, set[int]] = defaultdict(set)
        """Of all who have been in a block since it was last empty."""
        self._tiles_read: set[Cell] = set()
        for creature in residents.values():
            self.put(creature)

    def put(self, creature: Creature) -> None:
        creature_id, task = creature.item.id, creature.task
        self.residents[creature_id] = creature
        self.changes += 1
        if creature.is_avatar:
            self.avatars.add(creature_id)
        if not creature.alive:
            self._lift(creature_id)
            return
        self._place(creature)
        if creature.is_restless or creature.awake or task.is_open or task.walk.leg:
            self.active.add(creature_id)
        else:
            self.active.discard(creature_id)

    def forget(self, avatar_id: str) -> None:
        self._lift(avatar_id)
        self.residents.pop(avatar_id, None)
        self.avatars.discard(avatar_id)

    def is_taken(self, cell: Cell, by_other_than: Creature) -> bool:
        bodies = self._block((cell[0] // BLOCK_M, cell[1] // BLOCK_M))
        return any(body.cell == cell and body.number != by_other_than.number for body in bodies)

    def near(self, cell: Cell, reach: int) -> list[Creature]:
        """The living, up to `reach` cells off along either axis."""
        x, y = cell
        return [
            body
            for block in Box.around(cell, reach).cells(BLOCK_M)
            for body in self._block(block)
            if abs(body.cell[0] - x) <= reach and abs(body.cell[1] - y) <= reach
        ]

    def strangers_near(self, creature: Creature, reach: int) -> list[Creature]:
        """The living of other factions, up to `reach` cells off along either axis."""
        faction, box = creature.fields[_FACTION], Box.around(creature.cell, reach)
        for tile in set(box.cells()) - self._tiles_read:
            self._read(tile)
        own = {faction}
        mixed = [self._blocks[block] for block in box.cells(BLOCK_M) if self._factions.get(block, own) != own]
        return [
            body
            for some in mixed
            for body in some.values()
            if body.fields[_FACTION] != faction and box.holds(body.cell)
        ]

    def beside(self, cells: Iterable[Cell]) -> Iterator[Creature]:
        """The living in the blocks that come within half a block of any of the cells."""
        half = BLOCK_M // 2
        corners = {((x - half) // BLOCK_M, (y - half) // BLOCK_M) for x, y in cells}
        for block in {(x + east, y + north) for x, y in corners for east in (0, 1) for north in (0, 1)}:
            yield from self._block(block)

    def in_tiles(self, tiles: set[Cell]) -> list[Creature]:
        for tile in tiles - self._tiles_read:
            self._read(tile)
        return [
            body
            for (x, y), bodies in self._blocks.items()
            if (x // _BLOCKS_A_TILE, y // _BLOCKS_A_TILE) in tiles
            for body in bodies.values()
        ]

    def _block(self, block: Cell) -> Iterable[Creature]:
        tile = block[0] // _BLOCKS_A_TILE, block[1] // _BLOCKS_A_TILE
        if tile not in self._tiles_read:
            self._read(tile)
        return bodies.values() if (bodies := self._blocks.get(block)) else ()

    def _read(self, tile: Cell) -> None:
        for native in self._habitat.natives(tile):
            if native.alive and native.id not in self.residents:
                self._place(native)
        self._tiles_read.add(tile)

    def _place(self, creature: Creature) -> None:
        creature_id, block = creature.item.id, (creature.cell[0] // BLOCK_M, creature.cell[1] // BLOCK_M)
        if self._placed.get(creature_id) != block:
            self._lift(creature_id)
            self._placed[creature_id] = block
        self._blocks[block][creature_id] = creature
        self._factions[block].add(creature.fields[_FACTION])

    def _lift(self, creature_id: str) -> None:
        self.active.discard(creature_id)
        if (block := self._placed.pop(creature_id, None)) is not None:
            del self._blocks[block][creature_id]
            if not self._blocks[block]:
                del self._blocks[block], self._factions[block]
