"""Laying out a village or a town: its streets, walls, buildings and inhabitants."""
