from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.compiler.making import create, make, update
from world_record.catalogue import KINDS


def picture(world, x=0, y=0, span=64, size=128, labels=False):
    return np.asarray(Image.open(BytesIO(world.land().picture(x, y, span, size, labels)))).astype(int)


def strongest(pixels):
    return ["red", "green", "blue"][pixels.reshape(-1, 3).mean(axis=0).argmax()]


def test_north_is_up_east_is_right_and_water_is_blue(meadow):
    make(meadow, "lake", (16, 16), radius=12)
    image = picture(meadow)
    assert image.shape == (128, 128, 3)
    assert [strongest(image[row, column]) for row, column in ((32, 96), (96, 96), (32, 32))] == [
        "blue",
        "green",
        "green",
    ]


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"group"}))
def test_every_kind_is_drawn(meadow, kind):
    span = 8 * max(KINDS[kind].radius / 3, 2)
    empty = picture(meadow, span=span, size=48)
    make(meadow, kind, path=[(-30, 0), (30, 0)]) if KINDS[kind].family == "line" else make(meadow, kind, (0, 0))
    assert np.abs(picture(meadow, span=span, size=48) - empty).max() > 20


@pytest.mark.parametrize("kind", ["house", "castle", "tree", "road", "bridge", "wall", "field", "lake", "cow"])
def test_a_colour_is_honoured(meadow, kind):
    shape = {"path": [(-30, 0), (30, 0)]} if KINDS[kind].family == "line" else {"at": (0, 0)}
    update(meadow, make(meadow, kind, **shape), attributes={"color": "red"})
    red, green, blue = picture(meadow, span=16)[62:66, 62:66].mean(axis=(0, 1))
    assert red > 2 * max(green, blue)


def test_a_material_is_honoured(meadow):
    meadow.edit(create("box", (-4, 0), material="gold"), create("box", (4, 0), material="obsidian"))
    image = picture(meadow, span=16)
    assert image[64, 32, 0] > 200 and image[64, 96].max() < 70


def test_a_hill_is_lit_from_the_north_west_and_a_tower_shades_its_south_east(meadow):
    meadow.edit(create("hill", (0, 0), radius=30, height=10), create("tower", (500, 0)))
    hill, tower = picture(meadow).sum(axis=2), picture(meadow, 500, span=32).sum(axis=2)
    assert hill[40, 45] > hill[88, 83] + 80
    assert tower[80, 76] < tower[48, 52] - 60


def test_a_bridge_lies_over_its_river(meadow):
    meadow.edit(create("river", path=[(0, -99), (0, 99)], width=14), create("bridge", path=[(-9, 0), (9, 0)]))
    image = picture(meadow)
    assert (strongest(image[64, 64]), strongest(image[30, 64])) == ("red", "blue")


def test_labels_are_optional_and_any_name_can_be_drawn(meadow):
    make(meadow, "tower", (0, 0), name="Old\nWatch {{7*7}} 塔")
    changed = (picture(meadow, size=384) != picture(meadow, size=384, labels=True)).any(axis=2)
    assert changed[150:192].any() and changed[-30:].any() and not changed[220:330].any()


@pytest.mark.parametrize("span", [1, 16, 900, 2500, 17_500])
def test_a_map_of_any_span_is_repeatable_and_compiles_no_tile(studio, span):
    world = studio.create("country", seed=3)
    image = picture(world, span=span, size=96)
    assert np.array_equal(image, picture(world, span=span, size=96))
    assert image.std(axis=(0, 1)).max() > (8 if span > 100 else 0)
    assert not world.land().has_tile(0, 0)
