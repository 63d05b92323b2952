"""A block of a spreadsheet's cells that is pasted into a table too small for it."""

from weighup.errors import InputError
from weighup.files.editing import criteria, options
from weighup.files.editing.entries import Content
from weighup.files.limits import MOST_CRITERIA

MOST_ROWS = 1000  # in one paste; a longer table is better read from its file


def with_block(content: Content, row: int, column: int, text: str) -> Content:
    """From this cell on, where column 0 holds the options' names. The table grows to fit."""
    block = [line.split("\t") for line in text.splitlines()]
    width = column + max(map(len, block), default=0) - 1
    if len(block) > MOST_ROWS or width > MOST_CRITERIA:
        raise InputError("That is too much to paste here. Paste it on the first page, as a new decision.")
    if row >= len(options.options_of(content)):
        raise InputError("That cell is no longer there. Reload the page.")
    for _ in range(width - len(criteria.criteria_of(content))):
        content = criteria.with_criterion_added(content)
    for _ in range(row + len(block) - len(options.options_of(content))):
        content = options.with_option_added(content)
    names = list(criteria.criteria_of(content))
    for option, cells in zip(list(options.options_of(content))[row:], block, strict=False):
        placed = dict(enumerate(cells, column))
        new_name = placed.pop(0, option)
        for place, cell in placed.items():
            content = options.with_cell(content, option, names[place - 1], cell)
        if new_name != option:
            content = options.with_option_renamed(content, option, new_name)
    return content
