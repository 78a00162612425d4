"""Six more games in the form of `examples.games`, each with a sort of rule that the eight do not have."""

TRIALS = ("factory", "farm", "hunt", "bombs", "forage", "convoy")
