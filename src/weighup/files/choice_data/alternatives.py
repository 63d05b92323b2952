"""Every alternative that was shown, a row for each, whichever layout the file has."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from weighup.files.choice_data.columns import CodedColumn, folded_name, numbered
from weighup.files.choice_data.log import ReadingLog, counted, rows_named
from weighup.numerics import Array

UNDECIDED = ("same", "skip")  # answers that choose nothing


@dataclass(frozen=True)
class Alternatives:
    """All arrays are (alternatives,), and columns have a row for each."""

    row_numbers: Array  # in the file
    order: Array  # each one's place among those that the file lists
    task: Array  # the same for the alternatives of one task, and for no others
    person: CodedColumn | None
    task_name: CodedColumn | None
    option: CodedColumn
    is_chosen: Array
    is_opt_out: Array
    levels: Mapping[str, CodedColumn]
    covariates: Mapping[str, CodedColumn]

    def take(self, rows: Array) -> "Alternatives":
        """Only these, with their tasks numbered afresh from 0."""
        return replace(
            self,
            row_numbers=self.row_numbers[rows],
            order=self.order[rows],
            task=numbered(self.task[rows])[0],
            person=self.person and self.person.take(rows),
            task_name=self.task_name and self.task_name.take(rows),
            option=self.option.take(rows),
            is_chosen=self.is_chosen[rows],
            is_opt_out=self.is_opt_out[rows],
            levels={name: column.take(rows) for name, column in self.levels.items()},
            covariates={name: column.take(rows) for name, column in self.covariates.items()},
        )


@dataclass(frozen=True)
class AlternativeRows:
    """What either layout comes to."""

    alternatives: Alternatives
    places: int  # how many alternatives the file lists
    unlisted_opt_out: str | None = None  # one that every task offered, though it has no rows
    chose_unlisted: Array | None = None  # (alternatives,): whether it was chosen in that one's task


def in_task(task: Array, is_marked: Array) -> Array:
    """(alternatives,): how many in each one's task are marked."""
    return np.asarray(np.bincount(task[is_marked], minlength=task.max() + 1)[task])


def ranks_in(groups: Array) -> Array:
    """For each row, how many earlier rows are in its group."""
    by_group = np.argsort(groups, kind="stable")
    in_order = groups[by_group]
    ranks = np.empty(len(groups), dtype=int)
    ranks[by_group] = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return ranks


def undecided(answer: CodedColumn | None, task: Array, is_chosen: Array, log: ReadingLog) -> Array:
    """(alternatives,): those of tasks that have no choice, and whose answer says why."""
    if answer is None:
        return np.zeros(len(task), dtype=bool)
    says_so = answer.each(lambda cell: folded_name(cell) in UNDECIDED)
    found = (in_task(task, says_so) > 0) & (in_task(task, is_chosen) == 0)
    if found.all():
        log.refuse("holds no choices: every answer is 'same' or 'skip'")
    if found.any():
        _, firsts = np.unique(task[found], return_index=True)
        rows = rows_named(answer.row_numbers[found][firsts])
        log.notes.append(f"Left out {counted(len(firsts), 'task')} answered 'same' or 'skip', at {rows}.")
    return np.asarray(found)
