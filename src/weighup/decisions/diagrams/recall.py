"""Whether a best strategy needs more than what each decision observes for itself."""

from collections.abc import Iterator

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.factors import Factor, joint_sizes
from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.program import Program, Turn
from weighup.numerics import Array

AS_GOOD = 1e-9  # relative to the values at stake in a decision


def remembered(diagram: Diagram) -> dict[str, list[str]]:
    """For each decision, the history that bears on it and that it does not observe, if there is any."""
    history = {
        turn.decision.name: [name for name in turn.context if name not in turn.decision.parents]
        for turn in diagram.program.turns
    }
    return {decision: names for decision, names in history.items() if names}


def first_to_need_recall(diagram: Diagram) -> str | None:
    """None proves that forgetting costs nothing. The diagram's utilities must all be known.

    From the first decision on, this looks for a policy that uses only what the decision observes, and is
    as good as any in every situation that the earlier policies lead to. It does not go back to try other
    earlier policies that were just as good.
    """
    policies: list[Factor] = []
    for turn, values in _option_values(diagram.program):
        policy = _forgetful_policy(diagram.network, turn, values, policies)
        if policy is None:
            return turn.decision.name
        policies.append(policy)
    return None


def _option_values(program: Program) -> Iterator[tuple[Turn, Array]]:
    """For each turn, (situations, options), with -inf for an option that is forbidden."""
    sums = program.trace(np.ones(program.features)).sums
    end = len(program.first_sums) - 2  # the last situation is the whole diagram's
    for turn in program.turns:
        start = end - len(turn.situations)
        edges = program.first_sums[start : end + 1]
        values = np.full((end - start, len(turn.decision.states)), -np.inf)
        values[np.repeat(np.arange(end - start), np.diff(edges)), turn.options] = sums[edges[0] : edges[-1]]
        yield turn, values
        end = start


def _forgetful_policy(network: Network, turn: Turn, values: Array, earlier: list[Factor]) -> Factor | None:
    decision, options = turn.decision, len(turn.decision.states)
    slack = AS_GOOD * np.abs(values[np.isfinite(values)]).max(initial=0)
    worse = np.zeros((*network.shape(turn.context), options), dtype=bool)
    worse.reshape(-1, options)[turn.situations] = values < values.max(axis=1, keepdims=True) - slack
    ruled_out = Factor((*turn.context, decision.name), worse)
    if forgotten := [name for name in turn.context if name not in decision.parents]:
        # What it observes can give away what it has forgotten, so all of that counts.
        history = (*decision.parents, *forgotten)
        arises = Factor(history, network.chances(history, earlier) > 0)
        scope = tuple(joint_sizes([arises, ruled_out]))
        ruled_out = Factor(scope, arises.over(scope) & ruled_out.over(scope))
        for name in forgotten:
            ruled_out = ruled_out.without(name, np.logical_or)
    if ruled_out.table.all(axis=-1).any():
        return None
    taken = np.asarray(ruled_out.table.argmin(axis=-1))
    return Factor(ruled_out.scope, (taken[..., None] == np.arange(options)).astype(float))
