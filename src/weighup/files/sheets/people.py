"""A table of people: a row for each, or a row for each of their answers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from weighup.beliefs.domains import DOMAINS
from weighup.beliefs.learning import Ratings
from weighup.beliefs.priors import LevelRatings
from weighup.errors import InputError, listed, unknown
from weighup.files.cells import read_number
from weighup.files.faults import Faults
from weighup.files.sheets.choices import ROWS_TO_JUDGE, HoldsChoicesError, sign_of_choices
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.headers import HEADER_WITHIN, first_full_row
from weighup.files.sheets.level_ratings import rated_levels
from weighup.files.sheets.notation import Notation, is_blank, looks_like_level, text_of
from weighup.numerics import Array
from weighup.problem import Problem

AFFIXES = ("", "w", "weight", "swing", "u", "utility", "importance", "rating")
VALUE_COLUMNS = ("utility", "weight", "value", "rating")
SUMMARIES = ("mean", "average", "total", "sum", "sd", "median")


def _key(cell: SheetCell) -> str:
    return re.sub(r"[\s_.]+", " ", text_of(cell)).strip().casefold()


def read_people(
    grids: Iterable[SheetGrid],
    problem: Problem,
    columns: Mapping[str, str],
    by: str | None,
    decimal: str | None,
) -> Ratings:
    """`columns` names the column of each unknown whose own name is not its heading."""
    names = problem.decision.model.names
    for name in columns:
        if name not in names:
            raise InputError(f"--column: {unknown('criterion or utility', name, names)}")
    keys = [_key(columns.get(name, name)) for name in names]
    closest = (0, "", list(names))  # how many were found, where, and which were not
    unread = []
    for grid in grids:
        for header, row in enumerate(grid.rows[:HEADER_WITHIN]):
            found = _wide_columns([_key(cell) for cell in row], keys)
            if None not in found:
                used = [column for column in found if column is not None]
                _refuse_choices(grid, header, used)
                _refuse_twins(grid, header, used)
                return _checked(*_wide(grid, header, used, problem, by, decimal), grid, problem)
            if (long := _long(grid, header, keys, by, decimal)) is not None:
                return _checked(*long, grid, problem)
            missing = [name for name, column in zip(names, found, strict=True) if column is None]
            closest = max(closest, (len(names) - len(missing), grid.source, missing))
        unread.append(replace(grid, rows=grid.rows[: HEADER_WITHIN + ROWS_TO_JUDGE]))
    for grid in unread:
        if (first := first_full_row(grid)) is not None:
            _refuse_choices(grid, first, [])
    _, source, missing = closest
    raise InputError(
        f"{source or 'the table of people'}: has no column for {listed(missing)}; "
        "head each column with its name, or point to it with --column NAME=HEADING"
    )


def _refuse_choices(grid: SheetGrid, header: int, values: list[int]) -> None:
    if sign := sign_of_choices(grid, header, values):
        raise HoldsChoicesError(
            f"{grid.source}, row {header + 1}: heads a table of choices, since {sign}. Choices in a table "
            "cannot be fitted; give a row of weights or utilities for each person, or saved interviews"
        )


def _refuse_twins(grid: SheetGrid, header: int, used: list[int]) -> None:
    headings = [_key(cell) for cell in grid.rows[header]]
    for column in used:
        twins = [other for other, heading in enumerate(headings) if heading == headings[column]]
        if headings[column] and len(twins) > 1:
            raise InputError(
                f"{grid.source}, {grid.at(header, twins[1])}: {text_of(grid.rows[header][column])!r} heads "
                "an earlier column too; rename or delete the one that should not be read"
            )


def _wide_columns(headings: list[str], keys: list[str]) -> list[int | None]:
    positions = {heading: column for column, heading in reversed(list(enumerate(headings)))}
    patterns = [
        pattern for affix in AFFIXES for pattern in (f"{affix} {{}}".strip(), f"{{}} {affix}".strip())
    ]
    found = [[positions.get(pattern.format(key)) for key in keys] for pattern in patterns]
    return min(found, key=lambda columns: columns.count(None))


def _numbers(grid: SheetGrid, rows: Sequence[int], columns: list[int], decimal: str | None) -> Array:
    cells = [[grid.rows[row][column] for row in rows] for column in columns]
    values = np.full((len(rows), len(columns)), np.nan)
    faults = Faults(grid.source)
    notations = Notation.of_columns(cells, grid.separator, decimal)
    for k, (column, notation) in enumerate(zip(cells, notations, strict=True)):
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
                faults.add((), str(error), grid.at(rows[row], columns[k]))
    faults.raise_any()
    return values


def _body(grid: SheetGrid, header: int, columns: list[int]) -> list[int]:
    """The rows that hold a person's values in these columns."""
    rows = [row for row in range(header + 1, len(grid.rows)) if any(grid.rows[row][c] != "" for c in columns)]
    return [row for row in rows if grid.rows[row] != grid.rows[header] and not _is_aside(grid.rows[row])]


def _is_aside(row: list[SheetCell]) -> bool:
    """Whether it is a summary, or a note in the first column."""
    first = row[0]
    is_alone = len(row) > 1 and row.count("") == len(row) - 1
    is_note = is_alone and isinstance(first, str) and first[:1].isalpha()
    return is_note or _key(first) in SUMMARIES


def _covariate(grid: SheetGrid, header: int, rows: Sequence[int], by: str | None) -> Array | None:
    if by is None:
        return None
    headings = [_key(cell) for cell in grid.rows[header]]
    if _key(by) not in headings:
        raise InputError(f"{grid.source}: {unknown('column', by, map(text_of, grid.rows[header]))}")
    _refuse_twins(grid, header, [headings.index(_key(by))])
    cells = (grid.rows[row][headings.index(_key(by))] for row in rows)
    return np.array(["" if is_blank(cell) else text_of(cell) for cell in cells])


def _wide(
    grid: SheetGrid, header: int, columns: list[int], problem: Problem, by: str | None, decimal: str | None
) -> tuple[Ratings, Array]:
    """Also the row that each value came from."""
    rows = _body(grid, header, columns)
    values = _numbers(grid, rows, columns, decimal)
    covariate = _covariate(grid, header, rows, by)
    curves, notes = _curves(grid, header, columns, rows, problem, decimal)
    read = set(rows)
    others = [grid.rows[row][0] for row in range(header + 1, len(grid.rows)) if row not in read]
    if any(others):
        notes = (f"Left out rows that hold no person's values: {listed(filter(None, others))}.", *notes)
    origins = np.broadcast_to(np.array(rows)[:, None], values.shape)
    return Ratings(values, covariate, curves=curves, notes=notes), origins


def _curves(
    grid: SheetGrid, header: int, used: list[int], rows: list[int], problem: Problem, decimal: str | None
) -> tuple[dict[str, LevelRatings], tuple[str, ...]]:
    """The ratings of levels in the columns that are not `used` for swings, and how they were understood."""
    if not rows:
        return {}, ()
    headings = {
        column: text_of(cell).strip() for column, cell in enumerate(grid.rows[header]) if column not in used
    }
    curves = {}
    by_meaning: dict[str, list[str]] = {}
    faults = Faults(grid.source)
    for criterion, column in zip(problem.decision.model.criteria, used, strict=False):
        words = _key(grid.rows[header][column]).split()
        stems = {_key(criterion.name), " ".join(word for word in words if word not in AFFIXES)} - {""}
        with faults.at(criterion.name):
            if rated := rated_levels(criterion, stems, headings):
                ratings = _numbers(grid, rows, list(rated.columns), decimal)
                curves[criterion.name], meaning = rated.read(ratings)
                by_meaning.setdefault(meaning, []).append(criterion.name)
    faults.raise_any()
    notes = [f"Ratings were read as {meaning}: {', '.join(names)}." for meaning, names in by_meaning.items()]
    return curves, tuple(notes)


def _value_column(grid: SheetGrid, header: int, named: int, by: str | None) -> int | None:
    """The one column of numbers that are not just facts about each person, whatever it is called."""
    headings = grid.rows[header]
    rows = grid.rows[header + 1 : header + 1 + ROWS_TO_JUDGE]
    numeric = [
        column
        for column in range(1, len(headings))
        if column != named
        and not (by and _key(headings[column]) == _key(by))
        and 2 * sum(looks_like_level(row[column]) for row in rows) > sum(row[column] != "" for row in rows)
    ]
    people = len({row[0] for row in rows})
    varying = [column for column in numeric if len({(row[0], row[column]) for row in rows}) > people]
    varying = varying or numeric
    usual = [column for column in numeric if _key(headings[column]) in VALUE_COLUMNS]
    if len(varying) > 1 and not usual:
        raise InputError(
            f"{grid.source}, {grid.at(header)}: any of {listed(headings[column] for column in varying)} "
            "could hold the values; head the one that does 'value'"
        )
    return next(iter(usual or varying), None)


def _long(
    grid: SheetGrid, header: int, keys: list[str], by: str | None, decimal: str | None
) -> tuple[Ratings, Array] | None:
    """The first column names the person, another the utility or criterion, and one holds its value."""
    headings = [_key(cell) for cell in grid.rows[header]]
    index = {key: k for k, key in enumerate(keys)}
    below = grid.rows[header + 1 : header + 1 + ROWS_TO_JUDGE]
    counts = [sum(_key(row[column]) in index for row in below) for column in range(1, len(headings))]
    if not any(counts) or any(map(looks_like_level, grid.rows[header])):
        return None
    named = 1 + int(np.argmax(counts))
    if headings[named] in index or not headings[named]:
        return None
    value = _value_column(grid, header, named, by)
    if value is None:
        return None
    _refuse_twins(grid, header, [value])
    notes = [f"Read each row as one person's value, from the column {text_of(grid.rows[header][value])!r}."]
    subjects = {row: grid.rows[row][named] for row in _body(grid, header, [value])}
    if others := dict.fromkeys(subject for subject in subjects.values() if _key(subject) not in index):
        notes.append(f"Left out the rows about {listed(others)}, which the problem does not have.")
    rows = [row for row, subject in subjects.items() if _key(subject) in index]
    if not rows:
        raise InputError(
            f"{grid.source}: holds no people, since {text_of(grid.rows[header][value])!r} is blank in "
            "every row about this problem"
        )
    ids = [text_of(grid.rows[row][0]) for row in rows]
    _, firsts, person = np.unique(ids, return_index=True, return_inverse=True)
    cells = person, np.array([index[_key(subjects[row])] for row in rows])
    values = np.full((len(firsts), len(keys)), np.nan)
    values[cells] = _numbers(grid, rows, [value], decimal)[:, 0]
    origins = np.zeros(values.shape, dtype=int)
    origins[cells] = rows
    is_overwritten = origins[cells] != rows
    if is_overwritten.any():
        row = rows[int(is_overwritten.argmax())]
        raise InputError(f"{grid.source}, row {row + 1}: this person gives that value again in a later row")
    covariate = _covariate(grid, header, [rows[first] for first in firsts], by)
    return Ratings(values, covariate, notes=tuple(notes)), origins


def _checked(people: Ratings, origins: Array, grid: SheetGrid, problem: Problem) -> Ratings:
    """Without those who gave too few values. `origins` has the row that each value came from."""
    model = problem.decision.model
    domain = DOMAINS[model.ESTIMATES]
    values = people.values
    low, high = domain.rating_limits(model.ranges)
    faults = Faults(grid.source)
    for person, column in np.argwhere((values < low) | (values > high)):
        allowed = f"from {low[column]:g} to {high[column]:g}" if high[column] < np.inf else "at least 0"
        faults.add(
            (f"row {origins[person, column] + 1}", model.names[column]),
            f"is {values[person, column]:g}; expected {allowed}",
        )
    faults.raise_any()
    informative = domain.informative(values)
    if not informative.any():
        raise InputError(f"{grid.source}: holds no people")
    notes = [f"{guess.note} {guess.advice}" for guess in grid.guesses]
    if not informative.all():
        notes.append(f"Left out {np.count_nonzero(~informative):,} people who gave too few values.")
    return replace(people, notes=(*notes, *people.notes)).of(informative)
