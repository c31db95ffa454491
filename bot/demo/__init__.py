"""The real bot at a simulated table, with no token and no network."""
