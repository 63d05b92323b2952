"""A table's cells that depend on the person, as in `0.6 * stroke` or `{by: sex, values: {...}}`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any

from weighup.errors import InputError
from weighup.files.cells import CellAsRead, NoLevelError, read_cell, read_number
from weighup.files.diagram_file.uncertain import DISTRIBUTION, FigureReader
from weighup.files.faults import Faults, Refusal
from weighup.files.formulas import Formulas, name_pattern
from weighup.files.missing import is_missing
from weighup.files.parameters import DerivedSection, derived_value, read_parameters, selected_key
from weighup.problem import Parameter
from weighup.values.criteria import WorkedOut
from weighup.values.polynomials import Polynomial, constant

MOST_CASES = 300  # sets of parameters that a table is checked for; each takes about a millisecond
MOST_CHECKED_CELLS = 30_000  # over all of those


class Case:
    """One value for each parameter, and the cells that follow from those."""

    def __init__(self, sections: Mapping[str, Any], stated: Mapping[str, str], faults: Faults) -> None:
        self.inputs, numbers = read_parameters(sections, stated, faults)
        self._stated = {name: value for name, value in stated.items() if name in sections}
        self._formulas = Formulas([], "parameter", numbers)
        self._names = _finder(list(sections))
        self._choices = _finder([name for name in self.inputs if name not in numbers])

    @property
    def when(self) -> str:
        """Which case it is, for a message."""
        values = {name: each.written for name, each in self.inputs.items()} | self._stated
        return (
            "when " + " and ".join(f"{name} is {value}" for name, value in values.items()) if values else ""
        )

    def depends(self, cell: Any, unit: str, takes_formulas: bool = True) -> bool:
        """Whether a cell has to be looked up or worked out."""
        return is_lookup(cell) or (takes_formulas and self._is_formula(cell, unit))

    def own(self, cell: Any, unit: str, takes_formulas: bool = True) -> Any:
        """A cell that no longer depends on anything. A label is never a formula."""
        if is_lookup(cell):
            return self._looked_up(cell, unit, takes_formulas)
        return self._worked_out(cell) if takes_formulas and self._is_formula(cell, unit) else cell

    def _is_formula(self, cell: Any, unit: str) -> bool:
        if not isinstance(cell, str) or cell in ("yes", "no") or is_missing(cell):
            return False
        try:
            read_cell(cell, unit)
        except InputError as error:
            return isinstance(error, NoLevelError) or bool(self._names.search(cell))
        return False

    def _worked_out(self, formula: str) -> CellAsRead:
        try:
            return _as_cell(self._formulas.read(formula.strip()))
        except InputError:
            if DISTRIBUTION.search(formula) or re.search(r"\sto\s", formula):
                raise InputError(
                    "a formula gives one exact level. For doubt about it, use the formula as the "
                    "baseline under 'effects', or look uncertain cells up with 'by'"
                ) from None
            if choice := self._choices.search(formula):
                raise InputError(
                    f"{choice[0]!r} is a choice and not a number; write {{by: {choice[0]}, values: {{...}}}}"
                ) from None
            raise

    def _looked_up(self, cell: Mapping[str, Any], unit: str, takes_formulas: bool) -> Any:
        faults = Faults("")
        section = faults.section(DerivedSection, cell)
        if faults or not section:
            raise InputError(str(faults.found[0]))
        key = selected_key(section, self.inputs)
        if key is not None:
            return self.own(section.values[key], unit, takes_formulas)
        if not takes_formulas:
            raise InputError("nothing lies between two labels; add 'between: step'")
        ends = {key: self._exact(value, unit) for key, value in section.values.items()}
        if len({end.percent for end in ends.values() if end.cell and not _is_worked_out(end)}) > 1:
            raise InputError("some of its values have % and some do not; write them all the same way")
        levels = {key: constant(float(end.cell)) for key, end in ends.items()}  # type: ignore[arg-type]
        level = _as_cell(derived_value(section, levels, self.inputs, FigureReader(None))).cell
        return CellAsRead(
            level, any(end.percent for end in ends.values()), any(end.risk for end in ends.values())
        )

    def _exact(self, cell: Any, unit: str) -> CellAsRead:
        own = self.own(cell, unit)
        reading = own if isinstance(own, CellAsRead) else read_cell(own, unit)
        if not isinstance(reading.cell, float):
            raise InputError(
                f"{cell!r} is uncertain, and only exact levels are interpolated; add 'between: step'"
            )
        return reading


def is_lookup(cell: Any) -> bool:
    """Whether it is written as `{by: ..., values: ...}`."""
    return isinstance(cell, dict) and "by" in cell


def other_cases(sections: Mapping[str, Any], cells: Sequence[Any], faults: Faults) -> list[Case]:
    """People whom the file allows, so that its author finds a fault before one of them does.

    They do not depend on what is `set`, and so a file that is sound for one person is sound for the next.
    """
    inputs = Case(sections, {}, faults).inputs
    faults.raise_any()
    lookups = list(_lookups([*sections.values(), *cells]))
    values = {name: _telling_values(name, parameter, lookups) for name, parameter in inputs.items()}
    most = max(1, min(MOST_CASES, MOST_CHECKED_CELLS // max(len(cells), 1)))
    if math.prod(map(len, values.values())) <= most:
        settings = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    else:
        settings = [{}, *({name: value} for name in values for value in values[name][1:])]
    cases = []
    for stated in islice(settings, most):
        trial = Faults("")
        with suppress(Refusal):
            cases.append(Case(sections, stated, trial))
        for fault in trial.found:
            faults.add(("parameters", *fault.place[1:]), fault.cause)
        faults.raise_any()
    return cases


def _telling_values(name: str, parameter: Parameter, lookups: Sequence[Mapping[str, Any]]) -> list[str]:
    """The default, and then those at which a cell is likeliest to be at its highest or lowest."""
    if parameter.choices:
        return list(dict.fromkeys([str(parameter.value), *parameter.choices]))
    texts = [parameter.written, *(value for _, value in parameter.offer)]
    texts += [f"{end:.15g}" for end in (parameter.low, parameter.high) if math.isfinite(end)]
    found = {read_number(text): text for text in texts}
    low, high = min(found), max(found)
    for key in (key for lookup in lookups if lookup["by"] == name for key in lookup["values"]):
        with suppress(InputError):  # reading the lookup names this fault
            if low < read_number(key) < high:
                found[read_number(key)] = str(key)
    return list(found.values())


def _lookups(entries: Sequence[Any]) -> Iterator[Mapping[str, Any]]:
    for entry in entries:
        if is_lookup(entry) and isinstance(entry.get("values"), dict):
            yield entry
            yield from _lookups(list(entry["values"].values()))


def _finder(names: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){name_pattern(names)}", re.IGNORECASE)


def _as_cell(number: Polynomial) -> CellAsRead:
    # Twelve digits drop the noise that would put 0.1 + 0.2 beyond a range that ends at 0.3.
    return CellAsRead(WorkedOut(read_number(f"{number.get((), 0.0):.12g}")))


def _is_worked_out(reading: CellAsRead) -> bool:
    return isinstance(reading.cell, WorkedOut)
