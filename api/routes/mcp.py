"""The MCP server over HTTP."""

from fastapi import APIRouter

router = APIRouter()
