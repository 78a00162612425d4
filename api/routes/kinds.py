"""The catalogue of kinds, which all worlds of a database share."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request

from api.routes.dependencies import TheStudio
from api.schemas import Items
from world_record.catalogue import Kind

router = APIRouter(prefix="/v1/kinds", tags=["Kinds"])

_YAML = "watermill: {family: placed, words: [water mill], width: 9, length: 12, height: 8}\nhouse: {words: [gaff]}"
_BODY = {
    "application/yaml": {"schema": {"type": "string"}, "example": _YAML},
    "application/json": {"schema": {"type": "object"}, "example": {"house": {"words": ["gaff"]}}},
}


async def _document(request: Request) -> bytes:
    if not any(form in request.headers.get("content-type", "") for form in ("yaml", "json")):
        raise HTTPException(415, "send the kinds with the Content-Type application/yaml or application/json")
    return await request.body()


@router.get("")
def list_kinds(studio: TheStudio) -> Items[Kind]:
    """The catalogue, with a team's own kinds."""
    return Items(items=studio.kinds())


@router.post("", openapi_extra={"requestBody": {"required": True, "content": _BODY}})
def add_kinds(studio: TheStudio, document: Annotated[bytes, Depends(_document)]) -> Items[Kind]:
    """Adds kinds, or words for existing ones: all or nothing. Edits and commands can use them at once."""
    return Items(items=studio.add_kinds(document))
