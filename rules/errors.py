"""How the rules say no."""


class RuleError(ValueError):
    """Something the rules do not allow. The message is fit to show at the table."""


def require_range(what: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise RuleError(f"{what} must be from {low} to {high}, not {value}.")
