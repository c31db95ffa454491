"""Noticing that SQLite's files are no longer the ones it opened. It would go on committing to the lost ones."""

import os
from pathlib import Path

from bot.db.transactions import UnavailableError


class FileLostError(UnavailableError):
    """The file is whole for those who have it open, but no longer has its name."""


class FileWatch:
    """Uses `stat` alone: closing any handle on the file would drop all of this process's locks on it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._opened: dict[Path, os.stat_result] = {}
        self._written: tuple[int, int] | None = None

    def start(self) -> None:
        """Call it when the writer has both files open."""
        self._opened = {file: file.stat() for file in (self._path, Path(f"{self._path}-wal"))}
        self.note_own_write()

    def note_own_write(self) -> None:
        self._written = self._stamp()

    def require_present(self) -> None:
        for file, opened in self._opened.items():
            try:
                if not os.path.samestat(file.stat(), opened):
                    raise FileLostError(f"{file.name} was replaced while in use. Restart the bot")
            except FileNotFoundError:
                raise FileLostError(f"{file.name} was deleted while in use. Restart the bot") from None

    def require_untouched(self) -> None:
        """A copy made over the file keeps its inode, but only the writer's own checkpoints may change it."""
        if self._stamp() not in (self._written, None):
            raise UnavailableError(f"{self._path.name} was overwritten while in use. Restart the bot")

    def _stamp(self) -> tuple[int, int] | None:
        """None if the name has gone to another file, or to none."""
        try:
            now = self._path.stat()
        except FileNotFoundError:
            return None
        return (now.st_mtime_ns, now.st_size) if os.path.samestat(now, self._opened[self._path]) else None
