from tests.renderer.meshes.reading import document, listed

TOWER = {"op": "create", "kind": "tower", "at": [20, 80]}


def test_a_tile_s_mesh_follows_versions_and_previews(client, route):
    url = f"{route}/tiles/0/0/mesh.glb"
    preview = client.post(f"{route}/edits", json={"edits": [TOWER], "dry_run": True}).json()["preview"]
    assert [each["kind"] for each in listed(client.get(url, params={"preview": preview}).content)] == ["tower"]
    assert listed(client.get(url).content) == []

    tower = client.post(f"{route}/edits", json={"edits": [TOWER]}).json()["created"][0]

    assert listed(client.get(url).content) == [{"id": tower, "kind": "tower"}]
    assert listed(client.get(url, params={"version": 0}).content) == []
    assert document(client.get(url, params={"level": 2}).content)["scenes"][0]["extras"]["size"] == 512


def test_a_mesh_is_sent_packed_and_only_when_it_has_changed(client, route):
    url = f"{route}/tiles/0/0/mesh.glb"
    packed, plain = client.get(url), client.get(url, headers={"Accept-Encoding": "identity"})
    known = {"If-None-Match": packed.headers["etag"]}

    assert (packed.headers["content-type"], packed.headers["content-encoding"]) == ("model/gltf-binary", "gzip")
    assert "content-encoding" not in plain.headers
    assert packed.content == plain.content
    client.post(f"{route}/edits", json={"edits": [TOWER | {"at": [900, 900]}]})
    assert client.get(url, headers=known).status_code == 304
    client.post(f"{route}/edits", json={"edits": [TOWER]})
    assert client.get(url, headers=known).status_code == 200


def test_a_kind_s_model_takes_attributes(client):
    answer = client.get("/v1/kinds/wolf/mesh.glb", params={"color": "white", "height": 1.6})

    assert document(answer.content)["nodes"][-1]["scale"] == [2, 2, 2]
    assert "solid #ffffff" in [material["name"] for material in document(answer.content)["materials"]]


def test_bad_requests_name_their_cause(client, route):
    for url, status, cause in (
        ("/v1/kinds/wolff/mesh.glb", 404, "did you mean 'wolf'"),
        ("/v1/kinds/wolf/mesh.glb?color=blurple", 422, "blurple"),
        ("/v1/kinds/wolf/mesh.glb?height=nan", 422, "height"),
        (f"{route}/tiles/0/0/mesh.glb?level=9", 422, "level"),
        (f"{route}/tiles/99999999/0/mesh.glb", 422, "tile"),
    ):
        answer = client.get(url)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), url
