import io
import json
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

import worldwright
from world_record.errors import EditError, InputError, LimitError

BOX = (0, 0, 64, 64)
RAMP = np.linspace(0, 65535, 65).round().astype(np.uint16)[::-1, None].repeat(65, axis=1)
"""White in the north."""


def png(pixels, mode=None):
    file, image = io.BytesIO(), Image.fromarray(pixels)
    (image.convert(mode) if mode else image).save(file, "PNG")
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def heights(world, *points, **when):
    return [ground.height for ground in world.ground(points, **when)]


def test_an_import_is_exact_inside_blends_outside_and_is_one_undo(database_url):
    with worldwright.Studio(database_url) as studio:
        world = studio.create("Meadow", preset="blank")
        around = [(tx, ty) for tx in (-2, -1, 0, 1, 2) for ty in (0, 1, 2)]
        before = {tile: world.tile(*tile).digest for tile in around}

        outcome = world.import_heightmap(png(RAMP), BOX, min_height=20, max_height=52, name="ramp.png")

        assert (outcome.version, len(outcome.strokes)) == (1, 1)
        assert "ramp.png" in outcome.message
        assert heights(world, (0, 0), (10, 32), (64, 64)) == pytest.approx([20, 36, 52], abs=0.002)
        down_to_the_land = np.diff(heights(world, *((32, y) for y in range(64, 200))))
        assert -1 < down_to_the_land.min() < down_to_the_land.max() <= 0
        assert heights(world, (32, 200)) == [10]
        assert {tile for tile in around if world.tile(*tile).digest != before[tile]} <= set(outcome.tiles)
        world.undo()
        assert {tile: world.tile(*tile).digest for tile in around} == before
    with worldwright.Studio(database_url) as restarted:
        assert heights(restarted.get(world.id).fork(version=1), (10, 32)) == pytest.approx([36], abs=0.002)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (png((RAMP // 257).astype(np.uint8)), {}),
        (png((RAMP // 257).astype(np.uint8), "RGBA"), {}),
        (png((RAMP // 257).astype(np.uint8), "P"), {}),
        (RAMP.astype("<u2").tobytes(), {}),
        (RAMP.astype(">u2").tobytes(), {"raw": "u16be"}),
        ((RAMP // 257).astype(np.uint8).tobytes(), {}),
        (RAMP[::-1, :9].astype("<u2").tobytes(), {"columns": 9, "first_row": "south"}),
    ],
    ids=["grey", "rgba", "palette", "raw", "mac", "raw8", "oblong"],
)
def test_every_way_of_saving_a_ramp_gives_that_ramp(meadow, content, options):
    meadow.import_heightmap(content, BOX, max_height=64, **options)

    assert heights(meadow, (5, 1), (40, 32.5), (60, 64)) == pytest.approx([1, 32.5, 64], abs=0.26)


@pytest.mark.parametrize(("name", "preset"), [("w.r16", None), ("w.r16", "unity"), ("w.png", None)])
def test_an_export_comes_back_as_the_same_ground(vale, meadow, out, name, preset):
    vale.export(out / name, (-256, 0, 256, 32), preset=preset, masks=False)  # two blocks wide

    meadow.import_heightmap((out / name).read_bytes() if name == "w.png" else out / name)

    for tx in (-2, 1):
        assert meadow.tile(tx, 0).heights[:33] == pytest.approx(vale.tile(tx, 0).heights[:33], abs=0.002)


def test_the_log_and_a_tile_stay_light_under_a_large_import(studio, meadow, monkeypatch):
    rough = np.random.default_rng(1).integers(0, 65536, (1025, 1025), np.uint16)
    meadow.import_heightmap(rough.tobytes(), (0, 0, 1024, 1024), max_height=5, raw="u16le", blend=0)
    caches, asked = studio._services.lands.caches, []
    monkeypatch.setattr(caches, "height_block", lambda key, read=caches.height_block: asked.append(key) or read(key))

    assert meadow.tile(4, 4).heights[3, 7] == pytest.approx(rough[1024 - 515, 519] / 65535 * 5, abs=0.001)
    assert 0 < len(asked) <= 4
    assert len(next(meadow.history()).model_dump_json()) < 2_000


def test_a_preview_shows_it_and_later_work_lies_on_it(meadow):
    preview = meadow.import_heightmap(png(RAMP), BOX, max_height=64, dry_run=True).preview
    assert (heights(meadow, (9, 32)), heights(meadow, (9, 32), preview=preview)) == ([10], [32])

    meadow.accept(preview)
    meadow.edit({"op": "raise_ground", "at": [9, 32], "radius": 5, "rise": 3})

    assert heights(meadow, (9, 32)) == [35]


def test_imported_ground_is_merged_replayed_and_archived(meadow, tmp_path):
    fork = meadow.fork("Hills")
    fork.import_heightmap(png(RAMP), BOX, max_height=64)

    meadow.merge(fork)
    meadow.archive(tmp_path / "meadow.wwa")

    assert meadow.replay().divergence is None
    with worldwright.Studio(tmp_path / "elsewhere.db") as elsewhere:
        assert elsewhere.restore(tmp_path / "meadow.wwa").tile(0, 0).digest == fork.tile(0, 0).digest


def test_a_designers_lake_is_laid_again_on_the_new_ground_unless_it_is_to_be_kept(meadow):
    meadow.edit({"op": "create", "kind": "lake", "name": "Mere", "at": [32, 32], "radius": 14})

    def level_after(**options):
        assert "Mere" in meadow.import_heightmap(png(RAMP), BOX, min_height=40, max_height=41, **options).message
        (ground,), (lake,) = meadow.ground([(32, 32)]), meadow.objects(BOX, "lake")
        assert (lake.name, ground.water > 1) == ("Mere", True)
        meadow.undo()
        return ground.height + ground.water

    assert (level_after(), level_after(water="keep")) == (pytest.approx(40, abs=1), pytest.approx(9.5))


def test_a_generated_river_stays_in_its_own_heightmap_and_gives_way_to_another(vale, out):
    river = vale.objects((-300, -300, 300, 300), "river")[0]
    x, y = middle = river.path[len(river.path) // 2]
    box = (round(x) - 32, round(y) - 32, round(x) + 32, round(y) + 32)
    vale.export(out / "w.png", box)
    assert vale.import_heightmap(out / "w.png").removed == []
    (before,) = vale.ground([middle])

    outcome = vale.import_heightmap(
        png(RAMP), box, min_height=before.height + 20, max_height=before.height + 21, blend=9
    )

    (after,) = vale.ground([middle])
    assert (river.id in outcome.removed, after.water, after.height) == (
        True,
        0,
        pytest.approx(before.height + 20.5, abs=0.1),
    )
    assert all(ground.water for ground in vale.ground([river.path[2], river.path[-3]]))
    vale.undo()
    assert vale.ground([middle]) == [before]


def test_an_edit_cannot_name_a_heightmap_that_was_never_imported(meadow):
    edit = {"op": "import_ground", "grid": f"9x9-{'0' * 32}", "bbox": BOX, "min_height": 0, "max_height": 9}
    with pytest.raises(EditError, match="no heightmap"):
        meadow.edit(edit)


def claiming(side):
    """A small PNG whose header promises a huge picture."""
    content, header = png(RAMP), b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0)
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


SIDECAR = {"columns": 65, "rows": 65, "min_height": 0, "max_height": 9, "first_row": "north", "bbox": BOX}
HILLS = (30000 + 20000 * np.sin(np.arange(65 * 65).reshape(65, 65) / 40)).astype(">u2")
FAULTS = {
    "is empty": lambda: (b"", {}),
    "damaged or cut short": lambda: (png(HILLS.astype(np.uint16))[:-400], {}),
    "60,000 x 60,000 samples": lambda: (claiming(60_000), {}),
    "in colour": lambda: (png(np.full((9, 9, 3), (200, 30, 30), np.uint8)), {}),
    "give `columns`": lambda: (bytes(2 * 65 * 9), {}),
    "Mac byte order": lambda: (HILLS.tobytes(), {}),
    "not .jpg": lambda: (bytes(64), {"name": "hills.JPG"}),
    "do not make 65 x 65 samples": lambda: (bytes(2 * 65 * 64), {"sidecar": json.dumps(SIDECAR)}),
    "the sidecar is not JSON: .* line 2": lambda: (png(RAMP), {"sidecar": '{\n"rows" 3}'}),
    "give `max_height`": lambda: (png(RAMP), {"max_height": None}),
    "min_height is above": lambda: (png(RAMP), {"min_height": 70}),
    "limit of 40 MiB": lambda: (zipped(**{"w.r16": bytes(41 * 2**20), "w.r16.json": "{}"}), {}),
    "must hold one heightmap": lambda: (zipped(**{"notes.txt": "hello"}), {}),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_heightmap_that_cannot_be_read_says_why_and_changes_nothing(meadow, cause):
    content, options = FAULTS[cause]()
    with pytest.raises((InputError, LimitError), match=cause):
        meadow.import_heightmap(content, BOX, **{"max_height": 9} | options)
    assert meadow.version == 0
