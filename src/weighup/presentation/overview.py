"""An analysis of a table in words and tables."""

from collections.abc import Iterator, Sequence
from gettext import gettext as _

import numpy as np

from weighup.analysis.overview import Overview
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import number, share
from weighup.presentation.results import MOST_ROWS, joined, stopping, too_small
from weighup.result import Result

MOST_COLUMNS = 8


def overview_blocks(overview: Overview, result: Result) -> list[Block]:
    smaa, table = overview.smaa, overview.smaa.table
    order = np.lexsort((-smaa.values.mean(axis=1), -smaa.rank_acceptability[:, 0]))[:MOST_ROWS]
    names = [table.options[row] for row in order]
    ranks = smaa.rank_acceptability[order, :MOST_COLUMNS]
    winners = [table.options[row] for row in smaa.winners[:MOST_COLUMNS]]
    top = [row for row in order if row in smaa.leaders][:MOST_COLUMNS]
    places = np.searchsorted(smaa.leaders, top)
    rivals = [table.options[row] for row in top]
    blocks = [
        Block(result.problem.title, list(_findings(overview, result))),
        Block(
            _("Rank acceptability"),
            [_("The chance that each option takes each rank.")],
            _grid(_("Option"), names, [str(rank + 1) for rank in range(ranks.shape[1])], ranks),
        ),
        Block(
            _("Central weights"),
            [_("The typical weights for which each option is best, and its chance at them.")],
            _grid(
                _("Criterion"),
                [*table.unknowns, _("Confidence factor")],
                winners,
                np.vstack([smaa.central_weights[: len(winners)].T, smaa.confidence_factors[: len(winners)]]),
            ),
        ),
        Block(
            _("Pairwise winning"),
            [_("The chance that the row beats the column.")],
            _grid(
                _("Option"),
                [f"{place}. {name}" for place, name in enumerate(rivals, 1)],
                [str(place + 1) for place in range(len(rivals))],
                smaa.pairwise_winning[np.ix_(places, places)],
            ),
        ),
    ]
    if table.categories and smaa.category_acceptability is not None:
        grid = _grid(_("Option"), names, table.categories.names, smaa.category_acceptability[order])
        blocks.append(Block(_("Category acceptability"), (), grid))
    return blocks


def _findings(overview: Overview, result: Result) -> Iterator[str]:
    smaa, table = overview.smaa, overview.smaa.table
    yield from result.problem.notes
    leader = int(smaa.rank_acceptability[:, 0].argmax())
    yield _("Most often first: {option} ({chance}).").format(
        option=table.options[leader], chance=share(smaa.rank_acceptability[leader, 0])
    )
    yield _("Could be best: {options}.").format(options=joined([table.options[row] for row in smaa.winners]))
    if smaa.dominated:
        pairs = [_("{worse} (by {better})").format(worse=w, better=b) for w, b in smaa.dominated.items()]
        yield _("Dominated, on mean values: {options}.").format(options=joined(pairs))
    if result.reason:
        yield stopping(result)
    else:
        sentence = _("Questions are worth asking: answers could remove an expected loss of {loss}.")
        yield sentence.format(loss=number(result.expected_loss, 2))
    yield _("Decision entropy: {bits} bits.").format(bits=f"{overview.entropy.bits:.3f}")
    if overview.entropy.sample_too_small:
        yield too_small()
    sentence = _("From {samples} samples: each share is within {error} points, 19 times in 20.")
    yield sentence.format(samples=f"{smaa.size:,}", error=number(100 * smaa.error, 2))
    if len(table.options) > MOST_ROWS:
        yield _("The tables show the leading {count} options.").format(count=MOST_ROWS)


def _grid(corner: str, rows: Sequence[str], columns: Sequence[str], shares: Array) -> Grid:
    cells = [[f"{value:.0%}" if value >= 0.005 or not value else "<1%" for value in line] for line in shares]
    return Grid([corner, *columns], [[row, *line] for row, line in zip(rows, cells, strict=True)])
