"""The Python client: REST, and prediction while the server is silent."""

import pytest

import worldwright
from logic_engine.world import load_engine
from tests.serving import eventually
from world_record.errors import ConflictError, InputError, NotFoundError
from worldwright.client.prediction import Prediction
from worldwright.errors import UnreachableError
from worldwright.live.protocol import Act

WALL = {"op": "create", "kind": "wall", "path": [[5.5, -20], [5.5, 20]]}


def test_a_remote_world_is_used_like_a_local_one(server, studio, scripted_model):
    with worldwright.connect(server.url) as client:
        world = client.create("Far", seed=3, preset="blank")
        (tower,) = world.say("build a tower here", cursor=(10, 10), conversation="me").created
        world.accept(world.say("paint it red", conversation="me", dry_run=True).preview)
        local = studio.open("Far")

        assert world.find(tower).attributes["color"] == "red" and world.find("nothing") is None
        assert [each.id for each in world.objects((0, 0, 20, 20), ["tower"], version=1)] == [tower]
        assert world.ground([(10, 10)]) == local.ground([(10, 10)])
        assert world.tile(0, 0).digest == local.tile(0, 0).digest
        assert list(world.history()) == list(local.history())
        assert world.undo(2).removed == world.redo().created == [tower]
        assert world.step(5).tick == world.fork("Twin").tick == 5
        with pytest.raises(ConflictError, match="version 5"):
            world.edit(WALL, expected_version=1)
        with pytest.raises(InputError, match="did you mean 'tower'"):
            world.edit({"op": "create", "kind": "towr", "at": [0, 0]})
        with pytest.raises(InputError, match="creature"):
            world.join(kind="tower")
        client.delete(world.id)
        assert [each.name for each in client.worlds()] == ["Twin"]
        for gone in (world.step, world.spectate):
            with pytest.raises(NotFoundError):
                gone()


def test_an_edit_whose_answer_is_lost_is_made_once(cable, meadow):
    with worldwright.connect(cable.url) as client:
        world = client.open("Meadow")
        cable.drops_next_answer = True
        assert world.edit(WALL).version == meadow.version == 1

        cable.pull()
        with pytest.raises(UnreachableError, match="worldwright serve"):
            world.undo()


def test_a_player_walks_on_through_an_outage_and_ends_where_the_server_says(cable, meadow):
    meadow.edit(WALL)
    meadow.play()
    with worldwright.connect(cable.url) as client, client.open("Meadow").join("Ana", (2.5, 0.5)) as ana:
        cable.pull()
        eventually(lambda: not ana.connected)
        ana.act("move_e", times=4)
        ana.act("move_n")
        guess = next(view for view in ana.views() if view.me.at[1] > 1)
        assert guess.predicted and guess.me.at[0] < 5
        assert meadow.find(ana.welcome.avatar).at == (2.5, 0.5)

        well = meadow.edit({"op": "create", "kind": "well", "at": [-20, 0]}).created[0]
        cable.plug_in()
        truth = ana.wait()
        assert ana.welcome.resumed and truth.me.at == guess.me.at
        assert well in truth.objects and [edit.created for edit in ana.edits] == [[well]]


@pytest.fixture
def ana(remote):
    with remote.join(at=(0.5, 0.5)) as session:
        yield session


def playing(view):
    """The same state, as if the world were running."""
    return view.after(vars(view) | {"playing": True})


def stepped(remote, session, ticks):
    session.look(cursor=(ticks, remote.tick))  # once this comes back, the server has all that was sent before it
    session.wait(lambda view: view.viewers[session.welcome.viewer].cursor == (ticks, view.tick))
    tick = remote.step(ticks).tick
    return session.wait(lambda view: view.tick == tick)


def test_a_prediction_is_what_the_server_would_have_said(remote, ana):
    remote.edit(WALL, {"op": "create", "kind": "lake", "at": [0, 14], "radius": 10})
    with remote.join(at=(-3.5, 0.5)) as bo:
        start = ana.wait(lambda view: view.version == 1 and bo.welcome.avatar in view.creatures)
        prediction = Prediction(playing(start), 0, load_engine(ana.welcome.engine))
        for action, times in [("shoot_w", 2), ("move_e", 7), ("move_n", 14), ("strike_s", 1)]:
            ana.act(action, times)
            prediction.add(Act(action=action, times=times), 0)

        for seconds in range(1, 13):
            assert prediction.view(seconds).creatures == stepped(remote, ana, 15).creatures
        assert prediction.view(12).creatures[bo.welcome.avatar].attributes["health"] == 80


def test_reconciling_keeps_what_was_shown_unless_the_server_disagrees(remote, ana):
    prediction = Prediction(playing(ana.confirmed), 0, load_engine(ana.welcome.engine))
    prediction.add(Act(action="move_e", times=8), 0)
    assert not prediction.view(0.1).predicted
    assert prediction.view(10).me.at == (8.5, 0.5)

    ana.act("move_e", times=8)  # it reaches the server only now
    prediction.hear(playing(stepped(remote, ana, 1)), 10)
    assert (prediction.confirmed.me.at, prediction.view(10).me.at) == ((1.5, 0.5), (8.5, 0.5))

    remote.edit(WALL)
    prediction.hear(playing(stepped(remote, ana, 1)), 10.1)
    assert prediction.view(10.1).me.at[0] < 5
    prediction.hear(playing(stepped(remote, ana, 90)), 10.2)
    assert prediction.view(10.2) is prediction.confirmed


def test_waiting_on_a_paused_world_says_why_nothing_happens(ana):
    ana.act("move_n")
    with pytest.raises(TimeoutError, match="paused"):
        ana.wait(timeout=0.1)
    with pytest.raises(InputError, match="move_n"):
        ana.act("north")
