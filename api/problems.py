"""Every error as an RFC 9457 problem document."""

import json
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from api.operating.secrecy import without_secrets
from assistant.errors import ModelError
from world_record.errors import (
    ConflictError,
    NotFoundError,
    StorageError,
    WorldwrightError,
    describe_faults,
    fault_message,
    fault_place,
)
from worldwright.errors import ForbiddenError, TooManyError, UnauthorizedError

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
MAX_FAULTS = 20
_UNPARSED = "There was an error parsing the body"
_STATUSES = {
    UnauthorizedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    TooManyError: 429,
    StorageError: 503,
}


class Fault(BaseModel):
    place: str = Field(examples=["body.edits.0.create.kind"])
    message: str = Field(examples=["unknown kind 'towr'; did you mean 'tower'?"])


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Conflict"])
    status: int = Field(examples=[409])
    detail: str = Field(description="The cause.", examples=["the world is at version 4, not 3"])
    errors: list[Fault] = Field([], description="For a malformed request, each field at fault.")


def documented(status: int | str, description: str) -> dict[int | str, dict[str, Any]]:
    schema = {"$ref": f"#/components/schemas/{Problem.__name__}"}
    return {status: {"description": description, "content": {MEDIA_TYPE: {"schema": schema}}}}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> Response:
    detail = without_secrets(detail)
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    # json.dumps escapes half a surrogate pair, which a bad request may have put in `detail`.
    return Response(json.dumps(document), status, headers, MEDIA_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    app.exception_handler(WorldwrightError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(HTTPException)(_http_error)


def status_of(error: WorldwrightError) -> int:
    if isinstance(error, ModelError):
        return error.status
    if type(error) is WorldwrightError:
        return 500
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def told(error: WorldwrightError) -> str:
    return without_secrets(str(error))


def refusal(error: WorldwrightError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, UnauthorizedError) else {}
    if isinstance(error, TooManyError):
        headers["Retry-After"] = str(error.retry_after_s)
    return problem(status_of(error), str(error), headers)


async def _refused(_: Request, error: WorldwrightError) -> Response:
    if isinstance(error, ModelError | StorageError):
        log.warning("%s", error)
    return refusal(error)


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    faults = error.errors()
    if faults[0]["type"] == "json_invalid":
        return problem(400, f"the body is not JSON: {faults[0]['ctx']['error']} at character {faults[0]['loc'][-1]}")
    if isinstance(error.body, bytes) and "json" not in request.headers.get("content-type", ""):
        return problem(415, "send the body as JSON, with the header Content-Type: application/json")
    listed = [{"place": fault_place(fault), "message": fault_message(fault)} for fault in faults[:MAX_FAULTS]]
    return problem(422, describe_faults(faults), errors=listed)


async def _http_error(request: Request, error: HTTPException) -> Response:
    details = {
        400: "the body is not JSON that can be read: it is not UTF-8, is nested too deeply or holds too long a number",
        404: f"there is no route {request.scope['path'][:200]}; /docs lists them",
        405: f"{request.scope['path'][:200]} does not take {request.method}",
    }
    is_frameworks = error.detail in (HTTPStatus(error.status_code).phrase, _UNPARSED)
    detail = details.get(error.status_code, error.detail) if is_frameworks else error.detail
    return problem(error.status_code, detail, error.headers)
