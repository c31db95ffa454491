"""Powers checks, and the Path of Corruption."""
