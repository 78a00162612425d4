"""Who is asking."""

from dataclasses import dataclass
from typing import Literal, get_args

Role = Literal["viewer", "editor", "owner"]
"""What a person may do in one world. Each includes those before it."""
Rank = Literal["guest", "member", "admin"]
"""What a token may do beyond single worlds: a member may make worlds, and an admin owns them all."""

ROLES: tuple[Role, ...] = get_args(Role)
RANKS: tuple[Rank, ...] = get_args(Rank)
EVERY_WORLD = "*"
_SEPARATOR = "\x1f"
"""It is not printable, so no name holds it."""


@dataclass(frozen=True)
class Caller:
    name: str | None
    rank: Rank
    token_id: str | None = None

    def author(self, claimed: str | None) -> str | None:
        """Only somebody without a token is taken at their word."""
        return claimed if self.name is None else self.name

    def own(self, label: str) -> str:
        """A label that the caller chose, such as a conversation's, made distinct from anyone else's."""
        return label if self.name is None else f"{self.name}{_SEPARATOR}{label}"


LOCAL = Caller(None, "admin")
"""Whoever opens the database itself, or reaches a server that asks for no token."""


def includes(held: Role | None, needed: Role) -> bool:
    return held is not None and ROLES.index(held) >= ROLES.index(needed)
