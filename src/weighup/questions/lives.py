"""Time trade-offs: a choice between two lives."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from weighup.decisions.health.states import FULL_HEALTH, is_about_health, is_burden
from weighup.decisions.outcomes import BEST, OutcomeDecision, sentences
from weighup.language import _
from weighup.numerics import Array
from weighup.questions.base import Contrast, Question, same_words
from weighup.questions.stakes import Stakes, Worth, both_ways

TIME_TRADEOFF = "time_tradeoff"
MOST_YEARS = 10**6  # or times, in one entry; only a damaged file has more
# People feel a difference between two lives against what the lives have in common: this share of the years
# of illness. A question with two states is harder, and so dulled more.
DULLING = {1: 0.55, 2: 0.65}
CHECK_YEARS = 3.0  # of full health, that a check adds to one of two like lives


def dulling_years(states: int, ill_years: float) -> float:
    """What a difference between two lives is felt against. A burden counts as one year, however often."""
    return DULLING[min(states, 2)] * ill_years


@dataclass(frozen=True)
class Lives(Question):
    """Each side maps states to years, in the order that they are lived, and burdens to times."""

    a: Mapping[str, float]
    b: Mapping[str, float]
    phrases: Mapping[str, tuple[str, ...]] = field(compare=False)
    burdens: tuple[str, ...] = ()

    @classmethod
    def of(cls, decision: OutcomeDecision, a: Mapping[int, float], b: Mapping[int, float]) -> "Lives":
        """From outcomes' rows. One with no years is left out."""
        sides = [{row: round(amount, 6) for row, amount in side.items() if amount > 1e-9} for side in (a, b)]
        shown = [decision.outcomes[row] for side in sides for row in side if row != BEST]
        first, second = ({decision.outcomes[row].name: side[row] for row in side} for side in sides)
        phrases = {outcome.name: outcome.phrases for outcome in shown}
        burdens = tuple(outcome.name for outcome in shown if is_burden(outcome))
        return cls(TIME_TRADEOFF, first, second, phrases, burdens)

    @property
    def topic(self) -> Hashable:
        return frozenset(self.phrases)

    def length(self, side: Mapping[str, float]) -> float:
        """In years."""
        return sum(self._years(side).values())

    def _years(self, side: Mapping[str, float]) -> dict[str, float]:
        return {name: years for name, years in side.items() if name not in self.burdens}

    @property
    def prompt(self) -> str:
        return _("Which life would you rather have?")

    def meaning(self, name: str) -> str:
        if name in self.burdens:
            return "number of times that this happens in a time trade-off"
        return "years in this state in a time trade-off"

    def flaw(self) -> str | None:
        for amount in (*self.a.values(), *self.b.values()):
            if not 0 < amount <= MOST_YEARS:
                return f"expected years or times above 0 and up to {MOST_YEARS:,}, found {amount:g}"
        both_last = all(side.keys() - set(self.burdens) for side in (self.a, self.b))
        is_described = self.phrases.keys() == {*self.a, *self.b} - {FULL_HEALTH}
        if not (both_last and is_described and self.a != self.b and len(self.phrases) in DULLING):
            return "expected two different lives, and the phrases of the one or two states in them"
        return None

    def misfit(self, decision: OutcomeDecision) -> str | None:
        if not is_about_health(decision):
            return "the problem no longer has health states"
        for name, shown in self.phrases.items():
            if name not in decision.index:
                return f"{name!r} is no longer a state or a burden"
            outcome = decision.outcomes[decision.index[name]]
            if is_burden(outcome) != (name in self.burdens):
                return f"{name!r} is now a {'burden' if is_burden(outcome) else 'state'}"
            if shown != outcome.phrases and not same_words(shown, outcome.phrases):
                return f"the description {sentences(shown)!r} now reads {outcome.text!r}"
        return None

    def contrast(self, decision: OutcomeDecision) -> Contrast | None:
        if self.misfit(decision):
            return None
        names = dict.fromkeys([*self.a, *self.b])
        gaps = {decision.index[name]: self.a.get(name, 0) - self.b.get(name, 0) for name in names}
        ill = [
            sum(1.0 if name in self.burdens else side[name] for name in side.keys() - {FULL_HEALTH})
            for side in (self.a, self.b)
        ]
        common = dulling_years(len(self.phrases), max(ill))
        if not min(ill):
            # Someone who gives up only days can tell one day from a week.
            common = min(common, abs(self.length(self.a) - self.length(self.b)))
        difference = {row: gap for row, gap in gaps.items() if gap}
        return Contrast((difference, {BEST: common}, {BEST: -common}), 0.0, max(ill))

    def stakes(self, decision: OutcomeDecision, worth: Worth) -> Stakes:
        """People lay the lives side by side, and weigh the years in which each is better."""
        lives = self._years(self.a), self._years(self.b)
        times = np.unique(np.concatenate([[0], *map(_ends, lives)]))
        first, second = (_utilities_at(times[:-1], life, worth) for life in lives)
        gaps = ((first - second) * np.diff(times)).tolist()
        gaps += [worth(name, self.a.get(name, 0) - self.b.get(name, 0)) for name in self.burdens]
        gain, loss = both_ways(gaps)
        return Stakes(gain / times[-1], loss / times[-1])

    def dominated(self, decision: OutcomeDecision) -> "Lives | None":
        """One of its lives, against the same with some more years of full health."""
        if self.check == "dominated":
            return self if self.length(self.a) > self.length(self.b) else self.swapped()
        life = next(side for side in (self.a, self.b) if side.keys() - {FULL_HEALTH})
        longer = {FULL_HEALTH: 0.0, **life}
        longer[FULL_HEALTH] += CHECK_YEARS
        phrases = {name: lines for name, lines in self.phrases.items() if name in life}
        burdens = tuple(name for name in self.burdens if name in life)
        return replace(self, a=longer, b=life, phrases=phrases, burdens=burdens, check="dominated")


def _ends(life: Mapping[str, float]) -> Array:
    """The time at which each of its states ends."""
    return np.cumsum(list(life.values()))


def _utilities_at(times: Array, life: Mapping[str, float], worth: Worth) -> Array:
    """Of the state that begins or goes on at each time. After the last one it is 0."""
    utilities = np.array([*(worth(name, 1) for name in life), 0])
    return np.asarray(utilities[np.searchsorted(_ends(life), times, side="right")])
