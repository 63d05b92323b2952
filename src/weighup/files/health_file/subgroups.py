"""Years that differ between subgroups, as in `{by: Sex, values: {female: 9.1, male: 8.2}}`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.editing.entries import mapping
from weighup.files.faults import Faults
from weighup.files.health_file.reader import read_health
from weighup.files.own_cells import is_lookup
from weighup.files.statements import read_label
from weighup.problem import YearsProblem


def read_health_by_subgroup(document: Mapping[str, Any], faults: Faults) -> YearsProblem:
    """The problem for the subgroup that is set. Its document keeps them all, so that another can be."""
    years = document.get("years")
    rows = {name: row for name, row in mapping(years).items() if any(map(is_lookup, mapping(row).values()))}
    if not rows:
        return read_health(document, faults)
    chosen = _chosen(document, faults)
    for strategy, row in rows.items():
        rows[strategy] = dict(row)
        for state, cell in row.items():
            with faults.at("years", strategy, state):
                rows[strategy][state] = _own(cell, chosen)
    faults.raise_any()
    return replace(read_health({**document, "years": mapping(years) | rows}, faults), document=document)


def _chosen(document: Mapping[str, Any], faults: Faults) -> dict[str, tuple[str, list[str]]]:
    """For each parameter that has choices: the one in force, and all of them."""
    stated = mapping(document.get("set"))
    chosen = {}
    for name, section in mapping(document.get("parameters")).items():
        if isinstance(choices := mapping(section).get("choices"), list):
            choices = list(map(str, choices))
            with faults.at("set" if name in stated else "parameters", name):
                number = read_label(stated.get(name, section.get("default")), choices, "choice")
                chosen[name] = choices[int(number)], choices
    faults.raise_any()
    return chosen


def _own(cell: Any, chosen: Mapping[str, tuple[str, list[str]]]) -> Any:
    while is_lookup(cell):
        if str(cell["by"]) not in chosen:
            raise InputError(unknown("parameter with choices", cell["by"], chosen))
        choice, choices = chosen[str(cell["by"])]
        if cell.keys() != {"by", "values"} or mapping(cell["values"]).keys() != set(choices):
            raise InputError(f"expected 'values' with one entry for each of {', '.join(choices)}")
        cell = cell["values"][choice]
    return cell
