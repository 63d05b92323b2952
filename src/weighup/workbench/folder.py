"""The one folder that a workbench reads and writes, and the names of the files in it."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from threading import Lock

from weighup.errors import InputError
from weighup.files.editing.entries import entry
from weighup.files.foreign.formats import foreign_suffixes, read_suffixes
from weighup.files.outputs import Output, kind_of
from weighup.files.paths import checked_path
from weighup.files.sheets.sources import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from weighup.files.sources import PROBLEM_SUFFIXES
from weighup.files.storage import decoded, first_bytes, stored_format, write_atomically
from weighup.files.yaml_text import parse_document

DATA_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".json")
SOURCE_SUFFIXES = (*DATA_SUFFIXES, *foreign_suffixes())  # some only to be refused with advice
ORIGINALS = "originals"
LONGEST_STEM = 100  # bytes, which leaves room within every file system's limit
SNIFFED_BYTES = 2**20  # a file's start shows what it is, so a large one is not read whole
PROBLEM_KEY = re.compile(
    r"""(?:^\W{0,3}|[{,]\s*["']?)(?:criteria|nodes|states|years|from)\W?\s*:""", re.IGNORECASE | re.MULTILINE
)
TITLE_ENTRY = re.compile(r"^title:.*(?:\n .*)*", re.IGNORECASE | re.MULTILINE)
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)

_naming = Lock()  # from finding a name free until its file is there


class MissingError(InputError):
    """What a link names is not there, or no longer."""


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def private(self) -> Path:
        """For what only the workbench uses."""
        return self.root / ".weighup"

    @property
    def bin(self) -> Path:
        """It has a folder for each deletion, in which the files keep their names."""
        return self.private / "bin"

    def made_private(self) -> Path:
        """It holds the invitations' secrets, so git is told to leave it."""
        folder = checked_path(self.private)
        if not (folder / ".gitignore").exists():
            made(folder, private=True)
            write_atomically(folder / ".gitignore", "*\n")
        return folder

    def decisions(self) -> list[Path]:
        """The problem files, the last changed first."""
        found = [
            path for path in self.files_in(self.root, PROBLEM_SUFFIXES) if PROBLEM_KEY.search(_start(path))
        ]
        return sorted(found, key=lambda path: -path.stat().st_mtime)

    def sources(self) -> list[Path]:
        """The other files that a decision could be made from."""
        suffixes = (*DATA_SUFFIXES, *read_suffixes())
        found = [*self.files_in(self.root, suffixes), *self.files_in(self.root / ORIGINALS, suffixes)]
        ours = (Output.EXPORT, Output.CODEBOOK, Output.REPORT_TABLE, Output.REPORT_WORKBOOK)
        return [path for path in found if not stored_format(path) and kind_of(path) not in ours]

    def files_in(self, folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
        """Not those that are hidden, or that are links to somewhere else."""
        found = []
        with suppress(OSError, InputError):
            for path in sorted(checked_path(folder).iterdir()):
                with suppress(InputError):
                    is_wanted = path.suffix.lower() in suffixes and not path.name.startswith((".", "~$"))
                    if is_wanted and checked_path(path).is_file():
                        found.append(path)
        return found

    def decision_path(self, name: str) -> Path:
        """Of the problem file with this name."""
        return self._among(name, self.files_in(self.root, PROBLEM_SUFFIXES))

    def source_path(self, name: str) -> Path:
        """The same for a file that `sources` lists."""
        folders = (self.root, self.root / ORIGINALS)
        return self._among(name, [path for each in folders for path in self.files_in(each, SOURCE_SUFFIXES)])

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def new_decision(self, title: str, content: str | bytes) -> Path:
        """Under a name that no other decision has, even in the bin, or has had answers for."""
        with _naming:
            deleted = {path.name.casefold() for path in self.bin.glob("*/*")}

            def is_free(path: Path) -> bool:
                related = (path, path.with_suffix(".yml"), answers_folder(path), study_path(path))
                return path.name.casefold() not in deleted and not any(map(is_taken, related))

            path = next(filter(is_free, numbered(self.root, safe_stem(title, "decision"), ".yaml")))
            write_atomically(path, content)
        return path

    def new_original(self, name: str, content: bytes) -> Path:
        """Keeps an upload as it came. The same file again is not kept twice."""
        given = Path(name.replace("\\", "/").rpartition("/")[2])
        suffix = given.suffix.lower()
        if suffix not in (*SOURCE_SUFFIXES, *PROBLEM_SUFFIXES):
            raise InputError(
                f"“{given.name[:100]}” is not a kind of file that weighup reads. Use a spreadsheet (xlsx, "
                "xls, ods or csv), a problem file, a drugis workspace, or a diagram from GeNIe, Hugin or "
                "OpenMarkov."
            )
        names = numbered(made(self.root / ORIGINALS), safe_stem(given.stem, "file", gap=" "), suffix)
        with _naming:
            path = next(each for each in names if not is_taken(each) or _holds(each, content))
            if not path.exists():
                write_atomically(path, content, private=True)  # it may hold someone's answers
        return path

    def _among(self, name: str, paths: list[Path]) -> Path:
        for path in paths:
            if self.name_of(path) == name:
                return path
        raise MissingError(
            f"There is no file “{name[:100]}” in this folder. It may have been moved or deleted."
        )


def answers_folder(decision: Path) -> Path:
    """Where its saved interviews are."""
    return decision.with_name(f"{_own_stem(decision)}-answers")


def study_path(decision: Path) -> Path:
    return decision.with_name(f"{_own_stem(decision)}-study.db")


def _own_stem(decision: Path) -> str:
    """So that a.yaml and a.yml share nothing."""
    return decision.name.removesuffix(".yaml")


def title_of(decision: Path) -> str:
    """Without reading the problem, which may be large or have faults."""
    with suppress(InputError):
        if found := TITLE_ENTRY.search(_start(decision)):
            title = entry(parse_document(found[0], ""), "title")
            if isinstance(title, str) and title.strip():
                return title.strip()
    return decision.stem


def safe_stem(text: str, otherwise: str, gap: str = "-") -> str:
    """One that every system takes, and that names no other folder."""
    stem = re.sub(r"[^\w()+-]+", gap, unicodedata.normalize("NFC", text))
    stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore").strip("-_ ") or otherwise
    return f"{stem}-{otherwise}" if WINDOWS_DEVICE.match(stem) else stem


def numbered(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Names without end, of which the first has no number."""
    yield folder / f"{stem}{suffix}"
    for number in count(2):
        yield folder / f"{stem}-{number}{suffix}"


def is_taken(path: Path) -> bool:
    """In any letter case, since a folder may be copied to a system that ignores it."""
    return path.parent.is_dir() and path.name.casefold() in {
        each.name.casefold() for each in path.parent.iterdir()
    }


def made(folder: Path, private: bool = False) -> Path:
    try:
        checked_path(folder).mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    return folder


def _holds(path: Path, content: bytes) -> bool:
    return not path.is_symlink() and path.is_file() and first_bytes(path, len(content) + 1) == content


def _start(path: Path) -> str:
    data = first_bytes(path, SNIFFED_BYTES)
    with suppress(UnicodeError):
        return codecs.getincrementaldecoder("utf-8-sig")().decode(data)  # its last character may be cut
    with suppress(InputError):
        return decoded(data, path)[0]
    return data.decode(errors="replace")
