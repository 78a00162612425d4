import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import worldwright
from api.cli import app
from world_record.errors import InputError, NotFoundError
from world_record.store.log import now_ms
from worldwright.errors import ForbiddenError, UnauthorizedError

WELL = {"op": "create", "kind": "well", "at": [0, 0]}


def test_a_token_opens_its_persons_worlds_until_it_is_revoked(database_url):
    with worldwright.Studio(database_url) as studio:
        vale, _ = studio.create("Vale", preset="blank"), studio.create("Secret", preset="blank")
        laptop, script = studio.access.issue("ana"), studio.access.issue("ana", days=30)
        studio.access.grant("ana", vale.id, "viewer")
        ana = studio.acting_as(studio.access.authenticate(laptop.token))

        assert [world.name for world in ana.worlds()] == ["Vale"]
        with pytest.raises(NotFoundError):
            ana.open("Secret")
        with pytest.raises(ForbiddenError, match="needs the role editor"):
            ana.open("Vale").edit(WELL)

        studio.access.grant("ana", vale.id, "editor")
        ana.open("Vale").edit(WELL, author="the boss")
        assert [entry.author for entry in vale.history()] == ["ana"]

        studio.access.revoke(laptop.id)
        with pytest.raises(UnauthorizedError, match="revoked"):
            studio.access.authenticate(laptop.token)
        assert studio.access.authenticate(script.token).name == "ana"


def test_no_secret_is_stored_or_shown_again(studio, sqlite_url):
    issued = studio.access.issue("ana")

    stored = b"".join(file.read_bytes() for file in Path(sqlite_url.removeprefix("sqlite:///")).parent.glob("worlds*"))
    assert issued.id.encode() in stored and issued.token[3:].encode() not in stored
    assert issued.token not in repr(issued) + repr(studio.access.tokens())


def test_a_token_expires(studio, monkeypatch):
    issued = studio.access.issue("ana", days=1)
    monkeypatch.setattr("worldwright.access.tokens.now_ms", lambda: now_ms() + 25 * 3_600_000)

    with pytest.raises(UnauthorizedError, match="expired"):
        studio.access.authenticate(issued.token)


@pytest.mark.parametrize("name", ["", " ", "*", "..", "a/b", "a\nb", "a\x1fb", "\ud800", "a" * 65, "ww_pasted"])
def test_a_name_that_could_mislead_is_refused(studio, name):
    with pytest.raises(InputError, match="name"):
        studio.access.issue(name)


def test_a_role_in_every_world_covers_later_ones_and_a_higher_role_counts(studio, team, meadow):
    studio.access.grant("sam", "*", "viewer")
    studio.access.grant("sam", meadow.id, "editor")
    later = studio.create("Later", preset="blank")

    held = studio.acting_as(studio.access.authenticate(team.tokens["sam"])).roles()
    assert (held.role_in(meadow.id), held.role_in(later.id)) == ("editor", "viewer")


def test_an_owner_shares_their_own_world_and_no_more(client, team, route):
    assert client.put(f"{route}/roles/sam", json={"role": "editor"}, headers=team["olga"]).is_success
    assert client.get(route, headers=team["sam"]).json()["role"] == "editor"
    assert client.put("/v1/worlds/*/roles/olga", json={"role": "owner"}, headers=team["olga"]).status_code == 404
    misspelt = client.put(f"{route}/roles/smm", json={"role": "editor"}, headers=team["olga"])
    assert (misspelt.status_code, "nobody is named" in misspelt.text) == (404, True)

    client.delete(f"{route}/roles/sam", headers=team["olga"])
    assert client.get(route, headers=team["sam"]).status_code == 404


def test_who_makes_a_world_owns_it_and_cannot_win_it_back_by_asking_again(client, team, route):
    def make():
        return client.post("/v1/worlds", json={"name": "Mine"}, headers=team["sam"] | {"Idempotency-Key": "1"}).json()

    made, fork = make(), client.post(f"{route}/fork", headers=team["vic"]).json()
    assert (made["role"], fork["role"]) == ("owner", "owner")
    assert client.get(f"/v1/worlds/{fork['id']}", headers=team["eve"]).status_code == 404

    client.delete(f"/v1/worlds/{made['id']}/roles/sam", headers=team["ada"])
    assert make()["role"] is None


def test_pages_of_worlds_hold_only_the_callers(client, studio, team):
    for number in range(6):
        world = studio.create(f"World {number}", preset="blank")
        if number % 2:
            studio.access.grant("sam", world.id, "viewer")

    first = client.get("/v1/worlds?limit=2", headers=team["sam"]).json()
    second = client.get(f"/v1/worlds?limit=2&cursor={first['next']}", headers=team["sam"]).json()
    assert [world["name"] for world in first["items"] + second["items"]] == ["World 1", "World 3", "World 5"]
    assert second["next"] is None


def test_a_cursor_past_every_world_gives_an_empty_page(database_url):
    with worldwright.Studio(database_url) as studio:
        studio.create("Vale", preset="blank")
        assert studio.worlds(after_key=10**15) == []


def test_the_command_line_makes_lists_grants_and_revokes(studio, sqlite_url, meadow):
    def tokens(*words):
        result = CliRunner().invoke(app, ["tokens", *words, "--db", sqlite_url])
        assert result.exit_code == 0, result.output
        return result.stdout

    secret = tokens("new", "Zoë", "--world", "Meadow", "--role", "viewer").strip()
    assert studio.access.authenticate(secret).name == "Zoë"
    assert "viewer of Meadow" in tokens("list") and secret not in tokens("list")

    tokens("grant", "Zoë", "*", "editor")
    tokens("withdraw", "Zoë", meadow.id)
    tokens("revoke", "Zoë")
    listed = json.loads(tokens("list", "--json"))
    assert (listed["state"], listed["roles"]) == ("revoked", {"*": "editor"})


def test_the_manuals_example_runs(request, capsys):
    page = (request.config.rootpath / "docs" / "access.md").read_text("utf-8")
    exec(page.partition("```python\n")[2].partition("```")[0], {})

    assert capsys.readouterr().out == "['eve']\n"
