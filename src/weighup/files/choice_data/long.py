"""The long layout: a row for each alternative shown."""

from collections.abc import Mapping, Sequence

import numpy as np

from weighup.errors import unknown
from weighup.files.choice_data.alternatives import (
    UNDECIDED,
    AlternativeRows,
    Alternatives,
    in_task,
    ranks_in,
    undecided,
)
from weighup.files.choice_data.columns import MARKS, CodedColumn, folded_name, name_of, numbered
from weighup.files.choice_data.headings import Roles
from weighup.files.choice_data.log import ReadingLog
from weighup.files.choice_data.marks import read_marks
from weighup.files.choice_data.opt_outs import find_opt_outs, names_opt_out, without_levels
from weighup.files.sheets.notation import is_blank
from weighup.numerics import Array
from weighup.populations.experiment import ABSENT, Experiment
from weighup.values.criteria import Criterion


def read_long(
    roles: Roles,
    levels: Mapping[str, CodedColumn],
    covariates: Mapping[str, CodedColumn],
    criteria: Sequence[Criterion],
    fitted: Experiment | None,
    log: ReadingLog,
) -> AlternativeRows:
    """The alternatives that were on offer, in tasks that were answered."""
    any_column = next(iter(levels.values()))
    row_numbers = any_column.row_numbers
    nowhere = np.zeros(len(row_numbers), dtype=bool)
    task = _tasks(roles, log)
    is_all_blank = without_levels(levels, criteria)
    option = roles.option or _numbered_options(task, is_all_blank, any_column, log)
    is_flagged = read_marks(roles.opt_out, log) if roles.opt_out else nowhere
    is_opt_out = find_opt_outs(option, levels, is_all_blank, is_flagged, fitted, log)
    log.in_column(option, option.holds("") & ~is_opt_out, "is blank")
    log.raise_any()

    is_chosen = nowhere
    chose_unlisted = nowhere
    unlisted = _unlisted_opt_out(fitted) if fitted and not is_opt_out.any() else None
    if roles.chosen and not fitted:
        if _holds_names(roles.chosen, option, task):
            is_chosen, chose_unlisted = _chosen_by_name(roles.chosen, option, task, is_opt_out, log)
            unlisted = "none" if chose_unlisted.any() else None
        else:
            is_chosen = read_marks(roles.chosen, log)
    if unlisted:
        log.notes.append(f"Every task is taken to offer the opt-out {unlisted!r}, which has no rows.")

    is_kept = ~nowhere
    if roles.available:
        is_kept = read_marks(roles.available, log, blank_is_no=False)
        log.raise_any()
        log.in_column(roles.available, is_chosen & ~is_kept, "this option was chosen, but is not available")
        is_empty_task = in_task(task, is_kept) == 0
        log.in_column(roles.available, is_empty_task, "no option of this task is available")
    log.raise_any()
    if not fitted:
        is_kept &= ~undecided(roles.answer, task, is_chosen | chose_unlisted, log)
    order = np.arange(len(task))
    alternatives = Alternatives(
        row_numbers, order, task, roles.person, roles.task, option, is_chosen, is_opt_out, levels, covariates
    )
    kept = alternatives if is_kept.all() else alternatives.take(is_kept)
    return AlternativeRows(kept, len(task), unlisted, chose_unlisted[is_kept])


def _tasks(roles: Roles, log: ReadingLog) -> Array:
    """Within a person, so that it does not matter whether their ids restart or run through."""
    if roles.task:
        tasks = roles.task.groups()
        return numbered(roles.person.groups() * (tasks.max() + 1) + tasks if roles.person else tasks)[0]
    if roles.option is None or roles.person is None:
        log.refuse("has no column that tells the tasks apart; head it 'task', or give --column task=HEADING")
    people = roles.person.groups()
    options = roles.option.groups(folded_name)
    repeat = ranks_in(people * (options.max() + 1) + options)
    task = numbered(people * (repeat.max() + 1) + repeat)[0]
    if repeat.any() and (np.diff(task) < 0).any():
        log.refuse(
            "has no column that tells the tasks apart, and the options do not come in rounds; "
            "head it 'task', or give --column task=HEADING"
        )
    reading = "a task starts where the options start again" if repeat.any() else "each person has one task"
    log.notes.append(f"No column names the tasks, so {reading}.")
    return task


def _numbered_options(task: Array, is_all_blank: Array, like: CodedColumn, log: ReadingLog) -> CodedColumn:
    """A blank row is an opt-out only if most tasks have one. Otherwise it lacks its levels."""
    numbers = ranks_in(task) + 1
    if np.mean(in_task(task, is_all_blank) == 1) > 0.5:
        numbers[is_all_blank] = 0
        log.notes.append("Read each row with no levels as an opt-out.")
    names = ["none", *map(str, range(1, numbers.max() + 1))]
    return CodedColumn("option", names, numbers, like.row_numbers, like.column_numbers)


def _unlisted_opt_out(fitted: Experiment) -> str | None:
    options = fitted.option[fitted.is_opt_out & (fitted.order == ABSENT)]
    return fitted.options[options[0]] if len(options) else None


def _naming(chosen: CodedColumn, option: CodedColumn) -> Array:
    """(alternatives,): the rows whose choice is neither blank nor a 0 that stands for blank."""
    fillers = {"0"} - set(map(folded_name, option.cells))
    return chosen.each(
        lambda cell: names_opt_out(cell) or not (is_blank(cell) or folded_name(cell) in fillers)
    )


def _holds_names(chosen: CodedColumn, option: CodedColumn, task: Array) -> bool:
    """Whether the column names the chosen option, and does not mark its row.

    A stray 2 among marks must not turn every 1 into a choice of option 1, so names must stand where
    names do: on every row of a task, on its first, or on the chosen option's own.
    """
    answers = chosen.groups(folded_name)
    _, firsts = np.unique(task, return_index=True)
    is_repeated = np.mean(in_task(task, answers != answers[firsts][task]) == 0) > 0.5
    names = {folded_name(cell) for cell in chosen.cells if not is_blank(cell)}
    if names <= MARKS.keys():
        return bool(is_repeated and names and names <= set(map(folded_name, option.cells)))
    is_naming = _naming(chosen, option)
    is_on_first = not (is_naming & (ranks_in(task) > 0)).any()
    is_on_own = (chosen.each(folded_name, object) == option.each(folded_name, object))[is_naming].all()
    return bool(is_repeated or is_on_first or is_on_own)


def _chosen_by_name(
    chosen: CodedColumn, option: CodedColumn, task: Array, is_opt_out: Array, log: ReadingLog
) -> tuple[Array, Array]:
    """Which alternatives were chosen, and which are in tasks where an opt-out with no rows was."""
    numbers: dict[str, int] = {}
    options = option.each(lambda cell: numbers.setdefault(folded_name(cell), len(numbers)), int)
    named = chosen.each(lambda cell: numbers.setdefault(folded_name(cell), len(numbers)), int)
    is_naming = _naming(chosen, option) & ~chosen.each(lambda cell: folded_name(cell) in UNDECIDED)
    choices = np.full(task.max() + 1, ABSENT)
    choices[task[is_naming]] = named[is_naming]
    differs = is_naming & (named != choices[task])
    log.in_column(
        chosen, is_naming & (in_task(task, differs) > 0), "the rows of this task name different choices"
    )
    is_chosen = options == choices[task]
    is_unmatched = is_naming & (in_task(task, is_chosen) == 0)
    says_none = is_unmatched & chosen.each(names_opt_out)
    opted_out = in_task(task, says_none) > 0
    is_chosen |= opted_out & is_opt_out
    is_unlisted = opted_out & (not is_opt_out.any())
    names = list(map(name_of, option.cells))
    log.in_cells(
        chosen,
        is_unmatched & ~says_none,
        lambda cell: (
            f"this task does not show the option {name_of(cell)!r}"
            if name_of(cell) in names
            else unknown("option", name_of(cell), names)
        ),
    )
    log.notes.append(f"Read {chosen.heading!r} as the name of the option that was chosen.")
    return is_chosen, is_unlisted
