"""How the services say no."""

from collections.abc import Sequence

from rules.errors import RuleError


class RefusedError(RuleError):
    """A mistake, told so that the user knows what to type next.

    Users' own text stays apart from the sentence, one value or list for each `{}`, so that it can be escaped.
    """

    def __init__(self, sentence: str, *quoted: str | Sequence[str]) -> None:
        super().__init__(sentence)
        self.quoted = quoted


class NoCampaignError(RefusedError):
    pass


class RejoinedError(RefusedError):
    """The caller was a GM until they left the server."""
