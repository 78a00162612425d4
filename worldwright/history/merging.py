"""Merges a fork and reverts an old version. Both bring changes in three ways, and list what clashes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from assistant import wording
from assistant.replies import attribute, report
from world_record.draft import RANKS_PER_VERSION, Draft
from world_record.edits import Revert
from world_record.errors import InputError, LimitError
from world_record.features import Feature, Prefab, WorldObject
from world_record.reach import tiles_changed
from world_record.store.log import Cause, Step
from worldwright.history.asking import Settling
from worldwright.history.shapes import Conflict, Side
from worldwright.history.three_way import EXISTS, PLACE, Clash, ThreeWay
from worldwright.history.world_at import WorldAt, subject_of
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal, Proposer
from worldwright.snapshot import Snapshot

AUTHORS_NAMED = 20


@dataclass
class Settlement:
    """Decides clashes as the designer asked, and keeps the list of them."""

    asked: Settling
    describe: Callable[[Clash], str]
    conflicts: list[Conflict] = field(default_factory=list)

    def __call__(self, clash: Clash) -> Side:
        subject = subject_of(clash.subject)
        key = f"{subject.id}:{clash.attribute}"
        side = self.asked.resolutions.get(key) or self.asked.resolutions.get(subject.id) or self.asked.prefer
        told = {"key": key, "attribute": clash.attribute, "message": self.describe(clash), "settled": side}
        self.conflicts.append(Conflict(**dict(subject), **clash.values._asdict(), **told))
        return side or "ours"

    def question(self, version: int) -> Proposal | None:
        """None once everything is settled."""
        known = {name for conflict in self.conflicts for name in (conflict.key, conflict.id)}
        if stray := sorted(self.asked.resolutions.keys() - known):
            raise InputError(f"there is no conflict {stray[0][:80]!r}; ask without resolutions to list them")
        unsettled = [conflict for conflict in self.conflicts if not conflict.settled]
        if not unsettled:
            return None
        others = f" And {len(unsettled) - 1:,} more." if len(unsettled) > 1 else ""
        message = f"Nothing changed, as there is a conflict to settle. {unsettled[0].message}{others}"
        return _unchanged("needs_clarification", message, version, conflicts=self.conflicts)


def merge(ours: WorldAt, theirs: WorldAt, now: Snapshot, cause: Cause, settling: Settling) -> Proposal:
    shared, source = ours.parted_from(theirs), repr(theirs.world.name)
    if theirs.world.name == ours.world.name:
        source = f"{source} ({theirs.world.id})"
    base = _merge_base(ours, theirs, shared)
    settlement = Settlement(settling, lambda clash: _describe(clash, "here", f"in {source}"))
    writes = ThreeWay(base, ours, theirs, settlement).writes()
    if question := settlement.question(ours.version):
        return question
    if not (writes or settlement.conflicts):
        return _unchanged("answered", f"There is nothing new in {source} to merge.", ours.version)
    first = 1 + (base.version if base.world.key == theirs.world.key else shared)
    authors = dict.fromkeys(row["author"] for row in theirs.chronicle.rows(first, "author") if row["author"])
    noted = {"world": theirs.world.id, "name": theirs.world.name, "version": theirs.version}
    noted |= {"digest": theirs.chronicle.digest(theirs.version), "authors": list(authors)[:AUTHORS_NAMED]}
    draft = _drafted(now, writes, shared)
    return _proposal(now, draft, f"Merged {source} up to version {theirs.version}.", cause, settlement, merged=noted)


def revert(ours: WorldAt, version: int, now: Snapshot, cause: Cause, settling: Settling) -> Proposal:
    """A merge of the version before, with the reverted one as the base."""
    entry = ours.entry(version)

    def describe(clash: Clash) -> str:
        since = [each for each, _ in ours.chronicle.states(clash.subject.id) if each > version]
        later = ours.entry(since[-1]) if since else None
        by = f" by {later.author}" if later and later.author else ""
        last = f" It was last changed{by} in version {later.version}." if later else ""
        return _describe(clash, "now", f"without version {version}") + last

    settlement = Settlement(settling, describe)
    writes = ThreeWay(ours.at(version), ours, ours.at(version - 1), settlement).writes()
    if question := settlement.question(ours.version):
        return question
    if not writes:
        message = f"Nothing changed: nothing of version {version} is left to take back."
        return _unchanged("answered", message, ours.version, conflicts=settlement.conflicts)
    title = f"Reverted version {version}."
    if settlement.conflicts or not all(patch.still_holds(ours.features.get(patch.id)) for patch in entry.changes):
        return _proposal(now, _drafted(now, writes, version), title, cause, settlement, reverted=version)
    # The typed edit also puts a creature back where it had walked to before that version moved it.
    plain = Proposer(ours.services.store, ours.world, now).edit([Revert(version=version)], cause)
    (step,), message = plain.steps, f"{title} {plain.outcome.message}"
    titled = step._replace(cause=step.cause.model_copy(update={"text": message}))
    return plain.telling(message=message).model_copy(update={"steps": [titled]})


def _merge_base(ours: WorldAt, theirs: WorldAt, shared: int) -> WorldAt:
    """The last version of either side that the other has taken in, or else the one at which they parted."""
    taken, given = _last_merge(ours, theirs, shared), _last_merge(theirs, ours, shared)
    if given and not (taken and given["version"] < taken["made"]):
        return ours.at(given["version"])
    return theirs.at(taken["version"] if taken else shared)


def _last_merge(into: WorldAt, source: WorldAt, shared: int) -> dict[str, Any] | None:
    """The source is known by its digest, so a copy that has been through an archive is known too."""
    merges = into.chronicle.standing_merges(shared + 1)
    newest_first = sorted(merges, key=lambda noted: noted["version"], reverse=True)
    held = (noted for noted in newest_first if source.chronicle.holds(noted["version"], noted["digest"]))
    return next((noted for noted in held if noted["version"] > shared), None)


def _drafted(now: Snapshot, writes: Mapping[str, Feature | None], shared: int) -> Draft:
    """What was made after the two sides parted is ranked anew, in its order, on top of all that is here."""
    draft = now.draft.copy()
    newer = sorted({each.rank for each in writes.values() if each and each.rank > shared * RANKS_PER_VERSION})
    if len(newer) >= RANKS_PER_VERSION:
        raise LimitError(f"one merge brings in under {RANKS_PER_VERSION:,} objects; merge an earlier version first")
    ranks = {rank: now.version * RANKS_PER_VERSION + number for number, rank in enumerate(newer, start=1)}
    for feature_id, feature in writes.items():
        if feature:
            present = draft.get(feature_id)
            rank = present.rank if present and present.type == feature.type else ranks.get(feature.rank, feature.rank)
            feature = feature.model_copy(update={"rank": rank})
        draft.write(feature_id, feature)
    return draft


def _proposal(now: Snapshot, draft: Draft, title: str, cause: Cause, settlement: Settlement, **noted: Any) -> Proposal:
    stored = draft.changes()
    step = Step("edit", cause, stored)
    seen = now.changes_until(now.following(draft, [step]), (change.id for change in stored))
    message = f"{title} {report(seen)}"
    if settled := {conflict.key: conflict.settled for conflict in settlement.conflicts}:
        message, noted = f"{message} Conflicts settled: {len(settled):,}.", noted | {"settled": settled}
    outcome = Outcome.applied(message, now.version + 1, seen, tiles_changed(stored, draft))
    step = step._replace(cause=cause.model_copy(update={"text": message, "context": noted}))
    return Proposal(outcome=outcome, steps=[step]).telling(conflicts=settlement.conflicts)


def _unchanged(status: Literal["answered", "needs_clarification"], message: str, version: int, **more: Any) -> Proposal:
    return Proposal(outcome=Outcome(status=status, message=message, version=version, **more))


def _describe(clash: Clash, our_side: str, their_side: str) -> str:
    subject, (_, ours, theirs) = clash.subject, clash.values
    if isinstance(subject, Prefab):
        label = f"the prefab {subject.name}"
    elif isinstance(subject, WorldObject):
        label = subject.name or f"the {wording.kind_word(subject.kind)} at {wording.position(subject.at)}"
    else:
        label = f"the {subject.type} {subject.id}"
    ours, theirs = (_value(clash.attribute, value, subject) for value in (ours, theirs))
    return wording.sentence(f"{label}: {ours} {our_side}, but {theirs} {their_side}")


def _value(name: str, value: Any, subject: Feature) -> str:
    if name == EXISTS:
        is_area = isinstance(subject, WorldObject) and subject.family == "area"
        return "gone" if not value else "changed, or with changed members," if is_area else "changed"
    if name == PLACE:
        ends = [wording.position(point) for point in (value["path"] or [value["at"]])]
        return f"from {ends[0]} to {ends[-1]} in {len(ends)} points" if value["path"] else f"at {ends[0]}"
    if name == "parts":
        return f"{len(value)} parts"
    if name == "locked":
        return "locked" if value else "unlocked"
    return attribute(name, value)
