"""History as a debugger: differences, blame, merges, replays, checks and archives."""
