"""What the docs promise of a world's history, in dictionaries and tuples. It shares no code with the product."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Things = dict[str, dict[str, Any]]
"""By id, each object's place and attributes."""
Stacks = dict[str, tuple[int, ...]]
"""The versions that `undo` and `redo` would take back, the next one last."""


class Version(NamedTuple):
    things: Things
    names: tuple[str, ...]
    stacks: dict[str | None, Stacks]


@dataclass
class PlainWorld:
    id: str
    versions: list[Version] = field(default_factory=lambda: [Version({}, (), {})])
    parent: "PlainWorld | None" = None
    base: int = 0
    """Its last version that the parent has."""
    merged_at: int | None = None
    taken_back: set[int] = field(default_factory=set)

    @property
    def version(self) -> int:
        return len(self.versions) - 1

    @property
    def things(self) -> Things:
        return self.versions[-1].things

    @property
    def has_plain_base(self) -> bool:
        return self.parent is not None and not any(
            version >= (self.merged_at or 10**9) for version in self.parent.taken_back
        )

    def stacks(self, author: str | None) -> Stacks:
        return self.versions[-1].stacks.get(self._owner(author), {"undo": (), "redo": ()})

    def fork(self, fork_id: str, version: int) -> "PlainWorld":
        return PlainWorld(fork_id, self.versions[: version + 1], self, version)

    def edit(self, things: Things, author: str | None) -> None:
        self._append(things, author, {"undo": (*self.stacks(author)["undo"], self.version + 1), "redo": ()})

    def take_back(self, action: str, steps: int, author: str | None) -> tuple[int, bool]:
        """How many were taken back, and whether a colleague's change was in the way of the next."""
        other = "redo" if action == "undo" else "undo"
        for taken in range(steps):
            stacks = self.stacks(author)
            if not stacks[action]:
                return taken, False
            target = stacks[action][-1]
            things = _undone(self.versions[target - 1].things, self.versions[target].things, self.things)
            if things is None:
                return taken, True
            self.taken_back.add(target)
            self._append(things, author, {action: stacks[action][:-1], other: (*stacks[other], self.version + 1)})
        return steps, False

    def revert(self, version: int, prefer: str | None, author: str | None) -> str:
        before, after = (each.things for each in self.versions[version - 1 : version + 1])
        things, clashes = _three_ways(after, self.things, before, prefer)
        if clashes and not prefer:
            return "needs_clarification"
        if things == self.things:
            return "answered"
        self.taken_back.add(version)
        self.edit(things, author)
        return "applied"

    def merge(self, fork: "PlainWorld", prefer: str | None, author: str | None) -> str:
        things, clashes = _three_ways(fork.versions[fork.base].things, self.things, fork.things, prefer)
        if clashes and not prefer:
            return "needs_clarification"
        if things == self.things and not clashes:
            return "answered"
        self.edit(things, author)
        fork.base, fork.merged_at = fork.version, fork.merged_at or self.version
        return "applied"

    def _names(self, author: str | None) -> tuple[str, ...]:
        names = self.versions[-1].names
        return names if author is None or author in names else (*names, author)

    def _owner(self, author: str | None) -> str | None:
        """Until there is a second name, all is the first one's."""
        names = self._names(author)
        return "first" if len(names) < 2 or author == names[0] else author

    def _append(self, things: Things, author: str | None, stacks: Stacks) -> None:
        self.versions.append(
            Version(things, self._names(author), self.versions[-1].stacks | {self._owner(author): stacks})
        )


def _undone(before: Things, after: Things, now: Things) -> Things | None:
    """None unless everything that changed is still as it was left."""
    for key in before.keys() | after.keys():
        old, new, present = before.get(key), after.get(key), now.get(key)
        if old is not None and new is not None and present is not None:
            if any(old.get(name) != new.get(name) != present.get(name) for name in old | new):
                return None
        elif old != new != present:
            return None
    return _three_ways(after, now, before, None)[0]


def _three_ways(
    base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any], prefer: str | None
) -> tuple[Things, int]:
    merged, clashes = dict[str, Any](), 0
    for key in ours | theirs:
        old, our, their = base.get(key), ours.get(key), theirs.get(key)
        if their in (old, our) or our == old:
            merged[key] = their if our == old else our
        elif isinstance(our, dict) and isinstance(their, dict):
            merged[key], inner = _three_ways(old or {}, our, their, prefer)
            clashes += inner
        else:
            merged[key], clashes = their if prefer == "theirs" else our, clashes + 1
    return {key: value for key, value in merged.items() if value is not None}, clashes
