"""Columns of yes and no."""

from weighup.files.choice_data.columns import MARKS, CodedColumn, folded_name
from weighup.files.choice_data.log import ReadingLog
from weighup.files.sheets.notation import is_blank, text_of
from weighup.numerics import Array


def read_marks(column: CodedColumn, log: ReadingLog, blank_is_no: bool = True) -> Array:
    """(rows,): whether each says yes."""
    is_known = column.each(lambda cell: folded_name(cell) in MARKS or (blank_is_no and is_blank(cell)))
    log.in_cells(
        column,
        ~is_known,
        lambda cell: f"expected 1 or 0, TRUE or FALSE, or yes or no, found {text_of(cell)!r:.60}",
    )
    return column.each(lambda cell: MARKS.get(folded_name(cell), False))
