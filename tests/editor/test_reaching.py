"""The page by keyboard alone, its contrast and labels as axe-core judges them, and its words for a missing part."""

import re
from pathlib import Path

from playwright.sync_api import expect

from assistant.embedded.download import Download
from tests.editor.driving import ABOVE, AROUND, COARSE, Editor
from tests.serving import eventually

AXE = Path(__file__).parents[2] / "editor/node_modules/axe-core/axe.min.js"
AUDIT = """async () => {
  const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"], resultTypes: ["violations"] });
  return violations.flatMap(({ help, nodes }) => nodes.map(({ html }) => `${help}: ${html}`));
}"""
MOST_TABS = 60


def faults_of(editor):
    if not editor.page.evaluate("'axe' in window"):
        editor.page.evaluate(AXE.read_text("utf-8"))
    return editor.page.evaluate(AUDIT)


def tab_to(editor, control, key="Tab"):
    for _ in range(MOST_TABS):
        editor.page.keyboard.press(key)
        if control.evaluate("control => control === document.activeElement"):
            return
    raise AssertionError(f"{key} never reaches {control}")


def test_the_keyboard_alone_places_inspects_and_looks_back(meadow, open_editor):
    editor = open_editor(meadow, camera="0,0,0,70,60")
    keyboard = editor.page.keyboard
    editor.settle()

    keyboard.press("Escape")
    keyboard.press("5")
    tab_to(editor, editor.field("Filter the palette"))
    keyboard.type("tower")
    tab_to(editor, editor.button("Tower"))
    keyboard.press("Enter")
    keyboard.press("Enter")  # the view has the keyboard now, and this clicks its middle
    expect(editor.reply).to_contain_text("Added a tower")
    keyboard.press("Escape")
    editor.settle()
    keyboard.press("Enter")
    tab_to(editor, editor.field("Name"))
    keyboard.type("Keep\n")
    eventually(lambda: [tower.name for tower in meadow.objects(AROUND, "tower")] == ["Keep"])
    expect(editor.reply).to_contain_text("Keep")

    tab_to(editor, editor.button("History"))
    keyboard.press("Enter")
    tab_to(editor, editor.field("Timeline"))
    keyboard.press("Home")
    expect(editor.button("Back to the present")).to_be_visible()
    keyboard.press("Shift+Tab")
    keyboard.press("Enter")  # on the panel's Close
    expect(editor.button("History")).to_be_focused()


def test_every_panel_and_dialog_is_readable_and_labelled(meadow, open_editor, scripted_model):
    meadow.edit(*({"op": "create", "kind": "tower", "at": [x, 0]} for x in (-30, 30)))
    editor = open_editor(meadow, camera=ABOVE, size=(1280, 720))
    editor.say("remove the tower")
    expect(editor.reply).to_contain_text("Which do you mean")
    assert not faults_of(editor)

    editor.button("Dismiss").click()
    editor.click_ground(30, 0)
    expect(editor.inspector).to_contain_text("Version 1")
    for name in ("Map", "History", "Compare", "Checks", "Import", "Export"):
        panel = editor.panel(name)
        expect(panel).to_be_visible()
        expect(panel.get_by_text("Loading…")).to_have_count(0)
        assert not faults_of(editor), name
    for name in ("Place", "Brush", re.compile("^Worlds"), "People", "Help"):
        editor.button(name).click()
        assert not faults_of(editor), name
        editor.page.keyboard.press("Escape")


def test_a_missing_model_or_bundle_is_explained(meadow, browser, server, monkeypatch, tmp_path):
    download = [Download(model="a model", done_bytes=90_000_000, total_bytes=270_000_000)]
    monkeypatch.setattr("api.operating.warm_up.downloading", lambda: download[0])
    with Editor(browser, server.url, (400, 700), COARSE) as editor:
        editor.go(world=meadow.id, camera=ABOVE)
        expect(editor.page.get_by_text("90 MB of 270 MB")).to_be_in_viewport()
        download[0] = None
        expect(editor.page.get_by_role("progressbar")).to_be_hidden()
        for name in ("Send", "Play", "Brush", "Import"):
            expect(editor.button(name)).to_be_in_viewport(ratio=1)

        monkeypatch.setattr("api.routes.page.BUNDLE", tmp_path)
        editor.page.reload()
        expect(editor.page.get_by_role("heading")).to_have_text("The editor is not built")
        assert not faults_of(editor)
