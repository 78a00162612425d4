"""How the editor's files are served."""

import pytest


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    monkeypatch.setattr("api.routes.page.BUNDLE", tmp_path / "bundle")
    return tmp_path / "bundle"


def test_without_a_bundle_the_page_says_what_is_missing_and_what_to_do(client, bundle):
    page = client.get("/?world=abc")

    assert page.status_code == 200 and "Node.js 20.19" in page.text and "npm run build" in page.text
    assert client.get("/assets/index.js").status_code == 404


def test_the_page_may_load_only_its_own_files_and_serves_no_others(client, bundle):
    (bundle / "assets").mkdir(parents=True)
    (bundle / "index.html").write_text("<title>Worldwright</title>")
    (bundle / "assets" / "index-1.js").write_text("export {}")

    page, script = client.get("/"), client.get("/assets/index-1.js")

    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy and "*" not in policy
    assert page.headers["cache-control"] == "no-cache" and "immutable" in script.headers["cache-control"]
    assert script.headers["content-type"].startswith("text/javascript")
    assert {client.get(f"/assets/{name}").status_code for name in ("..%2Findex.html", "..%5Cindex.html", "%00")} == {
        404
    }
