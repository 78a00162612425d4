"""A server and a page of the editor in Chromium, for the editor's benchmark and pictures."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import expect, sync_playwright

import api.routes.page
from tests.editor.driving import PATIENCE_MS, Editor, launch
from tests.editor.watching import stats_of
from tests.serving import RunningServer
from worldwright import Studio, World

SEED = 3
VIEWS = {
    "village": "575,-765,-12,17,165",
    "town": "1472,-1584,150,18,200",
    "forest": "-304,-320,340,16,120",
    "coast": "-7800,-680,320,15,300",
    "mountains": "7300,-1450,100,9,680",
}
"""Cameras in the world of that seed: x, y, heading, pitch and distance."""


@dataclass
class Session:
    world: World
    editor: Any

    def show(self, camera: str) -> dict[str, Any]:
        """Opens the view, and returns its statistics once the picture is final."""
        self.editor.go(world=self.world.id, camera=camera)
        self.editor.settle()
        return dict(stats_of(self.editor))


def add_options(parser: argparse.ArgumentParser, size: str) -> None:
    parser.add_argument("--size", default=size, help="Of the page, in pixels.")
    parser.add_argument("--bundle", type=Path, help="A build of editor/ other than the installed one.")


@contextmanager
def editor_on(options: argparse.Namespace) -> Iterator[Session]:
    expect.set_options(timeout=PATIENCE_MS)
    if options.bundle:
        api.routes.page.BUNDLE = options.bundle
    with (
        tempfile.TemporaryDirectory() as folder,
        Studio(Path(folder) / "worlds.db") as studio,
        RunningServer(studio) as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
        Editor(browser, server.url, tuple(map(int, options.size.split("x")))) as editor,
    ):
        yield Session(studio.create("Vale", seed=SEED), editor)
