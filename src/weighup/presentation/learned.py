"""A learned prior, in words."""

from collections.abc import Sequence

import numpy as np

from weighup.beliefs.learning import Learned
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import joined, level_text, number, span
from weighup.values.criteria import Criterion

MOST_LISTED = 30  # names; nobody reads a longer list
MOST_ROWS = 40  # of unknowns; about a printed page
NO_SPREAD = 1e-6  # a level that is worth 0 or 1 to everyone, up to this, is not listed


def learned_blocks(learned: Learned, people: Array, criteria: Sequence[Criterion]) -> list[Block]:
    """`people` is (unknowns, samples), drawn from the prior."""
    prior, shape = learned.prior, learned.shape
    if shape.bandwidth:
        family = "a smoothed table of people"
    elif shape.skewed:
        family = "skewed"
    else:
        family = "Gaussian"
    within = "independent" if shape.shrinkage == 1 else "correlated"
    facts = [
        f"Family: {family}. Groups: {shape.groups}, {within} within each.",
        f"A broad share of {prior.broad:.0%} allows for people unlike these.",
        *learned.notes,
    ]
    if prior.covariate:
        facts.append(f"It depends on {prior.covariate}: {joined(list(prior.bands))}. Choose with --set.")
    if len(prior.names) > MOST_ROWS:
        facts.append(
            f"The table shows the first {MOST_ROWS} of {len(prior.names):,}. The prior has them all."
        )
    rows = [
        [name, number(row.mean(), 3), span(*(number(end, 3) for end in np.quantile(row, [0.05, 0.95])))]
        for name, row in zip(prior.names[:MOST_ROWS], people.astype(float), strict=False)
    ]
    grid = Grid([prior.over.capitalize(), "Mean", "9 people in 10"], rows)
    blocks = [Block(f"A prior learned from {learned.people:,} people", facts, grid)]
    if prior.curves:
        by_name = {criterion.name: criterion for criterion in criteria}
        rows = [
            [name, level_text(by_name[name], level), f"{mean:.0%}", f"{deviation:.0%}"]
            for name, curve in list(prior.curves.items())[:MOST_LISTED]
            for level, mean, deviation in zip(*curve, strict=True)
            if deviation > NO_SPREAD or NO_SPREAD < mean < 1 - NO_SPREAD
        ]
        sentence = "What each level is worth, from 0% for a person's worst level to 100% for their best."
        if len(prior.curves) > MOST_LISTED:
            sentence += f" The table shows the first {MOST_LISTED} of {len(prior.curves):,} curves."
        grid = Grid(["Criterion", "Level", "Mean", "Standard deviation"], rows)
        blocks.append(Block("Their curves", [sentence], grid))
    return blocks
