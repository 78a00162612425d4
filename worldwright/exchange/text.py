"""Bytes as text, and text as JSON, with errors that name the line."""

import json
from collections.abc import Iterable
from typing import Any

from world_record.errors import InputError


def decoded(data: bytes, encoding: str | None = None) -> str:
    """UTF-8, 16 or 32, with or without a byte-order mark. Any other encoding must be named."""
    try:
        return data.decode(encoding or json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {error.encoding.upper()} text; save the file as UTF-8") from None
    except (LookupError, ValueError):
        raise InputError(f"the file cannot be read in the encoding {str(encoding)[:40]!r}") from None


def parsed(text: str, subject: str) -> Any:
    """Names in the result keep their case; `folded` looks them up without it."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{subject} is not JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{subject} is nested too deeply, or holds too long a number") from None


def folded(record: Any) -> dict[str, Any]:
    """A JSON object with its names in lower case; empty for anything else."""
    return {name.strip().casefold(): value for name, value in record.items()} if isinstance(record, dict) else {}


def some_of(names: Iterable[str], most: int = 8) -> str:
    shown = [name[:40] for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
