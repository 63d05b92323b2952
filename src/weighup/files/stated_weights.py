"""A sheet's row of weights, as what is known or as a prior."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from weighup.decisions.table import Table
from weighup.errors import InputError, listed
from weighup.files.guesses import Guess, setting
from weighup.files.reading import Reading, WeightsRow
from weighup.files.standing_ranges import written_ends
from weighup.files.tree_section import with_ends
from weighup.files.weight_scales import ranges_for_weights
from weighup.numerics import Array

# Of a prior:
SPREAD = 0.4  # each sd over its mean
BROAD = 0.1  # the share of it that stays broad
LEAST = 0.005  # the least mean


def left_out(row: WeightsRow) -> Guess:
    """With nobody to ask, weights are not used: questions can find what they would have said."""
    overrule = setting("weights", "known"), setting("weights", "prior"), setting("rows", "option", row.key)
    return Guess(f"Left out {row.where}", row.where, "it holds weights, and those are asked for", overrule)


def with_weights(
    document: Mapping[str, Any], table: Table, row: WeightsRow, reading: Reading
) -> tuple[dict[str, Any], list[Guess]]:
    """Weights need ranges, so those that the options set are written down."""
    weights = _checked(row, table)
    ranges, guesses = ranges_for_weights(table, weights, row.where, reading)
    ends = {
        each.name: written_ends(each, ranges[each.name]) for each in table.criteria if each.name in ranges
    }
    content = {**document, "criteria": with_ends(document["criteria"], ends)}
    if reading.weights == "known":
        content["known"] = [*(document.get("known") or []), *_as_statements(table, weights)]
    else:
        content["prior"] = _as_prior(table, weights)
    return content, guesses


def _checked(row: WeightsRow, table: Table) -> Array:
    """(criteria,)"""
    if missing := [name for name in table.unknowns if not row.weights.get(name, math.nan) >= 0]:
        raise InputError(f"{row.where} has no weight for {listed(missing)}")
    weighed = [name for name in table.unknowns if row.weights[name]]
    if not weighed:
        raise InputError(f"{row.where} gives every criterion a weight of 0")
    plain = [name for name in weighed if name not in row.in_percent]
    if plain and len(plain) < len(weighed):
        raise InputError(
            f"{row.where} has weights in percent, but not for {listed(plain)}; write them all the same way"
        )
    return np.array([row.weights[name] for name in table.unknowns])


def _shares(table: Table, weights: Array) -> dict[str, float]:
    return dict(zip(table.unknowns, (weights / weights.sum()).tolist(), strict=True))


def _as_statements(table: Table, weights: Array) -> list[str]:
    """The last follows from the others."""
    return [
        f"{name} = {np.format_float_positional(share, precision=12, trim='-')}"
        for name, share in _shares(table, weights).items()
    ][:-1]


def _as_prior(table: Table, weights: Array) -> dict[str, Any]:
    shares = _shares(table, np.maximum(weights / weights.sum(), LEAST))
    spreads = {name: SPREAD * share * math.sqrt(1 - share) + 1e-5 for name, share in shares.items()}
    return {"skewed": True, "broad": BROAD, "mean": shares, "sd": spreads}
