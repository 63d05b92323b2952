"""A question as one person sees it, whose values are known. Simulated people answer from this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

TINY = 1e-12  # keeps a ratio finite where a side gains nothing

# What a criterion at a level, or an amount of an outcome, is worth to one person.
Worth = Callable[[str, Any], float]


@dataclass(frozen=True)
class Stakes:
    """On the scale where worst to best is 0 to 1."""

    gain: float  # from taking side A
    loss: float
    stated_odds: float = 1.0  # of the loss against the gain, before the person's values, such as a gamble's
    risk: float = 0.0  # the log odds against a small risk that A avoids; negative if A runs it

    @property
    def log_ratio(self) -> float:
        return math.log((self.gain + TINY) / (self.loss + TINY))

    @property
    def distance(self) -> float:
        """From indifference: for a gamble, how far its probability is from the person's own."""
        own_odds = self.stated_odds * math.exp(self.log_ratio)
        return abs(1 / (1 + self.stated_odds) - 1 / (1 + own_odds))


def both_ways(gaps: Sequence[float]) -> tuple[float, float]:
    """The sum of the gains, and that of the losses."""
    return float(sum(gap for gap in gaps if gap > 0)), float(-sum(gap for gap in gaps if gap < 0))
