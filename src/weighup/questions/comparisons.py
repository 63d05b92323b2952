"""Questions about a table: two sides, each a set of levels."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from weighup.decisions.table import Table
from weighup.errors import InputError
from weighup.questions.base import Answer, Contrast, Question, checked_choice, same_words
from weighup.questions.scales import PROPORTION, Scale, unit_of
from weighup.questions.stakes import TINY, Stakes, Worth, both_ways
from weighup.values.criteria import BEYOND, Criterion, Level

RATING_KINDS = ("exact_swing", "interval_swing")


@dataclass(frozen=True)
class Comparison(Question):
    """Which side is better? For the RATING_KINDS: what is B's gain worth, as a multiple of A's?"""

    ONLY_LEVELS = True

    a: Mapping[str, Level]
    b: Mapping[str, Level]
    units: Mapping[str, str]
    scales: tuple[Scale, ...] = field(default=(), compare=False, repr=False)  # see `asked_about`

    @classmethod
    def of(cls, kind: str, levels: Mapping[Criterion, tuple[float, float]]) -> "Comparison":
        """From each criterion's level on side A and on side B."""
        a = {criterion.name: criterion.shown(level) for criterion, (level, _) in levels.items()}
        b = {criterion.name: criterion.shown(level) for criterion, (_, level) in levels.items()}
        return cls(kind, a, b, {criterion.name: unit_of(criterion) for criterion in levels})

    @property
    def topic(self) -> Hashable:
        if self.kind == "options":
            return frozenset((tuple(self.a.items()), tuple(self.b.items())))
        return frozenset(self.a)

    @property
    def _differences(self) -> dict[str, tuple[Level, Level]]:
        return {name: (level, self.b[name]) for name, level in self.a.items() if level != self.b[name]}

    def asked_about(self, decision: Table) -> "Comparison":
        if self.scales or self._change(decision):
            return self
        return replace(self, scales=tuple(Scale.of(decision, name) for name in self._differences))

    def misfit(self, decision: Table) -> str | None:
        if self.contrast(decision):
            return None
        return self._change(decision) or "the problem now says which of its sides is better"

    def _change(self, decision: Table) -> str | None:
        """How the meaning of the levels that it shows has changed, if it has."""
        if not isinstance(decision, Table):
            return "the problem is no longer a table"
        differences = self._differences
        for name, levels in differences.items():
            if name not in decision.index:
                return f"{name!r} is no longer a criterion"
            if change := _unreadable(decision.criteria[decision.index[name]], self.units[name], levels):
                return change
        for scale in self.scales:
            if change := scale.change(decision, self.units[scale.criterion], differences[scale.criterion]):
                return change
        return None

    def contrast(self, decision: Table) -> Contrast | None:
        if self._change(decision):
            return None
        gaps = []
        winners = set()  # the sides that are better on something, for someone
        for name, levels in self._differences.items():
            column = decision.index[name]
            criterion = decision.criteria[column]
            steps, rows = decision.model.steps[column], decision.model.rows[column]
            a, b = steps.shares(criterion.value(np.array([criterion.position(x) for x in levels])))
            if gap := {rows.start + step: share for step, share in enumerate((a - b).tolist()) if share}:
                gaps.append(gap)
                if criterion.ordered:
                    winners.add("a" if sum(gap.values()) > 0 else "b")
                else:
                    winners |= {"a", "b"}
        is_worth_asking = len(winners) == 2 or (self.check == "dominated" and gaps)
        return Contrast(tuple(gaps)) if is_worth_asking else None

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

    def stakes(self, decision: Table, worth: Worth) -> Stakes:
        gaps, lengths = [], []
        for name, (a, b) in self._differences.items():
            criterion = decision.criteria[decision.index[name]]
            places = criterion.value(np.array([criterion.position(a), criterion.position(b)]))
            gaps.append(worth(name, a) - worth(name, b))
            lengths.append(math.copysign(places[0] - places[1], gaps[-1]))
        stated_gain, stated_loss = both_ways(lengths)
        return Stakes(*both_ways(gaps), (stated_loss + TINY) / (stated_gain + TINY))

    def flaw(self) -> str | None:
        if not self.a.keys() == self.b.keys() == self.units.keys():
            return "its sides name different criteria"
        return None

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


def is_table(decision: object) -> bool:
    """Whether comparisons suit it."""
    return isinstance(decision, Table)


def _unreadable(criterion: Criterion, unit: str, levels: tuple[Level, Level]) -> str | None:
    """Why levels that were shown in this unit are not the criterion's, as far as they alone tell."""
    for level in levels:
        if not criterion.has_level(level):
            return f"{criterion.name!r} no longer has the level {level!r}"
    if unit == unit_of(criterion) or (len(unit) > 2 and same_words([unit], [unit_of(criterion)])):
        return None  # capitals matter in a symbol such as Mb, but not in a word
    # A unit that was only added or dropped leaves the numbers' meaning as it was, if they still fit.
    places = criterion.value(np.array([criterion.position(level) for level in levels]))
    if not (unit and unit_of(criterion)) and np.abs(places).max() <= BEYOND:
        return None
    return f"{criterion.name!r} was in {_in_words(unit)}, and is now in {_in_words(unit_of(criterion))}"


def _in_words(unit: str) -> str:
    return {PROPORTION: "%", "": "plain numbers"}.get(unit, unit)
