"""Cards about a campaign as a whole."""
