"""The editor in Chromium: from an edit to the changed tiles on screen, what a frame draws, and memory on a flight.

python -m benchmarks.editor_speed {edits,frames,flight} [--size WxH]
"""

import argparse
import statistics
from collections.abc import Callable
from typing import Any

from benchmarks.editor_session import VIEWS, Session, add_options, editor_on
from tests.editor.watching import fly, memory_mb, stats_of

REPEATS = 5
FLIGHT_KM, LEG_KM, FLIGHT_M_S = 20, 4, 200

TIME_AN_EDIT = """async ([path, body]) => {
  const { scene } = worldwright;
  const pause = () => new Promise((resume) => setTimeout(resume, 4));
  performance.clearResourceTimings();
  const start = performance.now();
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const outcome = await (await fetch(path, request)).json();
  if (outcome.status !== "applied") throw new Error(outcome.message ?? outcome.detail);
  const replied = performance.now();
  worldwright.viewport.changed(outcome);
  while (scene.versionOnScreen() !== outcome.version) await pause();
  const shown = performance.now();
  const meshes = performance.getEntriesByType("resource").filter(({ name }) => /tiles.*mesh.glb/.test(name));
  const meshed = Math.max(...meshes.map(({ responseEnd }) => responseEnd));
  return [replied - start, meshed - start, shown - start - scene.stats().frameMs, shown - start];
}"""


def _typed(kind: str, **more: Any) -> Callable[[list[float]], tuple[str, dict[str, Any]]]:
    return lambda at: ("edits", {"edits": [{"op": "create", "kind": kind, "at": at, **more}]})


def _said(text: str) -> Callable[[list[float]], tuple[str, dict[str, Any]]]:
    return lambda at: ("commands", {"text": text, "context": {"cursor": at}})


EDITS = {
    "town": {
        "a statue": _typed("statue"),
        "a house": _typed("house"),
        "“plant an oak here”": _said("plant an oak here"),
    },
    "forest": {"a house": _typed("house"), "a hill 80 m wide": _typed("hill", radius=40, attributes={"height": 4})},
}


def edits(session: Session) -> None:
    """The median milliseconds since the request left the page. The first edit of each sort only warms up."""
    print("| view | edit | reply | meshes arrived | handed to WebGL | on screen |\n|---|---|---|---|---|---|")
    for view, cases in EDITS.items():
        session.show(VIEWS[view])
        x, y = map(float, VIEWS[view].split(",")[:2])
        for row, (name, request) in enumerate(cases.items()):
            times = []
            for column in range(1 + REPEATS):
                route, body = request([x - 30 + 11 * column, y + 12 * row])
                times.append(
                    session.editor.page.evaluate(TIME_AN_EDIT, [f"v1/worlds/{session.world.id}/{route}", body])
                )
                session.editor.settle()
            medians = (f"{statistics.median(each):.0f}" for each in zip(*times[1:], strict=True))
            print(f"| {view} | {name} | {' | '.join(medians)} |", flush=True)


def frames(session: Session) -> None:
    """With the pass that draws the shadows."""
    print("| view | draw calls | triangles |\n|---|---|---|")
    for view, camera in VIEWS.items():
        stats = session.show(camera)
        print(f"| {view} | {stats['calls']} | {stats['triangles']:,} |", flush=True)


def flight(session: Session) -> None:
    """Due east, with a halt after each leg until all the land has come in full detail."""
    print("| km | page MB | blocks held | geometries | triangles |\n|---|---|---|---|---|")
    session.show("0,0,90,26,170")
    for km in range(LEG_KM, FLIGHT_KM + 1, LEG_KM):
        fly(session.editor, 1000 * LEG_KM, FLIGHT_M_S)
        stats = stats_of(session.editor)
        facts = f"{stats['piecesHeld']} | {stats['geometries']} | {stats['triangles']:,}"
        print(f"| {km} | {memory_mb(session.editor):.0f} | {facts} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (edits, frames, flight)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    add_options(parser, size="640x360")
    options = parser.parse_args()
    with editor_on(options) as session:
        parts[options.part](session)


if __name__ == "__main__":
    main()
