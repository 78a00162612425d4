"""Two people in one world, names that look like markup, roles, and a server that goes away."""

import re

from playwright.sync_api import expect

from tests.editor.driving import ABOVE, COARSE, Editor
from tests.serving import RunningServer, eventually

SMALL = (800, 560)
HOSTILE = '<img src=x onerror="document.title=1">'
KEEP_NEWS = """() => {
  const news = document.querySelector(".news");
  new MutationObserver(() => (window.heard += news.textContent)).observe(news, { childList: true });
}"""
"""News passes after some seconds, which a slow machine could miss."""


def test_two_pages_see_each_other_and_names_stay_text(studio, open_editor, scripted_model):
    world = studio.create(HOSTILE, preset="blank")
    world.edit({"op": "create", "kind": "village", "name": HOSTILE, "at": [300, 0], "radius": 12})
    ana, bo = open_editor(world, camera=ABOVE, size=SMALL), open_editor(world, camera=ABOVE, size=SMALL)

    ana.button("People").click()
    ana.field("Your name").fill(HOSTILE)
    ana.button("Save").click()
    expect(bo.button(f"Go to {HOSTILE}")).to_be_visible()
    expect(ana.button("Go to Guest")).to_be_visible()

    bo.page.evaluate(KEEP_NEWS)
    ana.say("build a tower here")
    bo.page.wait_for_function("() => window.heard?.includes('build a tower here')", polling=100)
    bo.click_ground(0, 0)
    expect(bo.inspector).to_contain_text("Tower")
    expect(bo.panel("History")).to_contain_text(f"Version 2 · {HOSTILE}")

    ana.button("Play").click()
    bo.button("People").click()
    expect(bo.page.get_by_role("dialog")).to_contain_text("Playing")
    assert eventually(lambda: world.playing)
    ana.page.keyboard.press("Escape")
    eventually(lambda: not world.playing)

    ana.field("Search by name").fill("onerror")
    ana.page.get_by_role("option", name=HOSTILE).filter(has_text="Village").click()  # her avatar may linger
    expect(ana.field("Name")).to_have_value(HOSTILE)
    expect(ana.panel("Map").get_by_role("button", name=HOSTILE, exact=True)).to_be_visible()
    for person in (ana, bo):
        expect(person.page).to_have_title(f"{HOSTILE} · Worldwright")
        expect(person.page.locator("img[src=x]")).to_have_count(0)


def test_an_owner_shares_a_world_and_a_viewer_can_only_look(studio, meadow, browser, server, scripted_model):
    meadow.edit({"op": "create", "kind": "well", "name": "Old Well", "at": [20, 0]})
    link = f"{server.url}/?camera={ABOVE}#token={studio.access.issue('ada', rank='admin').token}"
    token = studio.access.issue("vic", rank="guest").token
    with Editor(browser, server.url, SMALL, COARSE) as ada:
        ada.page.goto(link)
        ada.say("build a tower here")
        assert "token" not in ada.page.url
        ada.button("People").click()
        ada.field("Person").fill("vic")
        ada.field("Role").select_option("viewer")
        ada.button("Share").click()
        expect(ada.button("Stop sharing with vic")).to_be_visible()

    with Editor(browser, server.url, SMALL, COARSE) as vic:
        vic.page.goto(server.url)
        vic.field("Access token").fill("ww_wrong")
        vic.button("Sign in").click()
        expect(vic.page.get_by_role("alert")).to_contain_text("token")
        assert "401" in vic.complaints.pop()

        vic.field("Access token").fill(token)
        vic.button("Sign in").click()
        expect(vic.page.get_by_text("View only")).to_be_visible()
        vic.field("Search by name").fill("old well")
        vic.field("Search by name").press("Enter")

        for control in (vic.command, vic.field("Name"), vic.button("Delete"), vic.button("Brush")):
            expect(control).to_be_disabled()
        vic.page.keyboard.press("Delete")
        expect(vic.panel("History")).to_contain_text("Version 2 · ada")
        assert meadow.version == 2 and token not in vic.page.evaluate("JSON.stringify(localStorage) + location")


def test_a_lost_connection_is_said_loses_nothing_and_mends(studio, meadow, browser, served_bundle, scripted_model):
    with RunningServer(studio) as first, Editor(browser, first.url, SMALL, COARSE) as editor:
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
