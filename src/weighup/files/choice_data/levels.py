"""One criterion's column of levels."""

from dataclasses import replace

import numpy as np

from weighup.errors import InputError, listed, unknown
from weighup.files.cells import read_number
from weighup.files.choice_data.columns import MARKS, CodedColumn, folded_name, name_of
from weighup.files.choice_data.log import ReadingLog, rows_named
from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import Notation, is_blank, is_percentage, text_of
from weighup.numerics import Array
from weighup.values.criteria import BEYOND, Criterion

FAR = 1  # ranges beyond a stated one; further out, a level is in another unit or a code for "missing"
LEAST_REACH = 0.1  # of a range; bare numbers that reach this far up it are not a hundredth of that
LEAST_COVER = 0.02  # of a stated range; levels that cover less may be in another unit
RARE = 0.05  # of the rows; a design shows each of its levels more often


def blanks_in(column: CodedColumn, criterion: Criterion) -> Array:
    """(rows,): those with no level. `none` is a level if it is one of the labels."""
    labels = set(map(folded_name, criterion.labels))
    return column.each(lambda cell: is_blank(cell) and folded_name(cell) not in labels)


def read_levels(
    column: CodedColumn, criterion: Criterion, notation: Notation, is_fitted: bool, log: ReadingLog
) -> tuple[Criterion, Array]:
    """The criterion with its range, and each row's level: NaN if it is blank or a fault."""
    if criterion.labels:
        return criterion, _positions(column, criterion, is_fitted, log)
    has_range = is_fitted or not criterion.floats
    levels = _numbers(column, criterion, notation, log)
    if np.isnan(levels).all():
        return criterion, levels
    has_sign = column.each(is_percentage)
    # The options' own range shows the scale, though the levels will replace it. 0 to 1 is a placeholder.
    has_scale = has_range or (criterion.percent and set(criterion.knots) != {0, 1})
    if not has_range and has_sign.any():
        criterion = replace(criterion, percent=True, unit="" if criterion.unit == "%" else criterion.unit)
    if criterion.percent or (criterion.unit == "%" and has_range):
        levels = _percentages(column, levels, criterion, has_scale, log)
    elif has_sign.any():
        cause = f"is a percentage, but the criterion runs {_span(criterion)}; write both with %, or neither"
        log.in_column(column, has_sign, cause, criterion.name)
        return criterion, np.full(len(levels), np.nan)
    if np.isnan(levels).all():
        return criterion, levels
    if not is_fitted:
        _check_strays(column, levels, criterion, log)
        _check_codes(column, levels, criterion, log)
    if has_range:
        _check_range(column, levels, criterion, is_fitted, log)
        return criterion, levels
    return spanning(criterion, float(np.nanmin(levels)), float(np.nanmax(levels))), levels


def spanning(criterion: Criterion, low: float, high: float) -> Criterion:
    """With this range, in its own direction."""
    return replace(criterion, knots=(low, high) if criterion.best > criterion.worst else (high, low))


def _positions(column: CodedColumn, criterion: Criterion, is_fitted: bool, log: ReadingLog) -> Array:
    exact = {label: float(position) for position, label in enumerate(criterion.labels)}
    loose = {folded_name(label): position for label, position in exact.items()}
    if len(loose) < len(exact):
        loose = {}  # case tells some of them apart
    # F and T, or X and Y, could be any two labels.
    words = [label for label in loose if label in MARKS and label not in ("f", "t", "x", "y", "n")]
    marks = {MARKS[word]: loose[word] for word in words}
    if len(marks) == len(exact):
        loose = {mark: marks[meaning] for mark, meaning in MARKS.items() if mark != "x"} | loose
    positions = column.each(
        lambda cell: exact.get(name_of(cell), loose.get(folded_name(cell), np.nan)), float
    )
    is_unknown = np.isnan(positions) & ~blanks_in(column, criterion)

    def cause(cell: SheetCell) -> str:
        if name_of(cell).isdigit() and not any(map(str.isdigit, criterion.labels)):
            return (
                f"unknown level {name_of(cell)!r}; a code does not say which of "
                f"{listed(criterion.labels)} it means, so write the labels here, "
                "or list the codes as the criterion's labels"
            )
        return unknown("level", name_of(cell)[:60], criterion.labels)

    log.in_cells(column, is_unknown, cause, criterion.name)
    unseen = [label for label, position in exact.items() if position not in positions]
    if unseen and not is_fitted:
        log.notes.append(
            f"No task shows {listed(unseen)} of {criterion.name!r}, so the choices say nothing of it."
        )
    return positions


def _numbers(column: CodedColumn, criterion: Criterion, notation: Notation, log: ReadingLog) -> Array:
    plain = notation.plain_numbers(column.cells)
    if plain is not None and not any(map(is_percentage, column.cells)):
        numbers = np.array(plain, dtype=float)
        if np.isfinite(numbers).all() and {type(cell) for cell in column.cells} <= {str, float}:
            return np.asarray(numbers[column.codes])
    causes: dict[SheetCell, str] = {}
    units: dict[str, SheetCell] = {}

    def read(cell: SheetCell) -> float:
        if is_blank(cell):
            return np.nan
        try:
            has_own_unit = isinstance(cell, str) and criterion.unit not in ("", "%")
            bare = text_of(cell).removesuffix(criterion.unit).strip() if has_own_unit else cell
            text, unit = notation.plain(bare)
            number = read_number(text)
        except InputError as error:
            causes[cell] = str(error)
            return np.nan
        if has_own_unit and text_of(cell).endswith(criterion.unit):
            unit += criterion.unit
        if unit:
            # One hour and two hours have the same unit.
            units.setdefault(unit.casefold().removesuffix("s") or unit, cell)
        return number

    levels = column.each(read, float)
    log.in_cells(column, column.each(causes.__contains__), causes.__getitem__, criterion.name)
    examples = list(units.values())
    if len(examples) > 1:
        cause = (
            f"{text_of(examples[1])!r} and {text_of(examples[0])!r} have different units; write all in one"
        )
        log.in_column(column, column.holds(examples[1]), cause, criterion.name)
    elif units and criterion.unit and criterion.unit.casefold().removesuffix("s") not in units:
        log.notes.append(
            f"Read levels of {criterion.name!r} such as {text_of(examples[0])!r} "
            f"as being in {criterion.unit!r}."
        )
    return levels


def _percentages(
    column: CodedColumn, levels: Array, criterion: Criterion, has_range: bool, log: ReadingLog
) -> Array:
    """On the criterion's scale, where 5% is 0.05, or else 5 if % is merely its unit."""
    whole = 1 if criterion.percent else 100
    has_sign = column.each(lambda cell: is_percentage(cell) or _is_fraction(cell))
    is_bare = ~has_sign & (np.abs(levels) > 0)
    unread = np.full(len(levels), np.nan)
    if not is_bare.any():
        return np.asarray(np.round(levels * whole, 14))
    if has_sign.any():
        log.in_column(
            column, is_bare, "has no %, though other levels do; write them all the same way", criterion.name
        )
        return unread
    example = levels[is_bare][np.abs(levels[is_bare]).argmax()]
    if has_range:
        low, high = sorted((criterion.worst / whole, criterion.best / whole))
        # By most levels, so that a stray one is named as such and does not change how the rest are read.
        may_be_percent = np.median(_outside(levels[is_bare] / 100, low, high)) <= FAR
        may_be_proportion = np.median(_outside(levels[is_bare], low, high)) <= FAR and (
            high > 1 or np.mean(np.abs(levels[is_bare]) > 1) < 0.1
        )
        if (
            may_be_proportion
            and abs(example) >= LEAST_REACH * max(abs(low), abs(high))
            and "%" not in column.heading
        ):
            may_be_percent = False
        why = f"the criterion runs {_span(criterion)}"
    else:
        may_be_percent = True
        may_be_proportion = abs(example) <= 1
        why = "it is a chance, and above 1"
    if may_be_percent and may_be_proportion:
        cause = f"{example:g} could be {example:g}% or {100 * example:g}%; write the levels with %"
        log.in_column(column, levels == example, cause, criterion.name)
        return unread
    proportions = levels if may_be_proportion else levels / 100
    meant = 100 * example if may_be_proportion else example
    if criterion.percent or may_be_proportion:
        log.notes.append(
            f"In {criterion.name!r}, read {example:g} as {meant:g}%, and the others likewise: {why}."
        )
    return np.asarray(np.round(proportions * whole, 14))


def _is_fraction(cell: SheetCell) -> bool:
    """Such as 5 in 100."""
    return isinstance(cell, str) and any(word in cell for word in ("/", " in ", " of "))


def _outside(levels: Array, low: float, high: float) -> Array:
    """How many ranges each lies beyond the range; negative within it."""
    return np.asarray(np.maximum(low - levels, levels - high) / (high - low))


def _span(criterion: Criterion) -> str:
    low, high = sorted((criterion.worst, criterion.best))
    return f"from {level_text(criterion, low)} to {level_text(criterion, high)}"


def level_text(criterion: Criterion, level: float) -> str:
    """A level, for a message."""
    if criterion.labels:
        return repr(criterion.shown(level))
    return f"{100 * level:g}%" if criterion.percent else f"{level:g}"


def _check_strays(column: CodedColumn, levels: Array, criterion: Criterion, log: ReadingLog) -> None:
    """One slip, or a code for "missing", would set the range that an importance is measured over."""
    low, high = np.nanquantile(levels, [RARE, 1 - RARE], method="nearest")
    if low == high:
        return
    # A long tail has no gap as wide as all the levels before it.
    distinct = np.unique(levels[~np.isnan(levels)])
    for level in distinct[distinct > high]:
        if level - high <= high - low:
            high = level
    for level in distinct[distinct < low][::-1]:
        if low - level <= high - low:
            low = level
    if (is_stray := (levels < low) | (levels > high)).any():
        log.warn(
            f"{criterion.name!r} is {level_text(criterion, levels[is_stray][0])} or the like in "
            f"{rows_named(column.row_numbers[is_stray])}, far from its other levels, which run "
            f"{_span(spanning(criterion, low, high))}. That widens its range, and so raises its importance. "
            "If it is a slip or a code for a missing level, correct it or delete the task."
        )


def _check_codes(column: CodedColumn, levels: Array, criterion: Criterion, log: ReadingLog) -> None:
    """Programs that design experiments number the levels from 0 or from 1."""
    count = len(criterion.levels)
    written = set(map(name_of, column.cells))
    are_codes = any(written == set(map(str, range(first, first + count))) for first in (0, 1))
    if count and are_codes and not np.isclose(levels[:, None], criterion.levels).any(axis=1).all():
        shown = ", ".join(level_text(criterion, level) for level in criterion.levels)
        cause = f"seems to hold codes for the levels {shown}; write the levels as they were shown"
        log.in_column(column, np.arange(len(levels)) == 0, cause, criterion.name)


def _check_range(
    column: CodedColumn, levels: Array, criterion: Criterion, is_fitted: bool, log: ReadingLog
) -> None:
    low, high = sorted((criterion.worst, criterion.best))
    outside = _outside(levels, low, high)
    is_far = outside > (BEYOND if criterion.floats else FAR)
    if criterion.risk:
        is_far |= (levels < 0) | (levels > 1)
    advice = "check its unit" if criterion.floats else "check its unit, or widen worst and best"
    log.in_cells(
        column,
        is_far,
        lambda cell: f"{text_of(cell)} is far outside the range {_span(criterion)}; {advice}",
        criterion.name,
    )
    is_beyond = outside > 1e-9
    if is_beyond.all() and not (is_far.any() or is_fitted or criterion.floats):
        cause = (
            f"no level lies in the range {_span(criterion)}; write the levels as shown, or widen the range"
        )
        log.in_column(column, is_beyond, cause, criterion.name)
    elif is_beyond.any():
        rows = rows_named(column.row_numbers[is_beyond])
        log.notes.append(f"{criterion.name!r} lies outside its range {_span(criterion)} in {rows}.")
    elif criterion.levels and not is_fitted:
        is_listed = np.zeros(len(levels), dtype=bool)
        for level in criterion.levels:
            is_listed |= np.isclose(levels, level, rtol=1e-6, atol=0)
        if (is_other := ~is_listed & ~np.isnan(levels)).any():
            example = level_text(criterion, levels[is_other][0])
            log.notes.append(
                f"{criterion.name!r} has levels that the problem does not list, such as {example}, "
                f"in {rows_named(column.row_numbers[is_other])}."
            )
    shown = spanning(criterion, float(np.nanmin(levels)), float(np.nanmax(levels)))
    if not is_fitted and 0 < abs(shown.best - shown.worst) < LEAST_COVER * (high - low):
        log.notes.append(
            f"The levels of {criterion.name!r} run only {_span(shown)}, "
            f"in a range {_span(criterion)}. Check their unit."
        )
