"""Kinds and words that a team adds to the catalogue, in the format of `kinds.yaml`."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import ValidationError

from world_record.attributes import Attributes
from world_record.catalogue import KINDS, Kind
from world_record.errors import InputError, LimitError, describe_faults
from world_record.values import MAX_SIZE_M

MAX_FILE_BYTES = 2**20
MAX_KINDS = 2_000
MAX_WORDS = 200
MAX_WORD_CHARS = 60
BUILT_IN = frozenset(KINDS)

_SIZES = ("width", "length", "height", "radius", "depth")
_DEFAULTS: dict[str, dict[str, Any]] = {
    "placed": {"width": 2, "length": 2, "height": 2, "look": {"shape": "block", "color": "#9a9a9a"}},
    "line": {"width": 1, "length": 20, "height": 1, "look": {"shape": "rails", "color": "#9a9a9a"}},
    "area": {"radius": 10, "solid": False, "look": {"shape": "ground", "color": "#9a9a9a"}},
    "creature": {"width": 0.6, "length": 0.6, "height": 1.7, "look": {"shape": "person", "color": "#9a9a9a"}},
}


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last, and ignores the case of keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or (name := _tidy(key.value)) in seen:
                raise yaml.MarkedYAMLError(problem="this key is repeated, or is no name", problem_mark=key.start_mark)
            seen.add(name)
        return {_tidy(key): value for key, value in super().construct_mapping(node, deep).items()}


def read_entries(document: str | bytes) -> dict[str, Any]:
    """The entries of a YAML or JSON document, by name."""
    if len(document) > MAX_FILE_BYTES:
        raise LimitError(f"a file of kinds is at most {MAX_FILE_BYTES // 2**20} MiB")
    data = document.encode(errors="surrogatepass") if isinstance(document, str) else document
    if data.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
        data = data.replace(b"\t", b" ")  # JSON may be indented with tabs, which YAML forbids
    try:
        entries = yaml.load(data, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f" on line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"the kinds are not valid YAML{line}: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"save the kinds as UTF-8 text: {error.reason} at position {error.position}") from None
    except (RecursionError, ValueError):
        raise InputError("the kinds are nested too deeply, or hold a value that cannot be read") from None
    if not isinstance(entries, dict) or not entries:
        raise InputError("expected one entry for each kind, such as `watermill: {family: placed, words: [water mill]}`")
    return entries


def define_kinds(entries: Mapping[str, Any]) -> list[Kind]:
    """The catalogue's entries as they would be with these added. Changes nothing."""
    if len(KINDS.keys() | entries.keys()) > MAX_KINDS:
        raise LimitError(f"the catalogue holds at most {MAX_KINDS:,} kinds")
    kinds = []
    for name, entry in entries.items():
        try:
            kinds.append(_define(re.sub("[ -]", "_", _tidy(name)), entry))
        except ValueError as error:
            cause = describe_faults(error.errors()) if isinstance(error, ValidationError) else error
            raise InputError(f"the entry {str(name)[:60]!r}: {cause}") from None
    return kinds


def as_entry(kind: Kind) -> dict[str, Any]:
    """What to keep of a kind. A built-in one keeps only its words, and so follows later releases in all else."""
    words = {"words": [{word: implied} if implied else word for word, implied in kind.words.items()]}
    return words if kind.name in BUILT_IN else kind.model_dump(mode="json", exclude={"name"}) | words


def _define(name: str, entry: Any) -> Kind:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise ValueError("a kind's name is up to 40 letters a-z, digits or underscores; put other spellings in `words`")
    if not isinstance(entry, dict):
        raise ValueError("expected fields such as `family`, `words` and `width`")
    known, fields = KINDS.get(name), {str(field): value for field, value in entry.items() if value is not None}
    words = _words(fields.pop("words", []))
    if known and not fields:
        kind = known
    elif name in BUILT_IN:
        raise ValueError("it is built in, so only `words` can be added to it")
    else:
        kind = _new_kind(name, fields)
    if known and known.family != kind.family:
        raise ValueError(f"its family is {known.family}, and cannot change")
    return kind.model_copy(update={"words": (known.words if known else {}) | words})


def _new_kind(name: str, fields: dict[str, Any]) -> Kind:
    family = _tidy(fields["family"]) if isinstance(fields.get("family"), str) else ""
    if family not in _DEFAULTS:
        instead = f", not {family[:40]!r}" if family else ""
        raise ValueError(f"a new kind needs a `family`, one of {', '.join(_DEFAULTS)}{instead}")
    defaults = _DEFAULTS[family]
    if isinstance(fields.get("look"), dict):
        fields = fields | {"look": defaults["look"] | fields["look"]}
    kind = Kind.model_validate(defaults | fields | {"name": name, "family": family, "words": []})
    for size in _SIZES:
        if not 0 <= getattr(kind, size) <= MAX_SIZE_M or (size in defaults and not getattr(kind, size)):
            raise ValueError(f"`{size}` must be above 0 and at most {MAX_SIZE_M:,} metres")
    if kind.radius and family != "area":
        raise ValueError("only an area has a `radius`; give `width` and `length`")
    Attributes(color=kind.look.color, material=kind.material)
    return kind


def _words(listed: Any) -> dict[str, dict[str, float | str]]:
    if not isinstance(listed, list) or len(listed) > MAX_WORDS:
        raise ValueError(f"`words` is a list of at most {MAX_WORDS}, such as [mill, water mill]")
    words = {}
    for item in listed:
        for word, implied in (item if isinstance(item, dict) else {item if isinstance(item, str) else "": {}}).items():
            if not (0 < len(word := _tidy(word)) <= MAX_WORD_CHARS and word.isprintable()):
                raise ValueError(
                    f"a word is 1 to {MAX_WORD_CHARS} printable characters; put a number or yes/no in quotes"
                )
            if not isinstance(implied, dict) or not all(
                isinstance(value, float | int | str) for value in implied.values()
            ):
                raise ValueError(f"the word {word!r} may imply attributes, as in `{{{word}: {{height: 3}}}}`")
            Attributes.model_validate(implied)
            words[word] = {name: value if isinstance(value, str) else float(value) for name, value in implied.items()}
    return words


def _tidy(text: object) -> str:
    return " ".join(str(text).casefold().split())
