"""Worlds on a server: REST, and live play with prediction."""
