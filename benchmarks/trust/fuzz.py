"""Spoilt inputs for our parsers. Each must be read, or refused with one of our own errors, within the caps (Linux).

python -m benchmarks.trust.fuzz [--cases 5000] [--seed 0] [--keep FOLDER] [PARSER ...]
"""

import argparse
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from benchmarks.trust.parsers import PARSERS, Target
from benchmarks.trust.servers import FORKS
from world_record.errors import StorageError, WorldwrightError
from worldwright.studio import Studio

CASE_CPU_S = 5
MEMORY_BYTES = 2**30
"""Of address space, beyond what reading the good inputs took."""


class OvertimeError(BaseException):
    """No parser's `except Exception` can catch it."""


@dataclass
class Verdict:
    read: int = 0
    refused: int = 0
    slowest_s: float = 0
    faults: dict[str, bytes] = field(default_factory=dict)
    """By where it went wrong, an input."""


def fuzz(parser: str, cases: int, seed: int = 0) -> Verdict:
    """In a process of its own, which the caps bind."""
    with ProcessPoolExecutor(1, FORKS) as pool:
        return pool.submit(_fuzz, parser, cases, seed).result()


def _fuzz(parser: str, cases: int, seed: int) -> Verdict:
    verdict, dice = Verdict(), random.Random(seed)
    with tempfile.TemporaryDirectory() as folder, Studio(Path(folder, "worlds.db"), engine="reference") as studio:
        target = PARSERS[parser](studio, Path(folder))
        for sample in target.samples:
            target.read(sample)
        room = psutil.Process().memory_info().vms + MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (room, room))
        signal.signal(signal.SIGPROF, _interrupt)
        for _ in range(cases):
            data = dice.choice(target.samples)
            for _ in range(dice.choice((1, 1, 2, 4))):
                data = dice.choice(target.mutations)(data, dice)
            _try(target, data, verdict)
    return verdict


def _try(target: Target, data: bytes, verdict: Verdict) -> None:
    started = time.process_time()
    # A loop in C takes no signal. This ends the process instead.
    resource.setrlimit(
        resource.RLIMIT_CPU, (round(started) + 10 * CASE_CPU_S, resource.getrlimit(resource.RLIMIT_CPU)[1])
    )
    signal.setitimer(signal.ITIMER_PROF, CASE_CPU_S)
    try:
        target.read(data)
        verdict.read += 1
    except (Exception, OvertimeError) as error:
        if isinstance(error, WorldwrightError) and not isinstance(error, StorageError):
            verdict.refused += 1
        else:
            ours = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename]
            place = [each for each in ours if each.filename != __file__][-1]
            where = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
            if not any(known.startswith(where) for known in verdict.faults):
                verdict.faults[f"{where}: {ascii(str(error))[:200]}"] = data
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        verdict.slowest_s = max(verdict.slowest_s, time.process_time() - started)


def _interrupt(*_: object) -> None:
    raise OvertimeError(f"over {CASE_CPU_S} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parsers", nargs="*", metavar="PARSER", default=list(PARSERS), help=", ".join(PARSERS))
    parser.add_argument("--cases", type=int, default=5_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the inputs that found faults")
    options, faults = parser.parse_args(), 0
    for name in options.parsers:
        verdict = fuzz(name, options.cases, options.seed)
        faults += len(verdict.faults)
        print(f"{name}: {verdict.read:,} read, {verdict.refused:,} refused, {len(verdict.faults)} faults")
        print(f"  the slowest took {verdict.slowest_s:.2f} s of CPU", flush=True)
        for number, (fault, data) in enumerate(verdict.faults.items()):
            print(f"  {name}-{number}: {fault}")
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{name}-{number}").write_bytes(data)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
