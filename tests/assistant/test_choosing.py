import pytest

from assistant.decision import Reading
from assistant.gateway import Gateway
from assistant.training.markup import parse_line


@pytest.fixture
def hear(valley, monkeypatch):
    """Says a command for which the model has the given readings, each a probability and a marked-up sentence."""

    def hear(*readings):
        examples = [(parse_line(line), probability) for probability, line in readings]
        with monkeypatch.context() as patch:
            patch.setattr(Gateway, "read", lambda *_: [Reading(each.decision, share) for each, share in examples])
            return valley.say(examples[0][0].text)

    return hear


def test_a_reading_that_names_what_is_not_there_gives_way(valley, hear):
    outcome = hear(
        (0.6, "{create}[thing a lamp] [place.at here] to light [place.along the approach]"),
        (0.3, "{create}[thing a lamp] [place.at here] to light the approach"),
    )
    assert valley.world.find(outcome.created[0]).at == (20, -10)
    assert list(valley.world.history())[-1].decision == outcome.decision.model_dump(mode="json")
    assert len(outcome.decision.meaning.actions[0].arguments) == 2


def test_an_unlikely_reading_does_not_replace_a_sure_one_that_finds_nothing(hear):
    outcome = hear(
        (0.97, "{remove}remove [target the castle] by the well"),
        (0.02, "{remove}remove the castle by [target the well]"),
    )
    assert (outcome.status, outcome.version) == ("refused", 1)


def test_a_reading_that_drops_a_detail_gives_way(valley, hear):
    outcome = hear((0.55, "{create}[thing a tower], brick"), (0.4, "{create}[thing a tower], [look brick]"))
    assert valley.world.find(outcome.created[0]).attributes["material"] == "brick"


def test_readings_that_come_to_the_same_pool_their_weight(hear):
    outcome = hear(
        (0.22, "{turn}knock [target the well] over"),
        (0.2, "{remove}knock [target the well] over"),
        (0.2, "{remove}knock the [target well] over"),
        (0.2, "{remove}knock [target well] over"),
        (0.18, "{remove}knock [target the well over]"),
    )
    assert outcome.message == "Removed the well."


@pytest.mark.parametrize(("answer", "stands"), [("yes", False), ("no", True)])
def test_a_doubtful_removal_is_put_to_the_designer(valley, hear, answer, stands):
    asked = hear((0.5, "{remove}do [target the well]"), (0.45, "{copy}do [target the well]"))
    assert (asked.status, asked.version) == ("needs_clarification", 1) and "Removed the well" in asked.message

    valley.say(answer)
    assert (valley["well"] is not None) == stands


def test_a_pronoun_means_what_the_sentence_named_and_not_what_was_spoken_of_before(valley, hear):
    hear((1, "{change}paint [target the well] [look red]"))
    assert hear((1, "{remove}the green house spoils the view, lose [target it]")).removed == [valley.ids["green"]]
    assert hear((1, "{wander}Ada looks bored, let [target her] roam")).updated == [valley.ids["ada"]]


def test_putting_a_named_thing_somewhere_moves_it(valley, hear):
    outcome = hear((1, "{create}put [thing Ada] [place.at here]"))
    assert not outcome.created and valley["ada"].at == (20, -10)


def test_a_name_at_a_place_where_it_is_not_removes_nothing(hear):
    assert hear((1, "{remove}rehome [target Ada] at [which.at 200, 100]")).status == "refused"


def test_a_phrase_that_a_reading_cut_short_is_made_whole(hear):
    assert len(hear((1, "{create}[thing a tower] on each side of [place.along the road]")).created) == 2
    assert hear((1, "{remove}remove [target the mill]'s sails")).status == "refused"


def test_what_follows_a_mere_and_is_not_spared(valley, hear):
    outcome = hear((1, "{remove}raze [target the oak] and [which.except the mill] but not [which.except the well]"))
    assert outcome.removed == [valley.ids["oak"], valley.ids["mill"]]
