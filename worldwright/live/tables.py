"""Tables of records, and JSON Merge Patches (RFC 7386) between them, each encoded once for all viewers."""

import itertools
import json
from collections.abc import Mapping
from typing import Any

encode = json.JSONEncoder(separators=(",", ":")).encode
_serials = itertools.count()


def without_nulls(value: Any) -> Any:
    """A merge patch takes null to mean "remove", so records hold none."""
    if not isinstance(value, dict):
        return value
    return {name: without_nulls(part) for name, part in value.items() if part is not None}


def difference(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    patch = dict.fromkeys(old.keys() - new.keys())
    for name, part in new.items():
        before = old.get(name)
        if before is part:
            continue
        if isinstance(before, dict) and isinstance(part, dict):
            if inner := difference(before, part):
                patch[name] = inner
        elif before != part or isinstance(before, bool) != isinstance(part, bool):  # to Python, 1 equals true
            patch[name] = part
    return patch


def merged(old: Any, patch: Any) -> Any:
    """Leaves `old` as it is, and shares with it whatever the patch does not touch."""
    if not isinstance(patch, dict):
        return patch
    new = dict(old) if isinstance(old, dict) else {}
    for name, part in patch.items():
        if part is None:
            new.pop(name, None)
        else:
            new[name] = merged(new.get(name), part) if isinstance(part, dict) else part
    return new


class Record:
    """One row of a table. It never changes."""

    __slots__ = ("_patches", "_serial", "_value", "key")

    def __init__(self, key: str, value: Any) -> None:
        self.key, self._value = key, value
        self._serial = next(_serials)
        self._patches: dict[int | None, str] = {}

    @property
    def value(self) -> Any:
        return self._value

    def since(self, old: "Record | None") -> str:
        """Its member of a patch, or "" if it is as it was."""
        start = old._serial if old else None
        if start not in self._patches:
            patch = self._patch(old)
            self._patches[start] = patch and f"{encode(self.key)}:{patch}"
        return self._patches[start]

    def _patch(self, old: "Record | None") -> str:
        patch = difference(old.value, self.value) if old else self.value
        is_unchanged = old and (patch == {} or (isinstance(patch, str) and patch == old.value))
        return "" if is_unchanged else encode(patch)


class Table:
    """It never changes."""

    def __init__(self, records: Mapping[str, Record]) -> None:
        self.records = records
        self._serial = next(_serials)
        self._last_patch: tuple[int | None, str] = (None, "")

    def since(self, old: "Table") -> str:
        """The patch from `old`, as JSON."""
        start, patch = self._last_patch
        if old is self:
            return "{}"
        if start != old._serial:
            before = old.records
            members = [new.since(before.get(key)) for key, new in self.records.items() if before.get(key) is not new]
            members += [f"{encode(key)}:null" for key in before.keys() - self.records.keys()]
            patch = "{" + ",".join(filter(None, members)) + "}"
            self._last_patch = old._serial, patch
        return patch


EMPTY = Table({})
