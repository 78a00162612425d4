"""What FastAPI cannot know of the OpenAPI document: the problems, the token, and who may use each route."""

from typing import Any

from fastapi import FastAPI

from api.access.rules import Need, need_of
from api.problems import Problem

_WHO: dict[Need, str] = {
    "nothing": "no token",
    "token": "any token",
    "member": "a member's token",
    "admin": "an admin's token",
    "viewer": "the role viewer",
    "editor": "the role editor",
    "owner": "the role owner",
}
_TOKEN = {"type": "http", "scheme": "bearer", "description": "Needed once the database has had a token."}


def complete_openapi(app: FastAPI) -> dict[str, Any]:
    document = FastAPI.openapi(app)
    components = document["components"]
    if "securitySchemes" in components:
        return document
    schema = Problem.model_json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"] |= schema.pop("$defs") | {Problem.__name__: schema}
    components["securitySchemes"] = {"token": _TOKEN}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            need = need_of(f"{method.upper()} {path}")
            operation["security"] = [] if need == "nothing" else [{"token": []}, {}]
            operation["description"] = f"{operation.get('description', '')}\n\nWith tokens: {_WHO[need]}.".lstrip()
    return document
