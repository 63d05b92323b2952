"""A problem's version: a digest of what it says, whatever its spelling and layout.

It is taken from the problem's document, since figures that are worked out can differ between machines.
Stored interviews hold digests, so a change to what is digested makes their problems seem revised.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import astuple
from functools import cache
from typing import Any

from weighup.errors import InputError
from weighup.files.cells import read_cell
from weighup.problem import Problem, TableProblem
from weighup.questions.base import ProblemVersion

DIGEST_LENGTH = 12  # hex digits: short enough to quote, and 48 bits make a clash unlikely
# No result depends on these.
REMARKS = ("title", "description", "about", "notes", "version", "study", "ignored")
STATEMENTS = ("known", "deal_breakers", "impossible")
# Their entries have fields, in any order. Elsewhere order may matter, as that of a node's states does.
WITH_FIELDS = ("nodes", "elicit", "states", "burdens", "parameters", "effects", "years")
IN_ANY_ORDER = ("elicit", "states", "burdens", "parameters", "effects", "years", "set")
FLAGS = {"true": True, "yes": True, "false": False, "no": False}  # YAML arrives as text
SPACED_SIGN = re.compile(r" ?([^\w ]) ?")


def version_of(problem: Problem) -> ProblemVersion:
    """The digest of its content, beside any version that its author states."""

    def version() -> ProblemVersion:
        digest = digest_of(_content(problem))
        stated = problem.document.get("version")
        return ProblemVersion(digest, "" if stated is None else str(stated).strip())

    return problem.kept("version", version)


def digest_of(data: Any) -> str:
    """Of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:DIGEST_LENGTH]


def _content(problem: Problem) -> dict[str, Any]:
    document = {key: value for key, value in problem.document.items() if value and key not in REMARKS}
    # A paper's method takes any problem as classic, which does not make it another version.
    is_classic = _field(document.pop("classic", False), "") is not False and problem.classic
    content: dict[str, Any] = {"classic": True} if is_classic else {}
    if isinstance(problem, TableProblem):
        criteria = document.pop("criteria", {})
        document.pop("known", None)
        content["criteria"] = _criteria(criteria)
        content["options"] = _options(document.pop("options", {}), _units(criteria))
        content["known"] = _known_weights(problem)
    return content | {key: _section(key, value) for key, value in document.items()}


def _section(key: str, section: Any) -> Any:
    if key in STATEMENTS:
        return sorted({_text(statement) for statement in section})
    if not isinstance(section, Mapping):
        return _plain(section)
    read = _fields if key in WITH_FIELDS else _plain
    entries = [(_text(name), read(entry)) for name, entry in section.items()]
    return dict(entries) if key in IN_ANY_ORDER else entries


def _criteria(criteria: Mapping[str, Any]) -> dict[str, Any]:
    return {_text(name): _criterion(section or {}) for name, section in criteria.items()}


def _criterion(section: Mapping[str, Any]) -> dict[str, Any]:
    unit = str(section.get("unit") or "")
    fields: dict[str, Any] = _fields({key: value for key, value in section.items() if key != "parts"}, unit)
    if "worst" in fields:
        fields.pop("better", None)  # the ends say it already
    for key in ("values", "unordered", "peak_between"):
        if key in fields:
            fields[key] = sorted(fields[key], key=str)
    if section.get("parts"):
        fields["parts"] = _criteria(section["parts"])
    return fields


def _units(criteria: Mapping[str, Any]) -> dict[str, str]:
    """Of each criterion that options give levels to, in the file's order."""
    units: dict[str, str] = {}
    for name, section in criteria.items():
        if section and section.get("parts"):
            units |= _units(section["parts"])
        else:
            units[str(name)] = str((section or {}).get("unit") or "")
    return units


def _options(options: Mapping[str, Any], units: Mapping[str, str]) -> dict[str, Any]:
    spelt, written = cache(_text), cache(_number)  # every row repeats the names, and many the numbers

    def levels(row: Any) -> dict[str, Any]:
        cells = row.items() if isinstance(row, Mapping) else zip(units, row or (), strict=False)
        return {
            spelt(name): written(cell)
            if type(cell) in (int, float)
            else _level(cell, units.get(str(name), ""))
            for name, cell in cells
        }

    return {_text(option): levels(row) for option, row in options.items()}


def _level(cell: Any, unit: str) -> Any:
    plain = _plain(cell, unit)
    return plain.casefold() if isinstance(plain, str) else plain  # a label's capitals do not matter


def _known_weights(problem: TableProblem) -> list[str]:
    """As inequalities, so that "A > B" and "B < A" are one statement."""
    names = [_text(criterion.name) for criterion in problem.decision.criteria]
    inequalities = set()
    for statement in problem.statements:
        for row, bound in zip(statement.rows, statement.bounds, strict=True):
            terms = {name: _number(factor) for name, factor in zip(names, row, strict=False) if factor}
            inequalities.add(json.dumps([terms, _number(bound)], sort_keys=True))
    return sorted(inequalities)


def _fields(entry: Any, unit: str = "") -> Any:
    if not isinstance(entry, Mapping):
        return _plain(entry)
    return {_text(key): _field(value, unit) for key, value in entry.items() if value not in (None, "")}


def _field(value: Any, unit: str) -> Any:
    if isinstance(value, str) and value.casefold() in FLAGS:
        return FLAGS[value.casefold()]
    return _plain(value, unit)


def _plain(value: Any, unit: str = "") -> Any:
    """With one spelling for each number, distribution and phrase. A mapping keeps its order."""
    if isinstance(value, Mapping):
        return [[_plain(key, unit), _plain(item, unit)] for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_plain(item, unit) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return _number(value)
    try:
        cell = read_cell(value, unit).cell
    except InputError:
        return _text(value)
    if isinstance(cell, float):
        return _number(cell)
    return [type(cell).__name__, _plain(astuple(cell))]  # type: ignore[call-overload]


def _number(number: float) -> str:
    if isinstance(number, int) and abs(number) > 10**300:
        return str(number)  # too large for a float, so it is a label
    return f"{number + 0.0:.12g}"  # adding zero takes the sign off -0.0


def _text(value: Any) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", str(value)).split())
    return SPACED_SIGN.sub(r"\1", spaced)
