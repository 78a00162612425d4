"""Whose undo and redo stacks an entry goes on.

A world is one designer's, however they sign their changes, until a second name appears in it. From then on each author
has stacks of their own, and the first name keeps the old ones. Every entry carries this on, so forks inherit it.
"""

from typing import NamedTuple


class Hand(NamedTuple):
    founder: str | None = None
    """The first name in the world."""
    shared: bool = False
    hand: str = ""
    """Names the stacks."""

    def passed_to(self, author: str | None, *, by_account: bool) -> "Hand":
        name = None if by_account else author or None
        founder = self.founder or name
        shared = self.shared or name not in (None, founder)
        return Hand(founder, shared, f"by {author or ''}" if shared and author != founder else "")
