"""The 3D view, judged by its pixels and its own figures."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.editor.watching import fly, look, memory_mb, pixels_of, stats_of

SMALL = (480, 300)
FAR = 9_999_000


def thing(kind, x, y, radius=None, **attributes):
    return {"op": "create", "kind": kind, "at": [x, y], "attributes": attributes} | (
        {"radius": radius} if radius else {}
    )


def is_sky(pixels):
    return (pixels[..., 2] - pixels[..., 0] > 14) & (pixels.min(axis=-1) > 170)


def middle_of(pixels, channel):
    """Of all that is purely red, green or blue."""
    rows, columns = np.nonzero(pixels[..., channel] > 40 + 2 * np.delete(pixels, channel, axis=-1).max(axis=-1))
    assert len(rows) > 20
    return np.array([columns.mean(), rows.mean()])


def camera_of(editor):
    editor.settle()
    return editor.page.evaluate("worldwright.scene.camera()")


def hold(editor, key, until):
    editor.page.evaluate("worldwright.viewport.focus()")
    editor.page.keyboard.down(key)
    editor.page.wait_for_function(f"() => {{ const {{ scene }} = worldwright; return {until} }}", polling=50)
    editor.page.keyboard.up(key)


def test_the_land_has_no_crack_and_no_edge_and_the_camera_stays_above_it(meadow, open_editor):
    meadow.edit(*(thing("hill", x, y, 150, height=45) for x, y in ((0, 256), (256, 128), (-256, 512), (0, 512))))
    editor = open_editor(meadow, size=SMALL, sharpness=1, camera="0,60,10,40,260")

    assert not is_sky(pixels_of(editor)).any()
    levels = editor.page.evaluate("[0, 1, 2, 3, 4].map((ty) => worldwright.scene.tileOnScreen(0, ty).level)")
    assert len(set(levels)) > 1, "the hills lie across two levels of detail"

    look(editor, "0,-200,180,2,400")
    [slope] = meadow.ground([(0, 200)])
    assert camera_of(editor)["altitude"] > slope.height + 5
    assert not is_sky(pixels_of(editor)[-60:]).any(), "the view does not cut into the slope under it"

    look(editor, "0,-200,180,20,1200")
    pixels = pixels_of(editor)[20:]
    assert is_sky(pixels[0]).all() and not is_sky(pixels[-1]).any()
    assert np.abs(np.diff(pixels[:90], axis=0)).max() < 16, "the land fades into the sky"


def test_nothing_jitters_far_out_and_a_lost_context_comes_back(meadow, open_editor):
    meadow.edit(
        *(thing("box", FAR - 6 + 3 * n, FAR + 4, color="red") for n in range(5)),
        thing("cow", FAR + 0.5, FAR - 1.5, color="blue"),
    )
    editor = open_editor(meadow, size=SMALL, sharpness=1, camera=f"{FAR},{FAR},0,60,24")
    page = editor.page

    # Single precision has steps of a metre here.
    seen, expected = [], []
    for east_m in (0, 0.3, 0.6):
        look(editor, f"{FAR + east_m},{FAR},0,60,24")
        pixels = pixels_of(editor)
        seen.append([middle_of(pixels, 0), middle_of(pixels, 2)])
        expected.append([editor.screen_of(FAR, FAR + 4), editor.screen_of(FAR, FAR - 1.5)])
    assert np.diff(seen, axis=0) == pytest.approx(np.diff(expected, axis=0), abs=1)

    page.evaluate("window.device = document.querySelector('.scene canvas').getContext('webgl2')")
    page.evaluate("(window.device = device.getExtension('WEBGL_lose_context')).loseContext()")
    expect(page.get_by_text("The graphics device was reset")).to_be_visible()
    page.evaluate("device.restoreContext()")
    expect(page.get_by_text("The graphics device was reset")).to_be_hidden()
    assert np.abs(pixels_of(editor) - pixels).max() < 8

    [cow] = meadow.objects((FAR - 9, FAR - 9, FAR + 9, FAR + 9), "cow")
    version = meadow.edit({"op": "remove", "id": cow.id}, thing("crate", FAR + 6, FAR - 2, color="blue")).version
    page.wait_for_function("(version) => worldwright.scene.versionOnScreen() === version", arg=version, polling=50)
    assert middle_of(pixels_of(editor), 2) == pytest.approx(editor.screen_of(FAR + 6, FAR - 2), abs=10)


def test_a_town_in_a_forest_takes_few_draw_calls_and_a_flight_no_more_memory(meadow, open_editor):
    meadow.edit(thing("town", 0, 0, 90), thing("forest", 200, 0, 110))
    editor = open_editor(meadow, size=SMALL, camera="60,0,90,26,170")
    editor.settle()
    town = stats_of(editor)
    assert town["calls"] < 150 and town["triangles"] > 100_000 and town["creatures"] > 10

    halts = []
    for _ in range(3):
        fly(editor, 2048, speed_m_s=2000)
        halts.append(stats_of(editor) | {"mb": memory_mb(editor)})
    first, _, last = halts
    assert last["holes"] == 0
    assert last["piecesHeld"] <= first["piecesHeld"] + 8 and last["geometries"] <= first["geometries"] + 8
    assert last["mb"] < first["mb"] + 3


def test_orbit_fly_walk_and_play(meadow, open_editor):
    meadow.edit({"op": "create", "kind": "river", "path": [[-200, 14], [200, 14]], "attributes": {"width": 12}})
    editor = open_editor(meadow, size=(800, 450), camera="0,0,0,40,60")
    page, mouse = editor.page, editor.page.mouse

    mouse.move(*editor.screen_of(0, 0))
    mouse.wheel(0, -300)
    mouse.down(button="right")
    mouse.move(500, 225, steps=2)
    mouse.up(button="right")
    orbiting = camera_of(editor)
    assert orbiting["heading"] == pytest.approx(30, abs=1) and orbiting["distance"] < 55
    assert math.hypot(orbiting["x"], orbiting["y"]) < 1

    page.get_by_text("Fly", exact=True).click()
    assert camera_of(editor)["altitude"] == pytest.approx(orbiting["altitude"], abs=0.1)
    hold(editor, "Space", f"scene.camera().altitude > {orbiting['altitude'] + 5}")

    page.get_by_text("Walk", exact=True).click()
    look(editor, "0,0,0,2,2")
    assert camera_of(editor)["altitude"] == pytest.approx(11.7, abs=0.3)
    page.evaluate("window.start = performance.now()")
    hold(editor, "w", "scene.camera().y > 6 && performance.now() > start + 3000")
    assert camera_of(editor)["y"] < 11, "a walker stops at deep water"

    editor.button("Play").click()
    page.wait_for_function("() => worldwright.scene.creatureAt(worldwright.scene.avatar())", polling=50)
    # Creatures move from cell to cell, and are drawn in between.
    hold(editor, "a", "scene.creatureAt(scene.avatar())[0] < -2 && scene.creatureAt(scene.avatar())[0] % 0.5")
    assert page.evaluate("worldwright.scene.camera().x") < -1, "the camera follows the avatar"

    order = {"action": "go_to", "at": [60, 0]}
    guard = meadow.edit({"op": "create", "kind": "guard", "at": [9, 0], "attributes": {"order": order}}).created[0]
    page.wait_for_function("id => worldwright.scene.creatureAt(id)?.[0] > 10", arg=guard, polling=50)
    editor.button("Stop playing").click()
    editor.button("Put them back").click()
    expect(editor.reply).to_contain_text("Put back the guard")
    assert meadow.find(guard).at == (9, 0)
