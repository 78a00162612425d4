"""Records a game.

python -m benchmarks.games GAME FILE [--ticks N] [--seed N]
"""

import argparse
from pathlib import Path

from benchmarks.games import GAMES, record

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", choices=GAMES)
parser.add_argument("file", type=Path)
parser.add_argument("--ticks", type=int, default=20_000)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
record(arguments.game, arguments.file, arguments.ticks, arguments.seed)
