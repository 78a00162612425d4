"""`worldwright doctor`: what would stop a server, or slow it, and what to do about it."""

import errno
import os
import platform
import shutil
import socket
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from api.operating.secrecy import without_secrets
from api.operating.settings import Settings, is_loopback
from api.operating.settings_file import file_in_use, usual_file
from world_record.errors import WorldwrightError

LIBRARIES = ("numpy", "numba", "shapely", "torch")
PACKAGES_WITH_WEIGHTS = ("assistant", "logic_engine", "renderer")
EXTRAS = {"postgres": "psycopg", "dask": "distributed", "video": "av"}
LOW_DISK_MB = 1_024

Verdict = Literal["ok", "warn", "fail"]
Result = tuple[Verdict, str]


class Finding(BaseModel):
    subject: str
    verdict: Verdict
    detail: str


def examine(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[Settings], Result]] = {
        "install": _install,
        "settings": _settings,
        "database": _database,
        "disk": _disk,
        "access": _access,
        "port": _port,
        "editor": _editor,
        "weights": _weights,
        "model": _models,
        "libraries": _libraries,
    }
    for subject, check in checks.items():
        try:
            verdict, detail = check(settings)
        except Exception as error:  # a broken install can fail in any way, and the other findings are still wanted
            verdict, detail = "fail", str(error) if isinstance(error, WorldwrightError) else repr(error)
        yield Finding(subject=subject, verdict=verdict, detail=without_secrets(detail))


def _install(_: Settings) -> Result:
    extras = ", ".join(extra for extra, module in EXTRAS.items() if find_spec(module)) or "none"
    machine = f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores"
    return "ok", f"Worldwright {version('worldwright')} on {machine}; extras: {extras}"


def _settings(settings: Settings) -> Result:
    from world_record.team_kinds import read_entries

    if settings.kinds:
        if not settings.kinds.is_file():
            return "fail", f"there is no kinds file {settings.kinds}"
        read_entries(settings.kinds.read_bytes())
    file = file_in_use()
    return "ok", f"from {file}" if file else f"no file; one at {usual_file()} would be read"


def _database(settings: Settings) -> Result:
    from worldwright.hosting import Hosting
    from worldwright.studio import Studio

    file = _sqlite_file(settings)
    if file and not os.access(_nearest(file), os.W_OK):
        return "fail", f"{_nearest(file)} cannot be written to; change its permissions, or choose another --db"
    if file and not file.exists():
        return "ok", f"{file} does not exist yet, and will be made"
    with Studio(settings.db) as studio:
        if damage := Hosting(studio).find_damage():
            return "fail", f"{studio.database} is damaged ({damage}); restore a backup"
        return "ok", f"{studio.database}; worlds: {len(studio.worlds())}"


def _disk(settings: Settings) -> Result:
    folder = _nearest((_sqlite_file(settings) or Path.home() / "-").parent)
    free_mb = shutil.disk_usage(folder).free // 2**20
    if free_mb < LOW_DISK_MB:
        return "warn", f"only {free_mb:,} MB are free in {folder}; make room, or edits will be refused"
    return "ok", f"{free_mb // 1024:,} GB free in {folder}"


def _access(settings: Settings) -> Result:
    from api.access.door import Door
    from api.operating.certificate import check_certificate
    from api.operating.welcome import UNENCRYPTED, is_unencrypted
    from worldwright.studio import Studio

    check_certificate(settings)
    file = _sqlite_file(settings)
    try:
        studio = Studio(":memory:" if file and not file.exists() else settings.db)
    except WorldwrightError:
        return "warn", "not checked, since the database cannot be opened"
    with studio:
        door = Door(studio, settings)
        door.check_safe_to_listen()
        if not door.asks_for_tokens():
            return "ok", "this machine only, without tokens"
        active = sum(token.state == "active" for token in studio.access.tokens())
    if not active:
        return "warn", "every token is revoked or expired, so nobody can get in; run: worldwright tokens new NAME"
    return ("warn", UNENCRYPTED) if is_unencrypted(settings) else ("ok", f"with tokens; active: {active}")


def _port(settings: Settings) -> Result:
    """Tried on loopback whatever the host, since this must open nothing to the network."""
    is_six = ":" in settings.host and is_loopback(settings.host)
    try:
        socket.create_server(
            ("::1" if is_six else "127.0.0.1", settings.port), family=socket.AF_INET6 if is_six else socket.AF_INET
        ).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return "warn", f"{settings.port} is in use; unless that is this server, choose another --port"
        return "fail", f"cannot listen on {settings.port}: {os.strerror(error.errno or 0)}"
    return "ok", f"{settings.port} is free" if settings.port else "a free one will be picked"


def _editor(_: Settings) -> Result:
    from api.routes.page import BUNDLE

    if (BUNDLE / "index.html").exists():
        return "ok", "built"
    return "warn", "not built; install Node.js 20.19 or newer, then install Worldwright again. The rest works"


def _weights(settings: Settings) -> Result:
    from safetensors import SafetensorError, safe_open

    folders = [Path(import_module(package).__path__[0]) for package in PACKAGES_WITH_WEIGHTS]
    files = []
    for folder in (*folders, *filter(None, [settings.adapter])):
        if not (found := sorted(folder.rglob("*.safetensors"))):
            return "fail", f"{folder} holds no weights"
        files += found
    for file in files:
        try:
            safe_open(file, "numpy")
        except SafetensorError as error:
            return "fail", f"{file} is damaged ({error}); install Worldwright, or train it, again"
    return "ok", f"{len(files)} safetensors files, {sum(file.stat().st_size for file in files) / 2**20:.0f} MB"


def _models(settings: Settings) -> Result:
    from assistant.embedded.download import FOLDER_VARIABLE, missing_models
    from assistant.gateway import EMBEDDED_MODEL, Gateway

    reader = Gateway(settings.model or EMBEDDED_MODEL)
    hosted = [Gateway(settings.planner_model)] if settings.planner_model else []
    hosted += [] if reader.model == EMBEDDED_MODEL else [reader]
    for gateway in hosted:
        if fault := gateway.fault_in_setup():
            return "fail", f"{gateway.model} {fault}"
    if reader.model != EMBEDDED_MODEL:
        return "ok", f"{reader.model} is set up; it was not called"
    if missing := missing_models():
        return "warn", f"the first start downloads {' and '.join(missing)}; offline, set {FOLDER_VARIABLE}"
    return "ok", "the embedded model is on this machine"


def _libraries(_: Settings) -> Result:
    return "ok", ", ".join(f"{name} {import_module(name).__version__}" for name in LIBRARIES)


def _sqlite_file(settings: Settings) -> Path | None:
    from worldwright.studio import default_database

    location = (settings.db or default_database()).removeprefix("sqlite:///")
    return None if "://" in location or location == ":memory:" else Path(location).expanduser().absolute()


def _nearest(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if place.exists())
