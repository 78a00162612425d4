import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import worldwright
from api.operating.settings import Settings
from tests.serving import PATIENCE_S, RunningServer, eventually


class Line:
    def __init__(self, socket):
        self._socket = socket

    def join(self, **fields):
        self._socket.send(json.dumps({"type": "join", **fields}))
        return self.hear()

    def hear(self):
        return json.loads(self._socket.recv(PATIENCE_S))

    def close(self):
        self._socket.close()

    def ending(self):
        """The last message's status, and the close code."""
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                last = self.hear()
        return last["status"], closed.value.rcvd.code


@pytest.fixture
def dial(studio, route):
    with RunningServer(studio, settings=Settings(connections_per_person=2)) as server, ExitStack() as lines:
        url = f"ws://127.0.0.1:{server.port}{route}/live"
        yield lambda headers=None: Line(lines.enter_context(connect(url, additional_headers=headers)))


def test_without_a_token_or_a_role_a_socket_is_told_why_and_closed(dial, team):
    assert dial().ending() == (401, 4401)
    assert dial(team["sam"]).ending() == (404, 4404)


def test_a_viewer_may_watch_but_not_play(dial, team):
    vic = dial(team["vic"])

    assert vic.join(role="player")["status"] == 403
    assert vic.join()["type"] == "welcome"


def test_nobody_resumes_anothers_seat(dial, team):
    seat = dial(team["eve"]).join(role="player")

    assert dial(team["olga"]).join(role="player", resume=seat["viewer"])["status"] == 403
    assert dial(team["vic"]).join(resume=seat["viewer"])["status"] == 403
    assert dial(team["eve"]).join(resume=seat["viewer"])["avatar"] == seat["avatar"]


def test_open_sockets_close_when_a_token_or_a_role_is_taken_away_elsewhere(dial, team, meadow, sqlite_url):
    eve, vic, gus, olga, silent = (dial(team[name]) for name in ("eve", "vic", "gus", "olga", "vic"))
    seat = eve.join(role="player")
    for watcher in (vic, gus, olga):
        watcher.join()

    with worldwright.Studio(sqlite_url) as elsewhere:
        elsewhere.access.revoke("vic")
        elsewhere.access.withdraw("gus", meadow.id)
        elsewhere.access.grant("eve", meadow.id, "viewer")

    assert [line.ending()[1] for line in (vic, silent, gus, eve)] == [4401, 4401, 4404, 4403]
    assert dial(team["eve"]).join(resume=seat["viewer"])["status"] == 403
    meadow.edit({"op": "create", "kind": "well", "at": [5, 5]})
    eventually(lambda: olga.hear().get("edits"))


def test_the_first_token_closes_the_sockets_of_those_without(dial, studio):
    anybody = dial()
    anybody.join()
    studio.access.issue("ada")

    assert anybody.ending() == (401, 4401)


def test_one_person_cannot_take_all_connections(dial, team):
    first, second = dial(team["vic"]), dial(team["vic"])
    first.join(), second.join()

    assert dial(team["vic"]).ending() == (429, 4429)
    assert dial(team["eve"]).join()["type"] == "welcome"
    first.close()
    eventually(lambda: _is_let_in(dial(team["vic"])))


def _is_let_in(line):
    try:
        return line.join()["type"] == "welcome"
    except ConnectionClosed:
        return False
