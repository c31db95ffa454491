"""Cards about characters."""
