"""One short name for each of a diagram's strategies, which a figure has room for."""

from collections import Counter
from collections.abc import Iterable

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.strategies import Strategy
from weighup.language import _
from weighup.presentation.patients.plans import in_turn, plain_steps

LONGEST = 60  # characters in rules that serve as their own name
LONGEST_STEP = 100  # a headline spells the first step out, so it keeps those words while a figure has room


def rules_text(plan: Strategy) -> str:
    """All that a strategy does, in the current language."""
    return in_turn(plain_steps(plan)) or _("no further decision is needed")


class StrategyLabels:
    """A strategy keeps the label that it is first given, and no two share one."""

    def __init__(self, diagram: Diagram, leading: Iterable[Strategy]) -> None:
        self._diagram = diagram
        self._labels: dict[str, str] = {}  # by the strategy's own name
        self._uses: Counter[str] = Counter()
        self.plans: dict[str, Strategy] = {}  # by label
        for plan in leading:
            self.add(plan)

    def add(self, plan: Strategy) -> None:
        """Gives it a label, unless it has one."""
        if plan.name not in self._labels:
            label = self._new_label(plan)
            self._labels[plan.name] = label
            self.plans[label] = plan

    def of(self, plan: Strategy) -> str:
        """The author's short name; or else its rules, if they are short; or else how it begins."""
        self.add(plan)
        return self._labels[plan.name]

    def _new_label(self, plan: Strategy) -> str:
        rules = rules_text(plan)
        is_brief = len(rules) <= LONGEST or rules == _beginning(plan)
        name = self._diagram.short_name(plan) or (rules if is_brief else "")
        stem = name or _beginning(plan)
        self._uses[stem] += 1
        if name and self._uses[stem] == 1:
            return name
        return _("{name} (variant {number})").format(name=stem, number=self._uses[stem])


def _beginning(plan: Strategy) -> str:
    """Its first step, as a headline names it, unless that has many cases."""
    decision = next(iter(plan.rules))
    step = plain_steps(plan)[0]
    return step if len(step) <= LONGEST_STEP else _("{decision}: by case").format(decision=decision)
