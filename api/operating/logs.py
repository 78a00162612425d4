"""Structured logs on standard error. Every library's records take the same way, and so gain the request's id."""

import logging
import os
import queue
import sys
import threading
from contextlib import suppress

import structlog
from structlog.typing import EventDict

from api.operating.secrecy import without_secrets
from api.operating.settings import Settings

LINES_WAITING = 10_000
FLUSH_S = 2
FACTS = ("method", "path", "status", "ms", "client", "person", "host", "port", "database")
"""What is kept of a record's `extra`. Other libraries put their own things there."""
OUR_PACKAGES = ("api", "assistant", "planner", "renderer", "world_record", "worldwright")


class _Unblocking(logging.Handler):
    """Writes from a thread of its own. If nobody reads the pipe, lines are lost and the server goes on."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: queue.Queue[str | threading.Event] = queue.Queue(LINES_WAITING)
        threading.Thread(target=self._write, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._lines.put_nowait(self.format(record))
        except queue.Full:
            pass
        except Exception:
            self.handleError(record)

    def flush(self) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(written := threading.Event())
            written.wait(FLUSH_S)

    def _write(self) -> None:
        while True:
            line = self._lines.get()
            if isinstance(line, threading.Event):
                line.set()
                continue
            unwritten = f"{line}\n".encode(errors="backslashreplace")
            with suppress(OSError):
                while unwritten:  # not through sys.stderr, whose lock a stuck write would hold at exit
                    unwritten = unwritten[os.write(2, unwritten) :]


def start_logging(settings: Settings) -> None:
    """Unless told otherwise, a terminal gets warnings as text, and anything else every request as JSON."""
    at_terminal = sys.stderr.isatty()
    handler = _Unblocking()
    handler.setFormatter(formatter(settings.log_format or ("text" if at_terminal else "json"), colors=at_terminal))
    level = logging.getLevelNamesMapping()[(settings.log_level or ("warning" if at_terminal else "info")).upper()]
    # Other libraries stay at warnings: below that, HTTP clients and WebSocket servers log headers.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    for package in OUR_PACKAGES:
        logging.getLogger(package).setLevel(level)


def formatter(form: str, *, colors: bool = False) -> logging.Formatter:
    text = structlog.dev.ConsoleRenderer(colors=colors, exception_formatter=structlog.dev.plain_traceback)
    return structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.ExtraAdder(FACTS),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            structlog.processors.TimeStamper(fmt="iso"),
        ],
        processors=[
            structlog.stdlib.ProcessorFormatter.remove_processors_meta,
            structlog.processors.format_exc_info,
            _hide_secrets,
            structlog.processors.JSONRenderer() if form == "json" else text,
        ],
    )


def _hide_secrets(_logger: object, _level: str, event: EventDict) -> EventDict:
    return {name: without_secrets(value) if isinstance(value, str) else value for name, value in event.items()}
