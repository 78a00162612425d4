"""`kill -9` during concurrent writes: every acknowledged edit must be there exactly once, and none by halves.

    python -m benchmarks.trust.crashes [--kills 200] [--on sqlite postgresql]

Eight writers send batches of three objects to two servers on one database. In each round one server is killed at a
random moment, and in every other round the second too, which leaves the database to recover on its own. A writer whose
connection drops either sends the batch again under its idempotency key, or gives it up.
"""

import random
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import worldwright
from benchmarks.trust.databases import command_line, throwaway
from benchmarks.trust.servers import DROPPED, PATIENCE_S, Line, Server
from world_record.features import WorldObject
from world_record.geometry import Box

WRITERS = 8
PARTS = 3
WRITES_A_ROUND = 6
JITTER_S = 0.03


@dataclass
class Tally:
    acknowledged: dict[str, int] = field(default_factory=dict)
    """By batch, the version that the answer named."""
    cut_off: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)
    unacknowledged_and_whole: int = 0


class Siege:
    def __init__(self, db: str, world_id: str) -> None:
        self.tally, self.servers = Tally(), [Server(db), Server(db)]
        self._db, self._world_id = db, world_id
        self._served: Counter[int] = Counter()
        self._over = threading.Event()

    def run(self, kills: int, seed: int) -> Tally:
        dice = random.Random(seed)
        with ThreadPoolExecutor(WRITERS) as pool:
            writers = [pool.submit(self._write, number, random.Random(seed + number)) for number in range(WRITERS)]
            try:
                for round_ in range(kills):
                    victims = dice.sample(range(2), 1 + round_ % 2)
                    self._await_writes(self.servers[victims[0]])
                    time.sleep(dice.uniform(0, JITTER_S))
                    for victim in victims:
                        self.servers[victim].kill()
                    for victim in victims:
                        self.servers[victim] = Server(self._db)
            finally:
                self._over.set()
                for server in self.servers:
                    server.kill()
            for writer in writers:
                writer.result()
        return self.tally

    def _await_writes(self, server: Server) -> None:
        wanted, deadline = self._served[server.port] + WRITES_A_ROUND, time.monotonic() + PATIENCE_S
        while self._served[server.port] < wanted:
            if time.monotonic() > deadline:
                raise TimeoutError(f"a restarted server takes no writes; faults so far: {self.tally.faults[:3]}")
            time.sleep(0.005)

    def _write(self, writer: int, dice: random.Random) -> None:
        for number in count():
            name, x = f"{writer}-{number}", dice.uniform(-50_000, 50_000)
            edits = [{"op": "create", "kind": "rock", "name": name, "at": [x, 300 * part]} for part in range(PARTS)]
            while not self._over.is_set():
                if self._send(dice.choice(self.servers).port, name, edits) or dice.random() < 0.25:
                    break
            else:
                return

    def _send(self, port: int, name: str, edits: list[dict[str, Any]]) -> bool:
        try:
            with closing(Line(port, self._world_id)) as line:
                status, body = line.post("/edits", name, edits=edits)
        except ConnectionRefusedError:
            time.sleep(0.05)
            return False
        except DROPPED:
            self.tally.cut_off.add(name)
            return False
        if status == 200:
            self.tally.acknowledged[name] = body["version"]
            self._served[port] += 1
        else:
            self.tally.faults.append(f"{name} was answered {status}: {body}")
        return True


def audit(db: str, world_id: str, tally: Tally) -> None:
    """Holds the answers, the log and the projection against each other."""
    with worldwright.Studio(db) as studio:
        world, logged = studio.get(world_id), defaultdict[str, list[int]](list)
        entries = list(world.history())
        for entry in entries:
            logged[entry.edits[0]["name"]].append(entry.version)
        found = world.land().sources.features.touching(Box.around((0, 0), 60_000))
        standing = Counter(str(item.name) for item in found if isinstance(item, WorldObject))
        if [entry.version for entry in entries] != list(range(1, world.version + 1)):
            tally.faults.append("the log has gaps")
        if divergence := world.replay().divergence:
            tally.faults.append(f"the replay diverges: {divergence}")
    for name in logged.keys() | standing.keys() | tally.acknowledged.keys():
        if len(logged[name]) != 1 or standing[name] != PARTS:
            tally.faults.append(f"{name} is at the versions {logged[name]}, with {standing[name]} of {PARTS} objects")
        elif name not in tally.acknowledged:
            tally.unacknowledged_and_whole += 1
        elif logged[name] != [tally.acknowledged[name]]:
            tally.faults.append(f"{name} was acknowledged at {tally.acknowledged[name]}, and is at {logged[name]}")


def besiege(db: str, kills: int, seed: int = 0) -> Tally:
    with worldwright.Studio(db) as studio:
        world_id = studio.create("Siege", seed=1, preset="blank").id
    tally = Siege(db, world_id).run(kills, seed)
    audit(db, world_id, tally)
    return tally


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for sort in options.on:
        with throwaway(sort) as db:
            tally = besiege(db, options.kills, options.seed)
        print(f"{sort}: {options.kills} rounds of kills, {len(tally.acknowledged):,} batches acknowledged")
        sent_again = tally.cut_off & tally.acknowledged.keys()
        print(f"  {len(tally.cut_off):,} were cut off; {len(sent_again):,} of those got through again")
        print(f"  {tally.unacknowledged_and_whole:,} that were given up had been committed, whole")
        print(f"  {len(tally.faults)} faults", *tally.faults[:10], sep="\n    ", flush=True)
        if tally.faults:
            sys.exit(1)


if __name__ == "__main__":
    main()
