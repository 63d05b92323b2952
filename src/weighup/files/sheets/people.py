"""A table of people: a row for each, or a row for each of their answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weighup.errors import InputError, listed, unknown
from weighup.files.cells import read_number
from weighup.files.faults import Faults
from weighup.files.sheets.grids import Cell, Grid
from weighup.files.sheets.notation import Notation, is_blank, text_of
from weighup.numerics import Array
from weighup.problem import Problem

HEADER_WITHIN = 100  # rows
AFFIXES = ("", "w", "weight", "swing", "u", "utility", "importance", "rating")
VALUE_COLUMNS = ("utility", "weight", "value", "rating")


@dataclass(frozen=True, eq=False)
class People:
    values: Array  # (people, unknowns), NaN for a gap
    levels: Array | None = None  # of a covariate, as text


def _key(cell: Cell) -> str:
    return re.sub(r"[\s_.]+", " ", text_of(cell)).strip().casefold()


def read_people(
    grids: Iterable[Grid], problem: Problem, columns: Mapping[str, str], by: str | None, decimal: str | None
) -> People:
    """`columns` names the column of each unknown whose own name is not its heading."""
    names = problem.decision.unknowns
    for name in columns.keys() - set(names):
        raise InputError(f"--column: {unknown('criterion or utility', name, names)}")
    keys, closest = [_key(columns.get(name, name)) for name in names], (0, "", list(names))
    for grid in grids:
        for header, row in enumerate(grid.rows[:HEADER_WITHIN]):
            found = _wide_columns([_key(cell) for cell in row], keys)
            if None not in found:
                return _checked(
                    _wide(grid, header, [c for c in found if c is not None], by, decimal), grid, problem
                )
            if (people := _long(grid, header, keys, by, decimal)) is not None:
                return _checked(people, grid, problem)
            missing = [name for name, column in zip(names, found, strict=True) if column is None]
            closest = max(closest, (len(names) - len(missing), grid.source, missing))
    raise InputError(
        f"{closest[1] or 'the table of people'}: has no column for {listed(closest[2])}; "
        "head each column with its name, or point to it with --column NAME=HEADING"
    )


def _wide_columns(headings: list[str], keys: list[str]) -> list[int | None]:
    positions = {heading: column for column, heading in reversed(list(enumerate(headings)))}
    patterns = [
        pattern for affix in AFFIXES for pattern in (f"{affix} {{}}".strip(), f"{{}} {affix}".strip())
    ]
    found = [[positions.get(pattern.format(key)) for key in keys] for pattern in patterns]
    return min(found, key=lambda columns: columns.count(None))


def _numbers(grid: Grid, rows: Sequence[int], columns: list[int], decimal: str | None) -> Array:
    cells = [[grid.rows[row][column] for row in rows] for column in columns]
    values = np.full((len(rows), len(columns)), np.nan)
    faults = Faults(grid.source)
    for k, (column, notation) in enumerate(
        zip(cells, Notation.of_columns(cells, grid.separator, decimal), strict=True)
    ):
        try:
            if notation.decimal == ".":
                values[:, k] = [np.nan if cell == "" else float(cell) for cell in column]
                if not np.isinf(values[:, k]).any():
                    continue
        except ValueError:
            pass  # some cell needs more than Python's own reading
        for row, cell in enumerate(column):
            try:
                values[row, k] = np.nan if is_blank(cell) else read_number(notation.plain(cell)[0])
            except InputError as error:
                faults.add((grid.place(rows[row], columns[k]),), str(error))
    faults.raise_any()
    return values


def _body(grid: Grid, header: int, columns: list[int]) -> list[int]:
    """A note in the first column, below the table, is no person."""
    rows = [row for row in range(header + 1, len(grid.rows)) if any(grid.rows[row][c] != "" for c in columns)]
    return [
        row
        for row in rows
        if grid.rows[row] != grid.rows[header]
        and not (
            isinstance(first := grid.rows[row][0], str)
            and first[:1].isalpha()
            and len(grid.rows[row]) > 1
            and not any(cell != "" for cell in grid.rows[row][1:])
        )
        and _key(first) not in ("mean", "average", "total", "sum", "sd", "median")
    ]


def _levels(grid: Grid, header: int, rows: Sequence[int], by: str | None) -> Array | None:
    if by is None:
        return None
    headings = [_key(cell) for cell in grid.rows[header]]
    if _key(by) not in headings:
        raise InputError(f"{grid.source}: {unknown('column', by, map(text_of, grid.rows[header]))}")
    cells = (grid.rows[row][headings.index(_key(by))] for row in rows)
    return np.array(["" if is_blank(cell) else text_of(cell) for cell in cells])


def _wide(
    grid: Grid, header: int, columns: list[int], by: str | None, decimal: str | None
) -> tuple[People, Array]:
    """Also the row that each value came from."""
    rows = _body(grid, header, columns)
    values = _numbers(grid, rows, columns, decimal)
    return People(values, _levels(grid, header, rows, by)), np.broadcast_to(
        np.array(rows)[:, None], values.shape
    )


def _long(
    grid: Grid, header: int, keys: list[str], by: str | None, decimal: str | None
) -> tuple[People, Array] | None:
    """The first column names the person, another the utility or criterion, and one holds its value."""
    headings, index = [_key(cell) for cell in grid.rows[header]], {key: k for k, key in enumerate(keys)}
    value = next((headings.index(name) for name in VALUE_COLUMNS if name in headings[1:]), None)
    if value is None:
        return None
    rows = _body(grid, header, [value])
    counts = [
        sum(_key(grid.rows[row][column]) in index for row in rows[:2000]) for column in range(len(headings))
    ]
    if not max(counts[1:]):
        return None
    named = 1 + int(np.argmax(counts[1:]))
    rows = [row for row in rows if _key(grid.rows[row][named]) in index]
    _, firsts, person = np.unique(
        [text_of(grid.rows[row][0]) for row in rows], return_index=True, return_inverse=True
    )
    cells = person, np.array([index[_key(grid.rows[row][named])] for row in rows])
    values, origins = np.full((len(firsts), len(keys)), np.nan), np.zeros((len(firsts), len(keys)), dtype=int)
    values[cells], origins[cells] = _numbers(grid, rows, [value], decimal)[:, 0], rows
    for row in np.array(rows)[origins[cells] != rows][:1]:
        raise InputError(f"{grid.source}, row {row + 1}: this person gives that value again in a later row")
    return People(values, _levels(grid, header, [rows[first] for first in firsts], by)), origins


def _checked(found: tuple[People, Array], grid: Grid, problem: Problem) -> People:
    (people, origins), weights = found, problem.UNKNOWNS == "weights"
    values, names = people.values, problem.decision.unknowns
    low, high = (
        np.array([np.zeros(len(names)), np.full(len(names), np.inf)]) if weights else problem.decision.ranges
    )
    faults = Faults(grid.source)
    for person, column in np.argwhere((values < low) | (values > high)):
        allowed = "at least 0" if weights else f"from {low[column]:g} to {high[column]:g}"
        faults.add(
            (f"row {origins[person, column] + 1}", names[column]),
            f"is {values[person, column]:g}; expected {allowed}",
        )
    faults.raise_any()
    seen = (~np.isnan(values)).sum(axis=1)
    telling = (seen > 1) & (np.nansum(values, axis=1) > 0) if weights else seen > 0
    if not telling.any():
        raise InputError(f"{grid.source}: holds no people")
    return People(values[telling], None if people.levels is None else people.levels[telling])
