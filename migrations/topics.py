"""Finding the topics of entries from revision 0001, or version 1 of the campaign file, which had none.

Part of revision 0002: it reads those formats as plain JSON, and must not change.
"""

import json
from collections import defaultdict
from collections.abc import Hashable, Mapping
from secrets import token_hex
from typing import Any


class Topics:
    """Show it every entry, newest first."""

    def __init__(self, paths: Mapping[Any, str]) -> None:
        """`paths` has each character's present path, as JSON."""
        self._after: dict[Hashable, str] = dict(paths)
        self._told: dict[Hashable, list[str]] = defaultdict(list)

    def of(self, character: Hashable, event: dict[str, Any], track: str | None, before: str | None) -> str | None:
        after = self._after.get(character)
        if track == "corruption" and before:
            self._after[character] = before
        if event["type"] == "undone":
            event, after = event["event"], before
        match event["type"]:
            case "checked":  # It did not name its sin, which is the last on the path that it left behind.
                sins = json.loads(after)["sins"] if before and after else []
                return str(sins[-1]["id"]) if sins else None
            case "recorded" | "atoned" | "absolved" | "redeemed":
                return str(event.get("attempt", event)["sin"]["id"])
            case "gifted":
                return f"gift:{event['stage']}"
            case "told":
                self._told[character, event["insight"], event.get("where")].append(key := token_hex(8))
                return key
            case "sensed":
                told = self._told[character, event["sensing"]["insight"], event["magic"].get("where")]
                return told.pop() if told else token_hex(8)
            case "asked" | "exposed":
                return token_hex(8)
        return None
