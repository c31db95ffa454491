"""Files that go out."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Download:
    filename: str
    data: bytes
    kind: Literal["rules", "campaign"]
