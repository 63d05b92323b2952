"""A strategy: a policy for every decision, and the few rules that say it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from weighup.decisions.diagrams.factors import Factor, Scope
from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.program import TIE, Program, Turn
from weighup.language import Language, _, speaking
from weighup.numerics import Array

Tests = tuple[tuple[str, tuple[int, ...]], ...]  # each node is in one of these states


@dataclass(frozen=True)
class Rule:
    tests: Tests  # none for the last rule of a policy: "otherwise"
    options: tuple[int, ...]  # several if they are equally good


@dataclass(frozen=True, eq=False)
class Strategy:
    """The best strategy for one sample."""

    network: Network
    program: Program
    features: Array
    _chances: dict[Scope, Array] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def coefficients(self) -> Array:
        """Its value for anyone is coefficients @ features."""
        return self.program.trace(self.features)[2][: self.program.features].copy()

    def _choices(self) -> Iterator[tuple[Turn, Array, Array, Array]]:
        """For each turn's situations: its chance, the option taken, and all as good as that."""
        program = self.program
        sums, chosen, flows = program.trace(self.features)
        end = len(chosen) - 1
        for turn in program.turns:
            start = end - len(turn.situations)
            edges = program.first_sums[start : end + 1]
            owners = np.repeat(np.arange(end - start), np.diff(edges))
            own, best = sums[edges[0] : edges[-1]], sums[chosen[start:end]][owners]
            tied = np.zeros((end - start, len(turn.decision.states)), dtype=bool)
            taken = turn.options[chosen[start:end] - edges[0]]
            tied[np.arange(end - start), taken] = True
            # An earlier decision's other options lead to situations that the later rules do not cover.
            if turn is program.turns[-1]:
                tied[owners, turn.options] = np.abs(own - best) <= TIE * np.abs(best)
            chances = flows[program.features + start : program.features + end]
            # A decision that is forced wherever it comes up is not worth a word.
            free = (np.diff(edges)[chances > 0] > 1).any()
            yield turn, chances * free, taken, tied
            end = start

    @cached_property
    def policies(self) -> list[Factor]:
        policies = []
        for turn, _reach, taken, _tied in self._choices():
            scope = (*turn.context, turn.decision.name)
            table = np.zeros(self.network.shape(scope))
            table.reshape(-1, table.shape[-1])[turn.situations, taken] = 1
            policies.append(Factor(scope, table))
        return policies

    def chances(self, scope: Scope) -> Array:
        """The joint chances of these nodes, if the strategy is followed."""
        if scope not in self._chances:
            self._chances[scope] = self.network.chances(scope, self.policies)
        return self._chances[scope]

    @cached_property
    def rules(self) -> dict[str, list[Rule]]:
        """For each decision. Only situations that this strategy can lead to are told apart."""
        rules = {}
        for turn, chances, _taken, tied in self._choices():
            if (arises := chances > 0).any():
                shape = self.network.shape(turn.context)
                states = np.unravel_index(turn.situations[arises], shape) if shape else ()
                found = list(_split(dict(zip(turn.context, states, strict=True)), tied[arises], ()))
                # "Otherwise" stands for the most rules, or else for what is done most often.
                counts, often = Counter(rule.options for rule in found), chances @ tied
                usual = max(counts, key=lambda options: (counts[options], often[options[0]]))
                rules[turn.decision.name] = [
                    *(rule for rule in found if rule.options != usual),
                    Rule((), usual),
                ]
        return rules

    def clauses(self, decision: str | None = None) -> Iterator[str]:
        """For one decision, or for all."""
        nodes = self.network.nodes
        for name, rules in self.rules.items():
            for rule in rules if decision in (None, name) else ():
                action = _said(nodes[name], rule.options, "{node}: {states}")
                tests = [_said(nodes[node], states, _("{node} is {states}")) for node, states in rule.tests]
                if tests:
                    yield _("if {tests}, then {action}").format(tests=_(" and ").join(tests), action=action)
                else:
                    yield _("otherwise {action}").format(action=action) if len(rules) > 1 else action

    @cached_property
    def name(self) -> str:
        with speaking(Language()):  # it is kept, and must not depend on who asked first
            return "; ".join(self.clauses()) or "nothing to decide"


def _said(node: Node, states: tuple[int, ...], usual: str) -> str:
    either = _(" or ").join(node.states[state] for state in states)
    return node.says.replace("{}", either) if node.says else usual.format(node=node.name, states=either)


def _split(states: dict[str, Array], good: Array, tests: Tests) -> Iterator[Rule]:
    """Grows a decision tree until the same options suit all the situations at each leaf."""
    if (good == good[0]).all():
        yield Rule(tests, tuple(np.flatnonzero(good[0]).tolist()))
        return

    def disorder(name: str) -> float:
        groups = [good[states[name] == state] for state in np.unique(states[name])]
        return sum(len(group) * float(group.var(axis=0).sum()) for group in groups) + 1e-3 * len(groups)

    name = min((name for name, column in states.items() if np.ptp(column)), key=disorder)
    branches: dict[tuple[Rule, ...], list[int]] = {}
    for state in np.unique(states[name]).tolist():
        here = states[name] == state
        below = tuple(_split({other: column[here] for other, column in states.items()}, good[here], ()))
        branches.setdefault(below, []).append(state)
    for below, alike in branches.items():
        yield from (Rule((*tests, (name, tuple(alike)), *rule.tests), rule.options) for rule in below)
