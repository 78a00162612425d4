"""Splits a recording into steps to learn from and steps to be judged on."""

import random
import time
from collections import defaultdict

from logic_engine.recording import Name, Recording
from logic_engine.state import Transition
from world_record.errors import InputError

HELD_OUT_SHARE = 0.08
MAX_HELD_OUT = 3_000


def read_lessons(recording: Recording, seed: int, deadline: float) -> tuple[list[Transition], list[Transition]]:
    """Both lists are shuffled. Reading stops once `time.monotonic()` passes the deadline."""
    by_episode: dict[Name, list[Transition]] = defaultdict(list)
    for line, lesson in recording.transitions():
        by_episode[line.episode].append(lesson)
        if time.monotonic() > deadline:
            recording.warnings["reading stopped here to leave time for training; give it more minutes"] = line.number
            break
    if not by_episode:
        raise InputError(f"{recording.path} has nothing to learn from: no line is followed by its episode's next tick")
    rng, episodes = random.Random(seed), list(by_episode.values())
    rng.shuffle(episodes)
    wanted = min(MAX_HELD_OUT, int(HELD_OUT_SHARE * sum(map(len, episodes))))
    lessons: list[Transition] = []
    held_out: list[Transition] = []
    for episode in episodes:
        (held_out if len(held_out) + len(episode) <= wanted else lessons).extend(episode)
    if wanted and not held_out:  # the episodes are few and long, so the end of one must do
        lessons, held_out = lessons[:-wanted], lessons[-wanted:]
    rng.shuffle(lessons)
    rng.shuffle(held_out)
    return lessons, held_out
