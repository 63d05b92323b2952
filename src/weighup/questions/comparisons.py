"""Questions about a table: two sides, each a set of levels."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.questions.base import Answer, Contrast, checked_choice
from weighup.values.criteria import Criterion, Level

RATING_KINDS = ("exact_swing", "interval_swing")


def unit_of(criterion: Criterion) -> str:
    return "proportion" if criterion.percent else criterion.unit


@dataclass(frozen=True)
class Comparison:
    """Which side is better? For the RATING_KINDS: what is B's gain worth, as a multiple of A's?"""

    kind: str
    a: Mapping[str, Level]
    b: Mapping[str, Level]
    units: Mapping[str, str]
    check: str = ""

    @classmethod
    def of(cls, kind: str, levels: Mapping[Criterion, tuple[float, float]]) -> "Comparison":
        a, b = ({c.name: c.shown(pair[side]) for c, pair in levels.items()} for side in (0, 1))
        return cls(kind, a, b, {criterion.name: unit_of(criterion) for criterion in levels})

    @property
    def topic(self) -> Hashable:
        if self.kind == "options":
            return frozenset((tuple(self.a.items()), tuple(self.b.items())))
        return frozenset(self.a)

    def contrast(self, decision: Table) -> Contrast | None:
        if not isinstance(decision, Table):
            return None
        gaps, directions = [], set[bool]()
        for name, level in self.a.items():
            if level == self.b[name]:
                continue
            if name not in decision.index:
                return None
            column = decision.index[name]
            criterion = decision.criteria[column]
            levels = level, self.b[name]
            readable = all(map(criterion.has_level, levels))
            # A unit that was only added or dropped leaves the numbers' meaning as it was.
            if not readable or len({self.units[name], unit_of(criterion)} - {""}) > 1:
                return None
            steps, rows = decision.model.steps[column], decision.model.rows[column]
            a, b = steps.shares(criterion.value(np.array([criterion.position(x) for x in levels])))
            if gap := {rows.start + step: share for step, share in enumerate((a - b).tolist()) if share}:
                gaps.append(gap)
                directions |= {sum(gap.values()) > 0} if criterion.ordered else {True, False}
        return Contrast(tuple(gaps)) if len(directions) == 2 or (self.check == "dominated" and gaps) else None

    def checked(self, answer: object) -> Answer:
        if self.kind not in RATING_KINDS:
            return checked_choice(answer)
        if isinstance(answer, str) and answer.strip().lower() == "skip":
            return "skip"
        ends: list[Any] = list(answer) if isinstance(answer, list | tuple) else [answer, answer]
        if len(ends) != 2 or not all(isinstance(end, Real) and 0 <= float(end) < math.inf for end in ends):
            raise InputError(f"the answer {answer!r} is not a ratio such as 0.5, a pair of them, or 'skip'")
        low, high = sorted(float(end) for end in ends)
        return low if low == high else (low, high)

    def swapped(self) -> "Comparison":
        return replace(self, a=self.b, b=self.a)

    def repeated(self) -> "Comparison":
        return replace(self.swapped(), check="repeat")

    def dominated(self, decision: Table) -> "Comparison | None":
        levels = {}
        for criterion in (decision.criteria[decision.index[name]] for name in self.a):
            if not criterion.ordered and self.a[criterion.name] != self.b[criterion.name]:
                return None
            ends = [criterion.position(side[criterion.name]) for side in (self.a, self.b)]
            worse, better = sorted(ends, reverse=criterion.best < criterion.worst)
            levels[criterion] = better, worse
        sides = {criterion.name: np.array(pair) for criterion, pair in levels.items()}
        if any(rule.criteria <= sides.keys() and rule.holds(sides).any() for rule in decision.impossible):
            return None
        return replace(self.of(self.kind, levels), check="dominated")

    def to_dict(self) -> dict[str, Any]:
        shown = {"kind": self.kind, "a": dict(self.a), "b": dict(self.b), "units": dict(self.units)}
        return shown | ({"check": self.check} if self.check else {})
