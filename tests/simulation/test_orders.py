import math

import pytest

RIVER = [[20, -5000], [20, 5000]]


def ring(x, y, reach):
    corners = [[x - reach, y - reach], [x + reach, y - reach], [x + reach, y + reach], [x - reach, y + reach]]
    return [*corners, corners[0]]


@pytest.mark.parametrize("x, y", [(0, 0), (-9_999_900, 9_999_900)])
def test_a_villager_walks_round_a_wall_to_her_goal_and_stays(stage, x, y):
    stage.add("wall", path=[[x + 10, y - 12], [x + 10, y + 12]])
    mira = stage.add("villager", (x, y), "Mira")
    stage.order(mira, "go_to", at=(x + 20.25, y + 3))

    trail = stage.trail(mira, 450)

    assert all(ground.walkable for ground in stage.world.ground(trail))
    assert trail[-1] == (x + 20.25, y + 3)
    assert stage.said(mira) == ["arrived"]
    assert (stage.step(10_000).version, stage.at(mira)) == (3, trail[-1])


def test_a_goal_across_a_river_is_blocked_until_a_bridge_is_built(stage):
    stage.add("river", path=RIVER, width=8)
    mira = stage.add("guard", (0, 0), "Mira", order={"action": "go_to", "at": (40, 0)})

    stage.step(300)
    assert stage.at(mira) == (0, 0)
    assert [report.message for report in stage.world.reports()] == [
        "Mira cannot get there: there is no way on foot to (40, 0)."
    ]

    stage.add("bridge", path=[[10, 20], [30, 20]])
    stage.step(600)
    assert stage.at(mira) == (40, 0)
    assert stage.said(mira) == ["blocked", "under_way", "arrived"]


def test_what_cannot_be_reached_is_never_reported_as_reached(stage):
    stage.add("wall", path=ring(30, 0, 6))
    stage.add("lake", (0, 60), radius=25)
    walled_in = stage.add("well", (30, 0))
    aims = [{"at": (25.5, 0)}, {"target": walled_in}, {"at": (0, 60)}, {}]
    walkers = [stage.add("guard", (0, 2 * row), order={"action": "go_to", **aim}) for row, aim in enumerate(aims)]

    stage.step(400)

    assert [stage.said(walker) for walker in walkers] == [["blocked"]] * 4


def test_to_go_to_a_thing_is_to_stand_beside_it(stage):
    things = {
        stage.add("castle", (50, 0)): 35,
        stage.add("lake", (-45, 0), radius=25): 30,
        stage.add("village", (0, 130), radius=40): 12,
        stage.add("river", path=[[-60, -60], [60, -60]], width=10): 14,
    }
    walkers = [
        stage.add("horse", (0, 2 * row), order={"action": "go_to", "target": it}) for row, it in enumerate(things)
    ]

    stage.step(600)

    for walker, (thing, reach) in zip(walkers, things.items(), strict=True):
        assert stage.status(walker) == "arrived"
        assert math.dist(stage.at(walker), stage.at(thing)) <= reach


def test_a_walker_finds_a_new_way_when_a_wall_is_built_across_the_old(stage):
    mira = stage.add("guard", (0, 0), order={"action": "go_to", "at": (40, 0)})
    stage.step(50)
    stage.add("wall", path=[[20, -30], [20, 30]])

    trail = stage.trail(mira, 600)

    assert max(abs(y) for _, y in trail) > 29
    assert trail[-1] == (40, 0)


def test_nobody_is_left_inside_a_new_lake_or_wall(stage):
    sleeper, walker = stage.add("cow", (0, 0)), stage.add("guard", (2, 0), order={"action": "go_to", "at": (150, 0)})
    lookout = stage.add("guard", (100, 100), elevation=12)
    stage.step(10)
    stage.add("lake", (0, 0), radius=60)
    stage.add("tower", (100, 100))

    stage.step(1)
    grounds = stage.world.ground([stage.at(sleeper), stage.at(walker)])
    assert [(ground.walkable, ground.water) for ground in grounds] == [(True, 0)] * 2
    assert stage.at(lookout) == (100, 100)

    x, y = stage.at(sleeper)
    stage.add("wall", path=[[x - 5, y], [x + 5, y]], width=3)
    stage.step(1)
    assert stage.world.ground([stage.at(sleeper)])[0].walkable


def test_a_herd_made_on_one_spot_squeezes_past_a_sleeper_on_a_plank_and_gathers(stage):
    stage.add("river", path=RIVER, width=6)
    stage.add("bridge", path=[[12, 0.5], [28, 0.5]], width=0.5)
    stage.add("villager", (20.5, 0.5))
    herd = [stage.add("dog", (0, 0), f"Dog {n}", order={"action": "go_to", "at": (40, 0)}) for n in range(12)]

    stage.step(700)

    places = [stage.at(dog) for dog in herd]
    assert {stage.status(dog) for dog in herd} == {"arrived"}
    assert len(set(places)) == 12
    assert max(math.dist(place, (40, 0)) for place in places) < 4.5


def test_a_dog_follows_its_owner_and_says_when_she_is_gone(stage):
    elsa = stage.add("villager", (10, 0), order={"action": "go_to", "at": (50, 20)})
    rex = stage.add("dog", (0, 0), order={"action": "follow", "target": elsa})

    stage.step(500)
    assert math.dist(stage.at(rex), (50, 20)) < 5
    assert stage.said(rex) == ["arrived"]

    stage.world.edit({"op": "remove", "id": elsa})
    stage.step(10)
    assert stage.world.find(rex).progress.reason == "its target is no longer there"


def test_a_guard_kills_the_wolf_that_comes_near_and_returns_to_her_post(stage):
    mill = stage.add("windmill", (30, 0))
    mira = stage.add("guard", (0, 0), order={"action": "guard", "target": mill})
    stage.step(200)
    post = stage.at(mira)
    wolf, sheep = stage.add("wolf", (post[0] - 3, 8)), stage.add("sheep", (post[0] - 3, -4))

    stage.step(400)

    assert (stage.health(wolf), stage.health(sheep)) == (0, 100)
    assert math.dist(stage.at(mira), (30, 0)) < 8
    assert [(report.creature, report.status) for report in stage.world.reports()] == [(mira, "arrived"), (wolf, "died")]


def test_an_attack_wears_down_any_amount_of_health_and_the_dead_can_be_revived(stage):
    ogre = stage.add("goblin", (25, 9), health=250)
    bear = stage.add("bear", (0, 0), order={"action": "attack", "target": ogre})

    stage.step(220)
    assert 100 < stage.health(ogre) < 250
    stage.step(200)
    assert (stage.health(ogre), stage.world.find(ogre).animation, stage.status(bear)) == (0, "dead", "done")

    stage.change(ogre, health=250)
    stage.step(100)
    assert stage.health(ogre) == 250


def test_a_patrol_keeps_to_the_stops_that_it_can_reach(stage):
    stage.add("wall", path=ring(-30, 0, 4))
    stops = [(10, 0), (10, 10), (-30, 0), (0, 10)]
    mira = stage.add("guard", (0, 0), order={"action": "patrol", "at": stops[0], "path": stops[1:]})

    trail = stage.trail(mira, 700)

    for stop in (*stops[:2], stops[3]):
        assert any(math.dist(stop, place) < 1.5 for place in trail[-50:])
    assert stage.world.find(mira).progress.reason == "there is no way on foot to (-30, 0)"


def test_one_who_flees_gets_well_away_unless_cornered(stage):
    wolf = stage.add("wolf", (0, 0))
    stage.add("wall", path=ring(-15, 0, 3))
    free, caged = (stage.add("deer", at, order={"action": "flee", "target": wolf}) for at in ((1, 0), (-15, 0)))

    stage.step(300)

    assert math.dist(stage.at(free), (0, 0)) >= 40
    assert (stage.said(free), stage.said(caged)) == (["done"], ["blocked"])


def test_a_wanderer_keeps_to_its_field_and_stands_when_told_to_stop(stage):
    field = stage.add("field", (30, 0), radius=8)
    cow = stage.add("horse", (0, 0), order={"action": "wander", "target": field})

    trail = stage.trail(cow, 600, every=20)
    assert len(set(trail[8:])) > 5
    assert max(math.dist(place, (30, 0)) for place in trail[8:]) < 11

    stage.order(cow, "stop")
    stage.step(300)
    assert stage.at(cow) == trail[-1]


def test_a_goal_beyond_the_reach_of_one_search_is_approached_in_stages(stage, monkeypatch):
    monkeypatch.setattr("worldwright.simulation.routes.STAGE_M", 60)
    stage.add("lake", (70, 0), radius=30)
    horse = stage.add("horse", (0, 0), order={"action": "go_to", "at": (330, 0)})

    stage.step(1_500)

    assert (stage.at(horse), stage.said(horse)) == ((330, 0), ["arrived"])
