"""A strategy: a policy for every decision, and the few rules that say it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from weighup.decisions.diagrams.factors import Factor, Scope
from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.program import Program
from weighup.decisions.diagrams.rules import Rule
from weighup.decisions.diagrams.steps import Step, best_steps
from weighup.language import Language, _, speaking
from weighup.numerics import Array

NOTHING_TO_DECIDE = "nothing to decide"  # the name of the one strategy where no choice is left


class Phrasing:
    """How rules speak of nodes: as their author `says`, or else by their names."""

    def action(self, decision: Node, options: tuple[int, ...]) -> str:
        """Taking any of these options."""
        return _said(decision, options, "{node}: {states}")

    def test(self, node: Node, states: tuple[int, ...]) -> str:
        """That it is in one of these states."""
        return _said(node, states, _("{node} is {states}"))


BY_NAME = Phrasing()


@dataclass(frozen=True, eq=False)
class Strategy:
    """The best strategy for one sample."""

    network: Network
    program: Program
    features: Array
    opened: str = ""  # a decision that counts as a choice, although its program has been left one option
    _chances: dict[Scope, Array] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def coefficients(self) -> Array:
        """Its value for anyone is coefficients @ features."""
        return self.program.trace(self.features).flows[: self.program.features].copy()

    @cached_property
    def steps(self) -> dict[str, Step]:
        """For each decision, in the order taken."""
        steps = {
            step.turn.decision.name: step for step in best_steps(self.network, self.program, self.features)
        }
        if self.opened:
            steps[self.opened] = replace(steps[self.opened], is_open=True)
        return steps

    @property
    def first_step(self) -> Step | None:
        """The first that leaves a choice."""
        return next((step for step in self.steps.values() if step.is_open), None)

    @cached_property
    def policies(self) -> list[Factor]:
        return [step.policy for step in self.steps.values()]

    def chances(self, scope: Scope) -> Array:
        """The joint chances of these nodes, if the strategy is followed."""
        if scope not in self._chances:
            self._chances[scope] = self.network.chances(scope, self.policies)
        return self._chances[scope]

    @cached_property
    def rules(self) -> dict[str, list[Rule]]:
        """For each decision, of which the first that fits is followed.

        Only situations that this strategy can lead to are told apart. A decision that is forced wherever
        it comes up is not worth a word.
        """
        return {name: step.rules for name, step in self.steps.items() if step.is_open}

    @property
    def first_rules(self) -> tuple[Rule, ...]:
        """Those of the first decision that leaves a choice. Strategies that begin alike have equal ones."""
        return tuple(self.first_step.rules) if self.first_step else ()

    def clauses(
        self, decision: str | None = None, *, shortest: bool = False, phrasing: Phrasing = BY_NAME
    ) -> Iterator[str]:
        """For one decision, or for all. `shortest` takes longer, so it is for one strategy, not many."""
        for name, step in self.steps.items():
            if step.is_open and decision in (None, name):
                rules = step.shortest_rules if shortest else step.rules
                yield from self._clauses(step, rules, phrasing)

    def condition(self, rule: Rule, phrasing: Phrasing = BY_NAME) -> str:
        """Its tests, in words."""
        nodes = self.network.nodes
        return _(" and ").join(phrasing.test(nodes[node], states) for node, states in rule.tests)

    @cached_property
    def name(self) -> str:
        with speaking(Language()):  # it is kept, and must not depend on who asked first
            return "; ".join(self.clauses()) or NOTHING_TO_DECIDE

    def _clauses(self, step: Step, rules: list[Rule], phrasing: Phrasing) -> Iterator[str]:
        is_chained = step.order_matters(rules)
        for place, rule in enumerate(rules):
            action = phrasing.action(step.turn.decision, rule.options)
            tests = self.condition(rule, phrasing)
            if not rule.tests:
                yield _("otherwise {action}").format(action=action) if place else action
            elif place and is_chained:
                yield _("otherwise, if {tests}, then {action}").format(tests=tests, action=action)
            else:
                yield _("if {tests}, then {action}").format(tests=tests, action=action)


def _said(node: Node, states: tuple[int, ...], usual: str) -> str:
    either = _(" or ").join(node.states[state] for state in states)
    return node.says.replace("{}", either) if node.says else usual.format(node=node.name, states=either)
