"""Reads a choice experiment, in whichever layout it comes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from weighup.errors import InputError, listed, unknown
from weighup.files.choice_data.alternatives import AlternativeRows, in_task
from weighup.files.choice_data.columns import CodedColumn
from weighup.files.choice_data.headings import USUAL, Headings, Roles, count_named
from weighup.files.choice_data.joining import joined
from weighup.files.choice_data.levels import blanks_in, read_levels
from weighup.files.choice_data.log import ReadingLog
from weighup.files.choice_data.long import read_long
from weighup.files.choice_data.tables import open_table
from weighup.files.choice_data.tasks import arranged, check_blanks, check_opt_outs, check_tasks, check_varies
from weighup.files.choice_data.wide import read_wide
from weighup.files.sheets.notation import Notation, is_blank
from weighup.numerics import Array
from weighup.populations.experiment import Experiment
from weighup.values.criteria import Criterion

__all__ = ["joined", "read_experiment"]


def read_experiment(
    source: Any,
    criteria: Sequence[Criterion],
    *,
    by: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    fitted: Experiment | None = None,
) -> Experiment:
    """The choices in a CSV file, a workbook or a DataFrame.

    `by` names covariates. `columns` gives the heading of a role (person, task, option, chosen, available,
    opt-out), a criterion or a covariate; for a wide file, a criterion's heading without the alternative.
    With `fitted`, the tasks are to be predicted: any choices are ignored, and the criteria and covariates
    are those of the fitted experiment.
    """
    if fitted:
        criteria = fitted.criteria
        by = tuple(fitted.covariates)
    if decimal not in (None, ".", ","):
        raise InputError(f"--decimal is {decimal!r}; expected '.' or ','")
    stated = dict(columns or {})
    names = [criterion.name for criterion in criteria]
    known = [*USUAL, *names, *by]
    for name in stated:
        if name not in known:
            raise InputError(f"--column: {unknown('role or criterion', name, known)}")
    stems = {name: stated.get(name, name) for name in names}
    table = open_table(source, partial(count_named, stems=list(stems.values())), sheet, encoding)
    log = ReadingLog(table.source)
    log.notes += table.notes
    stated_roles = {role: heading for role, heading in stated.items() if role in USUAL and role not in names}
    headings = Headings(table.columns, stated_roles, log)
    covariates = _covariates(headings, {name: stated.get(name, name) for name in by}, fitted, log)
    layout = _layout(headings, stems, covariates, criteria, fitted, log)
    check_tasks(layout, fitted is None, log)
    ranged, levels = _levels(layout, criteria, table.separator, decimal, fitted is not None, log)
    log.raise_any()
    if fitted:
        check_opt_outs(layout.alternatives, fitted, log)
    else:
        for criterion, own in zip(ranged, levels.T, strict=True):
            check_varies(layout, criterion, own, log)
    return arranged(layout, ranged, levels, fitted, log)


def _covariates(
    headings: Headings, wanted: Mapping[str, str], fitted: Experiment | None, log: ReadingLog
) -> dict[str, CodedColumn]:
    found = {}
    for name, heading in wanted.items():
        if column := headings.find(heading):
            found[name] = column
        elif not fitted:
            log.refuse(f"--by: {unknown('column', heading, headings.all)}")
    headings.take(*found.values())
    return found


def _layout(
    headings: Headings,
    stems: Mapping[str, str],
    covariates: Mapping[str, CodedColumn],
    criteria: Sequence[Criterion],
    fitted: Experiment | None,
    log: ReadingLog,
) -> AlternativeRows:
    """Long if each criterion has one column, and wide if each has one for every alternative."""
    levels = {name: column for name, stem in stems.items() if (column := headings.find(stem))}
    if len(set(levels.values())) < len(levels):
        shared = [name for name, column in levels.items() if list(levels.values()).count(column) > 1]
        log.refuse(
            f"{listed(shared)} would be read from one column; give each its own with --column NAME=HEADING"
        )
    if len(levels) == len(stems):
        headings.take(*levels.values())
        roles = _roles(headings, log, is_wide=False)
        if not (roles.chosen or fitted):
            log.refuse(
                "has no column that says what was chosen; head it 'chosen', or give --column chosen=HEADING"
            )
        return read_long(roles, levels, covariates, criteria, fitted, log)
    tagged = headings.tagged(stems)
    if not all(tagged.values()):
        wide = [name for name, columns in tagged.items() if len(columns) > 1]
        found = wide if len(wide) > len(levels) else list(levels)
        missing = [stem for name, stem in stems.items() if name not in found]
        log.refuse(
            f"has no column for {listed(missing)} among {listed(headings.all)}; head each column with its "
            "criterion's name, or give --column NAME=HEADING"
        )
    headings.take(*(column for columns in tagged.values() for column in columns.values()))
    roles = _roles(headings, log, is_wide=True)
    return read_wide(headings, roles, tagged, covariates, criteria, fitted, log)


def _roles(headings: Headings, log: ReadingLog, is_wide: bool) -> Roles:
    roles = headings.roles(is_wide)
    for column in filter(None, (roles.person, roles.task)):
        log.in_column(column, column.each(is_blank), "is blank; fill it in on every row")
    log.raise_any()
    return roles


def _levels(
    layout: AlternativeRows,
    criteria: Sequence[Criterion],
    separator: str,
    decimal: str | None,
    is_fitted: bool,
    log: ReadingLog,
) -> tuple[list[Criterion], Array]:
    """The criteria with their ranges, and the levels as (alternatives, criteria)."""
    shown = layout.alternatives
    rows = {each.name: ~shown.is_opt_out & ~blanks_in(shown.levels[each.name], each) for each in criteria}
    columns = [shown.levels[name].take(has_level) for name, has_level in rows.items()]
    numbers = [[] if each.labels else column.cells for each, column in zip(criteria, columns, strict=True)]
    notations = Notation.of_columns(numbers, separator, decimal)
    ranged = []
    levels = np.full((len(shown.task), len(criteria)), np.nan)
    for index, criterion in enumerate(criteria):
        check_blanks(shown, criterion, log)
        with_range, own = read_levels(columns[index], criterion, notations[index], is_fitted, log)
        levels[rows[criterion.name], index] = own
        ranged.append(with_range)
    has_any_level = np.any(list(rows.values()), axis=0)
    is_bare = ~shown.is_opt_out & (in_task(shown.task, has_any_level) == 0)
    log.in_rows(shown.row_numbers[is_bare], "this task shows no levels")
    return ranged, levels
