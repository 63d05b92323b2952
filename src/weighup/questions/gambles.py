"""Gambles: one outcome for certain against a risk of a worse, or one risk against another."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations

from weighup.decisions.outcomes import BEST, OutcomeDecision, sentences
from weighup.language import _
from weighup.questions.base import Contrast, Question, same_words
from weighup.questions.stakes import Stakes, Worth, both_ways
from weighup.values.polynomials import add, bounds

GAMBLE = "gamble"  # what every kind of gamble is stored as
LONGEST_FELT_ODDS = 1000  # smaller risks are taken to be overrated by no larger a factor
CHECK_RISKS = (0.02, 0.3)  # of one outcome; far apart, so that a check is easy
MOST_CHECKED_OUTCOMES = 24  # since every pair of them is tried


@dataclass(frozen=True)
class Gamble(Question):
    """Each side maps outcomes to their chances. The better outcome is listed first.

    Either one side is certain, or both have the same better outcome and each has a risk.
    """

    a: Mapping[str, float]
    b: Mapping[str, float]
    phrases: Mapping[str, tuple[str, ...]] = field(compare=False)

    @classmethod
    def of(cls, decision: OutcomeDecision, sure: int, better: int, worse: int, chance: float) -> "Gamble":
        """From outcomes' rows. Side A is sure, and side B has this chance of the better outcome."""
        outcomes = [decision.outcomes[row] for row in (sure, better, worse)]
        gamble = {outcomes[1].name: round(chance, 8), outcomes[2].name: round(1 - chance, 8)}
        phrases = {outcome.name: outcome.phrases for outcome in outcomes}
        return cls(GAMBLE, {outcomes[0].name: 1.0}, gamble, phrases)

    @classmethod
    def of_risks(
        cls, decision: OutcomeDecision, usual: int, a: tuple[int, float], b: tuple[int, float]
    ) -> "Gamble":
        """Each side is an outcome and its chance, and otherwise has the usual outcome."""
        names = {row: decision.outcomes[row].name for row in (usual, a[0], b[0])}
        side_a, side_b = ({names[usual]: round(1 - risk, 8), names[row]: risk} for row, risk in (a, b))
        phrases = {name: decision.outcomes[row].phrases for row, name in names.items()}
        return cls(GAMBLE, side_a, side_b, phrases)

    @property
    def has_two_risks(self) -> bool:
        return len(self.a) == len(self.b)

    @property
    def topic(self) -> Hashable:
        if self.has_two_risks:
            return frozenset(list(side)[1] for side in (self.a, self.b))
        return next(iter(self.a if len(self.a) == 1 else self.b))

    @property
    def prompt(self) -> str:
        return gamble_prompt()

    def meaning(self, name: str) -> str:
        return "chance of this outcome in a gamble"

    def flaw(self) -> str | None:
        for chance in (*self.a.values(), *self.b.values()):
            if not 0 < chance <= 1:
                return f"expected chances above 0 and up to 1, found {chance:g}"
        outcomes = {*self.a, *self.b}
        if len(self.a) == len(self.b) == 2:
            has_its_shape = next(iter(self.a)) == next(iter(self.b))
        else:
            has_its_shape = sorted(map(len, (self.a, self.b))) == [1, 2] and len(outcomes) == 3
        if not has_its_shape or self.phrases.keys() != outcomes:
            return "expected one outcome against two others, or two risks, each with its phrases"
        return None

    def misfit(self, decision: OutcomeDecision) -> str | None:
        if not isinstance(decision, OutcomeDecision):
            return "the problem no longer has outcomes"
        for name, shown in self.phrases.items():
            if name not in decision.index:
                return f"{name!r} is no longer an outcome"
            outcome = decision.outcomes[decision.index[name]]
            if shown != outcome.phrases and not same_words(shown, outcome.phrases):
                return f"the outcome {sentences(shown)!r} now reads {outcome.text!r}"
        return None

    def contrast(self, decision: OutcomeDecision) -> Contrast | None:
        if self.misfit(decision):
            return None
        if self.has_two_risks:
            return self._contrast_of_risks(decision)
        certain, gamble = sorted((self.a, self.b), key=len)
        sure, better, worse = (decision.index[name] for name in (*certain, *gamble))
        chance, risk = gamble.values()
        gaps = {sure: risk, worse: -risk}, {sure: chance, better: -chance}
        playing_safe = Contrast(gaps, _felt_odds(risk), decision.scale)
        return playing_safe if certain is self.a else playing_safe.reversed()

    def _contrast_of_risks(self, decision: OutcomeDecision) -> Contrast:
        usual, event_a = (decision.index[name] for name in self.a)
        event_b = decision.index[list(self.b)[1]]
        risk_a, risk_b = (list(side.values())[1] for side in (self.a, self.b))
        if event_a == event_b:
            return Contrast(({usual: risk_b - risk_a, event_a: risk_a - risk_b},), 0.0, decision.scale)
        gaps = {usual: risk_b, event_b: -risk_b}, {event_a: risk_a, usual: -risk_a}
        return Contrast(gaps, _felt_odds(risk_b) - _felt_odds(risk_a), decision.scale)

    def stakes(self, decision: OutcomeDecision, worth: Worth) -> Stakes:
        if self.has_two_risks:
            return self._stakes_of_risks(decision, worth)
        (sure,), gamble = sorted((self.a, self.b), key=len)
        # What playing safe gains, beside each way that the gamble could go.
        gaps = [worth(sure, chance) - worth(name, chance) for name, chance in gamble.items()]
        gain, loss = (amount / decision.scale for amount in both_ways(gaps))
        chance, risk = gamble.values()
        small_risk = max(math.log(chance / risk), 0.0)
        if len(self.a) == 1:
            return Stakes(gain, loss, chance / risk, small_risk)
        return Stakes(loss, gain, risk / chance, -small_risk)

    def _stakes_of_risks(self, decision: OutcomeDecision, worth: Worth) -> Stakes:
        usual, run = self.a
        avoided = list(self.b)[1]
        run_chance, avoided_chance = self.a[run], self.b[avoided]
        gaps = [
            worth(usual, avoided_chance) - worth(avoided, avoided_chance),
            worth(run, run_chance) - worth(usual, run_chance),
        ]
        if run == avoided:
            gaps = [sum(gaps)]  # nobody weighs a risk against itself
        gain, loss = (amount / decision.scale for amount in both_ways(gaps))
        run_odds, avoided_odds = (max((1 - chance) / chance, 1.0) for chance in (run_chance, avoided_chance))
        return Stakes(gain, loss, run_chance / avoided_chance, math.log(avoided_odds / run_odds))

    def dominated(self, decision: OutcomeDecision) -> "Gamble | None":
        """A small risk against a larger risk of the same outcome."""
        if self.check == "dominated":
            if self.has_two_risks:
                return self if list(self.a.values()) > list(self.b.values()) else self.swapped()
            return self if len(self.a) == 1 else self.swapped()
        smaller, larger = CHECK_RISKS
        for side in (self.a, self.b):
            rows = [decision.index[name] for name in side]
            if len(rows) == 2 and _is_never_better(decision, rows[1], rows[0]):
                check = self.of_risks(decision, rows[0], (rows[1], smaller), (rows[1], larger))
                return replace(check, check="dominated")
        own = [row for row, outcome in enumerate(decision.outcomes[:MOST_CHECKED_OUTCOMES]) if outcome.scope]
        if any(_is_never_better(decision, *pair) for pair in permutations(own, 2)):
            return None  # another question will give one, with no outcome from outside the problem
        rows = [row for name in self.phrases if (row := decision.index[name]) != BEST]
        return replace(self.of(decision, BEST, rows[0], rows[-1], 0.5), check="dominated")


def gamble_prompt() -> str:
    """The same words for every gamble, and for the practice."""
    return _("Which would you choose?")


def _felt_odds(risk: float) -> float:
    """The log odds against a risk, as far as people overrate it."""
    return math.log(min(max((1 - risk) / risk, 1), LONGEST_FELT_ODDS))


def _is_never_better(decision: OutcomeDecision, row: int, than: int) -> bool:
    """Whether the unknowns' ranges prove it."""
    one, other = decision.outcomes[row].utility, decision.outcomes[than].utility
    ranges = {unknown.name: (unknown.low, unknown.high) for unknown in decision.elicited}
    if len(one) == len(other) == 1 and bounds(other, ranges)[0] >= 0:
        # A factor that both have cancels, which bounds on their difference would miss.
        [(names, factor)] = one.items()
        [(other_names, other_factor)] = other.items()
        if Counter(other_names) <= Counter(names):
            further = tuple((Counter(names) - Counter(other_names)).elements())
            return bounds({further: factor / other_factor}, ranges)[1] <= 1
    return bounds(add(other, one, -1), ranges)[0] >= 0
