"""Named parameters, such as age, and the figures that they select or interpolate."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field

from weighup.decisions.diagrams.quantities import Quantities
from weighup.errors import InputError, unknown
from weighup.files.cells import read_number
from weighup.files.diagram_file.uncertain import FigureReader
from weighup.files.faults import Faults, Section
from weighup.files.formulas import Formulas, name_pattern
from weighup.files.statements import read_label
from weighup.numerics import Array
from weighup.problem import Parameter
from weighup.values.polynomials import Polynomial, constant, is_constant


class InputSection(Section):
    default: str
    choices: list[str] = []
    low: float = -np.inf
    high: float = np.inf
    offer: dict[str, str] = {}
    description: str = ""


class DerivedSection(Section):
    by: str
    values: dict[str, Any] = Field(min_length=1)
    between: Literal["linear", "log", "step"] = "linear"
    description: str = ""


def read_parameters(
    sections: Mapping[str, Any],
    stated: Mapping[str, str],
    faults: Faults,
    quantities: Quantities | None = None,
) -> tuple[dict[str, Parameter], dict[str, Polynomial]]:
    """Those that a user can set, and the value of every numeric one. Uncertain ones need `quantities`."""
    figures = FigureReader(quantities)
    inputs: dict[str, Parameter] = {}
    numbers: dict[str, Polynomial] = {}
    faulty: list[str] = []
    for name, data in sections.items():
        if _mentions(stated.get(name, data), faulty):  # its fault would only echo the earlier one
            faulty.append(name)
            continue
        formulas = Formulas([], "parameter (each may use only those above it)", numbers)
        with faults.at(*(("set", name) if name in stated else ("parameters", name))):
            if not isinstance(data, dict):
                numbers[name] = figures.read(stated.get(name, data), name, formulas)
            elif "by" in data:
                if derived := faults.section(DerivedSection, data, "parameters", name):
                    read = partial(figures.read, formulas=formulas)
                    if name in stated:
                        numbers[name] = read(stated[name], name)
                    else:
                        values = {
                            key: read(value, f"{name}, for {derived.by} {key}")
                            for key, value in derived.values.items()
                        }
                        numbers[name] = derived_value(derived, values, inputs, figures)
            elif section := faults.section(InputSection, data, "parameters", name):
                for value_offered in section.offer.values():
                    _input(section, value_offered)
                written = stated.get(name, section.default)
                own = _input(section, written)
                inputs[name] = replace(own, offer=tuple(section.offer.items()), written=written)
                if isinstance(value := inputs[name].value, float):
                    numbers[name] = constant(value)
        if name not in inputs and name not in numbers:
            faulty.append(name)
    return inputs, numbers


def _mentions(data: Any, names: Sequence[str]) -> bool:
    """Whether a parameter is worked out from any of these."""
    if isinstance(data, dict):
        values = data["values"].values() if isinstance(data.get("values"), dict) else ()
        return any(_mentions(part, names) for part in (data.get("by"), *values))
    return isinstance(data, str) and bool(re.search(rf"(?<!\w){name_pattern(names)}", data, re.IGNORECASE))


def _input(section: InputSection, text: str) -> Parameter:
    if section.choices:
        choice = section.choices[int(read_label(text, section.choices))]
        return Parameter(choice, tuple(section.choices), description=section.description)
    value = read_number(text)
    if not section.low <= value <= section.high:
        raise InputError(f"is {value:g}, but this problem covers {section.low:g} to {section.high:g}")
    return Parameter(value, (), section.low, section.high, section.description)


def selected_key(section: DerivedSection, inputs: Mapping[str, Parameter]) -> str | None:
    """The one of its values that applies. None if they are interpolated."""
    if section.by not in inputs:
        raise InputError(unknown("parameter with a default", section.by, inputs))
    if blank := [key for key, value in section.values.items() if value is None]:
        # YAML reads {50: 13,000} as 13, and then a key 000 with no value.
        raise InputError(f"has no value for {blank[0]}; write numbers without commas, as in 13000")
    by = inputs[section.by]
    if isinstance(by.value, str):
        if set(section.values) != set(by.choices):
            raise InputError(f"needs one value for each of {', '.join(by.choices)}")
        return by.value
    keys = sorted(section.values, key=read_number)
    places = [read_number(key) for key in keys]
    if by.value < places[0] or (by.value > places[-1] and section.between != "step"):
        raise InputError(
            f"has figures for {section.by} {places[0]:g} to {places[-1]:g}, but {section.by} is {by.value:g}"
        )
    return keys[bisect_right(places, by.value) - 1] if section.between == "step" else None


def derived_value(
    section: DerivedSection,
    values: Mapping[str, Polynomial],
    inputs: Mapping[str, Parameter],
    figures: FigureReader,
) -> Polynomial:
    """`values` are the section's own, as they were read."""
    if (key := selected_key(section, inputs)) is not None:
        return values[key]
    place, keys = float(inputs[section.by].value), sorted(values, key=read_number)
    places, levels = np.array([read_number(key) for key in keys]), [values[key] for key in keys]
    if section.between == "linear":
        return _interpolated(place, places, levels)
    if any(is_constant(level) and level.get((), 0.0) <= 0 for level in levels):
        raise InputError("'between: log' needs values above 0")
    logs = [figures.applied("ln", [level], None) for level in levels]
    return figures.applied("exp", [_interpolated(place, places, logs)], None)


def _interpolated(place: float, places: Array, levels: Sequence[Polynomial]) -> Polynomial:
    """A straight line between two polynomials is one between each of their coefficients."""
    monomials = dict.fromkeys(monomial for level in levels for monomial in level)
    coefficients = {
        monomial: float(np.interp(place, places, [level.get(monomial, 0.0) for level in levels]))
        for monomial in monomials
    }
    return {monomial: coefficient for monomial, coefficient in coefficients.items() if coefficient}
