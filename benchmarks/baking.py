"""How much faster two workers bake than one, from the command's start to its end, and whether the bytes agree.

python -m benchmarks.baking [--side 8192] [--format glb] [--workers 1 2] [--recording EPISODES]
"""

import argparse
import hashlib
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import worldwright
from tests.serving import WORLDWRIGHT


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        whole.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return whole.hexdigest()[:16]


def _cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--side", type=int, default=8192, help="of the area, in metres")
    parser.add_argument("--format", default="glb")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2], help="0 is the command's own process")
    parser.add_argument("--recording", type=int, metavar="EPISODES", help="bake a recording instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db, half, first_s = f"{folder}/worlds.db", options.side // 2, None
        with worldwright.Studio(db) as studio:
            studio.create("Vale", seed=7).export(f"{folder}/warm.glb", (0, 0, 256, 256))  # fills numba's cache
        for workers in options.workers:
            with tempfile.TemporaryDirectory(dir=folder) as out:
                area = ["area", "Vale", f"--bbox={-half},{-half},{half},{half}", "--format", options.format, "--db", db]
                recording = ["recording", "--episodes", str(options.recording), "--out", f"{out}/crowds.jsonl"]
                job = recording if options.recording else [*area, "--out", out]
                started, cpu_s = time.perf_counter(), _cpu_s()
                subprocess.run([*WORLDWRIGHT, "bake", *job, "--workers", str(workers)], check=True, capture_output=True)
                took_s = time.perf_counter() - started
                first_s = first_s or took_s
                size_mb = sum(path.stat().st_size for path in Path(out).iterdir()) / 1e6
                print(
                    f"{workers} workers: {took_s:.1f} s ({first_s / took_s:.2f} times), {_cpu_s() - cpu_s:.0f} s of CPU"
                )
                print(f"  {size_mb:,.0f} MB with the digest {_digest(Path(out))}", flush=True)


if __name__ == "__main__":
    main()
