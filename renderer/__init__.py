"""State and a camera to pictures."""
