"""Whether a table's options are its rows or, as in most tenders, its columns."""

from dataclasses import replace

import numpy as np

from weighup.files.guesses import Doubt, Ruling, settled
from weighup.files.reading import Reading, folded
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.headers import ROWS_TO_JUDGE, headed
from weighup.files.sheets.notation import rough_figure, rough_number
from weighup.files.sheets.numbers import is_a_whole
from weighup.files.sheets.words import CRITERIA_HEADINGS, WEIGHTS, is_direction_row, word_in
from weighup.guesses import Guess

LIKE_IN_SIZE = 5  # how many times more the sizes of numbers vary down the columns than along the rows


def upright(table: SheetGrid, reading: Reading) -> SheetGrid:
    """With options in rows. `table` starts with its header."""
    is_transposed: object = reading.transpose
    if is_transposed is None and (sign := _sign_of_options_in_columns(table, reading)):
        choices: dict[Ruling, str] = {True: "The options are the columns", False: "They are the rows"}
        question = f"are the options in columns? It looks so, since {sign}."
        is_transposed = settled(Doubt.about("transpose", table.at(0), question, choices), reading)
    if not is_transposed:
        return table
    alone = [number for number, row in enumerate(table.rows) if number and len(row) - row.count("") == 1]
    for row in alone:
        text = next(cell for cell in table.rows[row] if cell != "")
        table = table.noting(
            Guess(f"Left out {table.at(row)} ({text!r:.40})", table.at(row), "it has no levels")
        )
    kept = [row for row in range(len(table.rows)) if row not in alone]
    turned = table.part(kept, range(len(table.column_numbers))).transposed().trimmed()
    return headed(turned, replace(reading, header=None))


def _sign_of_options_in_columns(table: SheetGrid, reading: Reading) -> str | None:
    header, *body = table.rows[:ROWS_TO_JUDGE]
    named = set(map(word_in, reading.criteria_named))
    if named & set(map(word_in, header)) or any(map(is_direction_row, table.rows[1:])) or len(body) < 2:
        return None
    columns = list(zip(*body, strict=True))
    for number, (heading, cells) in enumerate(zip(header, columns, strict=True)):
        where = table.at(column=number)
        if named & set(map(word_in, cells)):
            return f"{where} names the criteria"
        if cells.count("") * 2 < len(cells) and is_direction_row(("direction", *cells)):
            return f"{where} holds directions"
        if WEIGHTS.fullmatch(word_in(heading)) and _are_weights(cells):
            return f"{where} holds weights"
    if any(folded(heading) in CRITERIA_HEADINGS for heading in header):
        return "one column is headed as criteria"
    return "its numbers are alike in size along each row" if _rows_are_alike(columns) else None


def _are_weights(cells: tuple[SheetCell, ...]) -> bool:
    """A last one may be their total."""
    figures = [figure for figure in map(rough_figure, cells) if not np.isnan(figure.number)]
    return is_a_whole(figures) or (len(figures) > 2 and is_a_whole(figures[:-1]) and is_a_whole(figures[-1:]))


def _rows_are_alike(columns: list[tuple[SheetCell, ...]]) -> bool:
    """A price, a wait and a score differ in size, but several options' prices do not."""
    numbers = np.abs([[rough_number(cell) for cell in cells] for cells in columns])
    numbers = numbers[2 * (numbers > 0).sum(axis=1) > numbers.shape[1]]
    sizes = np.log10(numbers[:, (numbers > 0).all(axis=0)])
    if min(sizes.shape) < 2:
        return False
    return bool(sizes.std(axis=1).mean() > max(0.5, LIKE_IN_SIZE * sizes.std(axis=0).mean()))
