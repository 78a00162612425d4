"""The settings file. Its values become defaults of the environment, so that every command sees the same ones."""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from world_record.errors import InputError, fault_message

FILE_VARIABLE = "WORLDWRIGHT_CONFIG"
_PATHS = ("db", "adapter", "kinds", "tls_cert", "tls_key")


def usual_file() -> Path:
    return user_config_path("worldwright") / "settings.toml"


def file_in_use(named: Path | None = None) -> Path | None:
    if chosen := named or os.environ.get(FILE_VARIABLE):
        return Path(chosen).expanduser()
    return usual_file() if usual_file().is_file() else None


def apply_settings_file(named: Path | None) -> None:
    if file := file_in_use(named):
        from api.operating.settings import ENV_PREFIX

        for name, value in read_settings_file(file).items():
            variable = ENV_PREFIX + name.upper()
            os.environ[variable] = os.environ.get(variable) or value
        os.environ[FILE_VARIABLE] = str(file)


def read_settings_file(file: Path) -> dict[str, str]:
    """Checked, as text, and with paths counted from the file's own folder."""
    from pydantic import ValidationError

    from api.operating.settings import Settings

    values: dict[str, str] = {}
    for key, value in _parsed(file).items():
        name = key.lower().replace("-", "_")
        if isinstance(value, dict):
            raise InputError(f"{file}: settings stand at the top of the file, not under [{key}]")
        if name not in Settings.model_fields:
            hint = "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, Settings.model_fields, 1))
            raise InputError(f"{file}: there is no setting {key[:60]!r}{hint}")
        if name in values:
            raise InputError(f"{file}: {name} is set twice")
        if type(value) not in (str, int, float) or not str(value).isprintable():
            raise InputError(f"{file}: {key} takes a number or a line of text; write a path in single quotes")
        values[name] = str(value).strip()
        if name in _PATHS and values[name] and "://" not in values[name]:
            values[name] = str(file.absolute().parent / Path(values[name]).expanduser())
    values = {name: value for name, value in values.items() if value}
    try:  # Settings(**values) would mix the environment in, and its faults would be blamed on the file
        Settings.__pydantic_validator__.validate_python(values, self_instance=Settings.model_construct())
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{file}: {fault['loc'][0]}: {fault_message(fault)}") from None
    return values


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the settings file {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text; save it with that encoding") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f'{file} is not TOML, with lines such as host = "127.0.0.1": {error}') from None
