"""How simulated people answer. This shares no code with the answer model, which it is there to test."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from weighup.numerics import Random
from weighup.questions.base import Answer
from weighup.questions.stakes import Stakes

HEDGE = 1.2  # asked for a range, a person gives their rating divided and multiplied by this


@dataclass(frozen=True)
class Manner:
    """One person's. They misjudge the stakes, take the side that then seems better, and may still slip."""

    slips: float = 0.0
    misjudges: float = 0.0  # the standard deviation of their error in the log of gain over loss
    blurs: float = 0.0  # the same for gain less loss
    leans: float = 0.0  # towards side A
    fears: float = 0.0  # small odds are felt as their power 1 − fears

    def answer(self, kind: str, stakes: Stakes, random: Random) -> Answer:
        seems = stakes.log_ratio + self.leans + self.fears * stakes.risk + random.normal(0, self.misjudges)
        if kind == "exact_swing":
            return math.exp(-seems)
        if kind == "interval_swing":
            return math.exp(-seems) / HEDGE, math.exp(-seems) * HEDGE
        if self.blurs:
            seems = stakes.gain - stakes.loss + random.normal(0, self.blurs)
        takes_a = seems > 0 if seems else random.random() < 0.5
        if random.random() < self.slips:
            takes_a = not takes_a
        return "a" if takes_a else "b"


def _erring(random: Random, **habits: float) -> Manner:
    return Manner(slips=random.uniform(0, 0.1), misjudges=random.uniform(0.1, 0.7), **habits)


STYLES: dict[str, Callable[[Random], Manner]] = {
    "careful": lambda random: Manner(),
    "erring": _erring,
    "slipping": lambda random: Manner(slips=0.1),
    "blurred": lambda random: Manner(blurs=0.035),
    "leaning": lambda random: _erring(random, leans=0.25),
    "fearful": lambda random: _erring(random, fears=0.3),  # 1 in 100 weighs like 4 in 100
    "random": lambda random: Manner(slips=0.5, misjudges=1.0),
}
