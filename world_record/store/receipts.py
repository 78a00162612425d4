"""Idempotency keys: a request that is sent again gets its first answer and changes nothing."""

import hashlib
import json
from typing import NamedTuple, Self

from sqlalchemy import Connection, select

from world_record.errors import InputError, KeyReuseError
from world_record.store.database import Database
from world_record.store.log import Json
from world_record.store.tables import receipts

MAX_KEY_CHARS = 255


class Ticket(NamedTuple):
    """A key, with a fingerprint of the request that it came with."""

    scope: str
    key: str
    fingerprint: str

    @classmethod
    def of(cls, scope: str, key: str | None, *request: object) -> Self | None:
        if key is None:
            return None
        if not (0 < len(key) <= MAX_KEY_CHARS and key.isprintable()):
            raise InputError(f"an idempotency key is 1 to {MAX_KEY_CHARS} printable characters")
        return cls(
            scope, key, hashlib.blake2b(json.dumps(request, sort_keys=True).encode(), digest_size=12).hexdigest()
        )


class AlreadyAnsweredError(Exception):
    """Ends a transaction whose request turns out to have been carried out before."""

    def __init__(self, answer: Json) -> None:
        self.answer = answer


def first_answer(connection: Connection, ticket: Ticket) -> Json | None:
    query = select(receipts).where(receipts.c.scope == ticket.scope, receipts.c.key == ticket.key)
    receipt = connection.execute(query).first()
    if receipt and receipt.fingerprint != ticket.fingerprint:
        raise KeyReuseError(f"the idempotency key {ticket.key!r} was first sent with a different request")
    return receipt.answer if receipt else None


def ticks_left(connection: Connection, ticket: Ticket) -> int | None:
    """Of a step that was begun under the ticket, by any process, and not finished."""
    note = first_answer(connection, _unfinished(ticket))
    return note["left"] if note else None


def note_ticks_left(database: Database, connection: Connection, ticket: Ticket, left: int) -> None:
    insert = database.insert(receipts).values(**_unfinished(ticket)._asdict(), answer={"left": left})
    connection.execute(insert.on_conflict_do_update(index_elements=["scope", "key"], set_={"answer": {"left": left}}))


def _unfinished(ticket: Ticket) -> Ticket:
    return ticket._replace(scope=f"unfinished {ticket.scope}")


def keep_answer(database: Database, connection: Connection, ticket: Ticket | None, answer: Json) -> None:
    if ticket is None:
        return
    insert = database.insert(receipts).values(**ticket._asdict(), answer=answer)
    if connection.scalar(insert.on_conflict_do_nothing().returning(receipts.c.key)) is None:
        raise AlreadyAnsweredError(first_answer(connection, ticket) or {})
