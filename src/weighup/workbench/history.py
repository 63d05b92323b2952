"""The earlier texts of one problem file, for undo and redo."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from weighup.errors import InputError
from weighup.files.storage import first_bytes, read_bytes, write_atomically
from weighup.workbench.folder import made

VERSION = 1
MOST_STEPS = 100  # that can be undone; each keeps a copy of the file
MOST_BYTES = 2**28  # of all the texts; the last step is kept whatever its size


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


class UndoSteps(NamedTuple):
    digests: list[str]  # of the texts, from the oldest
    now: int  # the place of the file's own


class History:
    """If something else has changed the file, its steps no longer lead to it, and are not offered."""

    def __init__(self, folder: Path, data: bytes) -> None:
        """`data` is what the file holds now."""
        self._folder = folder
        self._data = data
        self._steps = self._read(digest_of(data))

    def can_move(self, by: int) -> bool:
        return 0 <= self._steps.now + by < len(self._steps.digests)

    def previous(self) -> bytes | None:
        """The text before the last change."""
        digests, now = self._steps
        with suppress(InputError):
            return read_bytes(self._folder / digests[now - 1]) if now else None
        return None

    def move(self, by: int) -> bytes:
        """The text so many steps on, which the caller must write."""
        digests, now = self._steps
        data = read_bytes(self._folder / digests[now + by])
        self._write(UndoSteps(digests, now + by))
        return data

    def add(self, data: bytes) -> None:
        """Before the file is given this text."""
        made(self._folder)
        for text in (self._data, data):
            if not (path := self._folder / digest_of(text)).exists():
                write_atomically(path, text)
        most = max(2, min(MOST_STEPS + 1, MOST_BYTES // max(len(data), 1)))
        digests = [*self._steps.digests[: self._steps.now + 1], digest_of(data)][-most:]
        self._write(UndoSteps(digests, len(digests) - 1))
        for path in self._folder.iterdir():
            if not path.suffix and path.is_file() and path.name not in digests:
                path.unlink()

    def _read(self, digest: str) -> UndoSteps:
        with suppress(ValueError, KeyError, TypeError):
            stored = json.loads(first_bytes(self._folder / "steps.json", 2**16))
            digests, now = stored["digests"], stored["now"]
            # A kill between this list and the file leaves them one step apart.
            near = [
                place
                for place in (now, now - 1, now + 1)
                if place >= 0 and digests[place : place + 1] == [digest]
            ]
            if stored["version"] == VERSION and near:
                return UndoSteps(digests, near[0])
        return UndoSteps([digest], 0)

    def _write(self, steps: UndoSteps) -> None:
        write_atomically(self._folder / "steps.json", json.dumps({"version": VERSION, **steps._asdict()}))
