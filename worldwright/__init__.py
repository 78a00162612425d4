"""Edit game worlds in plain language."""
