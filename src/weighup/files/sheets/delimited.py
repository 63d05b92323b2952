"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from weighup.errors import InputError
from weighup.files.limits import MOST_SHEET_CELLS, MOST_SHEET_ROWS
from weighup.files.sheets.columns import NAME_HEADINGS
from weighup.files.sheets.grids import SheetGrid, grid_of
from weighup.files.sheets.notation import looks_like_level
from weighup.files.storage import read_text_guessing
from weighup.guesses import At, Guess

SEPARATORS = [",", ";", "\t", "|"]
SPLIT_THOUSANDS = re.compile(r"\D*\d{1,3},\d{3}(?:\.\d+)?\D*")
TAB_SUFFIXES = (".tsv", ".tab")
SAMPLE_LENGTH = 6000  # characters that the separator is told from, since the detector is slow
SAMPLE_LINES = 25


def delimited_grid(path: Path, encoding: str | None) -> SheetGrid:
    text, guesses = read_text_guessing(path, encoding)
    _check_size(text, str(path))
    separator, rows = delimited_rows(text, path)
    grid = grid_of_rows(list(rows), text, path, separator)
    return replace(grid, guesses=(*guesses, *grid.guesses))


def delimited_rows(text: str, path: Path) -> tuple[str, Iterator[list[str]]]:
    """The separator, and the rows one at a time."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{path}, line {line}: holds a NUL character, so it is not plain text")
    if stated := re.match(r'"?sep=(.)"?(?=\r|\n)', text):
        return stated[1], _rows(text[stated.end() :], path, stated[1])
    separator = "\t" if path.suffix.lower() in TAB_SUFFIXES and "\t" in text else _separator(text)
    return separator, _rows(text, path, separator)


def grid_of_rows(rows: list[list[str]], text: str, path: Path, separator: str) -> SheetGrid:
    """All the rows of a text, or its first ones."""
    guesses = []
    if _lacks_first_heading(rows, text, separator):
        rows[0].insert(0, "")
        why = "the header is one cell shorter than every row, as R writes it"
        guesses.append(
            Guess("The headings are moved one column right", At(0), why, "To change that, add a heading.")
        )
    return replace(grid_of(str(path), rows), separator=separator, guesses=tuple(guesses))


def _rows(text: str, path: Path, separator: str) -> Iterator[list[str]]:
    # A StringIO would take four bytes for each character.
    data = io.BytesIO(text.encode(errors="surrogatepass"))
    with io.TextIOWrapper(data, encoding="utf-8", errors="surrogatepass") as lines:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            yield from reader
        except (csv.Error, ValueError) as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _check_size(text: str, source: str) -> None:
    if sum(map(text.count, (*SEPARATORS, "\n"))) > 2 * MOST_SHEET_CELLS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_CELLS:,} cells")
    if max(text.count("\n"), text.count("\r")) > MOST_SHEET_ROWS:
        raise InputError(f"{source}: more than the limit of {MOST_SHEET_ROWS:,} rows")


def _separator(text: str) -> str:
    from clevercsv import Detector

    # Titles and notes stand apart from the table, and would only confuse the detector.
    lines = text[:SAMPLE_LENGTH].splitlines()[:SAMPLE_LINES]
    lines = [line for line in lines if any(separator in line for separator in SEPARATORS)]
    if len(text) > SAMPLE_LENGTH and len(lines) > 1:
        lines.pop()  # it may be cut short
    sample = "\n".join(lines)
    dialect = Detector().detect(sample, delimiters=SEPARATORS, method="consistency") if sample else None
    return (dialect and dialect.delimiter) or ","


def _lacks_first_heading(rows: list[list[str]], text: str, separator: str) -> bool:
    """A last column of remarks may have no heading either, but R would have quoted the others."""
    body = [row for row in rows[1:] if row]
    if not body or not rows[0][1:] or not rows[0][0] or {len(row) for row in body} != {len(rows[0]) + 1}:
        return False
    if not all(row[-1] for row in body) or len({row[0] for row in body}) < len(body):
        return False
    if text.startswith('"'):
        return True
    ends_in_levels = all(looks_like_level(row[-1].strip()) for row in body[:100])
    return ends_in_levels and not (separator == "," and _has_stray_commas(rows[0], body[:100]))


def _has_stray_commas(header: list[str], body: list[list[str]]) -> bool:
    """Whether each row may as well be a cell too long, from a comma in a number such as 1,200."""
    heads_names = header[0].strip().casefold() in NAME_HEADINGS and looks_like_level(body[0][1].strip())
    return heads_names or any(
        all(SPLIT_THOUSANDS.fullmatch(f"{row[column]},{row[column + 1]}") for row in body)
        for column in range(1, len(header))
    )
