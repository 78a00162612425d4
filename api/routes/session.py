"""Signing a browser in. A cookie carries the token, since pictures, downloads and WebSockets can send no header."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from api.access.door import Door, cookie_name
from api.schemas import SignIn
from worldwright.access.caller import Caller, Rank
from worldwright.errors import UnauthorizedError

router = APIRouter(prefix="/v1/session", tags=["Access"])

COOKIE_S = 30 * 86_400


class Session(BaseModel):
    tokens_required: bool
    signed_in: bool
    name: str | None = Field(description="Null on a server without tokens.")
    rank: Rank | None


@router.get("")
def get_session(request: Request, response: Response) -> Session:
    """Who the caller is. It answers 200 to somebody who is not signed in, too."""
    response.headers["Cache-Control"] = "no-store"
    door: Door = request.app.state.door
    with suppress(UnauthorizedError):
        return _session(door.identify(request))
    return Session(tokens_required=True, signed_in=False, name=None, rank=None)


@router.post("")
def sign_in(request: Request, response: Response, body: SignIn) -> Session:
    """Keeps the token in a cookie that scripts cannot read and other sites cannot use."""
    if not request.app.state.door.asks_for_tokens():
        return get_session(request, response)
    caller = request.app.state.studio.access.authenticate(body.token)
    response.set_cookie(value=body.token.strip(), max_age=COOKIE_S, **_cookie(request))
    return _session(caller)


@router.delete("", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    """Forgets the cookie. The token stays valid."""
    response.delete_cookie(**_cookie(request))


def _session(caller: Caller) -> Session:
    return Session(tokens_required=caller.name is not None, signed_in=True, name=caller.name, rank=caller.rank)


def _cookie(request: Request) -> dict[str, Any]:
    is_secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    return {"key": cookie_name(request), "httponly": True, "samesite": "strict", "secure": is_secure}
