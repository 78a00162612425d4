"""State and actions in, next state out. The modules here know schemas, not any one game."""
