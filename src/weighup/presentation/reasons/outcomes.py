"""The words for problems whose unknowns are utilities."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from weighup.analysis.diagram_evidence import gain_at_mean_utilities
from weighup.analysis.overview import DiagramOverview, Overview
from weighup.decisions.diagrams.diagram import Diagram, StrategyAppraisal
from weighup.decisions.health.years import Years
from weighup.decisions.outcomes import OutcomeDecision
from weighup.language import _
from weighup.presentation.blocks import Branch, Grid
from weighup.presentation.descriptions import description_of
from weighup.presentation.durations import rough_duration
from weighup.presentation.numbers import fixed, number, number_apart, span
from weighup.presentation.patients.plans import PlainPhrasing, in_turn, plain_steps
from weighup.presentation.reasons.base import MOST_ROWS, Reasons
from weighup.presentation.reasons.strategy_labels import StrategyLabels, rules_text
from weighup.result import Result


class OutcomeReasons(Reasons):
    SHOWS_OUTCOMES = True

    def __init__(self, decision: OutcomeDecision, result: Result) -> None:
        super().__init__(result)
        self._elicited = {unknown.name: unknown for unknown in decision.elicited}
        self.counts_qalys = description_of(result.problem).COUNTS_QALYS

    @property
    def lists_estimates(self) -> bool:
        return self.counts_qalys  # other utilities have names that only their author knows

    def amount(self, at_stake: float) -> str | None:
        if not self.counts_qalys or at_stake <= 0:
            return None
        return _("{time} in full health").format(time=rough_duration(at_stake))

    @property
    def estimates_title(self) -> str:
        return _("Utilities")

    @property
    def shared_scale(self) -> str:
        if self.counts_qalys:
            return _("For each member, a year in full health is worth 1, and being dead is worth 0.")
        return _(
            "Each member's utilities are measured against the same best and worst outcomes, whose utilities "
            "the problem states. So a given chance of those counts the same for everyone."
        )

    def estimate(self, name: str, value: float) -> str:
        unknown = self._elicited[name]
        return fixed(value, 3) if self.counts_qalys else number_apart(value, (unknown.low, unknown.high))

    def description(self, name: str) -> str:
        """Of a utility. Only a health state has a name that anyone but its author knows."""
        return name if self.counts_qalys else self._elicited[name].description or name

    def rough_estimate(self, value: float) -> str:
        return number_apart(value, (-1, 0, 1))

    def moved(self, name: str, *, is_up: bool) -> str:
        sentence = _("“{name}” now seems better to you.") if is_up else _("“{name}” now seems worse to you.")
        return sentence.format(name=self.description(name).removesuffix("."))

    def lead(self) -> Iterator[str]:
        """The values of the best strategy and of its rival."""
        if self.rival is None:
            yield _("No other strategy was best for any plausible values.")
            return
        yield self.lead_over(self.label(self.rival), self.result.means[self.rival])

    def lead_over(self, other: str, other_value: float) -> str:
        """The values of the best strategy and of another."""
        return _("On average “{option}” is worth {value}, against {other_value} for “{other}”.").format(
            option=self.label(self.best),
            value=self.value(self.result.means[self.best]),
            other=other,
            other_value=self.value(other_value),
        )

    def preferences(self) -> Grid:
        rows = []
        for name, estimate in self.result.estimates.items():
            mean, low, high = (self.estimate(name, each) for each in estimate)
            rows.append([self.description(name), self.marked(name, mean), span(low, high)])
        return Grid([_("What"), _("Utility"), _("90% interval")], rows)


class YearsReasons(OutcomeReasons):
    MOST_STRATEGIES = MOST_ROWS

    def __init__(self, years: Years, result: Result) -> None:
        super().__init__(years, result)
        self.years = years

    @property
    def has_uncertain_figures(self) -> bool:
        return self.years.is_uncertain

    def name(self, strategy: int) -> str:
        return self.years.strategies[strategy]

    def value(self, value: float) -> str:
        return _("{amount} QALYs").format(amount=fixed(value, 3))


class DiagramReasons(OutcomeReasons):
    MOST_STRATEGIES = 5  # their names are long

    def __init__(self, diagram: Diagram, result: Result) -> None:
        super().__init__(diagram, result)
        appraisal = result.belief.appraisal
        assert isinstance(appraisal, StrategyAppraisal)
        self.diagram = diagram
        self.plans = appraisal.plans

    @property
    def has_uncertain_figures(self) -> bool:
        return bool(self.diagram.uncertainty)

    def name(self, strategy: int) -> str:
        plan = self.plans[strategy]
        return self.diagram.short_name(plan) or in_turn(plain_steps(plan)) or plan.name

    @cached_property
    def labels(self) -> StrategyLabels:
        """Those of the result's own strategies are given first, from best to worst."""
        return StrategyLabels(self.diagram, [self.plans[strategy] for strategy in self.result.order])

    def label(self, strategy: int) -> str:
        return self.labels.of(self.plans[strategy])

    def names_in(self, overview: Overview) -> Sequence[str]:
        """A strategy goes by its author's name for it, unless that name fits another too."""
        assert isinstance(overview, DiagramOverview)
        shorts = [self.diagram.short_name(plan) for plan in overview.plans]
        uses = Counter(shorts)
        pairs = zip(shorts, overview.names, strict=True)
        return [short if short and uses[short] == 1 else name for short, name in pairs]

    def labels_in(self, overview: Overview, rows: Sequence[int]) -> list[str]:
        assert isinstance(overview, DiagramOverview)
        return [self.labels.of(overview.plans[row]) for row in rows]

    def rules_by_label(self) -> Mapping[str, str]:
        rules = {label: rules_text(plan) for label, plan in self.labels.plans.items()}
        return {label: text for label, text in rules.items() if text != label}

    def gain_without_answers(self) -> float | None:
        if not self.diagram.elicited:
            return None
        return gain_at_mean_utilities(self.diagram, self.result.belief, self.result.policy.settings.seed).mean

    def outline(self, strategy: int) -> list[Branch]:
        """Its rules, under each decision."""
        plan = self.plans[strategy]
        phrasing = PlainPhrasing(plan.network)
        return [
            Branch(name, [Branch(clause) for clause in plan.clauses(name, shortest=True, phrasing=phrasing)])
            for name in plan.rules
        ]

    def value(self, value: float) -> str:
        return number(value, 6)
