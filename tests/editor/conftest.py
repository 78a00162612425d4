"""The editor in real Chromium, against a real server. A console error or an outside request fails the test."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.editor.driving import COARSE, PATIENCE_MS, Editor, launch
from tests.serving import RunningServer

SOURCE = Path(__file__).parents[2] / "editor"


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """Built afresh, so that the tests see the source as it is."""
    folder = tmp_path_factory.mktemp("bundle")
    built = subprocess.run(["npm", "run", "build", "--", "--outDir", folder], cwd=SOURCE, capture_output=True)
    assert built.returncode == 0, f"run `npm ci` in editor/ first\n{built.stderr.decode()}"
    return folder


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright holds the thread's event loop, which other tests need."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def served_bundle(bundle, monkeypatch):
    monkeypatch.setattr("api.routes.page.BUNDLE", bundle)


@pytest.fixture
def server(studio, served_bundle):
    with RunningServer(studio) as running:
        yield running


@pytest.fixture
def open_editor(browser, server):
    """`open_editor(world, camera="x,y,heading,pitch,distance")`: a new person's page, once its command bar is ready."""
    with ExitStack() as stack:

        def opened(world=None, *, size=(1000, 640), sharpness=COARSE, **address):
            editor = stack.enter_context(Editor(browser, server.url, size, sharpness))
            editor.go(**address | ({"world": world.id} if world else {}))
            return editor

        yield opened
