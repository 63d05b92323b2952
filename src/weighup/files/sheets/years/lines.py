"""Lines the rows up by their keys, and refuses a table with a repeat or a gap."""

import math
from difflib import get_close_matches

import numpy as np

from weighup.errors import InputError, unknown
from weighup.files.faults import Faults
from weighup.files.limits import MOST_YEARS_FIGURES
from weighup.files.sheets.years.fields import SheetColumn, combined
from weighup.files.sheets.years.keys import Keys
from weighup.numerics import Array

NO_LINE = -1  # in place of a line's number, where the sheet has none


def lined_up(keys: Keys, faults: Faults) -> Array:
    """(states, subgroups..., strategies, draws): the line that holds each. A wide table counts as one state.

    Draws are in the order of their ids, so the order of the rows changes nothing.
    """
    _check_repeats(keys, faults)
    if keys.draw:
        _check_draws(keys, keys.draw, faults)
    axes = [*keys.subgroups, keys.strategy]
    zeros = np.zeros(len(keys.strategy.cells), dtype=np.int64)
    states = keys.state.codes if keys.state else zeros
    draws = _ranks(keys.draw.labels)[keys.draw.codes] if keys.draw else zeros
    _check_subgroups(keys, faults)
    shape = (states.max() + 1, *(len(each.labels) for each in axes), draws.max() + 1)
    check_size(math.prod(map(int, shape)))
    numbers = np.full(shape, NO_LINE)
    numbers[(states, *(each.codes for each in axes), draws)] = np.arange(len(zeros))
    return numbers


def check_size(figures: int) -> None:
    """Raises InputError for more figures than a problem file could hold."""
    if figures > MOST_YEARS_FIGURES:
        raise InputError(
            f"its draws, strategies and states make {figures:,} figures, and the limit is "
            f"{MOST_YEARS_FIGURES:,}; a few thousand draws are enough"
        )


def _ranks(labels: list[str]) -> Array:
    order = sorted(range(len(labels)), key=lambda k: (len(labels[k]), labels[k]))
    return np.argsort(order)


def _check_repeats(keys: Keys, faults: Faults) -> None:
    codes = combined(keys.fields, len(keys.strategy.cells))
    firsts = np.unique(codes, return_index=True)[1][codes]
    repeats = np.flatnonzero(firsts != np.arange(len(codes)))
    if len(repeats):
        line = repeats[0]
        grid = keys.strategy.grid
        cause = f"{keys.about(line)} is also in {grid.at(int(firsts[line]) + 1)}"
        if len(repeats) > 1:
            cause += f", and likewise in {len(repeats) - 1:,} more"
        if not keys.draw:
            cause += (
                "; PSA draws need a column that numbers them, headed 'draw' or named with --read NAME=draw"
            )
        elif 2 * len(repeats) >= len(codes):
            cause += "; if a column names subgroups, say so with --read NAME=subgroup"
        faults.add((), cause, (keys.draw or keys.strategy).at(line))
        faults.raise_any()


def _check_draws(keys: Keys, draw: SheetColumn, faults: Faults) -> None:
    others = [each for each in keys.fields if each is not draw]
    series = combined(others, len(draw.cells))
    counts = np.bincount(series)
    if counts.min() == len(draw.labels):
        return
    for field, what in ((keys.strategy, "strategy"), (keys.state, "state")):
        if field:
            _check_spelling(field, what, faults)
    own = np.flatnonzero(series == counts.argmin())
    line = np.flatnonzero(~np.isin(draw.codes, draw.codes[own]))[0]
    names = ", ".join(repr(each.label_at(own[0])) for each in others)
    if 2 * len(own) < counts.max():
        cause = f"{names} has only {len(own):,} of the {len(draw.labels):,} draws; check its spelling"
        faults.add((), cause, others[-1].at(own[0]))
        faults.raise_any()
    cause = (
        f"draw {draw.label_at(line)} has no row for {names}, which has {len(own):,} of the "
        f"{len(draw.labels):,} draws; every strategy needs the same draws"
    )
    faults.add((), cause, draw.at(line))
    faults.raise_any()


def _check_spelling(field: SheetColumn, what: str, faults: Faults) -> None:
    """A rare name that is much like a common one is the likeliest cause of a gap."""
    counts = np.bincount(field.codes)
    usual = [label for label, count in zip(field.labels, counts, strict=True) if count > counts.min()]
    rarest = field.labels[counts.argmin()]
    is_close = get_close_matches(rarest.casefold(), [label.casefold() for label in usual], cutoff=0.8)
    # Arm 1 and Arm 2 are alike too, so the name must be far rarer than a missing draw or two would make it.
    if is_close and 2 * counts.min() < counts.max():
        faults.add((), unknown(what, rarest, usual), field.at(int(np.argmax(field.codes == counts.argmin()))))
        faults.raise_any()


def _check_subgroups(keys: Keys, faults: Faults) -> None:
    axes = [*keys.subgroups, keys.strategy]
    is_present = np.zeros([len(each.labels) for each in axes], dtype=bool)
    is_present[tuple(each.codes for each in axes)] = True
    if not is_present.all():
        gap = np.argwhere(~is_present)[0]
        names = ", ".join(repr(each.labels[code]) for each, code in zip(axes, gap, strict=True))
        where = axes[0].at(int(np.argmax(axes[0].codes == gap[0])))
        faults.add((), f"there is no row for {names}; every subgroup needs every strategy", where)
        faults.raise_any()
