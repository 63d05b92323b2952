"""A header's upper row, as the branches of a value tree."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby, pairwise

from weighup.errors import InputError
from weighup.files.guesses import Guess, setting
from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import text_of
from weighup.files.sheets.sheet import Sheet
from weighup.files.sheets.words import PARTS, word_in

MOST_NAMED = 8  # branches in a guess


def repeats_a_heading(row: list[SheetCell]) -> bool:
    """As an upper row does where its cells are not merged."""
    return any(left == right != "" for left, right in pairwise(row))


def groups_of(upper: list[SheetCell], lower: list[SheetCell]) -> list[str]:
    """The heading over each column, or the empty string. A merged cell has its text at its left end."""
    is_merged = not repeats_a_heading(upper)
    groups = []
    group = ""
    for column, (above, own) in enumerate(zip(map(text_of, upper), map(text_of, lower), strict=True)):
        is_title = not column and is_merged
        if above and (not own or is_title or word_in(above) in PARTS):
            group = ""  # it is the column's own heading, the table's title, or a direction
        elif above or not is_merged:
            group = " ".join(above.split())
        groups.append(group)
    return groups


def branches_above(sheet: Sheet, columns: Mapping[str, int]) -> dict[str, tuple[str, ...]]:
    """The branch that holds each criterion, if any does. `columns` says where the criteria are."""
    grid = sheet.grid
    is_wanted = sheet.reading.tree
    groups = {name: grid.groups.get(grid.column_numbers[column], "") for name, column in columns.items()}
    sizes = Counter(filter(None, groups.values()))
    runs = [group for group, _ in groupby(groups.values()) if group]
    # Headings that come back, such as Benefit, Cost, Benefit, say what kind each column is.
    looks_like_tree = len(runs) == len(sizes) and 1 < max(sizes.values(), default=0) < len(columns)
    if is_wanted and not sizes:
        raise InputError("--tree does not apply, since no row of branches was found above the criteria")
    if is_wanted is False or not (is_wanted or looks_like_tree):
        return {}
    above: dict[str, tuple[str, ...]] = {
        name: (f"{group} (all)" if group in columns else group,)
        for name, group in groups.items()
        if group and (group != name or sizes[group] > 1)
    }
    if not is_wanted:
        what = f"Read the upper headings as branches of a value tree ({_outline(above)})"
        why = "each stands over its criteria, which then share one weight"
        sheet.guesses.append(Guess(what, grid.at(0), why, (setting("tree", False),)))
    return above


def _outline(above: Mapping[str, tuple[str, ...]]) -> str:
    """Each branch's ends, which is where a blank cell can mislead."""
    spans = []
    for (branch,), run in groupby(above, key=above.__getitem__):
        first, *others = run
        spans.append(f"{branch}: {first} to {others[-1]}" if others else f"{branch}: {first}")
    more = [f"{len(spans) - MOST_NAMED} more"] if len(spans) > MOST_NAMED else []
    return "; ".join([*spans[:MOST_NAMED], *more])
