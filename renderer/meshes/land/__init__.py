"""The land of one tile or block: its ground, water, roads, fields, and what stands on it."""
