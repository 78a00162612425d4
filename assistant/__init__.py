"""Words to a typed Decision, and a Decision to Edits."""
