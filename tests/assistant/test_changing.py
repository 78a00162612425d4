import pytest

from world_record.geometry import path_length


@pytest.mark.parametrize(
    ("reference", "context", "keys"),
    [
        ("[target ada]", {}, ["ada"]),
        ("[target Stil Mere]", {}, ["lake"]),
        ("[target the white house]", {}, ["white"]),
        ("[target the tallest tree]{which.tallest}", {}, ["oak"]),
        ("[target the small tree]", {}, ["birch"]),
        ("[target the tree] by [which.near the well]", {}, ["birch"]),
        ("[target the house] on the left{which.left}", {"heading": 180}, ["green"]),
        ("[target this]", {"cursor": (61, 71)}, ["mill"]),
        ("[target that house]", {"cursor": (40, -30)}, ["green"]),
        ("[target all houses]", {}, ["white", "green"]),
        ("[target the white and green houses]", {}, ["white", "green"]),
        ("[target all trees] except [which.except the oak]", {}, ["birch"]),
        ("[target the trees] but [which.except the tallest one]", {}, ["birch"]),
        ("[target everything] within [radius 20 m] of [which.near 0, 45]", {}, ["well", "birch"]),
    ],
)
def test_a_reference_means_just_these(designer, reference, context, keys):
    outcome = designer.say("{remove}remove " + reference, **context)
    assert sorted(outcome.removed) == sorted(designer.ids[key] for key in keys)


@pytest.mark.parametrize("reference", ["the house", "it", "this", "the castle", "the third house", "the blue house"])
def test_a_doubtful_reference_removes_nothing(designer, reference):
    outcome = designer.say(f"{{remove}}remove [target {reference}]")
    assert outcome.status in ("needs_clarification", "refused") and outcome.version == 1


@pytest.mark.parametrize(
    ("text", "key", "attributes"),
    [
        ("{change}paint [target the mill] [look dark red]", "mill", {"height": 14, "color": "darkred"}),
        ("{change}[target the mill] [amount 6 m] taller{compare.taller}", "mill", {"height": 20}),
        ("{change}make [target the well] as tall as [height the mill]", "well", {"height": 14}),
        ("{raise}raise [target the wall] by [amount 2]", "wall", {"height": 5}),
        (
            "{change}[target the well] [amount twice] as big{compare.bigger}",
            "well",
            {"height": 5, "width": 4, "length": 4},
        ),
        ("{replace}turn [target the birch] into [thing a pine]", "birch", {"species": "pine", "height": 7}),
        ("{turn}turn [target the well] [amount 45 degrees] left{spin.left}", "well", {"heading": 315}),
        ("{turn}face [target the well] toward [facing.toward me]", "well", {"heading": 180}),
        ("{tag}tag [target the well] as [name quest]", "well", {"tags": ["quest"]}),
        (
            "{change}set [target the bear] [property health] to [value 250]",
            "bear",
            {"health": 250, "faction": "monsters", "inventory": []},
        ),
    ],
)
def test_a_change_sets_what_was_asked_and_no_more(designer, text, key, attributes):
    before = designer[key]
    assert designer.say(text).updated == [before.id]
    assert (designer[key].attributes, designer[key].at) == (attributes, before.at)


def test_moving_copying_swapping_and_lengthening(designer):
    designer.say("{move}move [target the well] [distance 5 m] west{place.west}")
    (twin,) = designer.make("{copy}copy [target the green house] [distance 30 m] east{place.east}")
    designer.say("{replace}swap [target the oak] and [target the birch]")
    designer.say("{change}extend{compare.longer} [target the wall] [amount 10 m] to the west{place.west}")

    assert designer["well"].at == (-5, 40)
    assert (twin.at, twin.attributes) == ((80, -40), {"color": "green"})
    assert (designer["oak"].at, designer["birch"].at) == ((10, 50), (-60, 80))
    assert designer["wall"].path[0] == (10, 120) and path_length(designer["wall"].path) == 50


def test_the_ground_is_raised_levelled_painted_dug_and_filled(designer):
    designer.say("{raise}raise [place.at here] by [amount 6 m]")
    assert designer.ground(20, -10).height == pytest.approx(16, abs=0.1)
    designer.say("{level}flatten [place.at here] to [height 12 m]")
    designer.say("{cover}make [place.at this area] [thing snowy]")
    assert (designer.ground(25, -10).height, designer.ground(25, -10).biome) == (pytest.approx(12), "snow")

    designer.say("{dig}dig [thing a trench] [depth 2 m] deep from [place.from 150, 100] to [place.to 200, 100]")
    assert [designer.ground(x, 100).height for x in (155, 175, 195)] == pytest.approx([8] * 3, abs=0.2)

    designer.make("{dig}dig [depth 3 m] down at [place.at 0, 200]")
    (pond,) = designer.make("{fill}fill [target it] with [thing water]")
    assert pond.kind == "lake" and designer.ground(0, 200).water > 0


def test_a_region_is_planned_rather_than_painted(designer):
    designer.say("{cover}[place.at the next region] north{place.north} is [thing desert]")
    (intent,) = designer.world.intents()
    assert (intent.edit.op, intent.edit.biome, intent.edit.at) == ("plan_region", "desert", (20, 1014))


def test_orders_are_stored_with_ids(designer):
    def order_after(text, **context):
        designer.say(text, **context)
        return designer["ada"].attributes["order"]

    assert order_after("{follow}[target Ada], follow [place.at me]")["target"] == "designer"
    assert (
        order_after("{attack}attack [place.at the bear]", selection=[designer.ids["ada"]])["target"]
        == designer.ids["bear"]
    )
    assert order_after("{guard}[target Ada], guard [place.at the mill]") == {
        "action": "guard",
        "target": designer.ids["mill"],
        "at": [60, 70],
    }
    patrol = order_after("{patrol}[target Ada], patrol from [place.from the well] to [place.to the mill]")
    assert (patrol["at"], patrol["path"]) == ([0, 40], [[60, 70]])
    assert designer.say("{follow}[target the well], follow [place.at me]").status == "refused"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("{locate}where is [target the well]", "(0, 40), 40 m north of you"),
        ("{tally}how many [target trees] are there", "2 trees"),
        ("{tally}any [target wolves]?", "no wolves"),
        ("{describe}how wide is [target the river] in [amount feet]", "10 m (32.81 feet) wide"),
        ("{measure}how far is [place.to the green house] from [place.from the white house]", "100 m east"),
        ("{route}can [target I] walk to [place.to the mill]", "Yes"),
        ("{survey}what is at [place.at 0, 45]", "grassland at a height of 10 m"),
    ],
)
def test_questions_are_answered_from_the_world(designer, text, answer):
    outcome = designer.say(text)
    assert (outcome.status, outcome.version) == ("answered", 1)
    assert answer in outcome.message


def test_nobody_walks_into_a_walled_yard(designer):
    designer.make("{create}[thing a wall] around [place.around the mill]")
    designer.make("{create}[thing a pig] at [place.at 60, 76]")
    assert designer.say("{route}can [target the pig] get to [place.to the well]").message.startswith("No")
