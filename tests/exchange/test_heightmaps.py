import json

import numpy as np
import pytest
from PIL import Image

from world_record.errors import InputError, LimitError

BOX = (0, 0, 128, 128)


def read(path):
    """Its sidecar, and its heights in rows from south to north, as an outside tool would work them out."""
    said = json.loads(path.with_name(f"{path.name}.json").read_text())
    values = np.asarray(Image.open(path)) if path.suffix == ".png" else np.fromfile(path, "<u2")
    assert values.dtype == np.uint16
    values = values.reshape(said["rows"], said["columns"])[:: -1 if said["first_row"] == "north" else 1]
    return said, said["min_height"] + values / 65535 * (said["max_height"] - said["min_height"])


def ground_under(world, said, every):
    x0, y0, x1, y1 = said["bbox"]
    xs, ys = np.linspace(x0, x1, said["columns"])[::every], np.linspace(y0, y1, said["rows"])[::every]
    return np.reshape(
        [ground.height for ground in world.ground([(x, y) for y in ys.tolist() for x in xs.tolist()])], (ys.size, -1)
    )


@pytest.mark.parametrize("name", ["w.png", "w.r16"])
def test_a_heightmap_holds_the_worlds_ground_over_the_full_range(vale, out, name):
    vale.export(out / name, (-300.5, -70, 10, 33.25))

    said, heights = read(out / name)
    assert said["bbox"] == [-300.5, -70, 10, 33.25]
    assert (heights.min(), heights.max()) == pytest.approx((said["min_height"], said["max_height"]))
    assert heights[::7, ::7] == pytest.approx(ground_under(vale, said, 7), abs=0.003)
    assert sorted(path.name for path in out.iterdir()) == [name, f"{name}.json"]


def test_an_old_version_is_exported_as_it_was_and_flat_ground_still_has_a_range(hamlet, out):
    assert hamlet.export(out / "then.r16", BOX, version=0).version == 0

    said, heights = read(out / "then.r16")
    assert (heights == 10).all()
    assert said["max_height"] > said["min_height"]


def test_unitys_own_formula_gives_the_worlds_heights(hamlet, out):
    notes = hamlet.export(out / "w.raw", (0, 0, 140, 120), preset="unity").notes

    said, _ = read(out / "w.raw")
    (width, height, length), (x, base, z) = said["settings"]["Terrain Size"], said["settings"]["Position"]
    in_unity = base + np.fromfile(out / "w.raw", "<u2").reshape(129, 129) / 65536 * height
    assert [x, z, x + width, z + length] == [0, 0, 140, 120]
    assert in_unity[::8, ::8] == pytest.approx(ground_under(hamlet, said, 8), abs=0.003)
    assert "  Resolution: 129" in notes


def test_unreals_own_formula_gives_the_worlds_heights(hamlet, out):
    hamlet.export(out / "w.png", BOX, preset="unreal")

    said, _ = read(out / "w.png")
    scale, location = said["settings"]["Scale"], said["settings"]["Location"]
    in_unreal_cm = location[2] + (np.asarray(Image.open(out / "w.png"), float) - 32768) / 128 * scale[2]
    assert in_unreal_cm.shape == (127, 127)
    assert [126 * scale[0], location[1] + 126 * scale[1]] == pytest.approx([12800, 0], abs=0.01)
    assert in_unreal_cm[::-9, ::9] / 100 == pytest.approx(ground_under(hamlet, said, 9), abs=0.003)


def test_godot_gets_whole_regions_at_a_pixel_a_metre(hamlet, out):
    hamlet.export(out / "w.r16", (0, 0, 300, 128), preset="godot", masks=False)

    said, heights = read(out / "w.r16")
    assert (said["columns"], said["rows"], said["bbox"]) == (512, 256, [0, -127, 511, 128])
    assert heights[::15, ::15] == pytest.approx(ground_under(hamlet, said, 15), abs=0.003)


def test_biome_masks_share_out_the_ground_and_north_is_up(hamlet, out):
    hamlet.export(out / "w.r16", BOX, preset="unity")

    masks = {name: np.asarray(Image.open(out / file), int) for name, file in read(out / "w.r16")[0]["masks"].items()}
    assert masks["desert"][128 - 10, 100] == masks["water"][5, 60] == masks["road"][128 - 30, 20] == 255
    assert masks["desert"][10, 100] == masks["water"][5, 20] == 0
    assert (sum(mask for name, mask in masks.items() if name not in ("road", "water")) == 255).all()


def test_a_flat_tile_beside_a_mountain_shares_its_border_rows(meadow, out):
    meadow.edit({"op": "create", "kind": "mountain", "at": [150, 90], "radius": 70})

    meadow.export(out / "w.r16", (0, 0, 200, 200), preset="unity", tiles=(2, 2), masks=False)

    tiles = {(x, y): read(out / f"w_x{x}_y{y}.r16") for x in (0, 1) for y in (0, 1)}
    assert len({(said["min_height"], said["max_height"]) for said, _ in tiles.values()}) == 1
    assert tiles[1, 0][0]["bbox"] == [100, 100, 200, 200]
    assert (tiles[0, 1][1][:, -1] == tiles[1, 1][1][:, 0]).all()
    assert (tiles[1, 1][1][-1] == tiles[1, 0][1][0]).all()
    assert np.ptp(tiles[1, 0][1][0]) > 20


def test_pieces_exported_apart_meet_under_one_range(vale, out):
    boxes = (-100, 0, 0, 90), (0, 0, 100, 90)
    lows, highs = zip(*map(vale.height_range, boxes), strict=True)

    for name, box in zip("ab", boxes, strict=True):
        vale.export(out / f"{name}.png", box, height_range=(min(lows), max(highs)))

    assert (read(out / "a.png")[1][:, -1] == read(out / "b.png")[1][:, 0]).all()


def test_ground_outside_a_given_range_is_cut_off_with_a_warning(hamlet, out):
    notes = hamlet.export(out / "w.r16", BOX, height_range=(0, 15)).notes

    assert read(out / "w.r16")[1].max() == 15
    assert "cut off" in notes[-1]


def test_a_cancelled_export_leaves_the_old_file_and_nothing_else(hamlet, out):
    (out / "w.png").write_text("yesterday's")
    shares = []

    def give_up_at_the_end(share):
        shares.append(share)
        if share == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hamlet.export(out / "w.png", (0, 0, 500, 20), progress=give_up_at_the_end)

    assert len(shares) > 2 and shares == sorted(shares)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("w.png", "yesterday's")]


@pytest.mark.parametrize(
    ("name", "box", "options", "cause"),
    [
        ("w.fbx", BOX, {}, "names no format; use one of .glb"),
        ("w.png", (9, 0, 0, 9), {}, "south-west to north-east"),
        ("w.png", (0, 0, 9), {}, "four numbers"),
        ("w.png", (0, 0, float("nan"), 9), {}, "finite"),
        ("w.glb", (0, 0, 1e6, 1e6), {}, "worldwright bake"),
        ("w.png", (0, 0, 9000, 9000), {"resolution": 0.1}, "coarser resolution"),
        ("w.r16", (0, 0, 9000, 9000), {"preset": "unity"}, "cut it into tiles"),
        ("w.png", BOX, {"preset": "godot"}, "needs an .r16 file"),
        ("w.geojson", BOX, {"preset": "unity"}, "does not apply to the format geojson"),
        ("nowhere/w.png", BOX, {}, "there is no folder"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(meadow, out, name, box, options, cause):
    with pytest.raises((InputError, LimitError), match=cause):
        meadow.export(out / name, box, **options)
    assert not list(out.iterdir())
