"""Schemathesis over the whole OpenAPI document, against a real server on loopback: does any request get a 5xx?

    python -m benchmarks.trust.routes [--examples 100] [--seed 1] [--on sqlite postgresql]

It runs all four phases with an admin's token. `route_hooks` points most requests at things that exist, since random
ids would meet nothing but 404s. The server's own metrics count the answers, and show which routes never succeeded.
"""

import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import httpx
from prometheus_client.parser import text_string_to_metric_families

import worldwright
from benchmarks.trust.databases import command_line, throwaway
from benchmarks.trust.servers import ready_server
from worldwright.access.tokens import IssuedToken

ALL_PHASES = "examples,coverage,fuzzing,stateful"
REQUEST_TIMEOUT_S = 120
SCENE = (
    {"op": "create", "kind": "tower", "name": "Old Watch", "at": [20, 80]},
    {"op": "create", "kind": "road", "path": [[0, 0], [20, 70]]},
    {"op": "create", "kind": "guard", "name": "Mira", "at": [5, 5]},
)


class Fuzzed(NamedTuple):
    passed: bool
    report: str
    answers: dict[str, Counter[str]]
    """By route, how many answers were 2xx, 4xx and 5xx."""


def prepare(studio: worldwright.Studio, preset: str) -> tuple[IssuedToken, str]:
    world = studio.create("Vale", seed=7, preset="blank" if preset == "blank" else "natural")
    for edit in SCENE:
        world.edit(edit)
    studio.access.issue("ana")
    return studio.access.issue("fuzzer", rank="admin"), world.id


def fuzz(url: str, token: IssuedToken, world_id: str, *, examples: int, seed: int, phases: str) -> Fuzzed:
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    command += [f"{url}/openapi.json", "--header", f"Authorization: Bearer {token.token}", "--phases", phases]
    command += ["--max-examples", str(examples), "--seed", str(seed), "--request-timeout", str(REQUEST_TIMEOUT_S)]
    command += ["--checks", "not_a_server_error", "--continue-on-failure", "--no-shrink", "--warnings", "off"]
    command += ["--suppress-health-check", "all", "--generation-database", "none", "--no-color"]
    environment = os.environ | {
        "SCHEMATHESIS_HOOKS": "benchmarks.trust.route_hooks",
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "FUZZ_TARGET": " ".join((url, token.token, token.id, world_id, str(seed))),
    }
    before = _answers(url, token)
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(command, env=environment, cwd=folder, capture_output=True, encoding="utf-8")
    answers = {route: counts - before[route] for route, counts in _answers(url, token).items()}
    return Fuzzed(run.returncode == 0, run.stdout + run.stderr, answers)


def _answers(url: str, token: IssuedToken) -> dict[str, Counter[str]]:
    metrics = httpx.get(f"{url}/metrics", headers={"Authorization": f"Bearer {token.token}"}, timeout=REQUEST_TIMEOUT_S)
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    for family in text_string_to_metric_families(metrics.raise_for_status().text):
        for sample in family.samples:
            if sample.name == "worldwright_request_seconds_count":
                answers[sample.labels["route"]][f"{sample.labels['status'][0]}xx"] += int(sample.value)
    return answers


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--examples", type=int, default=100, help="for each operation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--phases", default=ALL_PHASES)
    parser.add_argument("--preset", choices=("natural", "blank"), default="natural")
    options, is_sound = parser.parse_args(), True
    for sort in options.on:
        with throwaway(sort) as db:
            with worldwright.Studio(db) as studio:
                token, world_id = prepare(studio, options.preset)
            with ready_server(db, "--requests-per-minute", "0", "--log-format", "text") as url:
                fuzzed = fuzz(url, token, world_id, examples=options.examples, seed=options.seed, phases=options.phases)
        print(fuzzed.report)
        total = sum(fuzzed.answers.values(), Counter[str]())
        for route, counts in (*sorted(fuzzed.answers.items()), (f"all, on {sort}", total)):
            print(f"{route:<62} {counts['2xx']:>6} 2xx {counts['4xx']:>6} 4xx {counts['5xx']:>4} 5xx", flush=True)
        is_sound &= fuzzed.passed and not total["5xx"]
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
