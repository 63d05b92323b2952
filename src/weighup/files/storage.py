"""Reading and writing whole files."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any

from weighup.errors import InputError
from weighup.files.limits import MOST_BYTES


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: larger than the limit of {MOST_BYTES // 2**20} MB")
    return data


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None


def stored_format(path: Path) -> str | None:
    """The format that a file of ours declares, such as "weighup interview"."""
    match = re.search(rb'"format"\s*:\s*"(weighup [a-z]+)"', read_bytes(path)) if path.is_file() else None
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
    if not isinstance(data, dict) or data.get("format") != format:
        raise InputError(f"{path}: not a {format} file")
    if data.get("version") != version:
        raise InputError(
            f"{path}: has version {data.get('version')!r}, and this weighup reads {version}; upgrade it"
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
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
