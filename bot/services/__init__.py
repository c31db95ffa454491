"""Use cases. Each says who may, runs in one transaction, and returns a frozen result. None knows of Discord."""
