"""Rebuilds a world from its log alone, and compares it with what is stored."""
