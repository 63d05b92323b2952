"""Works out an interview's questions ahead, as a tree that is pruned and merged to fit a budget."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from weighup.beliefs.belief import FallibleBelief
from weighup.interview import Stage
from weighup.numerics import Array, Random
from weighup.questions.answering import SHARES, Likelihood
from weighup.questions.base import CHOICES, Exchange, Question
from weighup.stages import Stages

SAME, SKIP = 0.06, 0.03  # how often people are assumed to give these answers
ALIKE = 0.12  # the squared distance, in standard deviations, within which two beliefs are merged
MOST_ALIKE_UNKNOWNS = 30


@dataclass
class Node:
    exchanges: tuple[Exchange, ...]
    reach: float  # the chance of coming here
    question: Question | None = None  # None where the tree ends
    children: list[int] = field(default_factory=list)  # for each of CHOICES


def answer_chances(stage: Stage, question: Question) -> Array:
    belief, contrast = stage.belief, question.contrast(stage.belief.decision)
    assert contrast
    says_a = Likelihood.of([(contrast, "a")]).by_respondent(belief.decision, belief.samples)
    kinds = belief.fit if isinstance(belief, FallibleBelief) else SHARES[:, None]
    chance = float((kinds * says_a).sum(axis=0) @ belief.weights)
    return np.array([chance * (1 - SAME - SKIP), (1 - chance) * (1 - SAME - SKIP), SAME, SKIP])


class Tree:
    def __init__(self, first: Stage, visit: Callable[[Stage], None]) -> None:
        """`visit` is told each new node's stage, in order."""
        self._first, self._stages, self._visit = first, Stages(), visit
        self.nodes: list[Node] = []
        self._open: list[tuple[float, int]] = []
        self._expanded: dict[tuple[int, str], list[tuple[int, Array, Array]]] = {}
        self._add(first, 1.0)

    def grow(self) -> bool:
        """Expands the node where a question does most good. False when none is left."""
        while self._open:
            number = heapq.heappop(self._open)[1]
            node = self.nodes[number]
            stage = self._after(node.exchanges)
            if question := stage.question:
                node.question = question
                for answer, chance in zip(CHOICES, answer_chances(stage, question), strict=True):
                    child = self._after((*node.exchanges, Exchange(question, answer)))
                    twin = self._twin(child)
                    node.children.append(self._add(child, node.reach * chance) if twin is None else twin)
                self._expanded.setdefault(_kind(stage), []).append((number, *_shape(stage)))
                return True
        return False

    def _after(self, exchanges: tuple[Exchange, ...]) -> Stage:
        return self._stages.after(self._first, exchanges)

    def _add(self, stage: Stage, reach: float) -> int:
        self.nodes.append(Node(stage.exchanges, reach))
        heapq.heappush(self._open, (-reach * stage.losses[-1], len(self.nodes) - 1))
        self._visit(stage)
        return len(self.nodes) - 1

    def _twin(self, stage: Stage) -> int | None:
        """A node as deep, with the same conclusion and nearly the same belief, whose questions can serve."""
        if (
            not (others := self._expanded.get(_kind(stage)))
            or len(stage.belief.samples) > MOST_ALIKE_UNKNOWNS
        ):
            return None
        (mean, sizes), samples = _shape(stage), stage.belief.samples
        covariance = np.atleast_2d(np.cov(samples, aweights=stage.belief.weights))
        apart = np.array([other[1] for other in others]) - mean
        distances = np.einsum(
            "ij,ij->i", apart @ np.linalg.pinv(covariance, rcond=1e-5, hermitian=True), apart
        )
        distances += ((np.array([other[2] for other in others]) - sizes) ** 2).sum(axis=1)
        number = others[distances.argmin()][0]
        question, asked = self.nodes[number].question, [exchange.question for exchange in stage.exchanges]
        return (
            number
            if distances.min() < ALIKE
            and question
            and not {*map(repr, asked)} & {repr(question), repr(question.swapped())}
            else None
        )

    def losses(self, random: Random) -> tuple[float, float]:
        """For one simulated run: the expected loss at the end of the tree, and of a live interview.

        Both runs use the same random numbers, so they agree until the tree is pruned or merged.
        """
        draws, ends = random.random(1000), []
        for follows_tree in (True, False):
            stage, node = self._first, self.nodes[0]
            while question := node.question if follows_tree else stage.question:
                answer = int(
                    np.searchsorted(
                        answer_chances(stage, question).cumsum()[:-1], draws[len(stage.exchanges)]
                    )
                )
                stage = self._after((*stage.exchanges, Exchange(question, CHOICES[answer])))
                node = self.nodes[node.children[answer]] if follows_tree else node
            shown = self._after(node.exchanges).belief if follows_tree else stage.belief
            ends.append(
                float(
                    stage.method.goal.losses(shown, shown.facing(stage.belief.samples)) @ stage.belief.weights
                )
            )
        return ends[0], ends[1]


def _kind(stage: Stage) -> tuple[int, str]:
    appraisal = stage.belief.appraisal
    return len(stage.exchanges), appraisal.name(int(appraisal.means.argmax()))


def _shape(stage: Stage) -> tuple[Array, Array]:
    """The belief's mean, and the logs of its spreads and of its expected loss."""
    belief = stage.belief
    variances = (belief.samples - belief.mean[:, None]) ** 2 @ belief.weights
    return belief.mean, np.log(np.append(np.sqrt(variances), stage.losses[-1]) + 1e-12)
