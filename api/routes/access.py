"""Tokens, and people's roles in worlds."""

from fastapi import APIRouter, Response

from api.routes.dependencies import TheStudio, WorldId
from api.schemas import Items, NewRole, NewToken
from worldwright.access.caller import EVERY_WORLD
from worldwright.access.roles import Grant
from worldwright.access.tokens import IssuedToken, TokenInfo

router = APIRouter(prefix="/v1", tags=["Access"])


@router.post("/tokens", status_code=201)
def issue_token(studio: TheStudio, body: NewToken, response: Response) -> IssuedToken:
    """From a database's first token on, every request needs one. So make the first an admin's."""
    response.headers["Cache-Control"] = "no-store"
    return studio.access.issue(body.name, rank=body.rank, days=body.days)


@router.get("/tokens")
def list_tokens(studio: TheStudio) -> Items[TokenInfo]:
    """Oldest first, without their secrets."""
    return Items(items=studio.access.tokens())


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(studio: TheStudio, token_id: str) -> None:
    """A person's name in place of the id revokes all of theirs. Their open WebSockets close within a second."""
    studio.access.revoke(token_id)


@router.get("/roles")
def list_all_roles(studio: TheStudio) -> Items[Grant]:
    """Who has which role, in all worlds."""
    return Items(items=studio.access.grants())


@router.put("/roles/{name}")
def grant_role_everywhere(studio: TheStudio, name: str, body: NewRole) -> Grant:
    """The least that the person has in every world, present and future."""
    return studio.access.grant(name, EVERY_WORLD, body.role)


@router.delete("/roles/{name}", status_code=204)
def withdraw_role_everywhere(studio: TheStudio, name: str) -> None:
    """Their roles in single worlds stay."""
    studio.access.withdraw(name, EVERY_WORLD)


@router.get("/worlds/{id}/roles")
def list_roles(studio: TheStudio, world_id: WorldId) -> Items[Grant]:
    """Admins own every world without being listed."""
    return Items(items=studio.access.grants(studio.get(world_id).id))


@router.put("/worlds/{id}/roles/{name}")
def grant_role(studio: TheStudio, world_id: WorldId, name: str, body: NewRole) -> Grant:
    """Gives someone a role on this world, in place of any that they had."""
    return studio.access.grant(name, studio.get(world_id).id, body.role)


@router.delete("/worlds/{id}/roles/{name}", status_code=204)
def withdraw_role(studio: TheStudio, world_id: WorldId, name: str) -> None:
    """Takes away the role that someone has on this world."""
    studio.access.withdraw(name, studio.get(world_id).id)
