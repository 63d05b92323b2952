"""Checks the tasks, and arranges them by person."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from weighup.files.choice_data.alternatives import AlternativeRows, Alternatives, in_task, ranks_in
from weighup.files.choice_data.columns import CodedColumn, folded_name, name_of, numbered
from weighup.files.choice_data.levels import blanks_in, level_text
from weighup.files.choice_data.log import ReadingLog
from weighup.files.limits import MOST_ALTERNATIVES, MOST_CHOICE_LEVELS, MOST_RESPONDENTS
from weighup.files.sheets.notation import is_blank, rough_number
from weighup.numerics import Array
from weighup.populations.experiment import ABSENT, Experiment
from weighup.values.criteria import Criterion


def check_tasks(layout: AlternativeRows, has_choices: bool, log: ReadingLog) -> None:
    """Each has two alternatives or more, all different, and one choice."""
    shown = layout.alternatives
    task = shown.task
    _, firsts = np.unique(task, return_index=True)
    first_rows = shown.row_numbers[firsts]
    options = shown.option.groups(folded_name)
    is_repeat = ranks_in(task * (options.max() + 1) + options) > 0
    advice = "" if shown.person else "; if it is another person's, give --column person=HEADING"
    log.in_rows(shown.row_numbers[is_repeat], f"repeats an option of an earlier row of its task{advice}")
    sizes = np.bincount(task) + (1 if layout.unlisted_opt_out else 0)
    log.in_rows(first_rows[sizes == 1], "this task has only one alternative; expected two or more")
    log.in_rows(
        first_rows[sizes > MOST_ALTERNATIVES],
        f"this task has more than the limit of {MOST_ALTERNATIVES} alternatives{advice}",
    )
    has_only_opt_outs = (np.bincount(task, ~shown.is_opt_out) == 0) & (sizes > 1)
    log.in_rows(first_rows[has_only_opt_outs], "this task shows no levels")
    if not has_choices:
        return
    choices = in_task(task, shown.is_chosen & ~is_repeat)
    if layout.chose_unlisted is not None:
        choices[layout.chose_unlisted] += 1
    log.in_rows(
        first_rows[choices[firsts] == 0],
        "this task has no choice; mark one, add a row 'none' if the person opted out, or delete the task",
    )
    log.in_rows(first_rows[choices[firsts] > 1], f"this task has more than one choice; expected one{advice}")


def check_blanks(shown: Alternatives, criterion: Criterion, log: ReadingLog) -> None:
    """A criterion that is blank throughout a task was the same on every side. Other blanks are faults."""
    column = shown.levels[criterion.name]
    is_blank_level = blanks_in(column, criterion) & ~shown.is_opt_out
    is_shown_elsewhere = in_task(shown.task, ~is_blank_level & ~shown.is_opt_out) > 0
    cause = "is blank, though other alternatives of this task have a level"
    log.in_column(column, is_blank_level & is_shown_elsewhere, cause, criterion.name)


def check_opt_outs(shown: Alternatives, fitted: Experiment, log: ReadingLog) -> None:
    """Of tasks to predict."""
    if not fitted.is_opt_out.any():
        cause = "is an opt-out, but the fitted choices offered none, so nothing is known of its worth"
        log.in_rows(shown.row_numbers[shown.is_opt_out], cause)


def check_varies(layout: AlternativeRows, criterion: Criterion, levels: Array, log: ReadingLog) -> None:
    """Choices reveal a criterion's worth only if it differs within a task, if only from an opt-out."""
    shown = layout.alternatives
    column = shown.levels[criterion.name]
    rows = f"rows {shown.row_numbers.min() + 1} to {shown.row_numbers.max() + 1}"
    has_level = ~np.isnan(levels)
    is_first = np.arange(len(levels)) == has_level.argmax()
    one_level = np.full(shown.task.max() + 1, np.nan)
    one_level[shown.task[has_level]] = levels[has_level]
    faces_opt_out = has_level & ((in_task(shown.task, shown.is_opt_out) > 0) | bool(layout.unlisted_opt_out))
    if not has_level.any():
        finding = f"is blank in all of {rows}"
    elif np.ptp(levels[has_level]) == 0:
        finding = f"never varies: it is {level_text(criterion, levels[has_level][0])} in all of {rows}"
    elif (levels == one_level[shown.task])[has_level].all() and len(np.unique(levels[faces_opt_out])) < 2:
        finding = f"never varies within a task, in {rows}"
    else:
        return
    cause = f"{finding}, so the choices say nothing about it; take it out of the criteria"
    log.in_column(column, is_first, cause, criterion.name)


def arranged(
    layout: AlternativeRows,
    criteria: Sequence[Criterion],
    levels: Array,
    fitted: Experiment | None,
    log: ReadingLog,
) -> Experiment:
    """`levels` is (alternatives, criteria)."""
    shown = layout.alternatives
    people, person = _people(shown, fitted is not None, log)
    covariates = _covariates(shown.covariates, person, log)
    log.raise_any()
    options, option = _options(shown.option, fitted)
    _, firsts = np.unique(shown.task, return_index=True)
    in_order = np.lexsort((_task_numbers(shown)[firsts], person[firsts]))
    cells = np.argsort(in_order)[shown.task], ranks_in(shown.task)
    shape = len(firsts), int(cells[1].max()) + (2 if layout.unlisted_opt_out else 1)
    if shape[0] * shape[1] * len(criteria) > MOST_CHOICE_LEVELS:
        log.refuse(
            f"tasks, alternatives and criteria multiply to more than the limit of {MOST_CHOICE_LEVELS:,}"
        )

    def spread(values: Array, filler: float) -> Array:
        padded = np.full((*shape, *values.shape[1:]), filler, dtype=values.dtype)
        padded[cells] = values
        return padded

    is_chosen = spread(shown.is_chosen, False)
    experiment = Experiment(
        source=log.source,
        criteria=tuple(criteria),
        people=people,
        person=person[firsts][in_order],
        options=options,
        option=spread(option, ABSENT),
        is_opt_out=spread(shown.is_opt_out, False),
        levels=spread(levels, np.nan),
        chosen=np.where(is_chosen.any(axis=1), is_chosen.argmax(axis=1), ABSENT),
        order=spread(shown.order, ABSENT),
        covariates={name: covariates.get(name, ("",) * len(people)) for name in (fitted or shown).covariates},
        notes=tuple(log.notes),
        warnings=tuple(log.warnings),
        places=layout.places,
    )
    if layout.unlisted_opt_out:
        return _with_opt_out(experiment, layout.unlisted_opt_out, has_choices=fitted is None)
    return experiment


def _with_opt_out(experiment: Experiment, name: str, has_choices: bool) -> Experiment:
    """In each task's first free place. It is the choice wherever no other is."""
    options = tuple(dict.fromkeys([*experiment.options, name]))
    sizes = (experiment.option != ABSENT).sum(axis=1)
    is_added = np.arange(experiment.option.shape[1]) == sizes[:, None]
    return replace(
        experiment,
        options=options,
        option=np.where(is_added, options.index(name), experiment.option),
        is_opt_out=experiment.is_opt_out | is_added,
        chosen=np.where((experiment.chosen == ABSENT) & has_choices, sizes, experiment.chosen),
    )


def _people(shown: Alternatives, are_new: bool, log: ReadingLog) -> tuple[tuple[str, ...], Array]:
    person, firsts = numbered(shown.person.groups() if shown.person else shown.task)
    if len(firsts) > MOST_RESPONDENTS:
        log.refuse(f"holds {len(firsts):,} people; the limit is {MOST_RESPONDENTS:,}")
    if shown.person:
        return tuple(name_of(shown.person.cell(row)) for row in firsts), person
    log.warn(
        "No column names the people, so each task counts as another person's, and how people differ is "
        "mostly assumed. If one does, give --column person=HEADING."
    )
    # They must not be taken for those who stood in the same rows of another file.
    source = "to predict" if are_new else log.source
    return tuple(f"{source}, row {number + 1}" for number in shown.row_numbers[firsts]), person


def _options(column: CodedColumn, fitted: Experiment | None) -> tuple[tuple[str, ...], Array]:
    """Options keep the places that they had in the fitted experiment."""
    names = {folded_name(name): name for name in (fitted.options if fitted else ())}
    _, firsts = numbered(column.codes)
    for row in firsts:
        name = name_of(column.cell(row)) or "none"
        names.setdefault(folded_name(name), name)
    places = {key: place for place, key in enumerate(names)}
    return tuple(names.values()), column.each(
        lambda cell: places.get(folded_name(cell) or "none", ABSENT), int
    )


def _task_numbers(shown: Alternatives) -> Array:
    """What orders a person's tasks: their numbers if they all have one, and else their rows."""
    if shown.task_name:
        numbers = shown.task_name.each(
            lambda cell: float(cell) if name_of(cell).isdecimal() else rough_number(cell), float
        )
        if not np.isnan(numbers).any():
            return numbers
    return shown.task


def _covariates(
    columns: Mapping[str, CodedColumn], person: Array, log: ReadingLog
) -> dict[str, tuple[str, ...]]:
    """A person's may stand on only some of their rows."""
    found = {}
    for name, column in columns.items():
        # "None" is an answer to many a question about a person.
        is_given = column.each(lambda cell: folded_name(cell) == "none" or not is_blank(cell))
        values = column.groups(folded_name)
        givers, firsts = np.unique(person[is_given], return_index=True)
        first_row = np.full(person.max() + 1, ABSENT)
        first_row[givers] = np.flatnonzero(is_given)[firsts]
        differs = is_given & (values != values[first_row[person]])
        if differs.any():
            row = int(differs.argmax())
            earlier = first_row[person[row]]
            cause = (
                f"is {name_of(column.cell(row))!r:.60}, but {name_of(column.cell(earlier))!r:.60} "
                f"for the same person in row {column.row_numbers[earlier] + 1}; "
                "expected one value for each person"
            )
            log.in_column(column, differs, cause)
        spellings: dict[str, str] = {}
        texts = ["" if row == ABSENT else name_of(column.cell(row)) for row in first_row]
        found[name] = tuple(spellings.setdefault(folded_name(text), text) for text in texts)
    return found
