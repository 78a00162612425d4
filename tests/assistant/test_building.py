import math

import pytest

from world_record.geometry import path_length, project_on_path


def test_a_bridge_runs_from_bank_to_bank_and_can_be_walked(designer):
    (bridge,) = designer.make("{create}build [thing a stone bridge] [place.at here]", cursor=(-88, 30))

    assert all(designer.ground(*end).water == 0 for end in bridge.path)
    assert designer.ground(-100, 30).walkable and not designer.ground(-100, 60).walkable
    assert bridge.attributes == {"material": "stone"}


def test_a_bridge_with_nothing_to_span_changes_nothing(designer):
    outcome = designer.say("{create}build [thing a bridge] [place.at here]")
    assert (outcome.status, outcome.version) == ("refused", 1)
    assert "nothing changed" in outcome.message


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("{create}build [thing a small zorp] [place.at here]", {}),
        ("{create}build [thing a house] [place.at here]", {"cursor": None, "position": None}),
    ],
)
def test_an_unknown_thing_or_place_gets_one_question_with_options(designer, text, context):
    outcome = designer.say(text, **context)
    assert (outcome.status, outcome.version) == ("needs_clarification", 1)
    assert outcome.options


@pytest.mark.parametrize(
    ("place", "context", "at"),
    [
        ("[place.at here]", {}, (20, -10)),
        ("at [place.at x=-20, y=15]", {}, (-20, 15)),
        ("[distance 20 m] north of [place.north the well]", {}, (0, 60)),
        ("[distance 10 m] north{place.north} and [distance 5 m] east of [place.east the well]", {}, (5, 50)),
        ("[distance 100 feet] to [place.left my] left", {"heading": 90}, (0, 30.48)),
        ("between [place.between the two houses]", {}, (0, -40)),
        ("at [place.at the east end of the Salt Road]", {}, (140, -120)),
    ],
)
def test_a_thing_goes_where_the_words_say(designer, place, context, at):
    (statue,) = designer.make("{create}[thing a statue] " + place, **context)
    assert statue.at == pytest.approx(at, abs=0.01)


def test_things_next_to_something_find_free_dry_ground(designer):
    tents = designer.make("{create}[thing six tents] on the shore of [place.shore the river]")
    (barn,) = designer.make("{create}[thing a barn] by [place.near the mill]")

    assert len(tents) == 6 and all(
        designer.ground(*tent.at).water == 0 and abs(tent.at[0] + 100) < 15 for tent in tents
    )
    assert 10 < math.dist(barn.at, designer["mill"].at) < 20


def test_rows_rings_and_lines_of_things(designer):
    ring = designer.make(
        "{create}a ring{layout.ring} of [thing 8 rocks] around [place.around the well], radius [radius 6]"
    )
    row = designer.make(
        "{create}[thing a row of 3 pines] east{place.east} from [place.from here], [spacing 10 m] apart"
    )
    lamps = designer.make("{create}line [place.along the road] with [thing lamps] every [spacing 20 m]")

    assert [math.dist(rock.at, (0, 40)) for rock in ring] == pytest.approx([6] * 8, abs=0.01)
    assert [tree.at for tree in row] == [(20, -10), (30, -10), (40, -10)]
    assert len(lamps) == 10 and all(2 < abs(lamp.at[1] + 120) < 5 for lamp in lamps)


def test_a_road_between_villages_bridges_the_river(designer):
    road, bridge = designer.make("{create}[thing a road] from [place.from Alder] to [place.to Brookby]")

    assert [*road.path[0], *road.path[-1]] == pytest.approx([-330, 0, 330, -40], abs=6), "from square to square"
    assert bridge.kind == "bridge" and designer.ground(*bridge.at).walkable and designer.ground(*bridge.at).water
    assert designer.say("{route}can [target Ada] reach [place.to Alder]").message.startswith("Yes")


def test_walls_go_around_along_and_in_a_direction(designer):
    (ring,) = designer.make("{create}[thing a wall] around [place.around Brookby]")
    (straight,) = designer.make(
        "{create}[thing a fence] [length 30 m] long going south{place.south} from [place.from here]"
    )
    (gate,) = designer.make("{create}[thing a gate] in [place.in the wall]", cursor=(40, 100))

    assert ring.path[0] == ring.path[-1] and all(50 < math.dist(point, (330, -40)) < 60 for point in ring.path)
    assert straight.path == ((20, -10), (20, -40))
    assert gate.at == project_on_path(gate.at, designer["wall"].path)[0] and designer.ground(*gate.at).walkable


def test_a_dock_starts_on_land_and_ends_in_water(designer):
    (dock,) = designer.make("{create}[thing a jetty] on [place.shore the lake]")
    assert [designer.ground(*end).water > 0 for end in dock.path] == [False, True]
    assert path_length(dock.path) == pytest.approx(14, abs=0.1)


def test_later_actions_lean_on_earlier_ones_and_undo_as_one(designer):
    made = designer.make(
        "{create}[thing a cottage] at [place.at 150, 150], {create}[thing fence] [place.around it] in "
        "and {create}put [thing two sheep] inside [place.in the fence]"
    )
    assert [item.kind for item in made] == ["house", "fence", "sheep", "sheep"]
    assert all(math.dist(sheep.at, (150, 150)) < math.dist(made[1].path[0], (150, 150)) for sheep in made[2:])
    assert len(designer.say("{undo}undo").removed) == 4


def test_one_failing_action_takes_the_whole_command_with_it(designer):
    outcome = designer.say("{create}[thing a tent] [place.at here] and {remove}delete [target the castle]")
    assert (outcome.status, outcome.version, outcome.created) == ("refused", 1, [])


def test_shapes_stack(designer):
    designer.make("{create}[thing a 4x4x3 box] [place.at here]")
    (ball,) = designer.make("{create}[thing a red sphere] on top of [place.on it]")
    assert (ball.at, ball.attributes) == ((20, -10), {"color": "red", "elevation": 3})


def test_a_selection_becomes_a_prefab_to_place_many_times(designer):
    parts = designer.make(
        "{create}[thing a campfire] [place.at here] and {create}[thing two tents] around [place.around it]"
    )
    designer.say("{save}save [target this] as [name bandit camp]", selection=[part.id for part in parts])

    made = designer.make("{create}put [thing three bandit camps] along [place.along the road]")

    assert [item.name for item in made if item.kind == "group"] == ["bandit camp"] * 3
    assert sum(item.kind == "tent" for item in made) == 6


def test_a_model_composes_a_new_thing_from_solids(designer):
    made = designer.make(
        "{compose}[name toadstool] [part cylinder 1x1x2 at 0,0,0 white] [part cone 4x4x1 at 0,0,2 red] "
        "{create}[thing a toadstool] [place.at here]"
    )
    assert [(item.kind, item.attributes.get("elevation")) for item in made] == [
        ("group", None),
        ("cylinder", 0),
        ("cone", 2),
    ]


def test_a_far_town_is_a_wish_that_builds_nothing_yet(designer):
    outcome = designer.say(
        "{create}[thing a walled market town] [distance 12 km] east{place.east} with {create}[thing a park] inside "
        "[place.in it] and {create}[thing a forest] beside [place.near it]"
    )
    (intent,) = designer.world.intents()
    assert outcome.created == [] and intent.edit.at == (12_000, 0)
    assert (intent.edit.trade, intent.edit.walled, intent.edit.inside, intent.edit.beside) == (
        "market",
        True,
        ("park",),
        ("forest",),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{create}[thing a forest] [width 9000 km] wide", "radius"),
        ("{create}[thing 5000000 trees]", "1,000"),
        ("{create}[thing a house] at [place.at 99999999, 0]", "edge"),
        ("{create}[thing a road] [length 900 km] long going east{place.east}", "limit"),
        ("{change}make [target the mill] [amount 50 m] shorter{compare.shorter}", "nothing"),
    ],
)
def test_the_impossible_is_refused_with_its_cause(designer, text, cause):
    outcome = designer.say(text)
    assert (outcome.status, outcome.version) == ("refused", 1)
    assert cause in outcome.message
