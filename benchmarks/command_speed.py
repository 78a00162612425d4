"""From a request to its committed edit, against stock `transformers` writing the same Decision as JSON."""

import statistics
import tempfile
import time
from typing import Any

import torch
import typer
from fastapi.testclient import TestClient
from rich.progress import track
from transformers import AutoModelForCausalLM, AutoTokenizer

import worldwright
from api.app import create_app
from assistant.decision import Decision
from assistant.embedded.download import LANGUAGE_MODEL
from worldwright.hosting import Hosting

COMMANDS = (
    "build a stone tower here",
    "make it 5 m taller",
    "plant three pines 20 m north of the tower",
    "paint the tower red",
    "could you put a bridge across the river",
    "run a road from the tower to the bridge",
    "I want a small pond 40 m to my left",
    "move the tower 10 m west",
    "spawn a guard called Mira next to the tower",
    "Mira, follow me",
    "raise the ground here by 2 metres",
    "get rid of the tallest pine near the tower",
    "add a cottage behind me and put a fence around it",
    "a ring of eight lamps around the tower",
    "delete the fence",
)
CONTEXT = {"position": [0, 0], "heading": 0, "cursor": [10, 10], "conversation": "benchmark"}


def time_commands(worlds: int) -> list[tuple[str, dict[str, Any], float]]:
    timed = []
    with tempfile.TemporaryDirectory() as folder, worldwright.Studio(f"sqlite:///{folder}/worlds.db") as studio:
        Hosting(studio).warm_up_land()
        Hosting(studio).warm_up_model()
        with TestClient(create_app(studio)) as client:
            for seed in track(range(worlds), "Worldwright"):
                route = f"/v1/worlds/{studio.create('Benchmark', seed=seed).id}"
                client.get(f"{route}/view.png?x=0&y=0&span=512&size=64")  # the designer has had a look
                for text in COMMANDS:
                    start = time.perf_counter()
                    outcome = client.post(f"{route}/commands", json={"text": text, "context": CONTEXT}).json()
                    timed.append((text, outcome, time.perf_counter() - start))
    return timed


def time_stock(decisions: dict[str, Decision]) -> list[float]:
    """Held to the right tokens, and spared the system prompt, which only favours it."""
    tokenizer: Any = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model: Any = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.float32, use_safetensors=True)
    seconds = []
    for text, decision in track(decisions.items(), "transformers"):
        prompt = tokenizer(text, return_tensors="pt")
        answer = tokenizer(decision.model_dump_json())["input_ids"]
        whole = prompt["input_ids"][0].tolist() + answer
        start = time.perf_counter()
        model.generate(
            **prompt,
            max_new_tokens=len(answer),
            do_sample=False,
            prefix_allowed_tokens_fn=lambda _, so_far, whole=whole: [whole[len(so_far)]],
        )
        seconds.append(time.perf_counter() - start)
    return seconds


def main(worlds: int = 4) -> None:
    timed = time_commands(worlds)
    ours = [seconds for _, _, seconds in timed]
    stock = time_stock({text: Decision.model_validate(outcome["decision"]) for text, outcome, _ in timed})
    applied = sum(outcome["status"] == "applied" for _, outcome, _ in timed)
    print(f"{len(ours)} commands on natural land, {applied} of them applied")
    print(f"Worldwright: median {statistics.median(ours):.2f} s, p95 {statistics.quantiles(ours, n=20)[-1]:.2f} s")
    print(f"transformers: median {statistics.median(stock):.2f} s")
    print(f"{statistics.median(stock) / statistics.median(ours):.1f} times as fast")


if __name__ == "__main__":
    typer.run(main)
