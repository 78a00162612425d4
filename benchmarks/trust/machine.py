"""A Hypothesis state machine: edits, undo, redo, revert, fork, merge, eviction and restarts against a plain model.

    python -m benchmarks.trust.machine [--examples 200] [--steps 60] [--on sqlite postgresql]

Three authors work through two Studios that share only the database.
"""

from collections import Counter
from itertools import product
from typing import Any

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

import worldwright
from benchmarks.trust.databases import command_line, throwaway
from benchmarks.trust.plain_world import PlainWorld, Things
from worldwright.world import World

AREA = (0, 0, 400, 100)
PICKS = st.integers(0, 50)
NAMES = ("ana", "bo", None)
AUTHORS = st.sampled_from(NAMES)
OPS = st.lists(st.tuples(st.integers(0, 5), PICKS), min_size=1, max_size=3)
SIDES = st.sampled_from([None, "ours", "theirs"])


class Machine(RuleBasedStateMachine):
    def __init__(self, db: str, seen: Counter[str]) -> None:
        super().__init__()
        self._db, self._seen, self._serial = db, seen, 0
        self._studios = [self._open(), self._open()]
        self._models = [PlainWorld(self._studios[0].create("Root", seed=1, preset="blank").id)]
        self._digests: dict[tuple[str, int], str] = {}

    def teardown(self) -> None:
        for model in self._models:
            self._agree(model, 0)
        for studio in self._studios:
            studio.close()

    @initialize(edits=st.lists(st.tuples(PICKS, AUTHORS, OPS), min_size=4, max_size=6))
    def begin(self, edits: list[tuple[int, str | None, list[tuple[int, int]]]]) -> None:
        """Hypothesis leaves some rules out of each story, and without these most would have nothing to work on."""
        self.edit(*edits[0])
        self.fork(0, 0)
        for each in edits[1:]:
            self.edit(*each)

    @rule(pick=PICKS, author=AUTHORS, ops=OPS)
    def edit(self, pick: int, author: str | None, ops: list[tuple[int, int]]) -> None:
        model, world = self._choose(pick)
        things, edits, made = dict(model.things), list[dict[str, Any]](), []
        for op, which in ops:
            self._serial += 1  # no value comes twice, so that every edit changes something
            at = (self._serial * 37 % 399 + 0.5, self._serial / 100)
            key = sorted(things)[which % len(things)] if things else None
            if key is None or op == 0:
                edits.append({"op": "create", "kind": "tower", "at": at})
                made.append({"at": at})
            elif op == 1:
                edits.append({"op": "remove", "id": key})
                del things[key]
            else:
                change: dict[str, Any] = {"at": at} if op == 2 else {f"note{op % 2}": self._serial}
                edits.append({"op": "update", "id": key} | (change if op == 2 else {"attributes": change}))
                things[key] = things[key] | change
        created = world.edit(*edits, author=author).created
        model.edit(things | dict(zip(created, made, strict=True)), author)
        self._note("edit", "applied", model, pick)

    @rule(pick=PICKS, author=AUTHORS, steps=st.integers(1, 3), action=st.sampled_from(["redo", "undo"]))
    def undo_or_redo(self, pick: int, author: str | None, steps: int, action: str) -> None:
        model, world = self._choose(pick)
        if pick % 8 != 7:  # as a rule, somebody who has something to take back
            wishes = product((action, "undo", "redo"), (author, *NAMES))
            action, author = next((wish for wish in wishes if model.stacks(wish[1])[wish[0]]), (action, author))
        outcome = getattr(world, action)(steps, author=author)
        taken, is_blocked = model.take_back(action, steps, author)
        assert (outcome.status == "applied", "overwritten" in outcome.message) == (taken > 0, is_blocked)
        self._note(action, "blocked" if is_blocked else outcome.status, model, pick)

    @rule(pick=PICKS, author=AUTHORS, which=PICKS, prefer=SIDES)
    def revert(self, pick: int, author: str | None, which: int, prefer: Any) -> None:
        model, world = self._choose(pick)
        if model.version:
            version = model.version - which % model.version
            status = world.revert(version, prefer=prefer, author=author).status
            assert status == model.revert(version, prefer, author)
            self._note("revert", status, model, pick)

    @rule(pick=PICKS, back=st.integers(0, 3))
    def fork(self, pick: int, back: int) -> None:
        model, world = self._choose(pick)
        version = max(model.version - back, 0)
        self._models.append(model.fork(world.fork(version=version).id, version))
        self._note("fork", "applied", self._models[-1], pick)

    @rule(pick=PICKS, author=AUTHORS, prefer=SIDES)
    def merge(self, pick: int, author: str | None, prefer: Any) -> None:
        fork = self._models[1:][-1 - pick // 2 % min(2, len(self._models) - 1)]
        if (parent := fork.parent) and fork.has_plain_base:
            status = self._world(parent, pick).merge(fork.id, prefer=prefer, author=author).status
            assert status == parent.merge(fork, prefer, author)
            self._note("merge", status, parent, pick)

    @rule(pick=PICKS, restart=st.booleans())
    def evict_or_restart(self, pick: int, restart: bool) -> None:
        studio = self._studios[pick % 2]
        if restart:
            studio.close()
            self._studios[pick % 2] = self._open()
        else:
            _evict(studio)
        self._note("restart" if restart else "evict", "applied", self._choose(pick)[0], pick)

    def _open(self) -> worldwright.Studio:
        return worldwright.Studio(self._db, engine="reference")

    def _choose(self, pick: int) -> tuple[PlainWorld, World]:
        recent = [self._models[0], *self._models[1:][-2:]]
        model = recent[pick // 2 % len(recent)]
        return model, self._world(model, pick)

    def _world(self, model: PlainWorld, pick: int) -> World:
        return self._studios[pick % 2].get(model.id)

    def _note(self, deed: str, status: str, model: PlainWorld, pick: int) -> None:
        self._seen[f"{deed} {status}"] += 1
        self._agree(model, pick)

    def _agree(self, model: PlainWorld, pick: int) -> None:
        """Both Studios on the present, and one on an old version."""
        for world in (self._world(model, 0), self._world(model, 1)):
            assert (world.version, _things(world, None)) == (model.version, model.things)
        world, version = self._world(model, pick), pick % (model.version + 1)
        assert _things(world, version) == model.versions[version].things
        digest = world.tile(0, 0, version=version).digest
        assert self._digests.setdefault((model.id, version), digest) == digest


def _evict(studio: worldwright.Studio) -> None:
    """What a rush of other worlds would do to the caches."""
    services = studio._services
    for cache in (services.lives._recent, services.lives._frames, services.lands.caches._kept):
        cache.clear()


def _things(world: World, version: int | None) -> Things:
    return {item.id: {"at": item.at, **item.attributes} for item in world.objects(AREA, version=version)}


def explore(db: str, examples: int, steps: int, start: int = 0) -> Counter[str]:
    """Raises with the shortest story on which the two differ. Returns how often each deed had each result."""
    seen: Counter[str] = Counter()
    limits = settings(
        max_examples=examples,
        stateful_step_count=steps,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(start)(lambda: Machine(db, seen)), settings=limits)  # type: ignore[arg-type]
    return seen


def main() -> None:
    parser = command_line(__doc__)
    for name, default in (("examples", 200), ("steps", 60), ("seed", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    for sort in options.on:
        with throwaway(sort) as db:
            seen = explore(db, options.examples, options.steps, options.seed)
        print(f"{sort}: {seen.total():,} steps agree with the model")
        print("  " + ", ".join(f"{deed} {count:,}" for deed, count in sorted(seen.items())), flush=True)


if __name__ == "__main__":
    main()
