"""Changing a world."""

from fastapi import APIRouter

from api.problems import documented
from api.routes.dependencies import IdempotencyKey, TheWorld, lane
from api.schemas import Batch, Command, Stepping
from worldwright.outcome import Outcome

router = APIRouter(prefix="/v1/worlds/{id}", tags=["Changes"])
_MOVED_ON = documented(409, "The world has moved on from the version expected or previewed.")


@router.post("/commands", dependencies=[lane("commands")], responses=_MOVED_ON)
def say(world: TheWorld, body: Command, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Carries out a command in plain language. A failing model gives 502, 503 or 504, and changes nothing."""
    return world.say(body.text, **dict(body.context), **body.terms(idempotency_key))


@router.post("/edits", dependencies=[lane("edits")], responses=_MOVED_ON)
def edit(world: TheWorld, body: Batch, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Applies typed edits as one version, all or nothing. Each sees those before it, and none needs a model."""
    return world.edit(*body.edits, **body.terms(idempotency_key))


@router.post("/previews/{preview}/accept", dependencies=[lane("edits")], responses=_MOVED_ON)
def accept(world: TheWorld, preview: str, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Commits exactly what a dry run showed, without asking the model again."""
    return world.accept(preview, idempotency_key=idempotency_key)


@router.post("/undo", dependencies=[lane("edits")], responses=_MOVED_ON)
def undo(world: TheWorld, body: Stepping | None = None, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Takes back the last change that still stands. With nothing to undo, the status is `refused`."""
    body = body or Stepping()
    return world.undo(body.steps, **body.terms(idempotency_key))


@router.post("/redo", dependencies=[lane("edits")], responses=_MOVED_ON)
def redo(world: TheWorld, body: Stepping | None = None, idempotency_key: IdempotencyKey = None) -> Outcome:
    """Takes back the last undo, unless an edit came after it."""
    body = body or Stepping()
    return world.redo(body.steps, **body.terms(idempotency_key))
