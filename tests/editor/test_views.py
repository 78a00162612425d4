import re

from playwright.sync_api import expect


def test_the_three_renderers_stand_side_by_side_and_follow_an_edit(meadow, open_editor):
    editor = open_editor(meadow, camera="0,0,0,70,40", size=(800, 560))
    panel = editor.panel("Views")
    expect(panel.get_by_role("figure")).to_have_text(
        [re.compile(words) for words in ("Reference$", r"U-Net\d\d\.\d dB", r"Flow\d\d\.\d dB")]
    )

    meadow.edit({"op": "create", "kind": "well", "at": [0, 0]})
    editor.button("16 m").click()
    editor.button("Side by side").click()
    flow = editor.page.get_by_role("dialog").get_by_role("img", name="Flow view")
    expect(flow).to_have_attribute("src", re.compile("span=16.*renderer=flow&version=1"))
