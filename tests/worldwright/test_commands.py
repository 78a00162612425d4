"""The way from a Decision to the record. The model is scripted."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import worldwright
from assistant.errors import ModelError
from assistant.grounding import choosing
from world_record.errors import ConflictError, KeyReuseError

HERE = (30, 10)
HOME = (-200, -200, 200, 200)


def test_a_command_is_logged_with_all_that_a_replay_needs(meadow, scripted_model):
    outcome = meadow.say("build a tower here", cursor=HERE, author="ana")

    (entry,), (tower,) = meadow.history(), meadow.objects(HOME)
    assert (outcome.status, outcome.created, tower.at) == ("applied", [tower.id], HERE)
    assert (entry.text, entry.author, entry.context) == ("build a tower here", "ana", {"cursor": [30, 10]})
    assert entry.model and entry.decision == outcome.decision.model_dump()
    assert meadow.fork(version=0).edit(*entry.edits).created == [tower.id]
    assert meadow.say("undo").removed == [tower.id]


def test_typed_edits_and_looking_never_ask_the_model(meadow, scripted_model):
    meadow.edit({"op": "create", "kind": "well", "at": HERE})
    meadow.undo()
    meadow.map(span=64, size=32)
    assert scripted_model.heard == []


def test_a_model_that_names_no_action_changes_nothing(meadow, scripted_model):
    assert meadow.say("done").status != "applied"
    assert meadow.version == 0


def test_it_still_means_the_tower_after_a_preview_and_a_restart(meadow, scripted_model, sqlite_url):
    (tower,) = meadow.say("build a tower here", cursor=HERE, conversation="ana").created
    meadow.say("build a tower here", cursor=(90, 90), conversation="ana", dry_run=True)

    with worldwright.Studio(sqlite_url) as restarted:
        assert restarted.open(meadow.id).say("paint it red", conversation="ana").updated == [tower]


def test_an_accepted_preview_is_the_command_itself(meadow, scripted_model):
    shown = meadow.say("build a tower here", cursor=HERE, conversation="ana", dry_run=True)
    meadow.accept(shown.preview)

    assert [entry.text for entry in meadow.history()] == scripted_model.heard == ["build a tower here"]
    assert meadow.say("paint it red", conversation="ana").updated == shown.created


def test_one_key_sent_forty_times_builds_one_tower(meadow, scripted_model, sqlite_url):
    def send(world, cursor=HERE):
        return world.say("build a tower here", cursor=cursor, idempotency_key="once", expected_version=0)

    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(send, [meadow] * 39))
    with worldwright.Studio(sqlite_url) as restarted:
        answers.append(send(restarted.open(meadow.id)))

    assert answers == [answers[0]] * 40
    assert (meadow.version, len(meadow.objects(HOME)), len(scripted_model.heard)) == (1, 1, 1)
    with pytest.raises(KeyReuseError):
        send(meadow, cursor=(0, 0))


def test_a_command_is_grounded_on_what_a_colleague_did_while_the_model_thought(meadow, scripted_model):
    (old,) = meadow.edit({"op": "create", "kind": "tower", "at": HERE}).created
    swap = [{"op": "remove", "id": old}, {"op": "create", "kind": "tower", "at": (40, 40)}]
    scripted_model.while_thinking = lambda: meadow.edit(*swap)

    outcome = meadow.say("remove the tower", position=(0, 0))

    assert (outcome.status, outcome.version, meadow.objects(HOME)) == ("applied", 3, [])
    assert outcome.removed != [old] and len(scripted_model.heard) == 1


def test_a_preview_is_of_the_world_as_it_is_once_the_model_has_answered(meadow, scripted_model):
    scripted_model.while_thinking = lambda: meadow.edit({"op": "create", "kind": "well", "at": (0, 0)})

    shown = meadow.say("build a tower here", cursor=HERE, dry_run=True)

    assert (shown.version, meadow.accept(shown.preview).version) == (1, 2)


def test_a_command_overtaken_just_before_its_commit_is_grounded_again(meadow, scripted_model, monkeypatch):
    (old,) = meadow.edit({"op": "create", "kind": "tower", "at": HERE}).created
    ground = choosing.ground

    def overtaken(*arguments):
        if meadow.version == 1:
            meadow.edit({"op": "remove", "id": old})
        return ground(*arguments)

    monkeypatch.setattr(choosing, "ground", overtaken)
    outcome = meadow.say("remove the tower", position=(0, 0))

    assert outcome.status != "applied"
    assert (outcome.version, meadow.version, len(scripted_model.heard)) == (2, 2, 1)


def test_an_expected_version_is_held_to_until_the_commit(meadow, scripted_model):
    scripted_model.while_thinking = lambda: meadow.edit({"op": "create", "kind": "well", "at": (0, 0)})

    with pytest.raises(ConflictError, match="at version 1, not 0"):
        meadow.say("build a tower here", cursor=HERE, expected_version=0)
    assert meadow.objects(HOME, "tower") == []


def test_a_failed_command_can_be_sent_again_under_its_key(meadow, scripted_model):
    def fail():
        raise ModelError("The model timed out.")

    scripted_model.while_thinking = fail
    with pytest.raises(ModelError):
        meadow.say("build a tower here", cursor=HERE, idempotency_key="retry")
    scripted_model.while_thinking = lambda: None
    assert meadow.say("build a tower here", cursor=HERE, idempotency_key="retry").version == 1
