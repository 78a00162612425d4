"""The last line of defence for secrets: no code is meant to put one in a message, and this takes out any that does."""

import os
import re

HIDDEN = "***"
MIN_SECRET_CHARS = 12
"""A shorter value may well be an ordinary word."""

_SECRET_VARIABLE = re.compile("(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)$", re.IGNORECASE)
_SHAPES = re.compile(
    r"(ww_)[\w-]{40,}"  # our tokens
    r"|(://[^\s:/@]{0,200}:)[^\s/]{1,500}(?=@)"  # a URL's password
    r"|(password=|api_key=)[^\s&'\"]+",
    re.IGNORECASE,
)


def without_secrets(text: str) -> str:
    for name in os.environ:
        if _SECRET_VARIABLE.search(name) and len(secret := os.environ.get(name, "")) >= MIN_SECRET_CHARS:
            text = text.replace(secret, HIDDEN)
    return _SHAPES.sub(lambda found: found[found.lastindex or 0] + HIDDEN, text)
