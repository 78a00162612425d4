"""Two editors of one world share the world, and nothing else."""

WELL = {"op": "create", "kind": "well", "at": [0, 0]}


def test_history_names_the_tokens_person_whatever_the_client_says(client, team, route, scripted_model):
    forged = {"author": "olga"}
    client.post(f"{route}/edits", json={"edits": [WELL]} | forged, headers=team["eve"])
    command = {"text": "build a tower here", "context": {"cursor": [30, 0]}, "dry_run": True}
    preview = client.post(f"{route}/commands", json=command | forged, headers=team["eve"]).json()["preview"]
    client.post(f"{route}/previews/{preview}/accept", headers=team["eve"])
    client.post(f"{route}/undo", json=forged, headers=team["eve"])
    client.post(f"{route}/redo", json=forged, headers=team["eve"])

    history = client.get(f"{route}/history", headers=team["vic"]).json()["items"]
    assert [entry["author"] for entry in history] == ["eve"] * 4


def test_one_idempotency_key_from_two_people_is_two_requests(client, team, route):
    def twice_each(url, body, field):
        people = ("eve", "olga", "eve", "olga")
        sent = [client.post(url, json=body, headers=team[name] | {"Idempotency-Key": url}) for name in people]
        eves, olgas, *repeats = (answer.json()[field] for answer in sent)
        return eves != olgas and repeats == [eves, olgas]

    assert twice_each(f"{route}/edits", {"edits": [WELL]}, "created")
    assert twice_each("/v1/worlds", {"name": "Mine"}, "id")
    assert twice_each(f"{route}/fork", {}, "id")
    assert twice_each(f"{route}/step", {"ticks": 1}, "tick")


def test_it_means_what_you_built_even_in_a_conversation_of_the_same_name(client, team, route, scripted_model):
    def say(name, text, **context):
        body = {"text": text, "context": {"conversation": "editor", **context}}
        return client.post(f"{route}/commands", json=body, headers=team[name]).json()

    eves = say("eve", "build a tower here", cursor=[0, 0])["created"]
    olgas = say("olga", "build a tower here", cursor=[60, 0])["created"]

    assert say("eve", "paint it red")["updated"] == eves
    assert say("olga", "paint it red")["updated"] == olgas


def test_a_preview_is_seen_and_accepted_by_its_author_alone(client, team, route):
    shown = client.post(f"{route}/edits", json={"edits": [WELL], "dry_run": True}, headers=team["eve"]).json()
    look, accept = (
        f"{route}/objects?bbox=-9,-9,9,9&preview={shown['preview']}",
        f"{route}/previews/{shown['preview']}/accept",
    )

    assert client.get(look, headers=team["olga"]).status_code == 404
    assert client.post(accept, headers=team["olga"]).status_code == 404
    assert len(client.get(look, headers=team["eve"]).json()["items"]) == 1
    assert client.post(accept, headers=team["eve"]).json()["status"] == "applied"


def test_nobody_removes_anothers_streaming_viewer(client, team, route):
    client.put(f"{route}/viewers/camera", json={"position": [0, 0], "sight": 1}, headers=team["eve"])
    client.delete(f"{route}/viewers/camera", headers=team["vic"])

    viewers = client.get(f"{route}/streaming", headers=team["eve"]).json()["viewers"]
    assert [viewer["name"] for viewer in viewers] == ["eve/camera"]


def test_a_fork_that_is_not_yours_cannot_be_reached_through_its_parent(client, team, route):
    secret = client.post(f"{route}/fork", json={"name": "Secret"}, headers=team["olga"]).json()["id"]
    client.post(f"/v1/worlds/{secret}/edits", json={"edits": [WELL]}, headers=team["olga"])

    def reach(name):
        archive = client.get(f"{route}/archive?forks=true", headers=team[name]).content
        client.post("/v1/archives", content=archive, headers=team[name])
        return (
            client.get(f"{route}/diff?other={secret}", headers=team[name]).status_code,
            client.get(f"{route}/diff.png?other={secret}&size=64", headers=team[name]).status_code,
            client.post(f"{route}/merge", json={"source": secret, "dry_run": True}, headers=team[name]).status_code,
            len(client.get(f"{route}/forks", headers=team[name]).json()["items"]),
            [world["name"] for world in client.get("/v1/worlds", headers=team[name]).json()["items"]].count("Secret"),
        )

    assert reach("eve") == (404, 404, 404, 0, 0)
    assert reach("olga") == (200, 200, 200, 1, 2)


def test_an_export_is_its_makers(client, team, route):
    def start(name):
        body = {"bbox": [0, 0, 8, 8], "format": "png"}
        return client.post(f"{route}/exports", json=body, headers=team[name] | {"Idempotency-Key": "1"}).json()["id"]

    eves = start("eve")

    assert start("vic") != eves
    assert client.delete(f"{route}/exports/{eves}", headers=team["vic"]).status_code == 404


def test_every_other_way_to_write_names_the_tokens_person_too(client, team, meadow, route, scripted_model):
    fork = client.post(f"{route}/fork", headers=team["eve"]).json()["id"]
    client.post(f"/v1/worlds/{fork}/edits", json={"edits": [WELL]}, headers=team["eve"])

    client.post(f"{route}/imports/objects?author=olga", content=b"kind,x,y\nwell,40,2\n", headers=team["eve"])
    client.post(f"{route}/revert", json={"version": 1, "author": "olga"}, headers=team["eve"])
    client.post(f"{route}/merge", json={"source": fork, "author": "olga"}, headers=team["eve"])
    client.post(f"{route}/run?author=olga", content=b"undo", headers=team["eve"])

    assert [entry.author for entry in meadow.history()] == ["eve"] * 4
