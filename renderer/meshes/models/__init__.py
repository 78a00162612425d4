"""A model for every kind, drawn by code."""
