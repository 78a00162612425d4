"""The SQL store: an append-only log for each world, and a projection of it by version and tile."""
