"""An analysis in words and tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from weighup.analysis.overview import Overview
from weighup.numerics import Array
from weighup.presentation.blocks import Block
from weighup.presentation.certainty import conflict_sentences, loss_text, stopping, too_small
from weighup.presentation.frontier import frontier_blocks
from weighup.presentation.given import given_sentences
from weighup.presentation.numbers import number, share
from weighup.presentation.problems import reading_blocks
from weighup.presentation.reasons import MOST_ROWS, reasons_for
from weighup.presentation.standings import MOST_COLUMNS, own_blocks, own_findings, ranks_left_out, share_grid
from weighup.presentation.subtotals import subtotal_blocks
from weighup.result import Result


def by_first_rank(overview: Overview) -> Array:
    """The options, from the one that is most often first."""
    standings = overview.standings
    return np.lexsort((-standings.means, -standings.rank_acceptability[:, 0]))


def overview_blocks(overview: Overview, result: Result) -> list[Block]:
    """All that `analyze` prints."""
    overview = replace(overview, names=reasons_for(result).names_in(overview))
    standings, order = overview.standings, by_first_rank(overview)[:MOST_ROWS]
    ranks = standings.rank_acceptability[order, :MOST_COLUMNS]
    top = [row for row in order if row in standings.leaders][:MOST_COLUMNS]
    places = np.searchsorted(standings.leaders, top)
    numbers = [str(k + 1) for k in range(MOST_COLUMNS)]
    rivals = [f"{place}. {overview.names[row]}" for place, row in enumerate(top, 1)]
    return [
        Block(result.problem.title, list(_findings(overview, result))),
        *reading_blocks(result.problem),
        Block(
            "Rank acceptability",
            ["The chance that each option takes each rank.", *ranks_left_out(standings)],
            share_grid("Option", [overview.names[row] for row in order], numbers[: ranks.shape[1]], ranks),
        ),
        Block(
            "Pairwise winning",
            ["The chance that the row beats the column."],
            share_grid(
                "Option", rivals, numbers[: len(top)], standings.pairwise_winning[np.ix_(places, places)]
            ),
        ),
        *own_blocks(standings, order),
        *subtotal_blocks(result),
        *frontier_blocks(result),
    ]


def _findings(overview: Overview, result: Result) -> Iterator[str]:
    standings, leader = overview.standings, by_first_rank(overview)[0]
    yield from given_sentences(result.problem)
    yield from conflict_sentences(result)
    yield f"Most often first: {overview.names[leader]} ({share(standings.rank_acceptability[leader, 0])})."
    yield from own_findings(standings)
    if result.reason:
        yield stopping(result)
    else:
        yield f"Questions are worth asking: answers could remove an expected loss of {loss_text(result)}."
    yield from _evidence_sentences(result)
    yield f"Decision entropy: {overview.entropy.bits:.3f} bits."
    if overview.entropy.sample_too_small:
        yield too_small()
    sentence = "From {samples} samples: each share is within {error} points, 19 times in 20."
    yield sentence.format(samples=f"{standings.size:,}", error=number(100 * overview.error, 2))
    if len(overview.names) > MOST_ROWS:
        yield f"The tables show the leading {MOST_ROWS} options."


def _evidence_sentences(result: Result) -> Iterator[str]:
    evidence, decision = result.evidence, result.problem.decision
    if not evidence:
        return
    known = ", once the person's values are known exactly" if decision.model.names else ""
    yield (
        "The shares include the doubt about the uncertain figures, which no answer can remove. Knowing "
        f"them exactly would gain {number(evidence.loss, 2)}{known}."
    )
    if (gain := reasons_for(result).gain_without_answers()) is not None:
        yield f"With no more answers, at the current mean utilities, it would gain {number(gain, 2)}."
