"""Land on demand: compiled tiles, their caches, and the work done ahead of viewers."""
