"""Looks at the 3D view from outside: its pixels, its figures and the page's memory."""

from io import BytesIO

import numpy as np
from PIL import Image

FLY_EAST = """async ([metres, speed]) => {
  const [from, start] = [worldwright.viewport.pose.x, performance.now()];
  for (let flown = 0; flown < metres; ) {
    await new Promise(requestAnimationFrame);
    flown = Math.min(metres, (speed * (performance.now() - start)) / 1000);
    worldwright.viewport.setPose({ x: from + flown });
  }
}"""
SHOW_ONLY_THE_CANVAS = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body * { visibility: hidden !important } body .scene > canvas { visibility: visible !important }");
  document.adoptedStyleSheets = [sheet];
}"""


def stats_of(editor):
    return editor.page.evaluate("worldwright.scene.stats()")


def look(editor, camera):
    """Moves to "x,y,heading,pitch,distance", and waits for the final picture."""
    pose = dict(zip(("x", "y", "heading", "pitch", "distance"), map(float, camera.split(",")), strict=True))
    editor.page.evaluate("(pose) => worldwright.viewport.setPose(pose)", pose)
    editor.settle()


def fly(editor, metres, speed_m_s):
    editor.page.evaluate(FLY_EAST, [metres, speed_m_s])
    editor.settle()


def picture_of(editor):
    """The final picture, without the page's controls and labels."""
    editor.settle()
    editor.page.evaluate(SHOW_ONLY_THE_CANVAS)
    png = editor.page.screenshot()
    editor.page.evaluate("document.adoptedStyleSheets = []")
    return Image.open(BytesIO(png)).convert("RGB")


def pixels_of(editor):
    return np.asarray(picture_of(editor), int)


def memory_mb(editor):
    """The page's objects and arrays that survive a collection."""
    tools = editor.context.new_cdp_session(editor.page)
    for _ in range(2):  # the first only starts to free the arrays
        tools.send("HeapProfiler.collectGarbage")
    usage = tools.send("Runtime.getHeapUsage")
    tools.detach()
    return (usage["usedSize"] + usage["backingStorageSize"]) / 1e6
