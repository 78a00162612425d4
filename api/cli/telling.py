"""How the command line prints the history's answers."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from api.cli.terminal import busy, print_table, printable, remark
from world_record.errors import InputError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from worldwright.history import shapes
    from worldwright.history.replay.replaying import Stop

_SIGNS = {"added": "+", "changed": "~", "removed": "-"}


def either(answer: "BaseModel", as_json: bool, *lines: str) -> None:
    print(answer.model_dump_json() if as_json else "\n".join(map(printable, lines)), flush=True)


def draw(out: Path, picture: Callable[[], bytes]) -> None:
    if not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}")
    with busy("Drawing"):
        out.write_bytes(picture())
    remark(f"Wrote {out}.")


def checkpoints(named: Sequence["shapes.Checkpoint"], as_json: bool) -> None:
    if as_json:
        for each in named:
            either(each, as_json)
        return
    rows = [(each.name, each.version, each.tick, each.author or "", each.note or "") for each in named]
    print_table(("name", "version", "tick", "author", "note"), rows, "No checkpoints yet.")


def diff(found: "shapes.Diff", as_json: bool) -> None:
    lines = [f"{_SIGNS[item.change]} {item.id}  {item.summary}" for item in found.items]
    before, after = (f"{side.name} version {side.version}" for side in (found.before, found.after))
    counts = f"{found.added:,} added, {found.changed:,} changed, {found.removed:,} removed"
    either(found, as_json, *lines, f"From {before} to {after}: {counts if lines else 'no difference'}.")


def blame(found: "shapes.Blame", as_json: bool) -> None:
    if subject := found.subject:
        state = ("generated" if found.generated else "made by hand") + ("" if found.exists else ", and gone")
        lines = [f"{subject.name or subject.kind} ({subject.id}): {state}."]
    else:
        lines = [f"Here now: {', '.join(each.name or each.id for each in found.standing) or 'nothing'}."]
    for touch in found.items:
        attributes = [name for name, version in found.attributes.items() if version == touch.version]
        lines += ["", *_touch(touch), *([f"  last set  {', '.join(attributes)}"] if attributes else [])]
    lines += [] if found.items else [found.message]
    either(found, as_json, *lines, *(["", "There are older entries; --limit shows more."] if found.more else []))


def conflicts(listed: Sequence["shapes.Conflict"]) -> None:
    for each in listed:
        print(printable(f"{f'settled ({each.settled})' if each.settled else 'CONFLICT'}  {each.key}  {each.message}"))
    if not all(each.settled for each in listed):
        remark("Settle each with --ours KEY or --theirs KEY, or all with --prefer. Ours is the world as it is.")


def level(report: "shapes.LevelReport", as_json: bool) -> None:
    findings = [f"{each.problem.replace('_', ' '):<12} {each.message} [{each.id}]" for each in report.findings]
    walks = [
        f"{round(each.seconds) // 60:3}:{round(each.seconds) % 60:02} {each.metres:6,.0f} m  {_label(each)}"
        for each in report.walks
    ]
    box = ",".join(f"{edge:.0f}" for edge in report.bbox)
    sections = [findings, ["Walks, in minutes and seconds:", *walks] if walks else []]
    lines = [line for section in sections if section for line in (*section, "")]
    either(report, as_json, *lines, f"{report.summary} The box was {box}.")


def verdict(found: "shapes.Verdict") -> None:
    remark(printable(f"version {found.version}: {'holds' if found.holds else 'fails'} ({found.detail})"))


def bisection(found: "shapes.Bisection", as_json: bool) -> None:
    either(found, as_json, found.message, *(["", *_touch(found.culprit)] if found.culprit else []))


def stop(reached: "Stop", digest: str, as_json: bool) -> None:
    said = f"{reached.author}: {reached.text}" if reached.author else reached.text or "(time passes)"
    line = f"version {reached.version}  tick {reached.tick}  {digest[:8]}  {said}"
    print(json.dumps(reached._asdict() | {"digest": digest}) if as_json else printable(line), flush=True)


def rereadings(reread: Iterable["shapes.Rereading"], model: str, as_json: bool) -> None:
    count = unlike = 0
    for each in reread:
        count, unlike = count + 1, unlike + (not each.same)
        if as_json or not each.same:
            lines = f"  {each.model}: {each.stored}", f"  {model}: {each.reread}"
            either(each, as_json, f'version {each.version}: "{each.text}"', *lines)
    remark(printable(f"{model} reads {unlike:,} of {count:,} sentences differently."))


def _label(subject: "shapes.Subject") -> str:
    x, y = subject.at or (0, 0)
    return f"{subject.name or subject.kind} at ({x:.0f}, {y:.0f})"


def _touch(touch: "shapes.Touch") -> list[str]:
    from assistant.decision import Decision
    from assistant.training.evaluate import notation

    when = f"{touch.created_at.astimezone():%Y-%m-%d %H:%M}, tick {touch.tick:,}"
    fields = {
        "command": f"{touch.text} (reverts {touch.reverts})" if touch.reverts else touch.text,
        "did": touch.summary if touch.summary != touch.text else None,
        "decision": touch.decision and notation(Decision.model_validate(touch.decision)),
        "model": touch.model,
    }
    heading = f"version {touch.version}{f' by {touch.author}' if touch.author else ''}, {when}"
    return [heading, *(f"  {name:<9} {value}" for name, value in fields.items() if value)]
