"""What every use case stands on. It imports no feature."""
