"""Meshes of tiles and of kinds."""

from fastapi import APIRouter

router = APIRouter()
