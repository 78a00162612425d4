"""Teaches an engine a game, from a recording or from a teacher in memory."""

from logic_engine.training.report import Report, evaluate
from logic_engine.training.run import Progress, TrainingPlan, train

__all__ = ["Progress", "Report", "TrainingPlan", "evaluate", "train"]
