"""Reading and writing whole files."""

import json
import os
import re
import tempfile
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

import chardet

from weighup.errors import InputError
from weighup.files.limits import MOST_BYTES

# With more candidates than these, a short Western file is easily taken for something else.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: larger than the limit of {MOST_BYTES // 2**20} MB")
    return data


def read_text(path: Path, encoding: str | None = None) -> str:
    data = read_bytes(path)
    try:
        found = (
            encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
        )
        return unicodedata.normalize("NFC", data.decode(found or "ascii").removeprefix("\ufeff"))
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path}: not {encoding or 'recognisable'} text; give its encoding with --encoding"
        ) from None


def _start(path: Path) -> bytes:
    """Enough to tell a file's kind; nothing if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(200)
    return b""


def is_database(source: str | Path) -> bool:
    return "://" in str(source) or _start(Path(source)).startswith(b"SQLite format 3")


def stored_format(path: Path) -> str | None:
    """The format that a file of ours declares, such as "weighup interview"."""
    match = re.match(rb'\s*{\s*"format"\s*:\s*"(weighup [a-z]+)"', _start(path))
    return match[1].decode() if match else None


def read_json(path: Path, format: str, version: int) -> dict[str, Any]:
    """One of our own stored formats."""
    try:
        data = json.loads(read_bytes(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not a {format} file: {error.msg}") from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        data = None
    try:
        return check_version(data, format, version)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def check_version(data: Any, format: str, version: int) -> dict[str, Any]:
    if not isinstance(data, dict) or data.get("format") != format:
        raise InputError(f"not a {format} file")
    if str(data.get("version")) not in map(str, range(1, version + 1)):
        raise InputError(
            f"has version {data.get('version')!r}, and this weighup reads up to {version}; upgrade it"
        )
    return data


def write_atomically(path: Path, content: str | bytes, private: bool = False) -> None:
    """After a crash, the file holds either all of the old content or all of the new."""
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: not a regular file")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".weighup-") as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as file:
                file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
