"""A Logic Engine and a look that were trained on a game of your own."""

from logic_engine.learned import LearnedEngine
from logic_engine.recording import Recording
from renderer.learned.look import Look

__all__ = ["LearnedEngine", "Look", "Recording"]
