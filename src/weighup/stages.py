"""Finds the stage after any answers, remembering recent ones."""

from collections import OrderedDict
from collections.abc import Hashable, Sequence
from threading import Lock

from weighup.beliefs.loosened import LoosenedBelief
from weighup.interview import Stage
from weighup.questions.base import Exchange

MEMORY = 2**28  # bytes
FEWEST = 8  # stages that stay, however large, so that the present ones do
SHARED_STEPS = 2  # so few answers are likely to be someone else's too
BYTES_TO_A_SAMPLE = 80  # for its weight, and the chance of each kind of respondent


class RecentStages:
    """Holds about so many bytes, and forgets what has gone unused longest. Safe to share between threads."""

    def __init__(self, memory: int, fewest: int = 0) -> None:
        """It holds on to `fewest` stages however large they are."""
        self._room = memory
        self._fewest = fewest
        self._lock = Lock()
        self._kept: OrderedDict[Hashable, tuple[Stage, int]] = OrderedDict()

    def find(self, key: Hashable, *, is_wanted_again: bool = True) -> Stage | None:
        """One that is not wanted again is the first to be forgotten."""
        with self._lock:
            if key not in self._kept:
                return None
            self._kept.move_to_end(key, last=is_wanted_again)
            return self._kept[key][0]

    def keep(self, key: Hashable, stage: Stage, size: int) -> None:
        """In place of any other with that key. `size` is in bytes."""
        with self._lock:
            _, freed = self._kept.pop(key, (None, 0))
            self._kept[key] = stage, size
            self._room += freed - size
            while self._room < 0 and len(self._kept) > self._fewest:
                _, (_, freed) = self._kept.popitem(last=False)
                self._room += freed


class Stages:
    """Safe to share between threads. Whatever it forgets, it works out again from the first stage."""

    def __init__(self, memory: int = MEMORY) -> None:
        self._recent = RecentStages(memory, FEWEST)

    def after(self, first: Stage, exchanges: Sequence[Exchange], rechecks: int = 0) -> Stage:
        """`rechecks` counts those that have begun, of which the last may have no answer yet.

        People share the stages, so those hold nobody's reasons, times or versions.
        """
        steps = _steps(exchanges, rechecks)
        path = tuple(map(repr, steps))
        known, stage = self._latest(first, path)
        for count, step in enumerate(steps[known:], known + 1):
            stage = stage.after(step) if step else stage.rechecked()
            self._recent.keep((first, path[:count]), stage, size_of(stage))
        return stage

    def _latest(self, first: Stage, path: tuple[str, ...]) -> tuple[int, Stage]:
        """How many of the steps are remembered, and the stage after those."""
        for count in range(len(path), 0, -1):
            # A late stage that is only passed through has had its turn.
            is_wanted_again = count == len(path) or count <= SHARED_STEPS
            if stage := self._recent.find((first, path[:count]), is_wanted_again=is_wanted_again):
                return count, stage
        return 0, first


def _steps(exchanges: Sequence[Exchange], rechecks: int) -> list[Exchange | None]:
    """The exchanges, with None wherever a recheck begins."""
    steps: list[Exchange | None] = []
    begun = 0
    for exchange in exchanges:
        if exchange.recheck > begun:
            steps.append(None)
        steps.append(exchange.without_record())
        begun = exchange.recheck
    return [*steps, None] if rechecks > begun else steps


def lightened_size(stage: Stage) -> int:
    """Roughly the bytes that it holds once it is lightened."""
    belief = stage.belief
    state = getattr(belief, "state", belief.samples)
    return belief.samples.nbytes + state.nbytes + BYTES_TO_A_SAMPLE * len(belief.weights)


def size_of(stage: Stage) -> int:
    """Roughly its bytes, with each strategy's value for each sample, and a mark for whether it wins."""
    belief = stage.belief
    values = belief.appraisal.values.nbytes
    if isinstance(belief, LoosenedBelief):
        # Its hypotheses hold the samples again, and the stage holds the belief from before the recheck.
        return 4 * belief.samples.nbytes + 2 * (values + BYTES_TO_A_SAMPLE * len(belief.weights))
    return int(lightened_size(stage) + 1.3 * values)
