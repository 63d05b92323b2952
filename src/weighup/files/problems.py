"""Opens a problem. Every source becomes the content of a problem file, which one reader then checks."""

from pathlib import Path
from typing import Any

from weighup import examples
from weighup.errors import InputError, unknown
from weighup.files.faults import Faults
from weighup.files.storage import read_text
from weighup.files.table_file import read_table
from weighup.files.yaml_text import Lines, parse_yaml
from weighup.problem import Problem


def find(name: str | Path) -> Path:
    """A file, or else a bundled example."""
    path = Path(name)
    if not path.is_file() and str(name) in examples.paths():
        return examples.paths()[str(name)]
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(f"{name}: no such file, and {unknown('example', str(name), examples.paths())}")
    return path


def open_problem(name: str | Path) -> Problem:
    text = read_text(find(name))
    return build_problem(parse_yaml(text, str(name)), Faults(str(name), Lines(text)))


def build_problem(document: Any, faults: Faults) -> Problem:
    return read_table(document, faults)
