"""Tokens and roles on a server, with the methods of the library's own `Studio.access`."""

from worldwright.access.caller import EVERY_WORLD, Rank, Role
from worldwright.access.roles import Grant
from worldwright.access.tokens import IssuedToken, TokenInfo
from worldwright.client.transport import Transport, segment


class RemoteAccess:
    def __init__(self, transport: Transport) -> None:
        self._http = transport

    def issue(self, name: str, *, rank: Rank = "member", days: float | None = None) -> IssuedToken:
        return IssuedToken.model_validate(self._http.post("/v1/tokens", name=name, rank=rank, days=days))

    def tokens(self) -> list[TokenInfo]:
        return list(map(TokenInfo.model_validate, self._http.items("/v1/tokens")))

    def revoke(self, id_or_name: str) -> list[TokenInfo]:
        """They are listed first, since the caller's own token may be among them."""
        named = [token for token in self.tokens() if id_or_name in (token.id, token.name)]
        self._http.delete(f"/v1/tokens/{segment(id_or_name)}")
        return [token.model_copy(update={"state": "revoked"}) for token in named]

    def grants(self, world: str | None = None) -> list[Grant]:
        grants = list(map(Grant.model_validate, self._http.items(_roles(world or EVERY_WORLD))))
        return [grant for grant in grants if world != EVERY_WORLD or grant.world == world]

    def grant(self, name: str, world: str, role: Role) -> Grant:
        return Grant.model_validate(self._http.put(f"{_roles(world)}/{segment(name)}", role=role))

    def withdraw(self, name: str, world: str) -> None:
        self._http.delete(f"{_roles(world)}/{segment(name)}")


def _roles(world: str) -> str:
    return "/v1/roles" if world == EVERY_WORLD else f"/v1/worlds/{segment(world)}/roles"
