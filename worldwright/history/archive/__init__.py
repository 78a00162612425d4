"""A whole world in one portable file. docs/history.md gives the format."""
