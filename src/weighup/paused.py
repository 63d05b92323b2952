"""Where recent interviews on one problem paused, so that resuming them repeats no work."""

import json
from collections.abc import Sequence
from dataclasses import replace

from weighup.decisions.base import Decision
from weighup.interview import Stage
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.base import Exchange, Question
from weighup.stages import RecentStages, lightened_size

MEMORY = 2**27  # bytes: some sixty people on a usual table


class Paused:
    """Safe to share between threads. What it forgets is worked out again, to the same result."""

    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        self._recent = RecentStages(MEMORY)

    @classmethod
    def of(cls, problem: Problem) -> "Paused":
        """The one that all interviews on the problem share."""
        return problem.kept_here("paused", lambda: cls(problem.decision))

    def keep(self, stage: Stage) -> None:
        """Unless more than its settings and answers went into it."""
        if stage.rechecks or stage.purpose:
            return
        anonymous = tuple(map(Exchange.without_record, stage.exchanges))
        light = replace(stage.lightened(), exchanges=anonymous)
        self._recent.keep(self._key(stage.policy.settings, stage.exchanges), light, lightened_size(light))

    def find(self, settings: Settings, exchanges: Sequence[Exchange], shown: Question | None) -> Stage | None:
        """The stage after these exchanges, with `shown` as its next question."""
        light = self._recent.find(self._key(settings, exchanges))
        if not light:
            return None
        # A copy, or the kept one would grow with all that its user works out.
        return replace(light.lightened(), exchanges=tuple(exchanges)).replayed([], shown)

    def _key(self, settings: Settings, exchanges: Sequence[Exchange]) -> tuple[Settings, str]:
        """Questions that read alike can differ in meaning, as when one was asked before a change of unit."""
        shown = json.dumps([(each.question.to_dict(), each.answer) for each in exchanges], sort_keys=True)
        return settings, shown + repr([each.question.contrast(self._decision) for each in exchanges])
