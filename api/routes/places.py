"""Named places, for maps and searching."""

from fastapi import APIRouter

router = APIRouter()
