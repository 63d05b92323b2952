"""Profiles that are added after a study: in a mapping, a problem file, a sheet or a DataFrame."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from weighup.decisions.measurements import Cell, mean_of
from weighup.errors import InputError, listed
from weighup.files.cells import read_cell
from weighup.files.changes import number_of
from weighup.files.choice_data.columns import name_of
from weighup.files.choice_data.headings import Headings, count_named
from weighup.files.choice_data.log import ReadingLog
from weighup.files.choice_data.tables import open_table
from weighup.files.objects import as_document
from weighup.files.paths import checked_path
from weighup.files.problems import file_draft
from weighup.files.reading import Reading
from weighup.files.sheets.frames import has_names
from weighup.files.sheets.notation import Notation
from weighup.files.statements import check_scale, read_level
from weighup.populations.account import Shares
from weighup.populations.table_fit import TableFit
from weighup.problem import TableProblem
from weighup.values.criteria import Criterion

MOST_PROFILES = 200  # each is valued for every person in every draw
DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json")


def shares_of(fit: TableFit, source: Any, with_options: bool) -> Shares:
    """The share who would prefer each profile. `with_options` lets the problem's own compete too."""
    criteria = fit.worths.values.criteria
    written = written_profiles(source, criteria)
    try:
        if len(written) > MOST_PROFILES:
            raise InputError(f"there are {len(written):,} profiles; the limit is {MOST_PROFILES}")
        profiles = _options(fit) if with_options else {}
        if repeated := [name for name in written if name in profiles]:
            raise InputError(
                f"the problem has an option {repeated[0]!r} already; give the profile another name"
            )
        profiles |= {str(name): _profile(name, row, criteria) for name, row in written.items()}
        if len(profiles) < 2:
            raise InputError(f"shares need two or more profiles to choose between, not {len(profiles)}")
        return fit.profile_shares(profiles)
    except InputError as error:
        raise InputError(
            f"{source}: {error}" if isinstance(source, str | os.PathLike) else str(error)
        ) from None


def _options(fit: TableFit) -> dict[str, Sequence[Cell]]:
    assert isinstance(fit.panel.problem, TableProblem)
    table = fit.panel.problem.decision
    return dict(zip(table.options, zip(*table.columns, strict=True), strict=True))


def written_profiles(source: Any, criteria: Sequence[Criterion]) -> Mapping[str, Any]:
    """By name, with their levels not yet read."""
    if isinstance(source, Mapping):
        return dict(as_document(source))
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        return _rows(source.reset_index() if has_names(source) else source, criteria)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected profiles in a mapping, a file or a DataFrame, found {source!r:.60}")
    path = checked_path(source)
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        return _rows(path, criteria)
    # The file need not be a whole problem, so only faults that leave it with no content count.
    draft = file_draft(path, Reading())
    if not draft.content:
        draft.accepted()
    options = draft.content.get("options") if isinstance(draft.content, Mapping) else None
    if not isinstance(options, Mapping):
        raise InputError(f"{path}: expected the profiles under 'options', as in a problem file")
    return options


def _rows(source: Any, criteria: Sequence[Criterion]) -> dict[str, dict[str, str]]:
    """A row for each profile, named by the first column that is no criterion's."""
    names = [criterion.name for criterion in criteria]
    table = open_table(source, partial(count_named, stems=names), None, None)
    headings = Headings(table.columns, {}, ReadingLog(table.source))
    columns = {name: column for name in names if (column := headings.find(name))}
    if missing := [name for name in names if name not in columns]:
        raise InputError(f"{table.source}: has no column for {listed(missing)} among {listed(headings.all)}")
    naming = next((column for column in table.columns if column not in columns.values()), None)
    numbers = [[] if each.labels else columns[each.name].cells for each in criteria]
    notations = Notation.of_columns(numbers, table.separator, None)
    rows: dict[str, dict[str, str]] = {}
    for row in range(len(table.row_numbers)):
        where = f"{table.source}, row {table.row_numbers[row] + 1}"
        name = (name_of(naming.cell(row)) if naming else "") or f"Profile {row + 1}"
        if name in rows:
            raise InputError(f"{where}: an earlier profile is called {name!r} too")
        rows[name] = {}
        for criterion, notation in zip(criteria, notations, strict=True):
            cell = columns[criterion.name].cell(row)
            try:
                rows[name][criterion.name] = name_of(cell) if criterion.labels else notation.plain(cell)[0]
            except InputError as error:
                raise InputError(f"{where}, {criterion.name!r}: {error}") from None
    return rows


def _profile(name: str, row: Any, criteria: Sequence[Criterion]) -> list[Cell]:
    if not isinstance(row, Mapping):
        raise InputError(f"{name!r}: expected 'criterion: level' entries, found {row!r:.60}")
    cells: dict[int, Cell] = {}
    for key, written in row.items():
        try:
            number = number_of(key, criteria)
            cells[number] = _cell(written, criteria[number])
        except InputError as error:
            raise InputError(f"{name!r}, {key!r}: {error}") from None
    if missing := [each.name for number, each in enumerate(criteria) if number not in cells]:
        raise InputError(f"{name!r} has no level for {listed(missing)}")
    return [cells[number] for number in range(len(criteria))]


def _cell(written: Any, criterion: Criterion) -> Cell:
    if criterion.labels:
        return read_level(written, criterion)
    cell, is_percent, _ = read_cell(written, criterion.unit)
    check_scale(mean_of(cell), is_percent, criterion)
    return cell
