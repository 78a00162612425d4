"""What neither a client nor a file may choose."""

import re
import tomllib
from pathlib import Path

import worldwright

ROOT = Path(__file__).parents[2]
RUNS_CODE_FROM_A_FILE = re.compile(
    r"(?<!safetensors\.)torch\.(jit\.|hub\.)?(load|save)\(|import (cloud)?pickle|from pickle|joblib"
    r"|allow_pickle=True|trust_remote_code|AutoModel\w*\.from_pretrained\((?![^)]*use_safetensors=True)"
)
STEERS_THE_SERVER = re.compile(
    "url|endpoint|api_?(base|key)|model|decider|planner|adapter|weights|folder|dir$|^(file|out|db)$"
)


def test_weights_and_checkpoints_are_read_from_safetensors_alone():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["root_packages"]
    files = [file for folder in (*packages, "benchmarks", "examples") for file in (ROOT / folder).rglob("*.*")]
    sources = [file for file in files if file.suffix == ".py"]

    assert len(sources) > 100
    assert [file for file in sources if RUNS_CODE_FROM_A_FILE.search(file.read_text("utf-8"))] == []
    assert [file for file in files if file.suffix in (".pt", ".pth", ".pkl", ".ckpt")] == []


def test_no_request_has_a_field_for_a_model_an_address_or_a_file(client):
    document = client.get("/openapi.json").json()
    schemas, names, seen = document["components"]["schemas"], set(), set()

    def collect(node):
        if isinstance(node, dict):
            if (reference := node.get("$ref")) and reference not in seen:
                seen.add(reference)
                collect(schemas[reference.rpartition("/")[2]])
            names.update(node.get("properties", ()), [node["name"]] if "in" in node else ())
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            collect(child)

    for operations in document["paths"].values():
        collect([[operation.get("parameters"), operation.get("requestBody")] for operation in operations.values()])

    assert {"text", "bbox", "radius"} <= names
    assert [name for name in names if STEERS_THE_SERVER.search(name.lower())] == []
    assert client.post("/v1/worlds", json={"name": "Vale", "model": "openai/costly"}).status_code == 422


def test_an_archive_cannot_make_the_server_call_a_model_of_its_choosing(client, tmp_path):
    with worldwright.Studio(tmp_path / "other.db", planner_model="openai/costly") as other:
        other.create("Vale", preset="blank").archive(tmp_path / "vale.wwa")

    answer = client.post("/v1/archives", content=(tmp_path / "vale.wwa").read_bytes())

    assert (answer.status_code, "--planner-model" in answer.text) == (403, True)
