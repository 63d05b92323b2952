"""Tells choosing nothing from an alternative whose levels are missing."""

from collections.abc import Mapping, Sequence

import numpy as np

from weighup.errors import listed
from weighup.files.choice_data.columns import CodedColumn, folded_name, name_of
from weighup.files.choice_data.headings import key_of
from weighup.files.choice_data.levels import blanks_in
from weighup.files.choice_data.log import ReadingLog
from weighup.files.sheets.grids import SheetCell
from weighup.files.sheets.notation import is_blank, rough_number
from weighup.numerics import Array
from weighup.populations.experiment import Experiment
from weighup.values.criteria import Criterion

NAMES = {
    *("none", "neither", "nothing", "optout", "nochoice", "noneofthese", "noneoftheabove", "noneofthem"),
    *("neitherofthese", "noneoption", "nopurchase", "nobuy", "notreatment", "outside", "outsidegood"),
    *("outsideoption", "statusquo", "sq", "keine", "keins", "keines", "aucun"),
}
FEWEST_TASKS = 5  # in which an option must be empty before that alone makes it an opt-out


def names_opt_out(cell: SheetCell) -> bool:
    """Whether it is a usual name for choosing nothing."""
    return key_of(name_of(cell)) in NAMES


def opt_outs_of(fitted: Experiment | None) -> list[str]:
    """What an experiment calls its opt-outs."""
    if fitted is None:
        return []
    return [fitted.options[option] for option in np.unique(fitted.option[fitted.is_opt_out])]


def without_levels(levels: Mapping[str, CodedColumn], criteria: Sequence[Criterion]) -> Array:
    """(alternatives,): those with nothing but blanks."""
    return np.asarray(np.all([blanks_in(levels[each.name], each) for each in criteria], axis=0))


def find_opt_outs(
    option: CodedColumn,
    levels: Mapping[str, CodedColumn],
    is_all_blank: Array,
    is_flagged: Array,
    fitted: Experiment | None,
    log: ReadingLog,
) -> Array:
    """(alternatives,). Several tools fill an opt-out's levels with zeros."""
    is_empty = np.all([column.each(_is_blank_or_zero) for column in levels.values()], axis=0)
    known = set(map(folded_name, opt_outs_of(fitted)))
    is_named = is_flagged | option.each(lambda cell: names_opt_out(cell) or folded_name(cell) in known)
    is_named |= is_all_blank & option.each(is_blank)
    if (has_levels := is_named & ~is_empty).any():
        log.notes.append(
            f"Read {_names(option, has_levels)} as an alternative like the others where it has levels."
        )
    options = option.groups(folded_name)
    shown = np.bincount(options)[options]
    is_guessed = ~is_named & (np.bincount(options, is_all_blank)[options] == shown)
    if fitted is None:
        is_guessed |= ~is_named & (np.bincount(options, is_empty)[options] == shown) & (shown >= FEWEST_TASKS)
    if is_guessed.any():
        log.notes.append(
            f"Read the option {_names(option, is_guessed)} as an opt-out: its levels are always blank or 0."
        )
    return np.asarray((is_named & is_empty) | is_guessed)


def _is_blank_or_zero(cell: SheetCell) -> bool:
    may_be_zero = isinstance(cell, float) or not set(cell) & set("123456789")
    return is_blank(cell) or (may_be_zero and rough_number(cell) == 0)


def _names(option: CodedColumn, rows: Array) -> str:
    return listed(dict.fromkeys(map(name_of, option.take(rows).cells)))
