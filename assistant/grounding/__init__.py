"""Grounds a Decision in one version of a world: ids and metres, an answer, a question or a refusal."""

from assistant.grounding.command import ground

__all__ = ["ground"]
