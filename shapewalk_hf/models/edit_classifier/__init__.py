"""The classifier that tells which of two shapes an instruction was applied to."""
