"""The process that servers are forked from imports this, so that they start in a fraction of a second."""

import gc

import psycopg  # noqa: F401

import api.server  # noqa: F401
import worldwright

with worldwright.Studio(":memory:", engine="reference") as _studio:
    _studio.create("Warm", preset="blank").edit({"op": "create", "kind": "rock", "at": (0, 0)})
gc.freeze()
