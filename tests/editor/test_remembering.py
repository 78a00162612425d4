"""The history, forks, checks and files, through the page."""

import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.editor.driving import ABOVE, AROUND
from tests.serving import eventually


def test_scrub_blame_fork_merge_and_revert(studio, meadow, open_editor, scripted_model):
    [tower] = meadow.say("build a tower here", cursor=(0, 0), author="Ana").created
    [well] = meadow.edit({"op": "create", "kind": "well", "at": [20, 20]}).created
    meadow.edit({"op": "update", "id": tower, "attributes": {"color": "blue"}})
    editor = open_editor(meadow, camera=ABOVE)
    page = editor.page

    editor.click_ground(0, 0)
    editor.inspector.get_by_role("button", name=re.compile("build a tower here.*Ana")).click()
    history = editor.panel("History")
    expect(history).to_contain_text(re.compile("Decision.*create.*“a tower”"))
    expect(editor.command).to_be_disabled()
    expect(page).to_have_url(re.compile("version=1"))
    editor.field("Timeline").press("ArrowRight")
    expect(history).to_contain_text("Added Well")
    history.get_by_text("Checkpoints").click()
    editor.field("Checkpoint name").fill("before paint")
    editor.button("Add").click()
    expect(history.get_by_role("button", name="before paint Version 2")).to_be_visible()

    editor.button("Fork from here").click()
    expect(page).to_have_title(re.compile("fork at 2"))
    fork = studio.worlds()[-1]
    fork.edit({"op": "update", "id": tower, "attributes": {"color": "red", "height": 20}})
    compare = editor.panel("Compare")
    expect(compare.get_by_role("list", name="Differences")).to_contain_text("red")
    eventually(lambda: compare.get_by_role("img").evaluate("picture => picture.naturalWidth"))

    editor.button("Merge back into the original…").click()
    editor.button("Merge").click()
    expect(editor.reply).to_contain_text("conflict")
    assert meadow.version == 3
    editor.field("Keep it as it is").check()
    editor.button("Apply these choices").click()
    expect(editor.reply).to_contain_text("Merged")
    assert meadow.find(tower).attributes.items() >= {"color": "blue", "height": 20}.items()

    editor.panel("History").get_by_role("button", name=re.compile("well.*Version 2")).click()
    editor.button("Revert this change").click()
    expect(editor.reply).to_contain_text("Reverted version 2")
    expect(editor.command).to_be_enabled()
    assert meadow.find(tower) and not meadow.find(well)


def test_import_check_export_and_archive(studio, meadow, open_editor, tmp_path):
    editor = open_editor(meadow, camera=ABOVE)
    page, table = editor.page, tmp_path / "houses.csv"
    table.write_text("kind;name;x;y\r\nhouse;Alder;10,5;0\r\nhouse;Brook;12;1\r\n", "utf-8-sig")

    editor.panel("Import").get_by_role("button", name="Objects").click()
    editor.field("CSV or GeoJSON file").set_input_files(table)
    editor.button("Import objects").click()
    eventually(lambda: len(meadow.objects(AROUND, "house")) == 2)

    Image.new("I;16", (33, 33), 65535).save(tmp_path / "plateau.png")
    editor.button("Heightmap").click()
    editor.field("PNG or RAW file, or an exported zip").set_input_files(tmp_path / "plateau.png")
    editor.field("Height of white").fill("14")
    editor.button("Import heightmap").click()
    eventually(lambda: meadow.version == 2)
    assert meadow.ground([(-40, 40)])[0].height == pytest.approx(14, abs=0.1)

    checks = editor.panel("Checks")
    editor.button("Check the level").click()
    expect(checks.get_by_role("list", name="Findings")).to_contain_text("overlap")
    checks.get_by_text("When did it break?").click()
    editor.field("What should hold").fill("no overlaps near 0,0")
    editor.button("Find the command").click()
    expect(editor.button("Show version 1")).to_be_visible()

    export = editor.panel("Export")
    editor.field("Format").select_option("GeoJSON")
    with page.expect_download() as exported:
        editor.button("Start export").click()
    features = json.loads(exported.value.path().read_text())["features"]
    assert {"Alder", "Brook"} <= {feature["properties"].get("name") for feature in features}

    export.get_by_text("The whole world").click()
    with page.expect_download() as archive:
        export.get_by_role("link", name="Download archive").click()
    editor.button(re.compile("^Worlds")).click()
    page.get_by_text("Open an archive").click()
    editor.field("Archive file").set_input_files(archive.value.path())
    editor.button("Upload archive").click()
    expect(page).not_to_have_url(re.compile(meadow.id))
    assert studio.worlds()[-1].tile(0, 0).digest == meadow.tile(0, 0).digest
