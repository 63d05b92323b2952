"""One criterion of a problem file, with its column of cells."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from pydantic import Field

from weighup.decisions.measurements import Cell, Effect, Effects, interval_of, mean_of
from weighup.errors import InputError, unknown
from weighup.files.cells import CellAsRead, read_cell, read_chances, read_number, read_survival
from weighup.files.faults import Faults, Place, Section
from weighup.files.missing import is_missing, like_the_others
from weighup.files.reading import SCALE_KEYS
from weighup.files.statements import check_scale, read_label
from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form

SMALLEST_RANGE = 1e-12  # as a share of the levels themselves; below it, their digits are noise
MOST_LABELS = 50  # each adds a worth to learn; more are usually names or free text
MOST_LEVELS = 50  # as for labels
SCALES = {
    "labels": "labels run from worst to best",
    "unordered": "unordered labels have no worst or best",
    "peak_between": "with peak_between, each person has their own best level",
}


class CriterionSection(Section):
    worst: Any = None
    best: Any = None
    better: Literal["higher", "lower"] | None = None
    values: dict[str, Any] | None = None
    levels: Any = None
    labels: Any = None
    unordered: Any = None
    peak_between: Any = None
    unit: str = ""
    description: str = ""
    step: Any = None
    risk: bool | None = None
    formerly: str = ""  # its first name, which saved answers may use

    @property
    def has_labels(self) -> bool:
        return self.labels is not None or self.unordered is not None


class EffectsSection(Section):
    baseline: Any = None
    linked_baseline: Any = None
    link: Literal["identity", "log", "logit", "cloglog"] = "identity"
    survival: Any = None
    means: dict[str, float] = Field(min_length=1)
    covariance: list[list[float]]


def read_column(
    name: str,
    section: CriterionSection,
    cells: Mapping[str, Any],
    faults: Faults,
    place: Place,
    may_lack: bool = False,
    others: Sequence[CellAsRead] = (),
) -> tuple[Criterion, list[Cell]] | None:
    """`cells` maps each option to its cell as written. The criterion has no range if it is constant.

    `others` are cells that it has for other people, so that the criterion comes out the same for them.
    """
    known = cells
    if may_lack:
        listed = section.labels or section.unordered
        labels = list(map(str, listed)) if isinstance(listed, list | dict) else []
        known = {option: cell for option, cell in cells.items() if not is_missing(cell, labels)}
    before = len(faults)
    column = None if others else _plain_column(name, section, known)
    column = column or _any_column(name, section, known, faults, place, others)
    if not column or len(known) == len(cells) or len(faults) > before:
        return column
    criterion, found = column
    with faults.at(*place):
        stand_in = like_the_others(criterion, found)
        by_option = dict(zip(known, found, strict=True))
        return criterion, [by_option.get(option, stand_in) for option in cells]
    return None


def _plain_column(
    name: str, section: CriterionSection, cells: Mapping[str, Any]
) -> tuple[Criterion, list[Cell]] | None:
    """A column of faultless plain numbers, of which a long table has up to a million."""
    is_labelled = section.model_fields_set & {"labels", "unordered"}
    if is_labelled or not cells or not set(map(type, cells.values())) <= {int, float}:
        return None
    with suppress(InputError, OverflowError):  # the slower reader then names each fault's place
        _check_one_scale(section)
        numbers = np.array(list(cells.values()), dtype=float)
        # Its ends, and whether any number is a fraction, are all that the criterion depends on.
        fractions = numbers[numbers != numbers.round()]
        telling = [read_cell(float(each)) for each in (numbers.min(), numbers.max(), *fractions[:1])]
        criterion = _numeric(name, section, telling)
        for each in telling:
            check_scale(mean_of(each.cell), False, criterion)
        return None if criterion.percent else (criterion, numbers.tolist())
    return None


def _any_column(
    name: str,
    section: CriterionSection,
    cells: Mapping[str, Any],
    faults: Faults,
    place: Place,
    others: Sequence[CellAsRead],
) -> tuple[Criterion, list[Cell]] | None:
    before = len(faults)
    if cells and all(is_yes_or_no(cell, section) for cell in cells.values()):
        order = ["no", "yes"] if section.better == "higher" else ["yes", "no"]
        section = CriterionSection(labels=order, description=section.description)
    labels: dict[str, float] = {}
    with faults.at(*place):
        _check_one_scale(section)
    for key in ("labels", "unordered"):
        if getattr(section, key) is not None:
            with faults.at(*place, key):
                labels = _labels(section)
    if len(faults) > before:
        return None
    readings = {}
    for option, value in cells.items():
        try:
            readings[option] = _read(value, section.unit, tuple(labels))
        except InputError as error:
            faults.add(("options", option, name), str(error))
    criterion = None
    with faults.at(*place):
        if labels:
            knots = tuple(map(float, range(len(labels))))
            criterion = Criterion(
                name,
                knots,
                tuple(labels.values()),
                tuple(labels),
                "",
                section.description,
                form=_form(section),
            )
        else:
            criterion = _numeric(name, section, [*readings.values(), *others])
    if criterion and not labels and criterion.worst != criterion.best:
        for option, (cell, percent, _) in readings.items():
            try:
                check_scale(mean_of(cell), percent, criterion)
            except InputError as error:
                faults.add(("options", option, name), str(error))
    return (criterion, [reading.cell for reading in readings.values()]) if criterion else None


def is_yes_or_no(cell: Any, section: CriterionSection) -> bool:
    """A column of such cells needs no labels, once it says which way is better."""
    return bool(section.better) and not section.has_labels and cell in ("yes", "no")


def read_in_column(value: Any, section: CriterionSection) -> CellAsRead:
    """One cell, apart from the others."""
    return _read(value, section.unit, tuple(_labels(section)) if section.has_labels else ())


def _read(value: Any, unit: str, labels: tuple[str, ...]) -> CellAsRead:
    if isinstance(value, CellAsRead):
        return value
    if not labels:
        return read_cell(value, unit)
    if isinstance(value, dict):
        return CellAsRead(read_chances(value.get("discrete"), lambda label: read_label(label, labels)))
    return CellAsRead(read_label(value, labels))


def _check_one_scale(section: CriterionSection) -> None:
    for key, cause in SCALES.items():
        allowed = {key, "levels"} if key == "peak_between" else {key}
        if key in section.model_fields_set and (others := section.model_fields_set & SCALE_KEYS - allowed):
            raise InputError(f"{cause}, so {' and '.join(sorted(others))} must go")


def _form(section: CriterionSection) -> Form:
    if section.unordered is not None:
        return Form.UNORDERED
    if section.peak_between is not None:
        return Form.PEAKED
    return Form.STATED if section.values or isinstance(section.labels, dict) else Form.RISING


def _labels(section: CriterionSection) -> dict[str, float]:
    given = section.labels
    if section.unordered is not None:
        given = section.unordered
        if not isinstance(given, list) or not 2 <= len(given) <= MOST_LABELS:
            raise InputError(f"expected a list of 2 to {MOST_LABELS} labels, such as [red, green, blue]")
    if not isinstance(given, list | dict) or not 2 <= len(given) <= MOST_LABELS:
        raise InputError(f"expected 2 to {MOST_LABELS} labels from worst to best, such as [poor, fair, good]")
    names = [str(label).strip() for label in given]
    if None in given or len(set(names)) < len(names):
        raise InputError("each label must be named, and only once")
    values = (
        [read_number(value) for value in given.values()] if isinstance(given, dict) else range(len(given))
    )
    return dict(sorted(zip(names, _rescaled(values), strict=True), key=lambda item: item[1]))


def _rescaled(values: Sequence[float]) -> tuple[float, ...]:
    low, high = min(values), max(values)
    if low == high:
        raise InputError("the values are all the same")
    return tuple((value - low) / (high - low) for value in values)


def _numeric(name: str, section: CriterionSection, readings: list[CellAsRead]) -> Criterion:
    points, stated = _value_function(section)
    levels: tuple[float, ...] = ()
    if section.levels is not None:
        listed = _listed_levels(section)
        levels = _worst_first([mean_of(reading.cell) for reading in listed], list(points), section.better)
        points = points or {levels[0]: 0.0, levels[-1]: 1.0}
        stated += listed
    if points:
        knots, knot_values = tuple(points), _rescaled(list(points.values()))
        within_one = all(abs(mean_of(reading.cell)) <= 1 for reading in stated if not reading.percent)
        percent = any(reading.percent for reading in (stated + readings if within_one else stated))
        if percent and not within_one:
            raise InputError("some levels have % and some do not; write them all the same way")
    elif section.better:
        percent = any(reading.percent for reading in readings)
        # Stray plain numbers in a column of percentages must not stretch the range that checks them.
        on_scale = [each for each in readings if each.percent == percent or abs(mean_of(each.cell)) < 1]
        ends = [end for each in on_scale for end in interval_of(each.cell)]
        low, high = min(ends, default=0.0), max(ends, default=1.0)
        if low == high and len({mean_of(reading.cell) for reading in readings}) > 1:
            raise InputError("some cells have % and some do not; write them all the same way")
        knots = (low, high) if section.better == "higher" else (high, low)
        knot_values = (0.0, 1.0)
    else:
        raise InputError(
            "give worst and best, or 'better: higher' or 'lower', levels, labels, unordered or peak_between"
        )
    if abs(knots[-1] - knots[0]) <= max(SMALLEST_RANGE * abs(knots[0]), 1e-100):
        if points:
            raise InputError("worst and best are the same, or differ only after 12 digits")
        knots = knots[0], knots[0]
    elif section.better and (section.better == "higher") != (knots[-1] > knots[0]):
        raise InputError(f"'better: {section.better}' goes against the worst and best levels")
    step = None if section.step is None else read_number(section.step)
    least_step = max(SMALLEST_RANGE * max(map(abs, knots)), 1e-100)
    if step is not None and step < least_step:
        raise InputError(f"step is {step:g}; for these levels it must be at least {least_step:g}")
    all_levels = (*knots, *levels, *(reading.cell for reading in readings))
    is_count = not percent and all(isinstance(each, float) and each.is_integer() for each in all_levels)
    if step is None and is_count and abs(knots[-1] - knots[0]) > 1:
        step = 1.0
    risk = section.risk
    if risk is None:
        risk = percent and any(reading.risk for reading in readings)
    if section.risk and not all(0 <= knot <= 1 for knot in knots):
        raise InputError("a risk's levels must lie from 0% to 100%")
    unit = "" if percent and section.unit == "%" else section.unit
    return Criterion(
        name,
        knots,
        knot_values,
        (),
        unit,
        section.description,
        percent or risk,
        risk,
        step,
        _form(section),
        floats=not points,
        levels=levels,
        may_be_risk=percent and not risk and section.risk is None and all(0 <= knot <= 1 for knot in knots),
    )


def _listed_levels(section: CriterionSection) -> list[CellAsRead]:
    given = section.levels
    if not isinstance(given, list) or not 2 <= len(given) <= MOST_LEVELS:
        raise InputError(
            f"levels takes a list of 2 to {MOST_LEVELS} numbers from worst to best, such as [10%, 5%, 0%], "
            f"but found {given!r:.60}"
        )
    if section.step is not None:
        raise InputError("questions show only the listed levels, so step must go")
    readings: list[CellAsRead] = []
    for level in given:
        try:
            reading = read_cell(level, section.unit)
        except InputError as error:
            raise InputError(
                f"levels: {error}. For words, use 'labels' if they have an order, or else 'unordered'"
            ) from None
        if not isinstance(reading.cell, float):
            raise InputError(f"levels: expected one exact level, found {level!r}")
        if any(reading.cell == earlier.cell for earlier in readings):
            raise InputError(f"levels: {level} is listed twice; a number must have no comma in it")
        readings.append(reading)
    return readings


def _worst_first(levels: list[float], stated: list[float], better: str | None) -> tuple[float, ...]:
    """`stated` are the levels that the criterion's other keys give, from worst to best."""
    if stated:
        ordered = sorted(levels, reverse=stated[0] > stated[-1])
        if (ordered[0], ordered[-1]) != (stated[0], stated[-1]):
            raise InputError(
                "levels must reach both ends of the stated range, and go no further; "
                "list those ends too, or change the range"
            )
    elif better:
        ordered = sorted(levels, reverse=better == "lower")
    else:
        ordered = sorted(levels, reverse=levels[0] > levels[-1])
        if ordered != levels:
            raise InputError(
                "levels neither rise nor fall; list them from worst to best, "
                "or add 'better: higher' or 'better: lower'"
            )
    return tuple(ordered)


def _value_function(section: CriterionSection) -> tuple[dict[float, float], list[CellAsRead]]:
    """The stated levels from worst to best with their values, and how they were written."""
    if section.peak_between is not None:
        return _peak_range(section)
    if section.values is None and (section.worst is None) != (section.best is None):
        raise InputError("give both worst and best, or neither")
    given = [(level, read_number(value)) for level, value in (section.values or {}).items()]
    given += [(level, value) for level, value in ((section.worst, 0), (section.best, 1)) if level is not None]
    stated = [read_cell(level, section.unit) for level, _ in given]
    points: dict[float, float] = {}
    for reading, (level, value) in zip(stated, given, strict=True):
        if not isinstance(reading.cell, float):
            raise InputError(f"expected one exact level, found {level!r}")
        if points.setdefault(reading.cell, value) != value:
            raise InputError(
                f"the level {level} has two values" if section.values else "worst and best are the same"
            )
    is_lower_better = bool(points) and points[min(points)] > points[max(points)]
    levels = sorted(points, reverse=is_lower_better)
    if any(points[worse] > points[better] for worse, better in pairwise(levels)):
        raise InputError("values must rise steadily from 0 at the worst level to 1 at the best")
    return {level: points[level] for level in levels}, stated


def _peak_range(section: CriterionSection) -> tuple[dict[float, float], list[CellAsRead]]:
    ends = section.peak_between
    stated = (
        [read_cell(end, section.unit) for end in ends] if isinstance(ends, list) and len(ends) == 2 else []
    )
    levels = {reading.cell for reading in stated if isinstance(reading.cell, float)}
    if len(levels) != 2:
        raise InputError(f"peak_between takes two different levels, such as [11, 17], but found {ends!r:.60}")
    return {min(levels): 0.0, max(levels): 1.0}, stated


def read_effects(section: EffectsSection, options: Sequence[str]) -> dict[str, CellAsRead]:
    """A cell for each option that it has a mean for. They share their draws."""
    for option in section.means:
        if option not in options:
            raise InputError(unknown("option", option, options))
    if (section.baseline is None) == (section.linked_baseline is None):
        raise InputError(
            "give either baseline, in the criterion's units, or linked_baseline, on the link's scale"
        )
    linked = section.baseline is None
    baseline = _read(section.linked_baseline if linked else section.baseline, "", ())
    means = np.array(list(section.means.values()))
    effects = Effects(
        baseline.cell, linked, section.link, means, read_covariance(section.covariance, len(means))
    )
    cells = [Effect(effects, option) for option in range(len(means))]
    if not all(np.isfinite(cell.reference()).all() for cell in cells):
        raise InputError(f"the baseline can fall outside the range of the {section.link} link")
    if section.survival is not None:
        return {
            option: read_survival(cell, section.survival)
            for option, cell in zip(section.means, cells, strict=True)
        }
    risk = section.link in ("logit", "cloglog") or (baseline.risk and not linked)
    percent = risk or (baseline.percent and not linked)
    return {
        option: CellAsRead(cell, percent, risk) for option, cell in zip(section.means, cells, strict=True)
    }


def read_covariance(rows: Sequence[Sequence[float]], size: int) -> Array:
    """(size, size), symmetric and positive semi-definite but for rounding."""
    if len(rows) != size or any(len(row) != size for row in rows):
        raise InputError(f"the covariance must have {size} rows of {size} numbers")
    matrix = np.array(rows, dtype=float)
    scale = np.abs(matrix).max()
    if np.abs(matrix - matrix.T).max() > 1e-6 * scale:
        row, column = np.unravel_index(np.abs(matrix - matrix.T).argmax(), matrix.shape)
        raise InputError(f"the covariance is not symmetric: see row {row + 1}, column {column + 1}")
    if np.linalg.eigvalsh(matrix)[0] < -1e-6 * scale:
        row = next(k for k in range(1, size + 1) if np.linalg.eigvalsh(matrix[:k, :k])[0] < -1e-6 * scale)
        raise InputError(
            f"the covariance is not positive semi-definite: row {row} does not fit those above it"
        )
    return matrix
