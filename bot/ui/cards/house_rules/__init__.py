"""Cards about the tables."""
