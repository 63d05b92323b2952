"""The one loop: ask, answer, undo, result."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from itertools import islice
from typing import Any

from weighup.beliefs.belief import Belief, FallibleBelief
from weighup.beliefs.loosened import loosened
from weighup.decisions.diagrams.strategies import NOTHING_TO_DECIDE
from weighup.errors import InputError
from weighup.goals import Loss
from weighup.methods import policy_for
from weighup.numerics import Array, random_for
from weighup.policies.auto.recheck import Earlier, Recheck
from weighup.policies.base import Candidates, Policy
from weighup.policies.settings import Settings, check_number
from weighup.problem import Problem
from weighup.questions.base import Exchange, ProblemVersion, Question, checked_name, checked_reason
from weighup.result import Result


@dataclass(frozen=True, eq=False)
class Stage:
    """An interview after some answers. It never changes, so it can be cached, shared and branched."""

    policy: Policy[Any]
    belief: Belief
    exchanges: tuple[Exchange, ...]
    losses: tuple[Loss, ...]  # expected, before any answer and after each
    centres: tuple[Array, ...]  # the appraisal's, likewise
    unused: frozenset[int] = frozenset()  # the places of the exchanges that no longer apply
    shown: Question | None = None  # the next question, if the person has seen one already
    rechecks: int = 0  # how many have begun
    earlier: Result | None = None  # of the answers before the last of them, on today's problem
    begun_at: int = 0  # how many exchanges came before the last of them
    # If the questions serve more than this person's own choice, it gives the policy that picks them.
    purpose: Callable[["Stage"], Policy[Any]] | None = None

    @classmethod
    def first(cls, problem: Problem, settings: Settings) -> "Stage":
        """Interviews on one problem usually have the same settings, so the last one made is kept."""
        last: dict[Settings, Stage] = problem.kept_here("first stage", dict)
        if stage := last.get(settings):
            return stage
        policy = policy_for(problem, settings)
        belief = policy.start()
        stage = cls(policy, belief, (), (policy.goal.loss(belief),), (belief.appraisal.centre,))
        last.clear()
        last[settings] = stage
        return stage

    def after(self, exchange: Exchange, known_loss: Loss | None = None) -> "Stage":
        """An exchange of the next recheck begins that recheck."""
        if exchange.recheck > self.rechecks:
            return self.rechecked().after(exchange)
        exchange = replace(exchange, recheck=self.rechecks)
        belief, loss, centre = self.belief, self.losses[-1], self.centres[-1]
        updated = self.policy.after(belief, exchange, self.asked + 1)
        if updated and updated is not belief:
            belief = updated
            if known_loss:
                loss, centre = known_loss, belief.decision.centre(belief.samples, belief.weights)
            else:
                loss, centre = self.policy.goal.loss(belief), belief.appraisal.centre
        return replace(
            self,
            belief=belief,
            exchanges=(*self.exchanges, exchange),
            losses=(*self.losses, loss),
            centres=(*self.centres, centre),
            unused=self.unused if updated else self.unused | {len(self.exchanges)},
            shown=None,
        )

    def lightened(self) -> "Stage":
        """Without what was cached, such as every option's value for every sample."""
        return replace(self, belief=replace(self.belief))

    def rechecked(self) -> "Stage":
        """The start of a recheck, which allows that the person has changed since these answers."""
        problem, settings = self.policy.problem, self.policy.settings
        check_can_recheck(settings)
        result = self.result()
        assert isinstance(result.belief, FallibleBelief)
        reason = result.reason
        # It must not hold on to this stage, or every recheck would keep all the beliefs before it.
        before_that = result.earlier and replace(result.earlier, earlier=None)
        earlier = replace(result, find_reason=lambda: reason, earlier=before_that)
        highest = max(self.losses, key=lambda loss: loss.at_stake)
        is_finished = bool(reason and earlier.answered and not earlier.flagged)
        first = [each for each in self.exchanges if not each.recheck]
        answers = sum(each.answer != "skip" and not each.question.check for each in first)
        policy = Recheck(problem, settings, Earlier(result.belief, highest, answers, is_finished))
        belief = loosened(result.belief, random_for(settings.seed, self.rechecks, "loosening"))
        # The steps between centres are the answers' effects, and loosening is no answer's doing.
        shift = belief.appraisal.centre - self.centres[-1]
        return replace(
            self,
            policy=policy,
            belief=belief,
            losses=(*self.losses[:-1], policy.goal.loss(belief)),
            centres=tuple(centre + shift for centre in self.centres),
            shown=None,
            rechecks=self.rechecks + 1,
            earlier=earlier,
            begun_at=len(self.exchanges),
        )

    @property
    def is_rechecking(self) -> bool:
        """Whether a recheck has begun, and has more to ask."""
        return bool(self.rechecks and self.question)

    @property
    def recheck_is_unanswered(self) -> bool:
        """Whether the last recheck has no answer that counts."""
        return bool(self.rechecks) and all(each.answer == "skip" for each in self.counted)

    @cached_property
    def _counted_places(self) -> list[int]:
        return [place for place in range(self.begun_at, len(self.exchanges)) if place not in self.unused]

    @cached_property
    def counted(self) -> tuple[Exchange, ...]:
        """The exchanges that apply, since the last recheck began. The policy sees no others."""
        return tuple(self.exchanges[place] for place in self._counted_places)

    @cached_property
    def _counted_losses(self) -> tuple[Loss, ...]:
        return (self.losses[self.begun_at], *(self.losses[place + 1] for place in self._counted_places))

    @property
    def set_aside(self) -> int:
        """How many answers no longer apply. A skip is none."""
        return sum(self.exchanges[place].answer != "skip" for place in self.unused)

    def replayed(
        self,
        exchanges: Sequence[Exchange],
        shown: Question | None = None,
        rechecks: int = 0,
        losses: Sequence[Loss] = (),
    ) -> "Stage":
        """`rechecks` counts those that have begun, of which the last may have no answer yet.

        `losses` are those of an earlier run through the same exchanges, and only save time.
        """
        stage = None if rechecks else self._along(exchanges, losses)
        if not stage:
            stage = self
            for exchange in exchanges:
                stage = stage.after(exchange)
        if rechecks > stage.rechecks:
            stage = stage.rechecked()
        if shown and not shown.contrast(self.policy.problem.decision):
            shown = None
        return stage if shown is stage.shown else replace(stage, shown=shown)

    def _along(self, exchanges: Sequence[Exchange], losses: Sequence[Loss]) -> "Stage | None":
        """Weighing every option after every answer is most of a long table's replay.

        Known losses spare that. A change of problem or of engine shows in the first or the last.
        """
        if len(losses) != len(exchanges) + 1 or not _same_loss(losses[0], self.losses[-1]):
            return None
        stage = self
        for exchange, loss in zip(exchanges, losses[1:], strict=True):
            stage = stage.after(exchange, loss)
        return stage if _same_loss(stage.losses[-1], self.policy.goal.loss(stage.belief)) else None

    def prepare(self) -> None:
        """Does the work that every interview on this problem shares, such as listing its questions."""
        next(self.candidates(), None)

    @cached_property
    def _asking_policy(self) -> Policy[Any]:
        return self.purpose(self) if self.purpose else self.policy

    def candidates(self) -> Candidates:
        return self._asking_policy.offered(self.belief, self.counted)

    @cached_property
    def _policy_reason(self) -> str | None:
        policy = self._asking_policy
        return policy.reason_to_stop(self.belief, self._counted_losses, lambda: self._best_candidate[1])

    @cached_property
    def _best_candidate(self) -> tuple[Question | None, float]:
        return next(self.candidates(), (None, 0.0))

    @property
    def _limit_reached(self) -> str | None:
        """Of the user's own, which hold whatever the policy wants."""
        settings = self.policy.settings
        is_low = settings.max_loss is not None and self.losses[-1].stated <= settings.max_loss
        if is_low and not self.policy.insists(self.belief):
            return "max_loss"
        return "max_questions" if self.asked >= settings.most_questions else None

    @property
    def asked(self) -> int:
        """How many exchanges count."""
        return len(self.counted)

    @cached_property
    def question(self) -> Question | None:
        """The next one; None once the interview has ended."""
        if self._limit_reached:
            return None
        if check := self.policy.check(self.belief, self.counted, lambda: self._policy_reason):
            is_swapped = check.check == "dominated" and self.policy.swaps_sides(self.asked)
            return self.shown or (check.swapped() if is_swapped else check)
        if self._policy_reason:
            return None
        return self.shown or self._best_candidate[0]

    @property
    def reason(self) -> str | None:
        """Why the interview has ended; None while it goes on."""
        if self.question:
            return None
        return self._policy_reason or self._limit_reached or "no_questions"

    @property
    def progress(self) -> float:
        return self.headway if self.question else 1.0

    @property
    def headway(self) -> float:
        """From 0 to below 1, and never backwards: the nearer of the target loss and the last question."""
        settings = self.policy.settings
        done = [self.asked / max(settings.most_questions, 1)]
        if fewest := self.policy.fewest_answers:
            done.append(0.6 * min(self.asked / fewest, 1))  # the rest is for someone who has changed
        losses = self.losses[self.begun_at :]
        stated, at_stake = zip(*losses, strict=True)
        for count in range(1, len(losses) + 1):
            done.append(_way_down(stated[:count], settings.max_loss))
            done.append(_way_down(at_stake[:count], self.policy.target(losses[:count])))
        return 0.95 * min(1.0, max(done))

    def result(self) -> Result:
        """Merely beginning a recheck is no news about the person, so it changes nothing."""
        if self.earlier and self.recheck_is_unanswered:
            return self._with_later_set_aside(self.earlier)
        losses = tuple(loss.stated for loss in self.losses)
        settled = not self.counted and self._policy_reason == "settled"
        return Result(
            self.policy,
            self.belief,
            self.exchanges,
            losses,
            lambda: self.reason,
            settled,
            self.set_aside,
            self._centres_that_hold(),
            self.rechecks,
            self.earlier,
        )

    def _with_later_set_aside(self, earlier: Result) -> Result:
        """Answers that no longer apply have no effect, but a result lists them."""
        if self.set_aside == earlier.set_aside:
            return earlier
        later = len(self.exchanges) - len(earlier.exchanges)
        return replace(
            earlier,
            exchanges=self.exchanges,
            losses=earlier.losses + earlier.losses[-1:] * later,
            centres=earlier.centres + earlier.centres[-1:] * later,
            set_aside=self.set_aside,
        )

    def _centres_that_hold(self) -> tuple[Array, ...]:
        """After a change, the answers from before it are no longer the reasons for a result."""
        centres = list(self.centres)
        for place, held in enumerate(self.policy.holding(self.belief, self.exchanges)):
            if held != self.exchanges[place]:
                effect = centres[place + 1] - centres[place]
                centres[: place + 1] = [centre + effect for centre in centres[: place + 1]]
        return tuple(centres)


def check_can_recheck(settings: Settings) -> None:
    """Raises InputError for a method that cannot doubt an answer."""
    if settings.method != "auto":
        raise InputError(
            f"the method {settings.method!r} takes every answer as true for good, so it has no recheck; "
            "start a new interview, or use the default method"
        )


def _same_loss(one: Loss, other: Loss) -> bool:
    """A loss of zero is the same under many problems, and so proves nothing."""
    return one.stated > 0 and all(map(math.isclose, one, other))


def _way_down(losses: Sequence[float], target: float | None) -> float:
    """How far the last loss is from the highest to the target, on a log scale."""
    if not target or losses[-1] <= target:
        return 0.0
    return math.log(max(losses) / losses[-1]) / math.log(max(losses) / target)


class Interview:
    """One person's way through the stages. `api.Interview` is its public face."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        exchanges: Sequence[Exchange] = (),
        shown: Question | None = None,
        rechecks: int = 0,
        name: str | None = None,
        purpose: Callable[[Stage], Policy[Any]] | None = None,
        losses: Sequence[Loss] = (),
    ) -> None:
        self.problem, self.settings = problem, settings
        self.name = checked_name(name)  # of who answers; it may be empty
        first = Stage.first(problem, settings)
        self._first = replace(first, purpose=purpose) if purpose else first
        self._previous: Stage | None = None
        self.stage = self._first.replayed(exchanges, shown, rechecks, losses)
        self.undone: list[Exchange] = []  # a file may still hold these, and they are no loss to it

    def ask(self) -> Question | None:
        return self.stage.question

    def answer(
        self,
        question: Question,
        answer: object,
        day: date | None = None,
        *,
        moment: datetime | None = None,
        reason: str | None = None,
        version: ProblemVersion | None = None,
        may_repeat: bool = False,
    ) -> None:
        """Any question about the problem may be answered, not just the one that `ask` gives."""
        if misfit := question.misfit(self.problem.decision):
            raise InputError(f"that question does not apply to {self.problem.title!r}: {misfit}")
        is_repeat = any(question == earlier.question for earlier in self.stage.counted)
        if is_repeat and not may_repeat and question != self.ask():
            raise InputError("that question has been answered already; undo first to change the answer")
        exchange = Exchange(
            question,
            question.checked(answer),
            day,
            moment=moment,
            reason=checked_reason(reason),
            version=version,
        )
        self._go_to(self.stage.after(exchange), previous=self.stage.lightened())

    def recheck(self) -> None:
        """Begins one, unless one is under way."""
        stage = self.stage
        check_can_recheck(self.settings)
        if stage.rechecks and (stage.question or stage.begun_at == len(stage.exchanges)):
            return
        result = stage.result()
        if not result.answered:
            raise InputError("there are no answers to recheck; go through the interview first")
        if self.settings.goal != "measure" and result.best == NOTHING_TO_DECIDE:
            raise InputError("no decision is left, so a recheck could change nothing")
        self._go_to(stage.rechecked())

    def undo(self) -> None:
        """Takes back the last answer that applies, if there is one, and asks its question again.

        In a recheck that has no answer yet, it calls the recheck off.
        """
        kept, rechecks = list(self.stage.exchanges), self.stage.rechecks
        if rechecks and self.stage.begun_at == len(kept):
            self._go_to(self._first.replayed(kept))
        elif places := set(range(self.stage.begun_at, len(kept))) - self.stage.unused:
            last = kept.pop(max(places))
            if self._previous:
                stage = self._previous.replayed([], last.question, rechecks)
            else:
                stage = self._first.replayed(kept, last.question, rechecks, self.stage.losses[:-1])
            self._go_to(stage)
            self.undone.append(last)

    def _go_to(self, stage: Stage, previous: Stage | None = None) -> None:
        """`previous` is the stage one answer earlier, which spares an undo its replay."""
        self.stage = stage
        self._previous = previous

    def candidates(self, limit: int | None = None) -> list[tuple[Question, float]]:
        if limit is not None:
            check_number("limit", limit, whole=True)
        return list(islice(self.stage.candidates(), limit))

    def result(self) -> Result:
        return self.stage.result()
