"""Pictures of history: a difference, a level check, a time-lapse."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from assistant.walking_time import duration
from renderer import difference as drawing
from renderer.canvas import circle
from renderer.difference import AMBER, BLUE, GREEN, PURPLE, RED, Mark
from renderer.frame import Frame
from renderer.palette import INK
from world_record.errors import InputError
from world_record.features import Change, Feature, Stroke, WorldObject
from world_record.geometry import Box
from world_record.reach import hull
from worldwright.history.asking import View
from worldwright.history.differences import box_of, seen_changes, sort_of, stored_changes
from worldwright.history.levels import PROBLEM_WORDS, Survey
from worldwright.history.naming import designers_place
from worldwright.history.replay.replaying import Replay, Stop
from worldwright.history.world_at import WorldAt
from worldwright.inputs import MapView, checking
from worldwright.picturing.video import check_video, write_video
from worldwright.simulation.frame import Presence

SPANS_M = (160, 6_000)
"""The least and the most that a picture frames by itself."""
FRAMED_VERSIONS = 2_000
FRAME_MS, LAST_FRAME_MS = 330, 2_000
VIDEO_FRAME_MS = 66
TIME_LAPSES = {".gif": "GIF", ".webp": "WEBP", ".png": "PNG", ".mp4": "MP4"}
_CHANGE_COLORS = {"added": GREEN, "changed": AMBER, "removed": RED}
_PROBLEM_COLORS = {"unreachable": RED, "too_steep": AMBER, "overlapping": PURPLE, "in_water": BLUE}


def diff_picture(before: WorldAt, after: WorldAt, view: View, *, side_by_side: bool) -> bytes:
    changes = seen_changes(before, after)
    frame = _framing(after, changes, view)
    old, new = _map(before.presence, frame), _map(after.presence, frame)
    counts = Counter[str](map(sort_of, changes))
    legend = [(color, f"{counts[sort]:,} {sort}") for sort, color in _CHANGE_COLORS.items()]
    titles = [f"{side.world.name}, version {side.version}" for side in (before, after)]
    if side_by_side:
        left, right = ([mark for change in changes for mark in _marks(change, side)] for side in (0, 1))
        old = drawing.captioned(drawing.marked(old, frame, left), f"Before: {titles[0]}", legend[1:])
        new = drawing.captioned(drawing.marked(new, frame, right), f"After: {titles[1]}", legend[:2])
        return drawing.as_png(drawing.side_by_side(old, new))
    marks = [mark for change in changes for mark in (*_marks(change, 1 if change.after else 0), *_trail(change))]
    title = f"From {titles[0]} to {after.version if before.world.key == after.world.key else titles[1]}"
    return drawing.as_png(drawing.captioned(drawing.marked(drawing.spotlit(old, new), frame, marks), title, legend))


def level_picture(world: WorldAt, survey: Survey, size: int) -> bytes:
    frame = _checked({"x": survey.box.centre[0], "y": survey.box.centre[1], "span": _side_m(survey.box), "size": size})
    findings, points = survey.findings, frame.points()
    cut_off = survey.reach.is_cut_off(points.xs, points.ys).reshape(size, size)[::-1]
    marks = [Mark(np.array(walk.path), INK, label=duration(walk.seconds)) for walk in survey.walks]
    marks += [Mark(drawing.dot(survey.start), GREEN, label="start")]
    marks += [Mark(drawing.dot(each.at), _PROBLEM_COLORS[each.problem], True) for each in findings if each.at]
    counts = Counter[str](each.problem for each in findings)
    legend = [(color, f"{counts[name]} {PROBLEM_WORDS[name]}") for name, color in _PROBLEM_COLORS.items()]
    image = drawing.marked(drawing.shaded(_map(world.presence, frame), cut_off, RED), frame, marks)
    title = f"{world.world.name}, version {world.version}: hatched ground cannot be reached from the start"
    return drawing.as_png(drawing.captioned(image, title, legend))


def write_time_lapse(
    last: WorldAt, replay: Replay, path: Path, view: View, frames: int, progress: Callable[[Stop], None] | None
) -> None:
    """It ends at the first divergence, if there is one."""
    if (sort := TIME_LAPSES.get(path.suffix.lower())) is None:
        raise InputError(f"a time-lapse's name ends in one of {', '.join(TIME_LAPSES)}")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    frame = _framing(last, stored_changes(last.at(max(last.version - FRAMED_VERSIONS, 0)), last), view)
    images = _lapsing(replay, frame, frames, progress)
    if sort == "MP4":
        check_video(path, frame.size)
        write_video(path, (image for image in images for _ in range(FRAME_MS // VIDEO_FRAME_MS)), frame.size)
        return
    first, *rest = images
    durations = [*[FRAME_MS] * len(rest), LAST_FRAME_MS]
    first.save(path, sort, save_all=True, append_images=rest, duration=durations if rest else LAST_FRAME_MS, loop=0)


def _lapsing(
    replay: Replay, frame: Frame, frames: int, progress: Callable[[Stop], None] | None
) -> Iterator[Image.Image]:
    def draw(stop: Stop) -> Image.Image:
        when = f"Version {stop.version}" + (f", tick {stop.tick:,}" if stop.tick else "")
        said = f"{f' by {stop.author}' if stop.author else ''}: {stop.text}" if stop.text else ""
        return drawing.captioned(_map(replay.seen(), frame), when + said)

    yield draw(drawn := replay.stop)
    for stop in replay:
        if progress:
            progress(stop)
        if int(replay.share_done(stop) * (frames - 1)) > int(replay.share_done(drawn) * (frames - 1)):
            yield draw(drawn := stop)
    if drawn != replay.stop:
        yield draw(replay.stop)


def _map(presence: Presence, frame: Frame) -> Image.Image:
    return Image.open(BytesIO(presence.picture(*frame.centre, frame.span_m, frame.size, labels=True))).convert("RGB")


def _framing(world: WorldAt, changes: Sequence[Change], view: View) -> Frame:
    """All the changes or, if they lie too far apart, those around the middle one."""
    boxes = [box for change in changes for side in change if side and (box := box_of(side))]
    boxes = boxes or [Box.around(designers_place(world), SPANS_M[0])]
    middle = complex(*(median(box.centre[axis] for box in boxes) for axis in (0, 1)))
    near = Box.around(min((box.centre for box in boxes), key=lambda at: abs(complex(*at) - middle)), SPANS_M[1] / 2)
    whole = hull(box for box in boxes if near.touches(box))
    fitting = {"x": whole.centre[0], "y": whole.centre[1], "span": np.clip(1.3 * _side_m(whole), *SPANS_M).item()}
    return _checked(fitting | {name: value for name, value in view.items() if value is not None})


def _checked(view: Mapping[str, object]) -> Frame:
    with checking("picture"):
        checked = MapView.model_validate(view)
    return Frame((checked.x, checked.y), checked.span, checked.size)


def _side_m(box: Box) -> float:
    return max(box.x1 - box.x0, box.y1 - box.y0, 1)


def _marks(change: Change, side: int) -> list[Mark]:
    feature: Feature | None = change[side]
    if not (feature and (box := box_of(feature))):
        return []
    if isinstance(feature, WorldObject):
        line = drawing.outline_of(feature)
    elif isinstance(feature, Stroke) and not hasattr(feature.edit, "bbox"):
        line = circle(feature.edit.at, feature.edit.radius)
    else:
        line = drawing.outline_of_box(box)
    return [Mark(line, _CHANGE_COLORS[sort_of(change)], crossed=change.after is None)]


def _trail(change: Change) -> list[Mark]:
    """From where a thing was to where it is."""
    before, after = change
    has_moved = isinstance(before, WorldObject) and isinstance(after, WorldObject) and before.at != after.at
    return [Mark(np.array([getattr(side, "at", None) for side in change], float), AMBER)] if has_moved else []
