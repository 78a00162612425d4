"""A designer draws a stroke or an outline, and speaks of it to the real embedded model."""

import math

import pytest
import shapely

STROKE = [(100, 150), (140, 170), (170, 150), (210, 180)]
ELL = [(20, 160), (120, 160), (120, 200), (60, 200), (60, 260), (20, 260), (20, 160)]
IN_THE_NOTCH = (100, 240)
INSIDE = shapely.Polygon(ELL)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("build a stone wall along this", "wall"),
        ("put a road along this line", "road"),
        ("turn this into a road", "road"),
        ("make this a river", "river"),
        ("draw a fence here", "fence"),
        ("build a road where I drew", "road"),
        ("build a bridge along this", "bridge"),
    ],
)
def test_a_line_follows_the_stroke(valley, text, kind):
    [line] = valley.make(text, sketch=STROKE, selection=[valley.ids["wall"]] if "along" in text else [])

    assert (line.kind, list(line.path)) == (kind, STROKE)


@pytest.mark.parametrize("text", ["build a wall around this", "fence this in"])
def test_an_enclosure_follows_the_outline(valley, text):
    assert list(valley.make(text, sketch=ELL)[0].path) == ELL


def test_a_drawn_river_runs_downhill_whichever_end_was_drawn_first(valley):
    valley.world.edit({"op": "raise_ground", "at": STROKE[-1], "radius": 40, "rise": 8})

    assert list(valley.make("a river along this", sketch=STROKE)[0].path) == STROKE[::-1]


def test_lamps_stand_along_the_stroke_as_far_apart_as_said(valley):
    lamps = valley.make("put lamps along this every 10 m", sketch=STROKE)

    line = shapely.LineString(STROKE)
    assert all(line.distance(shapely.Point(lamp.at)) < 0.1 for lamp in lamps)
    assert len(lamps) == round(line.length / 10) + 1


def test_once_a_road_follows_the_stroke_lamps_stand_beside_it_and_a_tower_at_its_end(valley):
    valley.make("build a road along this", sketch=STROKE)

    lamps = valley.make("put lamps along this", sketch=STROKE)
    [tower] = valley.make("build a tower at the end of this line", sketch=STROKE)

    assert all(2 < shapely.LineString(STROKE).distance(shapely.Point(lamp.at)) < 5 for lamp in lamps)
    assert math.dist(tower.at, STROKE[-1]) < 1


@pytest.mark.parametrize(
    ("text", "least"), [("put 10 sheep in here", 10), ("fill this with pine trees", 30), ("scatter rocks in here", 30)]
)
def test_things_fill_the_whole_outline_and_no_more(valley, text, least):
    things = valley.make(text, sketch=ELL)

    assert len(things) >= least and all(INSIDE.contains(shapely.Point(thing.at)) for thing in things)
    assert any(thing.at[0] > 70 for thing in things) and any(thing.at[1] > 210 for thing in things)


@pytest.mark.parametrize(("text", "share"), [("plant a forest in here", 0.7), ("make a lake in here", 0.2)])
def test_an_area_stays_inside_the_outline(valley, text, share):
    areas = [each for each in valley.make(text, sketch=ELL) if each.radius]

    covered = shapely.union_all([shapely.Point(area.at).buffer(area.radius) for area in areas])
    assert INSIDE.buffer(0.5).contains(covered) and covered.area > share * INSIDE.area


def test_the_ground_rises_evenly_in_the_outline_alone(valley):
    assert valley.say("raise the ground in here by 5 m", sketch=ELL).message.endswith("by 5 m.")

    heights = [valley.ground(*at).height - 10 for at in ((40, 180), (100, 180), (40, 240), (43, 207))]
    assert heights == pytest.approx([5] * 4, abs=0.25)
    assert valley.ground(*IN_THE_NOTCH).height == 10


def test_sand_covers_the_outline_alone(valley):
    valley.make("cover this with sand", sketch=ELL)

    assert valley.ground(100, 180).biome == valley.ground(40, 240).biome != valley.ground(*IN_THE_NOTCH).biome


@pytest.mark.parametrize(
    "text", ["remove all the trees in here", "delete everything inside this outline", "clear this"]
)
def test_only_what_stands_in_the_outline_is_removed(valley, text):
    spots = [(100, 180), (40, 240), IN_THE_NOTCH]
    *inside, _ = valley.world.edit(*({"op": "create", "kind": "tree", "at": at} for at in spots)).created
    valley.world.edit({"op": "create", "kind": "road", "path": [(-50, 170), (300, 170)]})

    assert "2 trees" in valley.say("how many trees are in here?", sketch=ELL).message
    assert sorted(valley.say(text, sketch=ELL).removed) == sorted(inside)


def test_the_selection_moves_into_the_outline(valley):
    valley.make("move this in here", sketch=ELL, selection=[valley.ids["well"]])

    assert INSIDE.contains(shapely.Point(valley["well"].at))


def test_one_tower_still_goes_where_the_cursor_is(valley):
    assert valley.make("build a tower here", sketch=STROKE)[0].at == (20, -10)


def test_a_guard_walks_the_stroke(valley):
    valley.make("make the guard patrol along this", sketch=STROKE)
    patrol = valley["ada"].attributes["order"]
    valley.make("guard, follow this path", sketch=STROKE)
    walk = valley["ada"].attributes["order"]

    assert list(map(tuple, [patrol["at"], *patrol["path"]])) == STROKE == list(map(tuple, [*walk["via"], walk["at"]]))


def test_a_sketch_can_be_measured(valley):
    assert f"{round(shapely.LineString(STROKE).length)} m" in valley.say("how long is this?", sketch=STROKE).message
    assert "6,400 m" in valley.say("how big is this area?", sketch=ELL).message


@pytest.mark.parametrize(
    "sketch",
    [
        [(0, 200), (40, 240), (40, 200), (0, 240), (0, 200)],
        [(0, 200), (40, 200), (20, 200), (0, 200)],
        [(0, 200), (0.2, 200), (0.2, 200.2), (0, 200)],
        [(0, 200), (900, 900), (900, 900.1), (0, 200)],
        [(round(math.sin(turn), 2), round(200 + math.cos(turn), 2)) for turn in range(200)],
    ],
    ids=["crossing itself", "flat", "tiny", "a sliver", "a scribble"],
)
def test_a_careless_sketch_still_gets_an_answer(valley, sketch):
    for text in ("plant a forest in here", "put 10 sheep in here", "flatten this", "how many trees are in here?"):
        outcome = valley.say(text, sketch=sketch, dry_run=True)

        assert outcome.status in ("preview", "answered", "refused", "needs_clarification") and outcome.message
