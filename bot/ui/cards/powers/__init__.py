"""Cards about powers checks and the path."""
