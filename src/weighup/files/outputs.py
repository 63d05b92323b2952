"""The one rule for writing: an output replaces only a file of its own kind, unless it is forced."""

import os
import re
import zipfile
from collections.abc import Iterable
from enum import Enum
from pathlib import Path

from weighup.errors import InputError
from weighup.files.inputs import is_input
from weighup.files.paths import checked_path
from weighup.files.storage import first_bytes, is_database, stored_format, write_atomically

SNIFFED_BYTES = 2**20  # a file's start shows what it is, so a large one is not read whole
FORCE = "name another file, or replace it with --force (force=True in Python)"


class Output(Enum):
    """Each kind of file that weighup writes, by what messages call it."""

    INTERVIEW = "a saved interview"
    PRIOR = "a saved prior"
    PROBLEM = "a problem file"
    REPORT = "a report"
    REPORT_TABLE = "a table from a report"
    REPORT_WORKBOOK = "a report's workbook as weighup wrote it"
    AID = "a decision aid"
    EXPORT = "a study's export"
    CODEBOOK = "an export's codebook"


STORED_FORMATS = {"weighup interview": Output.INTERVIEW, "weighup prior": Output.PRIOR}
WORKBOOK_COMMENT = b"weighup report"
PAGE = r'\A<!doctype html>.*?<body class="weighup page">'
# Spreadsheets do not save CSV as `as_csv` does, with a byte-order mark and all text in quotes.
TEXT_CELL = r'"(?:[^"]|"")*+"'
CELL = rf"(?:{TEXT_CELL}|[-+.\w]++)"
# The first that fits decides.
SIGNS = {
    Output.REPORT: rf'(?>{PAGE}).*<main class="report">',
    Output.AID: rf'(?>{PAGE}).*<div id="welcome">',
    Output.EXPORT: r'\A\ufeff(?:"interview","panel_id",|"\w*person","\w*task","\w*option",)',
    Output.CODEBOOK: r'\A\ufeff"column","meaning"\r\n',
    Output.REPORT_TABLE: rf"\A\ufeff{TEXT_CELL}(?:,{TEXT_CELL})*+\r\n(?:{CELL}(?:,{CELL})*+\r\n|\Z)",
    Output.PROBLEM: r"^(?:criteria|nodes):",
}


def kind_of(path: Path) -> Output | None:
    """From its content, since a name proves nothing. None for a file that weighup does not write."""
    if declared := stored_format(path):
        return STORED_FORMATS.get(declared)
    if _archive_comment(path) == WORKBOOK_COMMENT:
        return Output.REPORT_WORKBOOK
    text = first_bytes(path, SNIFFED_BYTES).decode(errors="replace")
    fitting = (kind for kind, sign in SIGNS.items() if re.search(sign, text, re.DOTALL | re.MULTILINE))
    return next(fitting, None)


def check_output(name: str | Path, kind: Output | None, force: bool = False) -> Path:
    """Raises InputError unless this kind may be written there. With no `kind`, it must be a new file.

    Force never puts anything else in the place of people's answers, which cannot be made again.
    """
    path = checked_path(name)
    _check_folder(path, path.resolve().parent)
    if not path.exists() and not _belongs_to_a_database(path):
        return path
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: cannot be written: it is {'a folder' if path.is_dir() else 'not a file'}")
    found = kind_of(path)
    if _belongs_to_a_database(path) or (found is Output.INTERVIEW and kind is not Output.INTERVIEW):
        raise InputError(f"{path}: holds answers, which would be lost; name another file")
    # An interview is read in order to be saved again.
    if force or found is Output.INTERVIEW or not path.stat().st_size:
        return path
    if is_input(path):
        raise InputError(f"{path}: is an input of this command, and would be lost; {FORCE}")
    if kind is None:
        raise InputError(f"{path}: exists already, and may hold your edits; {FORCE}")
    if found is not kind:
        raise InputError(f"{path}: exists already, and is not {kind.value}; {FORCE}")
    return path


def check_output_folder(name: str | Path) -> Path:
    """Raises InputError unless files can be written in it, once it is made."""
    folder = checked_path(name)
    _check_folder(folder, folder if folder.exists() else folder.resolve().parent)
    return folder


def make_output_folder(folder: Path) -> None:
    """Unless it is there already."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None


def names_workbook(name: str | Path) -> bool:
    """Whether an output of this name is to be a workbook."""
    return checked_path(name).suffix.lower() == ".xlsx"


def write_output(
    name: str | Path,
    content: str | bytes | Iterable[str],
    kind: Output | None,
    force: bool = False,
    private: bool = False,
) -> None:
    write_atomically(check_output(name, kind, force), content, private)


def _archive_comment(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return b""


def _belongs_to_a_database(path: Path) -> bool:
    """SQLite keeps the newest answers in files beside its own."""
    return is_database(re.sub(r"-(wal|shm|journal)$", "", str(path.resolve()))) or is_database(path)


def _check_folder(output: Path, folder: Path) -> None:
    if not checked_path(folder).is_dir():
        raise InputError(f"{output}: cannot be written: there is no such folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{output}: cannot be written: its folder is read-only")
