"""The wide layout: a row for each task, and columns for each alternative."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from weighup.errors import listed
from weighup.files.choice_data.alternatives import (
    UNDECIDED,
    AlternativeRows,
    Alternatives,
    in_task,
    ranks_in,
    undecided,
)
from weighup.files.choice_data.columns import CodedColumn, folded_name, interleaved, name_of
from weighup.files.choice_data.headings import USUAL, Headings, Roles, key_of, tag_of, words_of
from weighup.files.choice_data.log import ReadingLog
from weighup.files.choice_data.marks import read_marks
from weighup.files.choice_data.opt_outs import find_opt_outs, names_opt_out, opt_outs_of, without_levels
from weighup.files.limits import MOST_ALTERNATIVES, MOST_CHOICE_ROWS
from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import is_blank
from weighup.numerics import Array
from weighup.populations.experiment import ABSENT, Experiment
from weighup.values.criteria import Criterion

Tagged = Mapping[str, CodedColumn]  # by alternative
UNKNOWN = -2  # a choice that names no alternative


def read_wide(
    headings: Headings,
    roles: Roles,
    tagged: Mapping[str, Tagged],
    covariates: Mapping[str, CodedColumn],
    criteria: Sequence[Criterion],
    fitted: Experiment | None,
    log: ReadingLog,
) -> AlternativeRows:
    """`tagged` has each criterion's columns."""
    availability = _marks_by_tag(headings, "available")
    marks = {} if roles.chosen or fitted else _marks_by_tag(headings, "chosen")
    tags = _tags(tagged, roles.chosen, availability, log)
    like = next(iter(tagged.values()))[tags[0]]
    _check_repeats(roles, log)
    choice = np.full(len(like.codes), ABSENT)
    if fitted:
        tags += _fitted_opt_out(fitted, tags, log)
    elif roles.chosen:
        is_whole = all(len(columns) == len(tags) for columns in tagged.values())
        tags, choice = _choices(roles.chosen, tags, is_whole, log)
    elif all(key_of(tag) in marks for tag in tags):
        tags += [tag for tag in marks if names_opt_out(tag) and tag not in map(key_of, tags)]
    else:
        log.refuse(
            "has no column that says what was chosen; head it 'chosen', or give --column chosen=HEADING"
        )
    if len(tags) > MOST_ALTERNATIVES:
        log.refuse(f"has columns for {len(tags)} alternatives; the limit is {MOST_ALTERNATIVES}")
    if len(tags) * len(choice) > MOST_CHOICE_ROWS:
        log.refuse(f"shows more than the limit of {MOST_CHOICE_ROWS:,} alternatives in all")

    def stacked(columns: Tagged, filler: str) -> CodedColumn:
        missing = replace(like, cells=[filler], codes=np.zeros_like(like.codes))
        by_key = {key_of(tag): column for tag, column in columns.items()}
        return interleaved([by_key.get(key_of(tag), missing) for tag in tags])

    task = np.repeat(np.arange(len(choice)), len(tags))
    place = np.tile(np.arange(len(tags)), len(choice))
    row_numbers = like.row_numbers[task]
    option = CodedColumn("option", tags, place, row_numbers, like.column_numbers[task])
    levels = {name: stacked(columns, "") for name, columns in tagged.items()}
    is_chosen = read_marks(stacked(marks, "0"), log) if marks else place == choice[task]
    is_available = read_marks(stacked(availability, "1"), log, blank_is_no=False)
    log.raise_any()

    is_all_blank = without_levels(levels, criteria)
    is_unlisted = option.each(lambda tag: all(tag not in columns for columns in tagged.values()))
    is_known = option.each(lambda tag: names_opt_out(tag) or tag in opt_outs_of(fitted))
    is_ever_chosen = np.bincount(place, is_chosen)[place] > 0
    # Columns that are always blank, and never chosen, are only room for a larger task.
    is_spare = (np.bincount(place, ~is_all_blank)[place] == 0) & ~is_ever_chosen & ~is_known
    is_opt_out = np.zeros(len(task), dtype=bool)
    is_opt_out[~is_spare] = find_opt_outs(
        option.take(~is_spare),
        {name: column.take(~is_spare) for name, column in levels.items()},
        is_all_blank[~is_spare],
        is_unlisted[~is_spare],
        fitted,
        log,
    )
    is_left_blank = is_available & is_all_blank & ~is_opt_out & ~is_chosen
    if is_left_blank.any():
        log.notes.append("An alternative whose levels are all blank is taken as not shown in that task.")
    is_kept = is_available & ~is_left_blank
    log.in_rows(row_numbers[is_chosen & ~is_available], "the option that was chosen is not available")
    log.in_rows(row_numbers[in_task(task, is_kept) == 0], "this task shows no alternative")
    log.raise_any()
    if not fitted:
        answer = roles.answer or roles.chosen
        is_kept &= ~undecided(answer and answer.take(task), task, is_chosen, log)
    alternatives = Alternatives(
        row_numbers,
        np.arange(len(task)),
        task,
        roles.person and roles.person.take(task),
        roles.task and roles.task.take(task),
        option,
        is_chosen,
        is_opt_out,
        levels,
        {name: column.take(task) for name, column in covariates.items()},
    )
    return AlternativeRows(alternatives.take(is_kept), len(task))


def _marks_by_tag(headings: Headings, role: str) -> dict[str, CodedColumn]:
    """Columns such as av_bus or chosen1."""
    stems = " ".join(USUAL[role][:2]).split()
    found = headings.tagged({stem: stem for stem in stems})
    return {key_of(tag): column for columns in found.values() for tag, column in columns.items()}


def _tags(
    tagged: Mapping[str, Tagged], chosen: CodedColumn | None, availability: Tagged, log: ReadingLog
) -> list[str]:
    """The alternatives, in the order of their columns. A lone column such as time_taken is none."""
    firsts = [
        (column.column_numbers[0], tag) for columns in tagged.values() for tag, column in columns.items()
    ]
    in_use = {*availability, *map(_tag_key, chosen.cells if chosen else ())}
    tags = []
    strays = []
    for tag in dict.fromkeys(tag for _, tag in sorted(firsts)):
        missing = [name for name, columns in tagged.items() if tag not in columns]
        if not missing:
            tags.append(tag)
        elif key_of(tag) in in_use or 2 * len(missing) < len(tagged):
            log.refuse(
                f"the alternative {tag!r} has no column for {listed(missing)}; add one with its level, "
                "even if that is always the same"
            )
        else:
            strays += [columns[tag].heading for columns in tagged.values() if tag in columns]
    if not tags:
        log.refuse(f"no alternative has a column for every criterion, among {listed(strays)}")
    log.notes.append(f"Read each row as one task, with the alternatives {listed(tags)}.")
    if strays:
        log.notes.append(f"Left out {listed(strays)}: no alternative of that name has the other criteria.")
    return tags


def _check_repeats(roles: Roles, log: ReadingLog) -> None:
    if roles.task and roles.person:
        is_repeat = ranks_in(roles.person.groups() * len(roles.task.cells) + roles.task.groups()) > 0
        log.in_column(roles.task, is_repeat, "this person has this task in an earlier row too")
    elif roles.task and len(roles.task.cells) < len(roles.task.codes):
        log.refuse(
            f"the tasks in {roles.task.heading!r} repeat, but no column says whose they are; "
            "head it 'person', or give --column person=HEADING"
        )


def _fitted_opt_out(fitted: Experiment, tags: Sequence[str], log: ReadingLog) -> list[str]:
    """With no choices, only the fitted experiment can tell of an opt-out that has no columns."""
    names = opt_outs_of(fitted)
    is_listed = any(names_opt_out(tag) or tag in names for tag in tags)
    if is_listed or not fitted.is_opt_out.any(axis=1).all():
        return []
    log.notes.append(f"Every task is taken to offer the opt-out {names[0]!r}, as those fitted did.")
    return names[:1]


def _tag_key(cell: SheetCell) -> str:
    name = name_of(cell)
    return name if name.startswith("-") else key_of(tag_of(words_of(name)))


def _choices(
    chosen: CodedColumn, tags: list[str], is_whole: bool, log: ReadingLog
) -> tuple[list[str], Array]:
    """The alternatives, with any opt-out that only the choices name, and each task's choice among them.

    Unless `is_whole`, some column was left out, and might be what a number counts.
    """
    answers = {
        _tag_key(cell): name_of(cell)
        for cell in chosen.cells
        if names_opt_out(cell) or not (is_blank(cell) or folded_name(cell) in UNDECIDED)
    }
    places = {key_of(tag): place for place, tag in enumerate(tags)}
    opt_outs = [key for key, name in answers.items() if key not in places and names_opt_out(name)]
    others = answers.keys() - opt_outs
    if others and others.isdisjoint(places):
        places = _places_by_order(chosen, others, tags, log)
    if len(tags) == 2 and others == {"0", "1"} and others != set(map(key_of, tags)):
        log.refuse(
            f"{chosen.heading!r} holds 0 and 1, so 1 could mean either {tags[0]!r} or {tags[1]!r}; "
            "write the chosen alternative's name"
        )
    for codes in (
        [str(number) for number in range(1, len(tags) + 2)],
        list(ascii_lowercase[: len(tags) + 1]),
    ):
        if is_whole and places.keys() == set(codes[:-1]) and codes[-1] in others and not opt_outs:
            opt_outs = [codes[-1]]
    if opt_outs:
        listed_opt_out = next((tag for tag in tags if names_opt_out(tag)), None)
        if listed_opt_out is None:
            tags = [*tags, "none"]
            log.notes.append(
                f"Read the choice {listed(answers[key] for key in opt_outs)} as an opt-out that every task "
                "offered: it has no columns."
            )
        places |= dict.fromkeys(opt_outs, tags.index(listed_opt_out or "none"))
    choice = chosen.each(
        lambda cell: places.get(_tag_key(cell), UNKNOWN) if _tag_key(cell) in answers else ABSENT, int
    )
    log.in_cells(
        chosen,
        choice == UNKNOWN,
        lambda cell: (
            f"{name_of(cell)!r:.60} is none of the alternatives {listed(tags)}; "
            "write 'none' for an opt-out, or 'skip' for no answer"
        ),
    )
    return tags, choice


def _places_by_order(
    chosen: CodedColumn, answers: set[str], tags: Sequence[str], log: ReadingLog
) -> dict[str, int]:
    """For choices that count the alternatives, by number or by letter, and do not name them."""
    keys = [key_of(tag) for tag in tags]
    places = list(range(len(tags)))
    if all(len(key) == 1 for key in keys):
        places.sort(key=keys.__getitem__)
    from_zero = [str(number) for number in range(len(tags))]
    from_one = [str(number) for number in range(1, len(tags) + 1)]
    for codes in (from_zero, from_one, list(ascii_lowercase[: len(tags)])):
        fits = answers == set(codes) if codes is from_zero else not answers.isdisjoint(codes)
        if fits:
            found = dict(zip(codes, places, strict=False))
            meanings = ", ".join(f"{code} as {tags[place]!r}" for code, place in found.items())
            log.notes.append(
                f"In {chosen.heading!r}, read {meanings}, by the order of the alternatives. "
                "If that is wrong, write their names."
            )
            return found
    return {}
