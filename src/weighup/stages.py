"""Finds the stage after any answers, remembering recent ones."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

from weighup.interview import Stage
from weighup.questions.base import Exchange

MEMORY = 2**28  # bytes


class Stages:
    """Safe to share between threads. Whatever it forgets, it works out again from the first stage."""

    def __init__(self, first: Stage, memory: int = MEMORY) -> None:
        self.first, self._lock = first, Lock()
        self._recent: OrderedDict[tuple[str, ...], Stage] = OrderedDict()
        size = (
            4 * first.belief.samples.nbytes
            + 2 * first.belief.appraisal.values.nbytes
            + 80 * len(first.belief.weights)
        )
        self._most = max(8, memory // size)

    def after(self, exchanges: Sequence[Exchange]) -> Stage:
        key = tuple(map(repr, exchanges))
        with self._lock:
            known = next((count for count in range(len(key), 0, -1) if key[:count] in self._recent), 0)
            stage = self._recent[key[:known]] if known else self.first
            if known:
                self._recent.move_to_end(key[:known])
        for count in range(known, len(key)):
            stage = stage.after(exchanges[count])
            with self._lock:
                self._recent[key[: count + 1]] = stage
                if len(self._recent) > self._most:
                    self._recent.popitem(last=False)
        return stage
