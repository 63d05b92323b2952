"""Names of files, as users give them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from weighup.errors import InputError

LONGEST_SHOWN = 200  # characters; a file's content is sometimes given in place of its path
BUNDLED = tuple(Path(__file__).resolve().parents[1] / name for name in ("examples", "translations"))

_confines: ContextVar[Path | None] = ContextVar("the only folder in use", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    """Meanwhile no name is taken that leads anywhere else, by a link or not, but to weighup's own files."""
    token = _confines.set(folder.resolve())
    try:
        yield
    finally:
        _confines.reset(token)


def checked_path(name: object) -> Path:
    """A path that the system can look up, so that asking whether it exists cannot fail."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"expected the name of a file, found {name!r:.60}")
    path = Path(name)
    try:
        _check_within_confines(path)
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        shown = str(path) if len(str(path)) <= LONGEST_SHOWN else f"{str(path)[:LONGEST_SHOWN]}..."
        raise InputError(f"{shown}: cannot be used: {error.strerror}") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(
            f"{str(path)[:LONGEST_SHOWN]!r}: holds a character that no file's name can"
        ) from None
    return path


def _check_within_confines(path: Path) -> None:
    if folder := _confines.get():
        target = Path(os.path.realpath(path))  # Path.resolve raises at a loop of links
        if not any(map(target.is_relative_to, (folder, *BUNDLED))):
            raise InputError(
                f"{path.name[:LONGEST_SHOWN]}: is outside the folder in use; copy it there first"
            )
