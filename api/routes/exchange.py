"""Exports and imports."""

from fastapi import APIRouter

router = APIRouter()
