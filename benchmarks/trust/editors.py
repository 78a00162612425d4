"""Many editors in one world: no 5xx, no lost update, a short write-ahead log, and how long they wait.

    python -m benchmarks.trust.editors [--editors 50] [--seconds 300] [--pause 1] [--on sqlite postgresql]

`worldwright serve` runs once on SQLite and twice on PostgreSQL, with a generated world. Each editor pauses for up to
`--pause` seconds, then does one of DEEDS, and keeps their own account of what the world must hold.
"""

import random
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

import worldwright
from benchmarks.trust.databases import command_line, throwaway
from benchmarks.trust.servers import Answer, Line, ready_server

DEEDS = {"create": 25, "move": 20, "sign": 15, "undo": 10, "count": 4, "look": 25, "say": 1}
"""`sign` sets one's own attribute on a shared board; `count` reads a shared number and writes it back plus one."""
EDITORS_A_BOARD = 25
SPREAD_M = 1_000

Account = dict[str, Any]
"""By object, the place of one's own, or one's attribute on the board."""


@dataclass
class Shift:
    waits_s: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    statuses: Counter[int] = field(default_factory=Counter)
    versions: list[int] = field(default_factory=list)
    counted: list[int] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    log_bytes: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Editor:
    def __init__(self, number: int, line: Line, board: str, counter: str, shift: Shift) -> None:
        self.name, self.board, self.accounts = f"editor{number}", board, [Account()]
        self._line, self._counter, self._shift, self._dice = line, counter, shift, random.Random(number)
        self._home = self._dice.uniform(-SPREAD_M, SPREAD_M), self._dice.uniform(-SPREAD_M, SPREAD_M)

    def work(self, deeds: dict[str, int], until: float, pause_s: float) -> None:
        with closing(self._line):
            while time.monotonic() < until:
                time.sleep(self._dice.uniform(0, pause_s))
                getattr(self, self._dice.choices(list(deeds), list(deeds.values()))[0])()

    def create(self) -> None:
        at = self._near_home()
        if made := self._edit({"op": "create", "kind": self._dice.choice(("house", "tree", "lamp")), "at": at}):
            self.accounts.append(self.accounts[-1] | {made["created"][0]: at})

    def move(self) -> None:
        if own := sorted(self.accounts[-1].keys() - {self.board}):
            chosen, at = self._dice.choice(own), self._near_home()
            if self._edit({"op": "update", "id": chosen, "at": at}):
                self.accounts.append(self.accounts[-1] | {chosen: at})

    def sign(self) -> None:
        mark = self._dice.randrange(10**9)
        if self._edit({"op": "update", "id": self.board, "attributes": {self.name: mark}}):
            self.accounts.append(self.accounts[-1] | {self.board: mark})

    def undo(self) -> None:
        if len(self.accounts) > 1 and self._write("undo", "/undo", author=self.name):
            self.accounts.pop()

    def count(self) -> None:
        version = self._ask("read", "").body["version"]
        seen = self._ask("read", f"/objects/{self._counter}?version={version}").body["attributes"]["count"]
        edits = [{"op": "update", "id": self._counter, "attributes": {"count": seen + 1}}]
        if self._write("edit", "/edits", edits=edits, expected_version=version, author="counter"):
            self._shift.counted.append(seen + 1)

    def look(self) -> None:
        x, y = self._near_home()
        self._ask("look", f"/objects?bbox={x - 16},{y - 16},{x + 16},{y + 16}")

    def say(self) -> None:
        context = {"cursor": self._near_home()}
        if made := self._write("command", "/commands", text="put a well here", context=context, author=self.name):
            well = made["created"][0]
            self.accounts.append(self.accounts[-1] | {well: self._ask("read", f"/objects/{well}").body["at"]})

    def _near_home(self) -> list[float]:
        return [round(middle + self._dice.uniform(-60, 60), 2) for middle in self._home]

    def _edit(self, edit: dict[str, Any]) -> Any:
        return self._write("edit", "/edits", edits=[edit], author=self.name)

    def _write(self, sort: str, path: str, **body: Any) -> Any:
        status, outcome = self._ask(sort, path, body)
        if status == 200 and outcome["status"] == "applied":
            self._shift.versions.append(outcome["version"])
            return outcome
        if not (sort == "command" and status == 200) and not ("expected_version" in body and status == 409):
            self._shift.faults.append(f"{path} was answered {status}: {outcome}")
        return None

    def _ask(self, sort: str, path: str, body: dict[str, Any] | None = None) -> Answer:
        started = time.perf_counter()
        answer = self._line.get(path) if body is None else self._line.post(path, **body)
        with self._shift.lock:
            self._shift.waits_s[sort].append(time.perf_counter() - started)
            self._shift.statuses[answer.status] += 1
        return answer


def work_a_shift(
    db: str, ports: Sequence[int], editors: int, seconds: float, pause_s: float, deeds: dict[str, int], **recipe: Any
) -> Shift:
    shift = Shift()
    with worldwright.Studio(db) as studio, ThreadPoolExecutor(editors) as pool:
        world, sign = studio.create("Shift", seed=7, **recipe), {"op": "create", "kind": "sign", "at": (0, 0)}
        counter, *boards = world.edit(
            sign | {"attributes": {"count": 0}}, *[sign] * (editors // EDITORS_A_BOARD + 1), author="counter"
        ).created
        team = [
            Editor(
                number, Line(ports[number % len(ports)], world.id), boards[number // EDITORS_A_BOARD], counter, shift
            )
            for number in range(editors)
        ]
        working = [pool.submit(editor.work, deeds, time.monotonic() + seconds, pause_s) for editor in team]
        while not all(each.done() for each in working):
            time.sleep(0.05)
            with suppress(OSError):
                shift.log_bytes = max(shift.log_bytes, Path(f"{db.removeprefix('sqlite:///')}-wal").stat().st_size)
        shift.faults += [repr(error) for each in working if (error := each.exception())]
        _audit(world, team, counter, shift)
    return shift


def _audit(world: worldwright.World, team: Sequence[Editor], counter: str, shift: Shift) -> None:
    stored = {item.id: item for item in world.land().sources.features.objects(limit=10**6)}
    if sorted(shift.versions) != list(range(2, world.version + 1)):
        shift.faults.append("the versions that were acknowledged are not those of the log")
    if sorted(shift.counted) != list(range(1, stored.pop(counter).attributes["count"] + 1)):
        shift.faults.append("a count was lost")
    for editor in team:
        account = dict(editor.accounts[-1])
        if account.pop(editor.board, None) != stored[editor.board].attributes.get(editor.name):
            shift.faults.append(f"the mark of {editor.name} was lost")
        shift.faults += [
            f"{key} is not at {at}"
            for key, at in account.items()
            if key not in stored or list(stored.pop(key).at) != at
        ]
    shift.faults += [f"{item.id} is nobody's" for item in stored.values() if item.kind != "sign"]


def _report(shift: Shift, seconds: float) -> None:
    requests, failed = shift.statuses.total(), sum(count for status, count in shift.statuses.items() if status >= 500)
    print(
        f"  {requests:,} requests ({requests / seconds:.0f} a second), {len(shift.versions):,} versions, {failed} 5xx"
    )
    print(f"  {len(shift.counted):,} counts went through, and {shift.statuses[409]:,} were told 409")
    for sort, waits_s in {"all": list(chain(*shift.waits_s.values())), **shift.waits_s}.items():
        print("  {:8} p50 {:.0f} ms, p99 {:.0f} ms".format(sort, *1000 * np.percentile(waits_s, [50, 99])))
    if shift.log_bytes:
        print(f"  the write-ahead log reached {shift.log_bytes / 2**20:.1f} MiB")
    print(f"  {len(shift.faults)} faults", *shift.faults[:10], sep="\n    ", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--editors", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pause", type=float, default=1)
    options = parser.parse_args()
    for sort in options.on:
        with throwaway(sort) as db, ExitStack() as stack:
            urls = [stack.enter_context(ready_server(db)) for _ in range(1 if sort == "sqlite" else 2)]
            print(f"{sort}: {options.editors} editors on {len(urls)} servers for {options.seconds:g} s", flush=True)
            ports = [int(url.rpartition(":")[2]) for url in urls]
            shift = work_a_shift(db, ports, options.editors, options.seconds, options.pause, DEEDS)
        _report(shift, options.seconds)
        if shift.faults or max(shift.statuses) >= 500:
            sys.exit(1)


if __name__ == "__main__":
    main()
