"""Progress of work whose size is learned on the way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from api.cli.terminal import remark

LINE_EVERY_S = 5


@contextmanager
def counting_up(things: str) -> Iterator[Callable[[int, int], None]]:
    """A bar, and the function that is told how many are done of how many. A log gets a line now and then."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, told_at = Console(stderr=True), time.monotonic()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(things, total=None)

        def tell(done: int, total: int) -> None:
            nonlocal told_at
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and time.monotonic() > told_at + LINE_EVERY_S:
                told_at = time.monotonic()
                remark(f"{things}: {done:,} of {total:,}")

        yield tell
