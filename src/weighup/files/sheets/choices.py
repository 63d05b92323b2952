"""Tells a table of people's choices from a table of their values, whose columns it may share."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from weighup.errors import InputError
from weighup.files.sheets.grids import SheetCell, SheetGrid
from weighup.files.sheets.notation import text_of

ROWS_TO_JUDGE = 500  # the first show the pattern, so a long sheet costs no more
FEWEST_TASKS = 5  # fewer could have one chosen row each by chance
CHOICE_WORDS = {
    *("choice", "choices", "chosen", "chose", "choose", "selected", "selection", "pick", "picked"),
    *("preferred", "preference", "response", "answer", "winner", "won", "decision", "bought", "y"),
}
TASK_WORDS = {"task", "question", "set", "scenario", "trial", "situation", "card", "ques", "qes", "chid"}
PERSON_WORDS = {"id", "person", "respondent", "resp", "participant", "subject", "individual", "pid", "case"}
OPTION_WORDS = {"option", "alternative", "alt", "profile", "concept"}
SIDES = (("a", "b"), ("1", "2"), ("left", "right"))
MARKS = {"1": True, "yes": True, "true": True, "x": True, "0": False, "no": False, "false": False, "": False}


class HoldsChoicesError(InputError):
    """A table of choices stands where people's values were expected. `read_experiment` reads it."""


def sign_of_choices(grid: SheetGrid, header: int, values: Sequence[int]) -> str | None:
    """What shows that the rows below this header are choices, if anything does.

    `values` are the columns that would be read as people's values.
    """
    headings = [text_of(cell) for cell in grid.rows[header]]
    rows = [row for row in grid.rows[header + 1 : header + 1 + ROWS_TO_JUDGE] if any(c != "" for c in row)]
    others = {
        heading: [row[column] for row in rows]
        for column, heading in enumerate(headings)
        if column not in values and rows
    }

    def headed(words: set[str]) -> list[str]:
        return [heading for heading in others if words.intersection(_words(heading))]

    def repeats(heading: str) -> bool:
        return 2 * len(set(others[heading])) <= len(rows) + 1

    # A person's values take one row, where a column such as "Choice" is only a fact about them.
    people = headed(PERSON_WORDS)
    has_row_for_each = bool(people) and not any(map(repeats, people))
    has_tasks = not has_row_for_each and any(map(repeats, headed(TASK_WORDS)))
    chosen = [heading for heading in headed(CHOICE_WORDS) if heading not in people]
    if chosen and (has_tasks or any(map(repeats, people)) or _has_sides(headings)):
        return f"{chosen[0]!r} says what was chosen"
    if has_tasks and (options := list(filter(repeats, headed(OPTION_WORDS)))):
        return f"{options[0]!r} numbers the options that were shown"
    for heading, cells in others.items():
        marks = [MARKS.get(text_of(cell).casefold()) for cell in cells]
        if None not in marks and any(_one_in_each(marks, keys) for keys in others.values()):
            return f"{heading!r} marks one row in each set"
    return None


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def _has_sides(headings: Sequence[str]) -> bool:
    """Whether some headings come once for each side of a choice, as `a_price` and `b_price` do."""
    marks: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for words in map(_words, headings):
        for place, word in enumerate(words):
            marks[(*words[:place], *words[place + 1 :])].add(word)
    for sides in SIDES:
        paired = [stem for stem, found in marks.items() if stem and found.issuperset(sides)]
        if len(paired) >= 2:
            return True
    return False


def _one_in_each(marks: Sequence[bool | None], keys: Sequence[SheetCell]) -> bool:
    """Whether each run of equal keys has one marked row among several. The last may have been cut short."""
    runs = []
    for _, run in groupby(zip(keys, marks, strict=True), key=itemgetter(0)):
        runs.append(Counter(mark for _, mark in run))
    return len(runs) > FEWEST_TASKS and all(run[True] == 1 and run[False] for run in runs[:-1])
