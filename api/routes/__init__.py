"""The REST routes under /v1/worlds."""
