"""Cards about Power."""
