"""Everything that `analyze` reports about a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from weighup.analysis.entropy import Entropy, Problematic
from weighup.analysis.smaa import Smaa


@dataclass(frozen=True, eq=False)
class Overview:
    smaa: Smaa
    goal: str

    @cached_property
    def entropy(self) -> Entropy:
        return self.smaa.entropy(cast(Problematic, "choose" if self.goal == "measure" else self.goal))

    def to_dict(self) -> dict[str, Any]:
        smaa, table = self.smaa, self.smaa.table
        ranks = dict(zip(table.options, smaa.rank_acceptability.tolist(), strict=True))
        never = [0.0] * smaa.rank_acceptability.shape[1]
        winners, leaders = ([table.options[row] for row in rows] for rows in (smaa.winners, smaa.leaders))
        sorting = smaa.category_acceptability
        return {
            "rank_acceptability": {option: ranks.get(option, never) for option in table.listed_options},
            "entropy": self.entropy.bits,
            "sample_too_small": self.entropy.sample_too_small,
            "central_weights": _labelled(winners, table.unknowns, smaa.central_weights),
            "confidence_factors": dict(zip(winners, smaa.confidence_factors.tolist(), strict=False)),
            "pairwise_winning": _labelled(leaders, leaders, smaa.pairwise_winning),
            "category_acceptability": table.categories
            and _labelled(table.options, table.categories.names, sorting),
            "dominated": smaa.dominated,
            "ruled_out": dict(table.ruled_out),
            "samples": smaa.size,
            "monte_carlo_error": smaa.error,
        }


def _labelled(rows: Any, columns: Any, numbers: Any) -> dict[str, dict[str, float]]:
    return {
        row: dict(zip(columns, line, strict=True)) for row, line in zip(rows, numbers.tolist(), strict=True)
    }
