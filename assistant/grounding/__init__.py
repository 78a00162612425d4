"""Grounds a Decision in one version of a world: ids and metres, an answer, a question or a refusal."""

from assistant.grounding.choosing import choose

__all__ = ["choose"]
