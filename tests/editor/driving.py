"""Drives the editor as a person would: by roles, labels, the mouse and the keyboard."""

import os
import shutil
import time
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

PATIENCE_MS = int(os.environ.get("WORLDWRIGHT_TEST_PATIENCE_MS", 120_000))
ABOVE = "0,0,0,70,150"
"""A camera that looks down on the world's start."""
AROUND = (-300, -300, 300, 300)
COARSE = 0.25
"""A sharpness for tests that look at no pixel. Without a GPU, pixels are most of a page's cost."""
KEY_GAP_S = 0.15
FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # or the emulated GPU draws the panels too, many times slower
]


def launch(playwright):
    names = os.environ.get("WORLDWRIGHT_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"
    found = next(filter(None, map(shutil.which, filter(None, names))), None)
    assert found, "install Chromium, or name its program in WORLDWRIGHT_CHROMIUM"
    return playwright.chromium.launch(executable_path=found, args=FLAGS)


class Editor:
    """One person's browser. `complaints` must be empty when it closes; a test that causes some clears them."""

    def __init__(self, browser, url, size=(1000, 640), sharpness=1):
        self.url = url
        self.complaints = []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(f"Object.defineProperty(window, 'devicePixelRatio', {{value: {sharpness}}})")
        self.page = self.context.new_page()
        self.page.on("console", lambda note: note.type == "error" and self.complaints.append(note.text))
        self.page.on("pageerror", lambda error: self.complaints.append(str(error)))
        self.page.on("websocket", self._check_host)
        self.context.on("request", self._check_host)
        self.command = self.page.get_by_role("textbox", name="Command")
        self.reply = self.page.get_by_role("log", name="Replies")
        self.inspector = self.page.get_by_role("complementary", name="Inspector")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        complaints = list(self.complaints)
        self.context.close()
        assert not complaints

    def _check_host(self, request):
        if urlsplit(request.url).netloc not in ("", urlsplit(self.url).netloc):
            self.complaints.append(f"asked an outside host: {request.url}")

    def go(self, **address):
        self.page.goto(f"{self.url}/?{urlencode(address)}")
        expect(self.command).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def panel(self, name):
        """Opens a side panel, and returns it."""
        panel = self.page.get_by_role("complementary", name=name)
        if not panel.is_visible():
            self.button(name).click()
        return panel

    def say(self, text):
        """Types a command and waits for its reply."""
        self.command.fill(text)
        with self.page.expect_response("**/commands"):
            self.command.press("Enter")
        expect(self.reply).to_have_attribute("aria-busy", "false")

    def type(self, text):
        """Letters and spaces, stamped at a typist's pace however slowly this machine delivers them."""
        session, start = self.context.new_cdp_session(self.page), time.time()
        for index, key in enumerate(text):
            code = "Space" if key == " " else f"Key{key.upper()}"
            stroke = {"key": key, "code": code, "timestamp": start + index * KEY_GAP_S}
            session.send("Input.dispatchKeyEvent", stroke | {"type": "keyDown", "text": key})
            session.send("Input.dispatchKeyEvent", stroke | {"type": "keyUp"})
        session.detach()

    def settle(self):
        """Waits until all the land that the camera wants is on screen."""
        self.page.wait_for_function("() => window.worldwright?.scene.settled()", polling=100)

    def screen_of(self, x, y):
        self.settle()
        return self.page.evaluate("([x, y]) => window.worldwright.scene.screenOf(x, y)", [x, y])

    def click_ground(self, x, y):
        pixel = self.screen_of(x, y)
        is_clear = self.page.evaluate("(pixel) => !!document.elementFromPoint(...pixel)?.closest('#stage')", pixel)
        assert is_clear, f"a control hides ({x}, {y})"
        self.page.mouse.click(*pixel)

    def drag(self, *points):
        first, *rest = [self.screen_of(*point) for point in points]
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point, steps=3)
        self.page.mouse.up()
