"""Deleting, and undoing that. Files are only ever moved."""

import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from threading import Lock

from weighup.errors import InputError
from weighup.files.paths import checked_path
from weighup.files.saving import reserved
from weighup.workbench.folder import Folder, MissingError, answers_folder, is_taken, made, study_path
from weighup.workbench.state import Deleted, Extras, Memory, WorkbenchState


class Bin:
    def __init__(self, folder: Folder, memory: Memory) -> None:
        self._folder = folder
        self._memory = memory
        self._moving = Lock()  # a second click must not take some of the files

    def delete_decision(self, path: Path, title: str) -> str:
        """With its answers and its study. It gives the key that restores them."""
        paths = [*_database_files(path), answers_folder(path), path]
        return self._delete(f"“{title}”", path, paths, lambda state: state.decisions.pop(path.name, Extras()))

    def delete_interview(self, decision: Path, path: Path, label: str, keeps_member: bool = False) -> str:
        """Its member's link and say go with it, unless they are only starting again."""

        def forget(state: WorkbenchState) -> Extras:
            membership = None if keeps_member else state.extras(decision).members.pop(path.name, None)
            return Extras(members={path.name: membership} if membership else {})

        with reserved(checked_path(path)):
            return self._delete(label, decision, [path], forget)

    def delete_study(self, decision: Path, label: str) -> None:
        if study_path(decision).exists():
            self._delete(label, decision, _database_files(decision), lambda state: Extras())

    def restore(self, key: str) -> Deleted:
        with self._moving, self._memory.changing() as state:
            if key not in state.bin:
                raise MissingError("That has been restored already.")
            deleted = state.bin.pop(key)
            places = [self._folder.root / name for name in deleted.files]
            places = [place for place in places if os.path.lexists(self._kept(key, place))]
            self._check_has_room(deleted, places)
            for place in places:
                _move(self._kept(key, place), place)
            extras = state.extras(Path(deleted.decision))
            extras.members |= deleted.extras.members
            extras.study_port = extras.study_port or deleted.extras.study_port
        with suppress(OSError):
            (self._folder.bin / key).rmdir()
        return deleted

    def _check_has_room(self, deleted: Deleted, places: Sequence[Path]) -> None:
        if deleted.decision not in deleted.files and not (self._folder.root / deleted.decision).exists():
            raise InputError(f"That belongs to {deleted.decision}. Restore that decision first.")
        for place in places:
            if is_taken(checked_path(place)):
                name = self._folder.name_of(place)
                raise InputError(f"There is a new {name} in its place. Delete that one first.")

    def _delete(
        self, label: str, decision: Path, paths: Sequence[Path], forget: Callable[[WorkbenchState], Extras]
    ) -> str:
        """It is listed before anything moves, so that a crash leaves nothing in the bin unlisted."""
        key = secrets.token_hex(6)
        moment = datetime.now().astimezone().isoformat(timespec="seconds")
        with self._moving:
            present = [path for path in paths if checked_path(path).exists()]
            if not present:
                raise MissingError("That is in the bin already.")
            files = list(map(self._folder.name_of, present))
            with self._memory.changing() as state:
                state.bin[key] = Deleted(
                    label=label, moment=moment, files=files, decision=decision.name, extras=forget(state)
                )
            for path in present:
                _move(path, self._kept(key, path))
        return key

    def _kept(self, key: str, path: Path) -> Path:
        return checked_path(self._folder.bin / key) / path.name


def _database_files(decision: Path) -> list[Path]:
    """SQLite keeps the newest answers in files beside its own."""
    database = study_path(decision)
    return [database.with_name(database.name + ending) for ending in ("", "-wal", "-shm")]


def _move(path: Path, place: Path) -> None:
    made(place.parent)
    try:
        path.rename(place)
    except OSError as error:
        raise InputError(f"{path}: cannot be moved: {error.strerror}") from None
