"""The palette, the inspector and the brush all make typed edits."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.editor.driving import ABOVE, AROUND
from tests.serving import eventually


def test_a_house_is_placed_changed_dragged_saved_and_deleted(meadow, open_editor):
    editor = open_editor(meadow, camera=ABOVE)
    page = editor.page

    editor.button("Place").click()
    editor.field("Filter the palette").fill("cottage")
    editor.button("House").click()
    editor.click_ground(20, 20)
    [house] = eventually(lambda: meadow.objects(AROUND, "house"))
    assert math.dist(house.at, (20, 20)) < 1
    page.keyboard.press("Escape")

    editor.click_ground(20, 20)
    for label, value in (("Name", "Hob's End"), ("Height", "9"), ("Colour", "teal")):
        editor.field(label).fill(value)
        editor.field(label).press("Enter")
        expect(editor.reply).to_contain_text(value)
    editor.field("Colour").fill("tartan")
    editor.field("Colour").press("Enter")
    expect(editor.reply).to_contain_text("neither a CSS colour name")
    expect(editor.field("Colour")).to_have_value("teal")
    assert len(editor.complaints) == 1 and "422" in editor.complaints.pop()

    editor.drag((20, 20), (45, 20))
    eventually(lambda: meadow.find(house.id).at[0] > 40)
    editor.field("Locked").click()
    changed = eventually(lambda: (found := meadow.find(house.id)).locked and found)
    assert (changed.name, changed.attributes["height"], changed.attributes["color"]) == ("Hob's End", 9, "teal")

    page.get_by_text("Save as a prefab").click()
    editor.field("Prefab name").fill("Teal home")
    editor.field("Prefab name").press("Enter")
    expect(editor.reply).to_contain_text("Saved the prefab")
    editor.command.press("Delete")
    eventually(lambda: not meadow.find(house.id))

    editor.button("Place").click()
    editor.button(re.compile("^Teal home")).click()
    editor.click_ground(30, 30)
    [copy] = eventually(lambda: meadow.objects(AROUND, "house"))
    assert copy.attributes["color"] == "teal"
    assert all(entry.model is None for entry in meadow.history())


def test_a_brush_stroke_is_one_edit_and_a_box_selects_many(meadow, open_editor):
    meadow.edit(*({"op": "create", "kind": "well", "at": [x, 0]} for x in (-50, 10, 20)))
    editor = open_editor(meadow, camera=ABOVE)

    editor.button("Box").click()
    editor.drag((0, 10), (30, -10))
    expect(editor.inspector).to_contain_text("2 objects")
    editor.button("Delete").click()
    expect(editor.reply).to_contain_text("Removed")
    assert [well.at for well in meadow.objects(AROUND, "well")] == [(-50, 0)]

    editor.page.keyboard.press("6")
    editor.field("Strength").fill("5")
    editor.drag((0, 35), (50, 35))
    expect(editor.reply).to_contain_text("Raised")
    assert meadow.version == 3 and meadow.ground([(25, 35)])[0].height == pytest.approx(15, abs=0.6)
