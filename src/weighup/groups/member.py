"""One member of a group: what their own answers say, and nobody else's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from weighup.beliefs.belief import Belief
from weighup.groups.scale import floor_of, terms_of
from weighup.interview import Stage
from weighup.numerics import Array, random_for, resample
from weighup.policies.base import Policy
from weighup.questions.base import Exchange
from weighup.result import Result


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    say: float  # beside the others'
    result: Result  # of their own interview
    current: tuple[Exchange, ...]  # those that apply, since their last recheck began
    twin: int = 0  # tells apart those of a group who gave the very same answers

    @classmethod
    def at(cls, stage: Stage, name: str, say: float) -> "Member":
        own = replace(stage, purpose=None) if stage.purpose else stage
        return cls(name, say, own.result(), own.counted)

    @classmethod
    def replayed(
        cls, policy: Policy[Any], start: Belief, exchanges: Sequence[Exchange], name: str, say: float
    ) -> "Member":
        """With no rechecks. It is quicker than an interview, which also weighs the options at every step."""
        belief, set_aside = start, 0
        current: list[Exchange] = []
        for exchange in exchanges:
            if updated := policy.after(belief, exchange, len(current) + 1):
                belief = updated
                current.append(exchange)
            elif exchange.answer != "skip":
                set_aside += 1
        return cls(name, say, Result.of(policy, belief, exchanges, set_aside), tuple(current))

    @property
    def belief(self) -> Belief:
        return self.result.belief

    @cached_property
    def answers_text(self) -> str:
        answers = [(each.question.to_dict(), each.answer) for each in self.result.exchanges]
        return json.dumps(answers, sort_keys=True)

    def among(self, others: Sequence["Member"]) -> "Member":
        """With samples that are independent of theirs."""
        taken = {other.twin for other in others if other.answers_text == self.answers_text}
        twin = next(number for number in count() if number not in taken)
        return self if twin == self.twin else replace(self, twin=twin)

    @cached_property
    def mean_terms(self) -> Array:
        return self.belief.average(terms_of(self.belief.decision, self.belief.samples))

    def mean_values(self, forms: Array) -> Array:
        """(strategies,), on the scale that all members share."""
        floor = self.belief.average(floor_of(self.belief.decision, self.belief.samples))
        return np.asarray(forms @ self.mean_terms - floor)

    def samples(self, size: int) -> Array:
        """(rows, size) equally likely ones, in an order that has nothing to do with any other member's."""
        # Seeded by the answers, so that neither a name nor a place in the list changes a result.
        random = random_for(0, self.twin, f"member {self.answers_text}")
        chosen = random.permutation(resample(self.belief.weights, size, random))
        return np.asarray(self.belief.samples.take(chosen, axis=1))
