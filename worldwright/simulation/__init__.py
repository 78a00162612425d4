"""Creatures living in a world: orders, routes and waking around the Logic Engine, and time in the record."""
