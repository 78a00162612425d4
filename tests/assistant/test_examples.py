"""Runs the examples of docs/commands.md with the real embedded model."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def test_every_documented_example_gets_its_reply(meadow):
    table = PAGE.read_text(encoding="utf-8").partition("| say | the reply holds |\n|---|---|\n")[2]
    examples = re.findall(r"^\| ([^*|]+) \| ([^|]+) \|$", table, re.MULTILINE)
    context = {"position": (0, 0), "heading": 0, "cursor": (20, 20), "conversation": "docs"}

    replies = [(text, words, meadow.say(text, **context).message) for text, words in examples]

    assert len(replies) > 30
    assert [(text, reply) for text, words, reply in replies if words not in reply] == []
