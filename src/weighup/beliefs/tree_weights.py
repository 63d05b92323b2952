"""The prior over weights that follows a value tree.

Each branch shares its weight among its parts as a flat problem shares the whole among its criteria. So a
branch weighs the same however many parts it has.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from weighup.beliefs.chain import NO_ROWS, Chain, LogDensity
from weighup.beliefs.lopsided import LopsidedChain, Reach
from weighup.beliefs.region import Statement, region_of
from weighup.beliefs.tree_region import tree_region_chain
from weighup.beliefs.weight_chains import uniform_chain
from weighup.errors import InputError
from weighup.numerics import Array, Random, random_for
from weighup.values.tree import ValueTree

PILOT = 4096  # draws that show how often the statements across branches hold
LEAST_ACCEPTED = 0.02  # below this share, rejection is too slow
ROUNDING = 1e-7  # single precision may leave an allowed sample this far past a wall
FORBIDDEN = 1e9  # off a log density

# The chain over the shares of a branch's parts, given statements about those shares.
SharesChain = Callable[[ValueTree, Sequence[Statement]], Chain]


def uniform_shares(branch: ValueTree, statements: Sequence[Statement]) -> Chain:
    """As under the classic model. The weights then have a Dirichlet-tree distribution."""
    return uniform_chain(statements, len(branch.parts))


def lopsided_shares(reaches: Sequence[Reach], branch: ValueTree, statements: Sequence[Statement]) -> Chain:
    """As under the default model. `reaches` are those of all the criteria."""
    own = [Reach.mean_of([reaches[leaf] for leaf in leaves]) for leaves in branch.leaves_by_part]
    return LopsidedChain(own, statements, region_of(statements, len(own)) if statements else None)


def tree_chain(tree: ValueTree, statements: Sequence[Statement], shares_chain: SharesChain) -> Chain:
    """A chain over the weights of the tree's leaves, within the statements."""
    try:
        chain = TreeChain(tree, statements, shares_chain)
        if chain.acceptance >= LEAST_ACCEPTED:
            return chain
    except InputError:
        pass  # all the parts of a branch are stated to weigh nothing, so they have no shares
    return tree_region_chain(tree, region_of(statements, len(tree.leaves)))


class TreeChain:
    """The state is that of each branch's own chain, one below another.

    A statement about the parts of one branch goes to that branch's chain. Any other is met by rejection.
    """

    def __init__(self, tree: ValueTree, statements: Sequence[Statement], shares_chain: SharesChain) -> None:
        self._criteria = len(tree.leaves)
        self._forks = [branch for branch in (tree, *tree.branches) if len(branch.parts) > 1]
        within, self._walls = _sorted_statements(statements, self._forks, self._criteria)
        self._chains = [shares_chain(fork, own) for fork, own in zip(self._forks, within, strict=True)]
        random = random_for(0, 0, "tree")
        pilots = [chain.start(PILOT, random) for chain in self._chains]
        edges = np.cumsum([0, *map(len, pilots)]).tolist()
        self._rows = [slice(start, end) for start, end in pairwise(edges)]
        self.acceptance = float(self._allows(self.samples(np.vstack(pilots))).mean())

    def start(self, size: int, random: Random) -> Array:
        batch = max(size, PILOT) if len(self._walls) else size
        kept: list[Array] = []
        while sum(each.shape[1] for each in kept) < size:
            state = np.vstack([chain.start(batch, random) for chain in self._chains])
            kept.append(state[:, self._allows(self.samples(state))])
        return np.ascontiguousarray(np.hstack(kept)[:, :size])

    def samples(self, state: Array) -> Array:
        return self._product(state)

    def move(self, state: Array, log_likelihood: LogDensity, rows: Array, random: Random) -> Array:
        """One branch after another."""
        state = state.copy()
        watched = {*rows.tolist(), *np.flatnonzero(self._walls.any(axis=0)).tolist()}
        for fork, chain, own in zip(self._forks, self._chains, self._rows, strict=True):
            if watched.isdisjoint(fork.leaves):
                state[own] = chain.move(state[own], _flat_likelihood, NO_ROWS, random)
            else:
                # Each part takes its share from the others, so none can move without the likelihood.
                height = partial(self._height, log_likelihood, fork, self._product(state, without=fork))
                state[own] = chain.move(state[own], height, np.arange(len(fork.parts)), random)
        return state

    def _height(self, log_likelihood: LogDensity, fork: ValueTree, others: Array, shares: Array) -> Array:
        weights = others.copy()
        _share_out(weights, fork, shares)
        return np.asarray(np.where(self._allows(weights), log_likelihood(weights), -FORBIDDEN))

    def _product(self, state: Array, without: ValueTree | None = None) -> Array:
        """(criteria, samples): the product of the shares on the way to each leaf."""
        weights = np.ones((self._criteria, state.shape[1]), dtype=np.float32)
        for fork, chain, own in zip(self._forks, self._chains, self._rows, strict=True):
            if fork is not without:
                _share_out(weights, fork, chain.samples(state[own]))
        return weights

    def _allows(self, weights: Array) -> Array:
        return np.asarray((self._walls @ weights <= ROUNDING).all(axis=0))


def _flat_likelihood(shares: Array) -> Array:
    return np.zeros(shares.shape[1], dtype=np.float32)


def _share_out(weights: Array, fork: ValueTree, shares: Array) -> None:
    """Multiplies in place. The (parts, samples) shares may be on any scale."""
    total = shares.sum(axis=0) + np.float32(1e-30)
    for leaves, share in zip(fork.leaves_by_part, shares / total, strict=True):
        weights[leaves] *= share


def _sorted_statements(
    statements: Sequence[Statement], forks: Sequence[ValueTree], criteria: int
) -> tuple[list[list[Statement]], Array]:
    """Those about each fork's shares, and for the rest, walls such that walls @ weights <= 0."""
    within: list[list[Statement]] = [[] for _ in forks]
    across = []
    for statement in statements:
        # Weights sum to 1, so a bound is a multiple of their sum.
        for wall in statement.rows - statement.bounds[:, None]:
            if wall.max() <= 0:
                continue
            for fork, own in zip(forks, within, strict=True):
                if (row := _about_parts(wall, fork)) is not None:
                    own.append(Statement(statement.text, row[None], np.zeros(1)))
                    break
            else:
                across.append(wall / np.abs(wall).max())
    return within, np.array(across, dtype=np.float32).reshape(-1, criteria)


def _about_parts(wall: Array, fork: ValueTree) -> Array | None:
    """The same wall over a fork's parts, if it is about nothing else."""
    if np.delete(wall, fork.leaves).any() or any(np.ptp(wall[leaves]) for leaves in fork.leaves_by_part):
        return None
    return np.array([wall[leaves[0]] for leaves in fork.leaves_by_part])
