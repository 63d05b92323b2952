"""Conditions on levels, for deal-breakers and impossible combinations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from weighup.numerics import Array

COMPARISONS: dict[str, Callable[[Array, float], Array]] = {
    "<": np.less,
    "<=": np.less_equal,
    "=": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}


@dataclass(frozen=True)
class Condition:
    text: str
    tests: tuple[tuple[str, str, float], ...]  # (criterion, comparison, level); all must hold

    @property
    def criteria(self) -> set[str]:
        return {criterion for criterion, _, _ in self.tests}

    def holds(self, levels: Mapping[str, Array]) -> Array:
        held = np.array(True)
        for criterion, comparison, level in self.tests:
            held = held & COMPARISONS[comparison](levels[criterion], level)
        return held


def ruled_out_notes(ruled_out: Mapping[str, str]) -> list[str]:
    """From each option that a deal-breaker removed, and that deal-breaker's text."""
    return [f"{option!r} is ruled out by the deal-breaker {text!r}." for option, text in ruled_out.items()]
