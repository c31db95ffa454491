"""The one escaper. discord.py's own misses masked links, lists, timestamps and anything inside a URL."""

import re

_MARKUP = re.compile(r"[\\*_~|`\[\]<>#:-]|(?<=\d)\.(?= )|^\+")


def escape(text: str) -> str:
    """Users' text as it was typed: on one line, with no markup, link or mention."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\u200b")


def bold(text: str | None) -> str:
    return f"**{escape(text or '?')}**"


def units(text: str) -> int:
    """Length in UTF-16, the cautious reading of Discord's limits."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    if units(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"
