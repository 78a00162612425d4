"""Records a game, and with --frames draws it too.

python -m examples.games GAME FILE [--ticks N] [--seed N] [--frames DIR] [--every N]
"""

import argparse
from pathlib import Path

from examples.games import GAMES, record

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("game", choices=GAMES)
parser.add_argument("file", type=Path)
parser.add_argument("--ticks", type=int, default=20_000)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--frames", type=Path, metavar="DIR", help="a folder for pictures")
parser.add_argument("--every", type=int, default=20, metavar="N", help="draw one tick in N")
options = parser.parse_args()
record(options.game, options.file, options.ticks, options.seed, options.frames, options.every)
