"""Opens a problem. Every source becomes the content of a problem file, which one reader then checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from weighup import examples
from weighup.beliefs.priors import Prior
from weighup.errors import InputError, unknown
from weighup.files.diagram_file.reader import read_diagram
from weighup.files.faults import Faults
from weighup.files.priors import open_prior, prior_as_dict, with_own_prior
from weighup.files.storage import read_text
from weighup.files.table_file import read_table
from weighup.files.yaml_text import Lines, parse_yaml
from weighup.problem import Problem


@dataclass(frozen=True)
class Reading:
    """What the user says about a file, beside its content."""

    prior: Prior | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)
    encoding: str | None = None


def find(name: str | Path) -> Path:
    """A file, or else a bundled example."""
    path = Path(name)
    if not path.is_file() and str(name) in examples.paths():
        return examples.paths()[str(name)]
    if not path.exists() and not path.suffix and len(path.parts) == 1:
        raise InputError(f"{name}: no such file, and {unknown('example', str(name), examples.paths())}")
    return path


def open_problem(name: str | Path, reading: Reading) -> Problem:
    path = find(name)
    text = read_text(path, reading.encoding)
    faults = Faults(str(name), Lines(text))
    return build_problem(completed(parse_yaml(text, str(name)), reading, path.parent, faults), faults)


def completed(document: Any, reading: Reading, folder: Path, faults: Faults) -> Any:
    """With what the user said, and what the document points to, written into it."""
    if not isinstance(document, dict):
        return document
    document = {
        key.lower() if key.lower() in ("prior", "set", "nodes") else key: value
        for key, value in document.items()
    }
    if reading.parameters:
        earlier = document["set"] if isinstance(document.get("set"), dict) else {}
        document["set"] = earlier | {name: str(value) for name, value in reading.parameters.items()}
    if reading.prior:
        document["prior"] = prior_as_dict(reading.prior)
    elif isinstance(document.get("prior"), str):
        with faults.at("prior"):
            document["prior"] = prior_as_dict(open_prior(folder / document["prior"]))
        faults.raise_any()
    return document


def build_problem(document: Any, faults: Faults) -> Problem:
    is_diagram = isinstance(document, dict) and bool({"nodes", "utilities"} & document.keys())
    return with_own_prior((read_diagram if is_diagram else read_table)(document, faults), faults)
