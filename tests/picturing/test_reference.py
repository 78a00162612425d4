import numpy as np
import pytest

from logic_engine.world import Action
from renderer.frame import Frame as Camera
from renderer.stage import Scenery, Stage
from renderer.views import box_for, draw, new_renderer
from tests.compiler.making import create, make, update
from tests.picturing.looking import psnr, view
from world_record.catalogue import KINDS
from world_record.features import WorldObject
from worldwright.picturing.staging import stage_of

UNSEEN_FROM_ABOVE = {"ground", "water"}
"""Shapes that are the terrain's doing."""


def test_every_kind_shows(meadow):
    cameras, land = [Camera((0, 0), 12, 48)], meadow.land()

    def drawn(*things):
        creatures = [(item, None) for item in things if item.family == "creature"]
        stage = Stage(Scenery(lambda tx, ty: tile, things, box_for(cameras)), creatures, 0)
        return np.asarray(draw(new_renderer("reference"), stage, cameras)[0], int)

    tile = land.tile(0, 0)
    empty = drawn()
    for name, kind in KINDS.items():
        path = ((-9, 0), (9, 1)) if kind.family == "line" else None
        if kind.look.shape not in UNSEEN_FROM_ABOVE:
            assert np.abs(drawn(WorldObject(id="it", kind=name, at=(0, 0), path=path)) - empty).max() > 25, name


@pytest.mark.parametrize("kind", ["house", "tree", "road", "wall", "field", "lake", "cow"])
def test_a_colour_is_honoured(meadow, kind):
    shape = {"path": [(-30, 0), (30, 0)]} if KINDS[kind].family == "line" else {"at": (0, 0)}
    update(meadow, make(meadow, kind, **shape), attributes={"color": "red"})
    red, green, blue = view(meadow)[31:33, 31:33].mean(axis=(0, 1))
    assert red > 2 * max(green, blue)


def test_north_is_up_the_sun_is_in_the_north_west_and_grass_has_a_texture(meadow):
    assert view(meadow, size=256).std(axis=(0, 1)).min() > 2
    meadow.edit(
        create("lake", (16, 16), radius=12), create("hill", (500, 0), radius=30, height=10), create("tower", (900, 0))
    )
    lake, hill, tower = view(meadow, span=64), view(meadow, 500, span=64).sum(axis=2), view(meadow, 900).sum(axis=2)
    assert [lake[row, column].argmax() for row, column in ((16, 48), (48, 48), (16, 16))] == [2, 1, 1]
    assert hill[20, 23] > hill[44, 41] + 60
    assert tower[48, 44] < tower[16, 20] - 60


@pytest.mark.parametrize("east", [0, 9_999_000])
def test_overlapping_views_share_every_pixel(meadow, east):
    meadow.edit(create("village", (east, 0), radius=30), create("river", path=[(east + 9, -99), (east, 99)]))
    one, other = view(meadow, east, 0, 32, 128), view(meadow, east + 19, 7, 32, 128)
    assert np.array_equal(one[:-28, 76:], other[28:, :-76])


def test_a_gate_opens_a_wall(meadow):
    make(meadow, "wall", path=[(-30, 0), (30, 0)], color="blue")
    assert view(meadow)[32, 32].argmax() == 2
    make(meadow, "gate", (0, 0), width=8, length=0.1, color="white")
    assert [view(meadow)[33, column].argmax() for column in (2, 32)] == [2, 1]


def test_a_player_turns_strides_strikes_and_shoots(meadow):
    simulation, cameras = meadow.detached(), [Camera((0.5, 0.5), 12, 96)]
    ana = simulation.join("Ana", (0.5, 0.5), "guard")

    def after(action, ticks):
        twin = simulation.copy()
        twin.tick({ana: action})
        frame = twin.advance(ticks)
        return np.asarray(draw(new_renderer("reference"), stage_of(frame, box_for(cameras), 0), cameras)[0], int)

    def reach_east(picture):
        return np.flatnonzero((np.abs(picture - still) > 20).any(axis=(0, 2))).max()

    still = after(Action.WAIT, 0)
    assert reach_east(after(Action.MOVE_E, 0)) < reach_east(after(Action.MOVE_E, 3)) < 48 + 16
    assert reach_east(after(Action.STRIKE_E, 4)) > 48 + 6 > reach_east(after(Action.STRIKE_W, 4))
    assert reach_east(after(Action.SHOOT_E, 3)) > 48 + 8 * 4


def test_old_moments_and_previews_are_pictured_as_they_were(hamlet):
    before = view(hamlet)
    hamlet.step(30)
    later = view(hamlet)
    preview = hamlet.edit(create("tower", (0, -4)), dry_run=True).preview
    promised = view(hamlet, preview=preview)
    hamlet.accept(preview)
    assert psnr(before, later) < 45 and psnr(later, promised) < 30
    assert np.array_equal(view(hamlet), promised)
    assert np.array_equal(view(hamlet, tick=0), before)


def test_any_size_is_drawn_and_a_wide_span_is_the_map(hamlet):
    for span, size in ((1, 8), (1, 300), (128, 8), (47.3, 101)):
        assert view(hamlet, span=span, size=size).shape == (size, size, 3)
    assert hamlet.view(span=129, size=32) == hamlet.map(span=129, size=32)
