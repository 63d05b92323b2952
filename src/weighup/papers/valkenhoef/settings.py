"""The variants that the slides describe."""

import math
from dataclasses import dataclass

from weighup.policies.settings import Settings


@dataclass(frozen=True)
class ValkenhoefSettings(Settings):
    answer_weights: str = "equal"
    stopping: str | None = None  # relative, unless max_loss is stated
    epsilon: float = 0.01
    quantile: float = 0.0
    points: str = "sample"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_choice("answer_weights", ("equal", "probability"))
        if self.stopping is not None:
            self._check_choice("stopping", ("relative", "absolute"))
        self._check_number("epsilon", math.inf)
        self._check_number("quantile", 0.5)
        self._check_choice("points", ("sample", "central"))
