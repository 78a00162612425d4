"""Live play: the clock, the viewers of a world, and what each of them is sent."""
