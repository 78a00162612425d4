"""Tokens. Only their digests are stored."""

import hashlib
import secrets
import unicodedata
from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field
from sqlalchemy import ColumnElement, Executable, bindparam, select

from world_record.errors import NotFoundError
from world_record.store.database import Database
from world_record.store.log import moment, now_ms
from worldwright.access.caller import Caller, Rank
from worldwright.access.tables import tokens
from worldwright.errors import UnauthorizedError

PREFIX = "ww_"
SECRET_BYTES = 32
"""Too many to guess, so a quick hash does as well as a slow one."""
ID_BYTES = 4
MAX_PERSON_CHARS = 64
MAX_DAYS = 3_650
DAY_MS = 86_400_000


def _plain(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not (name.isprintable() and any(map(str.isalnum, name))) or "/" in name:
        raise ValueError("a person's name has a letter or digit, and no slash or control character")
    if name.startswith(PREFIX):
        raise ValueError("give the person's name, not a token")
    return name


PersonName = Annotated[str, Field(max_length=MAX_PERSON_CHARS), AfterValidator(_plain)]
Days = Annotated[float, Field(gt=0, le=MAX_DAYS)]


class TokenInfo(BaseModel, frozen=True):
    id: str
    name: str = Field(description="Whose it is. Roles belong to this name, and history gives it as the author.")
    rank: Rank
    state: Literal["active", "expired", "revoked"]
    created_at: datetime
    expires_at: datetime | None


class IssuedToken(TokenInfo, frozen=True):
    token: str = Field(repr=False, description="The secret. It is not stored, and cannot be shown again.")


_BY_DIGEST = select(tokens).where(tokens.c.digest == bindparam("digest"))
_ANY = select(tokens.c.id).limit(1)


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, name: str, rank: Rank, days: float | None) -> IssuedToken:
        secret, now = PREFIX + secrets.token_urlsafe(SECRET_BYTES), now_ms()
        values = {"id": secrets.token_hex(ID_BYTES), "digest": _digest(secret), "name": name, "rank": rank}
        times = {"created_ms": now, "expires_ms": days and now + round(days * DAY_MS)}
        with self._database.writing() as connection:
            row = connection.execute(tokens.insert().returning(tokens), values | times).one()
        return IssuedToken(**dict(_info(row)), token=secret)

    def listed(self, name: str | None = None) -> list[TokenInfo]:
        """Oldest first."""
        wanted: list[ColumnElement[bool]] = [] if name is None else [tokens.c.name == name]
        return [_info(row) for row in self._rows(select(tokens).where(*wanted).order_by(tokens.c.created_ms))]

    def revoke(self, id_or_name: str) -> list[TokenInfo]:
        """One token, or all of a person's."""
        known = self.listed()
        ids = [token.id for token in known if token.id == id_or_name]
        if not (ids := ids or [token.id for token in known if token.name == id_or_name]):
            raise NotFoundError("no token has that id, and no person that name")
        with self._database.writing() as connection:
            standing = tokens.update().where(tokens.c.id.in_(ids), tokens.c.revoked_ms.is_(None))
            connection.execute(standing, {"revoked_ms": now_ms()})
        return [token for token in self.listed() if token.id in ids]

    def authenticate(self, secret: str) -> Caller:
        rows = self._rows(_BY_DIGEST, digest=_digest(secret.strip()))
        if not rows:
            raise UnauthorizedError("the token is not one of this server's")
        if (state := _state(rows[0])) != "active":
            raise UnauthorizedError("the token has expired" if state == "expired" else "the token has been revoked")
        return Caller(rows[0].name, rows[0].rank, rows[0].id)

    def active_among(self, ids: Collection[str]) -> set[str]:
        return {row.id for row in self._rows(select(tokens).where(tokens.c.id.in_(ids))) if _state(row) == "active"}

    def ever_issued(self) -> bool:
        return bool(self._rows(_ANY))

    def _rows(self, query: Executable, **parameters: str) -> list[Any]:
        with self._database.reading() as connection:
            return list(connection.execute(query, parameters))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _state(row: Any) -> Literal["active", "expired", "revoked"]:
    if row.revoked_ms is not None:
        return "revoked"
    return "expired" if row.expires_ms is not None and row.expires_ms <= now_ms() else "active"


def _info(row: Any) -> TokenInfo:
    return TokenInfo(
        id=row.id,
        name=row.name,
        rank=row.rank,
        state=_state(row),
        created_at=moment(row.created_ms),
        expires_at=row.expires_ms and moment(row.expires_ms),
    )
