"""The vocabulary of a world (geometry, kinds, features, Edits) and the SQL store that keeps it."""
