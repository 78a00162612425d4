"""Finds the entry after which a check fails."""

from collections.abc import Callable
from itertools import pairwise

from assistant.wording import listed
from world_record.errors import InputError
from worldwright.history.blame import touch_of
from worldwright.history.checks import Check
from worldwright.history.differences import seen_changes
from worldwright.history.shapes import Bisection, Verdict
from worldwright.history.world_at import WorldAt

ALL_TRIED = 32
"""A check may fail, hold and fail again, which halving cannot see. So this many versions are tried one by one."""
MOST_TRIED = 400
"""Of versions spread evenly, in the search for one in which the check holds at all."""
MOST_NAMED = 5


class Bisector:
    def __init__(self, newest: WorldAt, check: Check, progress: Callable[[Verdict], None] | None) -> None:
        self._newest, self._check, self._progress = newest, check, progress
        self._tried: dict[int, Verdict] = {}

    def search(self, good: int | None, bad: int, *, first: bool) -> Bisection:
        """The failure that lasts until `bad`. If the check holds there, or with `first`, its earliest failure."""
        oldest = good or 0
        if good is not None and good >= bad:
            raise InputError(f"the good version, {good}, must come before the bad one, {bad}")
        if good is not None and not self._holds(good):
            raise InputError(f"the check does not hold at version {good}, given as good: {self._tried[good].detail}")
        if first or self._holds(bad):
            failing = self._earliest_failure(oldest, bad)
            if failing is not None and not first:  # it was mended, and perhaps more than once
                for version in _spread(failing, bad):
                    self._holds(version)
            return self._result(failing, oldest, bad)
        holding = self._last_holding(oldest, bad)
        if bad - oldest <= ALL_TRIED:
            self._earliest_failure(oldest, bad)
        return self._result(None if holding is None else self._narrowed(holding), oldest, bad)

    def _holds(self, version: int) -> bool:
        if version not in self._tried:
            holds, detail = self._check(self._newest.at(version))
            self._tried[version] = Verdict(version=version, holds=holds, detail=detail)
            if self._progress:
                self._progress(self._tried[version])
        return self._tried[version].holds

    def _last_holding(self, oldest: int, bad: int) -> int | None:
        """Backwards in doubling strides, and then in ever finer gaps."""
        strides = range(1, bad - oldest) if bad - oldest <= ALL_TRIED else [2**n for n in range(bad.bit_length())]
        spread = sorted(enumerate(_spread(oldest, bad)), key=lambda pair: (pair[0] & -pair[0], pair[0]), reverse=True)
        versions = [bad - stride for stride in strides if bad - stride > oldest]
        return next(filter(self._holds, [*versions, oldest, *(version for _, version in spread)]), None)

    def _earliest_failure(self, oldest: int, bad: int) -> int | None:
        holding = None
        for version in _spread(oldest, bad):
            if self._holds(version):
                holding = version
            elif holding is not None:
                return self._narrowed(holding)
        return None

    def _narrowed(self, holding: int) -> int:
        failing = min(version for version, verdict in self._tried.items() if version > holding and not verdict.holds)
        while failing - holding > 1:
            middle = (holding + failing) // 2
            holding, failing = (middle, failing) if self._holds(middle) else (holding, middle)
        return failing

    def _result(self, version: int | None, oldest: int, bad: int) -> Bisection:
        tried = [self._tried[each] for each in sorted(self._tried)]
        among = f"of the {len(tried):,} versions tried from {oldest} to {bad}"
        if version is None and not tried[-1].holds:
            message = f"The check holds in none {among}: {tried[-1].detail}."
            return Bisection(status="never_holds", message=message, culprit=None, tried=tried)
        if version is None:
            since = next(verdict.version for verdict in tried if verdict.holds)
            message = f"The check holds from version {since} on, in each {among}: {tried[-1].detail}."
            return Bisection(status="always_holds", message=message, culprit=None, tried=tried)
        after = self._newest.at(version)
        culprit = touch_of(after.entry(), seen_changes(after.at(version - 1), after))
        who = f" by {culprit.author}" if culprit.author else ""
        said, detail = culprit.text.rstrip("."), self._tried[version].detail.rstrip(".")
        message = f'The check fails after version {version}{who}, "{said}": {detail}.'
        breaks = [b.version for a, b in pairwise(tried) if a.holds and not b.holds]
        if breaks[0] < version:
            message += f" It had also failed after version {breaks[0]}, and then held again."
        if mended := next((each.version for each in tried if each.holds and each.version > version), None):
            message += f" It holds again at version {mended}."
        if later := [str(each) for each in breaks if each > version]:
            message += f" It fails anew at version {listed(later[:MOST_NAMED])}."
        if later and self._holds(bad):
            message += f" At version {bad} it holds."
        return Bisection(status="found", message=message, culprit=culprit, tried=tried)


def _spread(oldest: int, newest: int) -> list[int]:
    return [*range(oldest, newest, (newest - oldest) // MOST_TRIED + 1), newest]
