"""Pointing at the world and telling it, through the page, with the real embedded model."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.editor.driving import ABOVE, AROUND
from worldwright.hosting import Hosting


@pytest.fixture(autouse=True)
def _loaded_model(studio):
    """Its download and loading may take longer than the page is given for an answer."""
    Hosting(studio).warm_up_model()


def test_the_bridge_story_by_mouse_and_keyboard(meadow, open_editor):
    meadow.edit({"op": "create", "kind": "river", "path": [[20, 200], [20, -200]], "attributes": {"width": 12}})
    editor = open_editor(meadow, camera=ABOVE)
    page = editor.page
    expect(editor.command).to_be_focused()

    editor.click_ground(20, 15)
    editor.type("add a bridge here")  # without a click on the bar, and beginning with the camera's keys
    expect(editor.command).to_have_value("add a bridge here")
    page.keyboard.press("Enter")

    expect(editor.reply).to_contain_text(re.compile("Added.* bridge"))
    [bridge] = meadow.objects(AROUND, "bridge")
    assert math.dist(bridge.at, (20, 15)) < 4 and meadow.ground([bridge.at])[0].walkable

    page.keyboard.press("Control+z")
    expect(editor.reply).to_contain_text("Undone")
    assert not meadow.objects(AROUND, "bridge")
    editor.button("Redo").click()
    expect(editor.reply).to_contain_text("Redone")
    assert meadow.find(bridge.id)

    editor.command.press("ArrowUp")
    expect(editor.command).to_have_value("add a bridge here")


def test_a_question_a_preview_and_a_far_result(meadow, open_editor):
    west, east = meadow.edit(*({"op": "create", "kind": "tower", "at": [x, 20]} for x in (-30, 30))).created
    editor = open_editor(meadow, camera=ABOVE)

    editor.say("paint the tower red")
    expect(editor.reply).to_contain_text("Which do you mean")
    expect(editor.button(re.compile(r"the tower at \(-30, 20\)"))).to_be_visible()
    editor.click_ground(30, 20)
    expect(editor.reply).to_contain_text("red")
    expect(editor.reply).to_contain_text("Changed")
    assert [meadow.find(each).attributes.get("color") for each in (west, east)] == [None, "red"]

    for ending, wells in (("Drop", 0), ("Accept", 1)):
        editor.command.fill("build a well here")
        editor.button("Preview").click()
        expect(editor.reply).to_contain_text("nothing is changed yet")
        editor.button(ending).click()
        expect(editor.reply).not_to_contain_text(re.compile("nothing is changed yet|Working"))
        assert len(meadow.objects(AROUND, "well")) == wells
    expect(editor.button("Fly there")).to_be_hidden()

    editor.say("put a village called Saltby 12 km east")
    expect(editor.panel("Map").get_by_role("button", name="Saltby (village) 12")).to_be_visible()
    editor.button("Fly there").click()
    expect(editor.page).to_have_url(re.compile(r"camera=1[12]\d\d\d"))


def test_drawing_gives_along_this_and_in_here_their_meaning(meadow, open_editor):
    editor = open_editor(meadow, camera=ABOVE)

    editor.button("Stroke").click()
    editor.drag((-40, 30), (0, 40), (40, 30))
    expect(editor.command).to_be_focused()
    editor.button("build a stone wall along this").click()
    expect(editor.reply).to_contain_text(re.compile("Added.* stone wall"))
    [wall] = meadow.objects(AROUND, "wall")
    assert math.dist(wall.path[0], (-40, 30)) < 2 and math.dist(wall.path[-1], (40, 30)) < 2

    editor.button("Outline").click()
    editor.drag((10, 0), (50, 0), (50, 22), (10, 22))
    editor.say("put six rocks in here")
    rocks = meadow.objects(AROUND, "rock")
    assert len(rocks) == 6 and all(9 < rock.at[0] < 51 and -1 < rock.at[1] < 23 for rock in rocks)


def test_a_first_visit_lands_in_a_world_and_a_sentence_makes_another(studio, open_editor):
    editor = open_editor(size=(640, 480))
    [first] = studio.worlds()
    expect(editor.page).to_have_url(re.compile(f"world={first.id}"))
    expect(editor.command).to_be_focused()

    editor.button(re.compile("^Worlds")).click()
    editor.field("Describe it in a sentence").fill("a cold, mountainous land")
    editor.field("Seed").fill("12")
    editor.button("Create world").click()

    expect(editor.page).to_have_title(re.compile("a cold, mountainous land"))
    made = studio.worlds()[-1].opened
    assert (made.recipe.seed, made.recipe.brief.climate) == (12, "cold")
    editor.page.go_back()
    expect(editor.page).to_have_title(re.compile(first.name))
