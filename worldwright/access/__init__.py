"""Who may do what: tokens, roles in worlds, and the budget for hosted models."""
