"""Commands of more than one action, places that are several, and readings that need repair."""

import math

from world_record.geometry import Box


def test_a_thing_goes_by_each_of_several_and_them_means_all_that_were_made(designer):
    lamps = designer.make("{create}[thing a lamp] by [place.near each house], {change}make [target them] [look red]")
    assert sorted(lamp.at[0] > 0 for lamp in lamps) == [False, True]
    assert [lamp.attributes["color"] for lamp in lamps] == ["red", "red"]


def test_either_side_of_a_road_is_two_places(designer):
    towers = designer.make("{create}[thing a tower] at [place.at both sides of the road]")
    assert sorted(tower.at[1] > -120 for tower in towers) == [False, True]


def test_towers_at_the_ends_of_a_bridge_leave_the_way_onto_it_clear(designer):
    (bridge,) = designer.make("{create}[thing a bridge] over [place.across the river]")
    towers = designer.make("{create}[thing a tower] at [place.at each end of the bridge]")
    assert sorted(tower.at[0] > -100 for tower in towers) == [False, True]
    assert all(abs(tower.at[1] - bridge.at[1]) > 4 for tower in towers)


def test_as_many_names_as_things_are_shared_out(designer):
    pair = designer.make("{create}[thing two guards] called [name Hal and Ivo] [place.at here]")
    (inn,) = designer.make("{create}[thing an inn] called [name Fox and Hound] at [place.at 90, -70]")
    assert [item.name for item in (*pair, inn)] == ["Hal", "Ivo", "Fox and Hound"]


def test_them_is_all_that_the_last_command_made(designer):
    made = designer.make("{create}[thing a dog] and {create}[thing a horse] [place.at here]")
    assert designer.say("{follow}have [target them] follow [place.at me]").updated == [item.id for item in made]


def test_her_and_it_are_told_apart(designer):
    (horse,) = designer.make(
        "{create}[thing a horse] by [place.near Ada], {follow}have [target it] follow [place.at her]"
    )
    designer.say("{move}move [target Ada] by [place.near the bear], {attack}have [target her] attack [place.at it]")
    assert horse.attributes["order"]["target"] == designer.ids["ada"]
    assert designer["ada"].attributes["order"]["target"] == designer.ids["bear"]


def test_a_later_clause_counts_from_what_an_earlier_one_placed(designer):
    _, second = designer.make(
        "{create}[thing a tower] [place.at here], {create}[thing another] [distance 50 m] north{place.north}"
    )
    barn, hay, hen = designer.make(
        "{create}[thing a barn] at [place.at 150, 0], {create}[thing a haystack] behind [place.behind it]"
        " and {create}[thing a hen] in front{place.front}"
    )
    assert second.at == (20, 40)
    assert barn.at[0] - 20 < hen.at[0] < barn.at[0] < hay.at[0]


def test_a_line_built_instead_of_another_takes_its_course(designer):
    (fence,) = designer.make("{remove}lose [target the wall] and {create}put up [thing a fence] instead")
    assert fence.path == ((20, 120), (60, 120))


def test_a_tower_on_a_hill_somewhere_asks_for_the_hill(designer):
    hill, tower = designer.make("{create}[thing a tower] on [place.on a hill] [distance 900 m] north{place.north}")
    assert (hill.kind, hill.at) == ("hill", (0, 900)) and math.dist(tower.at, hill.at) < 5


def test_ground_that_was_just_lowered_can_be_filled_with_water(designer):
    designer.make("{lower}sink the ground [place.at here] and {fill}fill [target it] with [thing water]")
    assert designer.ground(20, -10).water > 0


def test_one_is_picked_among_those_just_spoken_of(designer):
    houses = designer.make("{create}[thing three houses] in a row{layout.row} at [place.at 0, -80]")
    middle = sorted(houses, key=lambda house: house.at)[1]
    assert designer.say("{remove}remove [target the middle one]").removed == [middle.id]


def test_the_small_one_is_never_whatever_is_smallest(designer):
    assert designer.say("{remove}remove [target the small one]").status == "needs_clarification"
    designer.say("{change}paint [target the oak] [look red]")
    assert designer.say("{remove}remove [target the small one]").removed == [designer.ids["birch"]]


def test_where_a_thing_stands_is_not_where_it_is_to_go(designer):
    designer.say("{move}move [target the house] east of [place.east me] [distance 10 m] north{place.north}")
    assert designer["green"].at == (50, -30)


def test_a_line_is_met_near_the_other_place_that_was_named(designer):
    (hut,) = designer.make("{create}[thing a hut] by [place.near the river] near [place.near the oak]")
    assert math.dist(hut.at, (-88, 80)) < 8


def test_a_bandit_camp_needs_no_prefab_of_ones_own(designer):
    camp, *parts = designer.make("{create}[thing a bandit camp] at [place.at 0, -250]")
    assert camp.name == "bandit camp" and {"campfire", "tent", "bandit"} <= {part.kind for part in parts}
    designer.say("{move}move [target the camp] [distance 50 m] east{place.east}")
    assert len(designer.world.objects(Box.around((50, -250), 15))) == len(parts) + 1


def test_a_crossroads_is_found(designer):
    designer.make("{create}[thing a road] from [place.from 90, -170] to [place.to 90, -70]")
    (sign,) = designer.make("{create}[thing a sign] at [place.at the crossroads]")
    assert math.dist(sign.at, (90, -120)) < 8


def test_an_order_is_told_of_by_its_places_name(designer):
    assert "ordered to go to Brookby" in designer.say("{go_to}send [target Ada] to [place.to Brookby]").message
    assert "stand guard at the well" in designer.say("{guard}[target Ada], guard [place.at the well]").message
