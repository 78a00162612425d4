"""Plans, seed and edits to a tile, and routes over tiles. Pure functions, no I/O."""
