"""Throwaway databases, as durable as a studio's would be."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from tests.postgres import running_postgres

SORTS = ("sqlite", "postgresql")


@contextmanager
def throwaway(sort: str) -> Iterator[str]:
    if sort == "sqlite":
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/worlds.db"
    else:
        with running_postgres() as server:
            yield server.url


def command_line(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--on", choices=SORTS, nargs="+", default=SORTS, help="which databases")
    return parser
