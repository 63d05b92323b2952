"""The outcomes of a diagram that a person can be asked about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.utilities import Utility
from weighup.decisions.outcomes import Outcome


def possible_outcomes(network: Network, utility: Utility, prefix: str) -> Iterator[Outcome]:
    """Combinations that everyone values alike are one outcome, described by what they share."""
    scope = tuple(name for name in network.nodes if name in utility.cells.scope)
    contents = utility.cells.over(scope)
    chances, nodes = network.chances(scope), [network.nodes[name] for name in scope]
    alike: dict[frozenset[object], list[tuple[int, ...]]] = {}
    for cell in map(tuple, np.argwhere(chances > 0).tolist()):
        alike.setdefault(frozenset(utility.contents[contents[cell]].items()), []).append(cell)
    for cells in alike.values():
        likeliest = max(cells, key=chances.__getitem__)
        shared = [len({cell[axis] for cell in cells}) == 1 for axis in range(len(scope))]
        # What they share must not fit an outcome that is valued otherwise, or the description would mislead.
        fitting = chances[
            tuple(state if same else slice(None) for state, same in zip(likeliest, shared, strict=True))
        ]
        exact = np.count_nonzero(fitting) == len(cells) and any(shared)
        described = [
            (node, state)
            for node, state, same in zip(nodes, likeliest, shared, strict=True)
            if same or not exact
        ]
        phrases = [node.phrase(state) for node, state in described]
        name = prefix + ", ".join(node.states[state] for node, state in described)
        flat = np.ravel_multi_index(tuple(np.transpose(cells)), chances.shape) if scope else np.zeros(1, int)
        yield Outcome(
            name,
            tuple(filter(None, phrases)) or (name,),
            utility.contents[contents[likeliest]],
            scope,
            cells=flat,
            chance=float(sum(chances[cell] for cell in cells)),
            states={node.name: state for node, state in described},
        )


def with_chances(outcomes: Sequence[Outcome], network: Network) -> tuple[Outcome, ...]:
    """Each keeps its name and meaning, even if it can no longer happen, so that answers about it count."""
    scopes = {outcome.scope for outcome in outcomes if outcome.cells is not None}
    joint = {scope: network.chances(scope).ravel() for scope in scopes}
    return tuple(
        each if each.cells is None else replace(each, chance=float(joint[each.scope][each.cells].sum()))
        for each in outcomes
    )
