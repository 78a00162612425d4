import math

import pytest

from assistant.decision import Reading
from assistant.training.markup import parse_line


@pytest.fixture
def valley(stage):
    stage.add("river", path=[[20, -5000], [20, 5000]], width=8)
    stage.mill, stage.mira = stage.add("windmill", (45, 0)), stage.add("guard", (0, 0), "Mira")
    return stage


@pytest.fixture
def say(valley, monkeypatch):
    """Takes marked-up sentences, so that a test is of grounding alone."""
    monkeypatch.setattr("assistant.gateway.Gateway.read", lambda _, text, memory: [Reading(parse_line(text).decision)])
    return lambda text, position=(-5, 0): valley.world.say(text, position=position).message


def test_mira_takes_the_bridge_that_she_was_told_to(valley, say):
    valley.add("bridge", path=[[10, 0], [30, 0]])
    valley.add("bridge", name="High Span", path=[[10, 25], [30, 25]])

    say("{go_to}[target Mira], take [place.through High Span] and {guard}guard [place.at the mill]")
    trail = valley.trail(valley.mira, 600)

    assert any(math.dist(place, (20, 25)) < 2 for place in trail)
    assert "Mira is guarding the windmill" in say("{describe}what is [target Mira] doing?")


def test_she_says_that_she_cannot_cross_and_goes_once_a_bridge_is_built(valley, say):
    assert "Mira cannot get there" in say("{go_to}[target Mira], go to [place.to the mill] and {stop}wait")
    valley.step(30)
    assert "Mira cannot get to the windmill: there is no way" in say("{locate}where is [target Mira]?")

    say("{create}build [thing a bridge] over [place.across the river]")
    valley.step(400)

    assert "Mira has arrived at the windmill" in say("{tally}has [target Mira] arrived?")


def test_words_find_a_creature_where_it_is_now(valley, say):
    valley.order(valley.mira, "go_to", at=(0, 30))
    valley.step(200)

    assert "54 m southeast of Mira" in say("{locate}[target Mira], where is [target the mill]?")
    assert "moved 5 m west" in say("{move}move [target Mira] [distance 5 m] west{place.west}")
    assert valley.at(valley.mira) == (-5, 30)


def test_a_follower_goes_to_where_the_designer_last_spoke_from(valley, say):
    say("{follow}[target Mira], follow [place.at me]")
    valley.step(60)
    say("{create}[thing a lamp] at [place.at 0, -20]", position=(-20, 15))
    valley.step(300)

    assert math.dist(valley.at(valley.mira), (-20, 15)) < 4


def test_a_creature_tells_its_health_faction_and_inventory(valley, say):
    say("{change}set [target Mira]'s [property inventory] to [value a rope and bread]")
    valley.change(valley.mira, health=35, faction="rebels")

    answer = say("{describe}how is [target Mira]?")
    assert "Mira has 35 health, is of the faction rebels, and carries a rope and bread." in answer

    valley.change(valley.mira, health=0)
    assert "Mira is dead" in say("{wander}[target Mira], roam")
