"""Works out an interview's questions ahead, as a tree that is pruned and merged to fit a budget."""

import heapq
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np

from weighup.answers.likelihood import Likelihood
from weighup.answers.model import AnswerModel
from weighup.beliefs.belief import FallibleBelief
from weighup.interview import Stage
from weighup.numerics import Array, Random
from weighup.questions.base import CHOICES, Exchange, Question
from weighup.stages import Stages

SAME, SKIP = 0.06, 0.03  # how often people are assumed to give these answers
# The squared distance, in standard deviations, within which two beliefs are merged. At 0.6, errors add up
# along a path until a few results claim far more certainty than their answers give.
ALIKE = 0.2
CHANCE_WEIGHT = 8.0  # so that merged chances of best fit differ by less than 6 points
MOST_ALIKE_UNKNOWNS = 30
NEGLIGIBLE = 0.02  # of a node's reach: a smaller rise is not passed on to its children
MEMORY = 2**29  # bytes of stages


@dataclass
class Node:
    exchanges: tuple[Exchange, ...]
    loss: float
    reach: float = 0.0  # the chance of coming here
    question: Question | None = None  # None where the tree ends
    children: list[int] = field(default_factory=list)  # for each of CHOICES
    chances: list[float] = field(default_factory=list)


def answer_chances(stage: Stage, question: Question) -> Array:
    belief, contrast = stage.belief, question.contrast(stage.belief.decision)
    assert contrast
    if isinstance(belief, FallibleBelief):
        chance = belief.chance_of_a(contrast)
    else:
        answering = AnswerModel()
        by_kind = Likelihood.of([(contrast, "a")]).by_kind(answering, belief.decision.model, belief.samples)
        chance = float(belief.average(answering.shares @ by_kind))
    return np.array([chance * (1 - SAME - SKIP), (1 - chance) * (1 - SAME - SKIP), SAME, SKIP])


class Tree:
    def __init__(self, first: Stage, visit: Callable[[Stage], None]) -> None:
        """`visit` is told each new node's stage, in order."""
        self._first, self._stages, self._visit = first, Stages(MEMORY), visit
        self.nodes: list[Node] = []
        self._open: list[tuple[float, int]] = []
        self._kinds: dict[Hashable, tuple[list[int], Array]] = {}  # nodes, and a row of shape for each
        self._reached(self._node_for(first), 1.0)

    def grow(self) -> bool:
        """Expands the node where a question does most good. False when none is left."""
        while self._open:
            node = self.nodes[heapq.heappop(self._open)[1]]
            if not node.question and (question := (stage := self._after(node.exchanges)).question):
                node.question, node.chances = question, answer_chances(stage, question).tolist()
                node.children = [
                    self._node_for(self._after((*node.exchanges, Exchange(question, answer))))
                    for answer in CHOICES
                ]
                for child, chance in zip(node.children, node.chances, strict=True):
                    self._reached(child, node.reach * chance)
                return True
        return False

    def _after(self, exchanges: tuple[Exchange, ...]) -> Stage:
        return self._stages.after(self._first, exchanges)

    def _reached(self, number: int, chance: float) -> None:
        node = self.nodes[number]
        node.reach += chance
        if chance < NEGLIGIBLE * node.reach:
            return
        if not node.children:
            heapq.heappush(self._open, (-node.reach * node.loss, number))
        for child, share in zip(node.children, node.chances, strict=True):
            self._reached(child, chance * share)

    def _node_for(self, stage: Stage) -> int:
        """A new node, unless one of the same kind has nearly the same belief and can serve."""
        if len(stage.belief.undiluted_measures) <= MOST_ALIKE_UNKNOWNS:
            kind, (shape, metric) = _kind(stage), _shape(stage)
            numbers, shapes = self._kinds.get(kind, ([], np.empty((0, len(shape)))))
            distances = np.einsum("ij,ij->i", (shapes - shape) @ metric, shapes - shape)
            if (
                numbers
                and distances.min() < ALIKE
                and self._serves(twin := numbers[int(distances.argmin())], stage)
            ):
                return twin
            self._kinds[kind] = [*numbers, len(self.nodes)], np.vstack([shapes, shape])
        self.nodes.append(Node(stage.exchanges, stage.losses[-1].at_stake))
        self._visit(stage)
        return len(self.nodes) - 1

    def _serves(self, number: int, stage: Stage) -> bool:
        """A twin must neither end an interview that would go on, nor repeat a question."""
        twin = self.nodes[number]
        if not (question := twin.question or self._after(twin.exchanges).question):
            return not stage.question
        return all(exchange.question not in (question, question.swapped()) for exchange in stage.exchanges)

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
                    stage.policy.goal.losses(shown, shown.facing(stage.belief.samples)) @ stage.belief.weights
                )
            )
        return ends[0], ends[1]


def _kind(stage: Stage) -> Hashable:
    """What merged nodes must share: the depth, the verdict, and a topic that was just skipped."""
    result = stage.result()
    skipped = [exchange.question.topic for exchange in stage.exchanges[-1:] if exchange.answer == "skip"]
    match stage.policy.settings.goal:
        case "rank":
            verdict: Hashable = tuple(result.ranking)
        case "sort":
            verdict = tuple(result.categories.values())
        case _:
            verdict = result.best, result.too_close_to_call
    return len(stage.exchanges), verdict, result.flagged, *skipped


def _shape(stage: Stage) -> tuple[Array, Array]:
    """The belief's mean, the logs of its spreads and loss, and its chance of best fit; and their metric."""
    belief = stage.belief
    mean = belief.average(belief.undiluted_measures)
    apart = belief.undiluted_measures - mean[:, None]
    covariance = (apart * belief.weights) @ apart.T
    sizes = np.log(np.append(np.sqrt(covariance.diagonal()), stage.losses[-1].at_stake) + 1e-12)
    sizes = np.append(sizes, CHANCE_WEIGHT * stage.result().chance_best)
    metric = np.eye(len(covariance) + len(sizes))
    metric[: len(covariance), : len(covariance)] = np.linalg.pinv(covariance, rcond=1e-5, hermitian=True)
    return np.append(mean, sizes), metric
