"""Two people in one world, names that look like markup, roles, and a server that goes away."""

import re

from playwright.sync_api import expect

from tests.editor.driving import Editor
from tests.serving import RunningServer, eventually

ABOVE = "0,0,0,70,150"
SMALL = (800, 560)
HOSTILE = '<img src=x onerror="document.title=1">'


def test_two_pages_see_each_other_and_names_stay_text(studio, open_editor):
    world = studio.create(HOSTILE, preset="blank")
    world.edit({"op": "create", "kind": "village", "name": HOSTILE, "at": [300, 0], "radius": 12})
    ana, bo = open_editor(world, camera=ABOVE, size=SMALL), open_editor(world, camera=ABOVE, size=SMALL)

    ana.button("People").click()
    ana.field("Your name").fill(HOSTILE)
    ana.button("Save").click()
    expect(bo.button(f"Go to {HOSTILE}")).to_be_visible()
    expect(ana.button("Go to Guest")).to_be_visible()

    ana.say("build a tower here")
    expect(bo.page.get_by_text("build a tower here").filter(has_not=bo.page.get_by_role("button")).last).to_be_visible()
    expect(bo.panel("History")).to_contain_text(f"Version 2 · {HOSTILE}")
    bo.click_ground(0, 0)
    expect(bo.panel("Inspector")).to_contain_text("Tower")

    ana.button("Play").click()
    bo.button("People").click()
    expect(bo.page.get_by_role("dialog")).to_contain_text("Playing")
    assert eventually(lambda: world.playing)
    ana.page.keyboard.press("Escape")
    eventually(lambda: not world.playing)

    ana.field("Search by name").fill("onerror")
    ana.page.get_by_role("option", name=HOSTILE).click()
    expect(ana.field("Name")).to_have_value(HOSTILE)
    expect(ana.panel("Map").get_by_role("button", name=HOSTILE, exact=True)).to_be_visible()
    for person in (ana, bo):
        expect(person.page).to_have_title(f"{HOSTILE} · Worldwright")
        expect(person.page.locator("img[src=x]")).to_have_count(0)


def test_a_viewer_signs_in_with_a_token_and_can_only_look(studio, meadow, browser, server):
    meadow.edit({"op": "create", "kind": "tower", "name": "Old Watch", "at": [0, 0]})
    studio.access.issue("ada", rank="admin")
    token = studio.access.issue("vic", rank="guest").token
    studio.access.grant("vic", meadow.id, "viewer")
    with Editor(browser, server.url, SMALL) as vic:
        vic.page.goto(server.url)
        vic.field("Access token").fill("ww_wrong")
        vic.button("Sign in").click()
        expect(vic.page.get_by_role("alert")).to_contain_text("token")
        assert "401" in vic.complaints.pop()

        vic.field("Access token").fill(token)
        vic.button("Sign in").click()
        expect(vic.page.get_by_text("View only")).to_be_visible()
        vic.field("Search by name").fill("old watch")
        vic.field("Search by name").press("Enter")

        for control in (vic.command, vic.field("Name"), vic.button("Delete"), vic.button("Brush")):
            expect(control).to_be_disabled()
        vic.page.keyboard.press("Delete")
        expect(vic.panel("History")).to_contain_text("Version 1 of 1")
        assert meadow.version == 1 and token not in vic.page.evaluate("JSON.stringify(localStorage) + location")


def test_a_lost_connection_is_said_loses_nothing_and_mends(studio, meadow, browser, served_bundle, scripted_model):
    with RunningServer(studio) as first, Editor(browser, first.url, SMALL) as editor:
        editor.go(world=meadow.id, camera=ABOVE)
        editor.settle()
        first.stop()
        lost = editor.page.get_by_text("Connection lost")
        expect(lost).to_be_visible()
        editor.command.fill("build a tower here")
        editor.command.press("Enter")
        expect(editor.reply).to_contain_text("can't be reached")
        expect(editor.command).to_have_value("build a tower here")

        with RunningServer(studio, first.port):
            expect(lost).to_be_hidden()
            editor.button("Try again").click()
            expect(editor.reply).to_contain_text(re.compile(r"tower at \(0, 0\)"))
            editor.page.goto(f"{first.url}/?world=nowhere")
            expect(editor.page.get_by_role("heading", name="There is no such world")).to_be_visible()
        assert meadow.version == 1 and all(re.search("ERR_|404", each) for each in editor.complaints)
        editor.complaints.clear()
