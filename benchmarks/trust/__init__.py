"""Whether a team can trust it: crashes, faults, many editors, a model of the history, and hostile files."""
