"""Saves an interview without losing answers that someone else has put in its file."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from weighup.errors import InputError
from weighup.files.outputs import FORCE, Output, check_output, kind_of
from weighup.files.records import open_record, record_text
from weighup.files.storage import first_bytes, write_stored
from weighup.interview import Interview
from weighup.questions.base import Exchange

PATIENCE = 3.0  # seconds, in which another program's save can end
PROBLEM_KEY = '\n "problem": '

# What each interview last wrote before its problem, and the answers in that.
_last_saved: WeakKeyDictionary[Interview, tuple[bytes, Sequence[Exchange]]] = WeakKeyDictionary()


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Keeps other threads and processes from saving there. The system frees it if this process dies."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    # The file itself is replaced at each save, so it cannot carry the lock.
    marker = target.with_name(f".weighup-{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]}.lock")
    lock = FileLock(marker, is_singleton=True)
    try:
        lock.acquire(timeout=PATIENCE)
    except Timeout:
        raise InputError(
            f"{path}: is in use by another interview; go on in that one, or name another file"
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # Removed while it is held, so whoever waits for it finds it gone and makes another.
            with suppress(OSError):
                marker.unlink()
        lock.release()


def save_interview(interview: Interview, name: str | Path, force: bool = False) -> None:
    """Unless forced, raises InputError where the file holds answers or reasons that this one lacks."""
    path = check_output(name, Output.INTERVIEW, force)
    with reserved(path):
        if not force and kind_of(path) is Output.INTERVIEW and not _is_as_last_saved(interview, path):
            _check_none_is_lost(interview, path)
        text = record_text(interview)
        write_stored(path, text, private=True)
        start = text[: text.index(PROBLEM_KEY) + len(PROBLEM_KEY)]
        _last_saved[interview] = start.encode(errors="backslashreplace"), interview.stage.exchanges


def _is_as_last_saved(interview: Interview, path: Path) -> bool:
    """The answers come before the problem, whose draws can take a second to parse."""
    if interview not in _last_saved:
        return False
    start, saved = _last_saved[interview]
    known = [*interview.stage.exchanges, *interview.undone]
    return first_bytes(path, len(start)) == start and all(exchange in known for exchange in saved)


def _check_none_is_lost(interview: Interview, path: Path) -> None:
    known = [*interview.stage.exchanges, *interview.undone]
    try:
        record = open_record(path)
    except InputError as error:
        raise InputError(f"{error}\nIt may hold answers; {FORCE}") from None
    if record.is_someone_elses(interview.name):
        raise InputError(f"{path}: holds the answers of {record.name!r}; resume it, {FORCE}")
    saved = record.in_names_of(interview.problem).exchanges
    if lost := sum(exchange not in known for exchange in saved):
        noun = "answer" if lost == 1 else "answers"
        raise InputError(f"{path}: holds {lost} {noun} that this interview lacks; resume it, {FORCE}")
    reasons = [(exchange, exchange.reason) for exchange in known]
    if lost := sum((exchange, exchange.reason) not in reasons for exchange in saved if exchange.reason):
        noun = "reason" if lost == 1 else "reasons"
        raise InputError(f"{path}: holds {lost} {noun} that this interview lacks; resume it, {FORCE}")
