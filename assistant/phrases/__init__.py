"""Resolves the short phrases of a Decision against the catalogue: quantities, looks and noun phrases."""
