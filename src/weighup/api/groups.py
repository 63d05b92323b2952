"""One choice for several people."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from weighup import interview as core
from weighup.api.interviews import Interview
from weighup.api.people import record_of
from weighup.api.problems import Problem, core_problem
from weighup.api.set_aside import set_aside_answers
from weighup.errors import InputError, unknown
from weighup.files import groups, records
from weighup.files.paths import checked_path
from weighup.files.storage import stored_format
from weighup.files.versions import version_of
from weighup.groups.asking import GroupPurpose
from weighup.groups.conclusions import Conclusions
from weighup.groups.group import Standing
from weighup.groups.member import Member
from weighup.presentation.blocks import Block, Shown
from weighup.presentation.group.text import GroupText
from weighup.presentation.problems import reading_as_dict
from weighup.problem import Problem as CoreProblem
from weighup.progress import CountProgress
from weighup.questions.base import checked_name

MemberSource = Interview | str | Path


@dataclass(frozen=True, repr=False)
class Group(Shown):
    """Several people's answers about one problem, and the choice that follows. Make one with `group`."""

    _conclusions: Conclusions
    _seats: Mapping[str, groups.Seat]

    @property
    def problem(self) -> Problem:
        return Problem(self._conclusions.group.problem)

    @property
    def best(self) -> str:
        """The choice with the highest mean value."""
        return self._name(self._conclusions.group.by_mean.best)

    @property
    def chance_best(self) -> float:
        standing = self._conclusions.group.by_mean
        return float(standing.chances[standing.best])

    @property
    def expected_loss(self) -> float:
        """What the group's mean value would gain, on average, if everyone's values were known exactly."""
        return self._conclusions.group.by_mean.expected_loss

    @property
    def values(self) -> dict[str, float]:
        """The mean of the members' values for each choice, from best to worst."""
        return self._by_name(self._conclusions.group.by_mean, self._conclusions.group.by_mean.values)

    @property
    def fairest(self) -> str:
        """The choice that leaves the worst-off member best off."""
        return self._name(self._conclusions.group.by_worst_off.best)

    @cached_property
    def members(self) -> dict[str, dict[str, Any]]:
        """For each, their own `best`, the `loss` that the group's choice is to them, and more."""
        group = self._conclusions.group
        found = {}
        for place, (member, stance) in enumerate(zip(group.members, self._conclusions.stances, strict=True)):
            result = member.result
            found[member.name] = {
                "best": self._name(stance.best),
                "loss": stance.loss,
                "chance_prefers_own": stance.chance_prefers_own,
                "verdict": stance.verdict,
                "best_without": self._name(stance.best_without),
                "say": float(group.says[place]),
                "values": self._by_name(group.by_mean, group.own_values[place]),
                "answered": result.answered,
                "flagged": result.flagged,
                "set_aside_answers": set_aside_answers(result.exchanges, result.problem.decision),
            }
        return found

    @cached_property
    def differences(self) -> dict[str, dict[str, Any]]:
        """For each weight or utility, a `verdict`: "disagree", "agree", "unclear" or "not asked"."""
        names = list(self._seats)
        return {
            name: {
                "verdict": found.verdict,
                "mean": found.mean,
                "asked": [names[place] for place in found.asked],
                "highest": None if found.highest is None else names[found.highest],
                "lowest": None if found.lowest is None else names[found.lowest],
                "chance": found.chance,
                "members": {own: each._asdict() for own, each in zip(names, found.estimates, strict=True)},
            }
            for name, found in self._conclusions.differences.items()
        }

    @property
    def next_member(self) -> str | None:
        """Whose next answer would help most. None once more answers would hardly matter."""
        offer = self._conclusions.next
        return offer and list(self._seats)[offer.place]

    def interview(self, name: str) -> Interview:
        """That member's, with their answers so far. It asks only what matters to the group's choice."""
        record, problem, settings = self._seat(name)
        if settings.method != "auto":
            raise InputError(
                f"{record.source}: only the default method can ask for a group, and not {settings.method!r}"
            )
        purpose = GroupPurpose(self._conclusions.group, list(self._seats).index(name))
        return Interview._around(
            core.Interview(
                problem, settings, record.exchanges, None, record.rechecks, record.name or name, purpose
            )
        )

    def including(self, interview: Interview) -> "Group":
        """The same group with a member's later answers, from `interview`."""
        name, own = interview.name, interview._core
        seat, group = self._seat(name), self._conclusions.group
        if own.problem is not seat.problem:
            raise InputError(f"that interview did not come from this group's interview({name!r})")
        place = list(self._seats).index(name)
        member = Member.at(own.stage, name, group.members[place].say)
        seats = {**self._seats, name: seat._replace(record=record_of(interview, seat.record.source))}
        return Group(Conclusions(group.with_member(place, member)), seats)

    def to_dict(self) -> dict[str, Any]:
        conclusions, group = self._conclusions, self._conclusions.group
        next_question = None
        if offer := conclusions.next:
            next_question = {
                "member": self.next_member,
                "question": offer.question.to_dict(),
                "gain": offer.gain,
            }
        return {
            **self._standing_as_dict(group.by_mean),
            "fairest": self._standing_as_dict(group.by_worst_off),
            "members": self.members,
            "differences": self.differences,
            "next": next_question,
            **conclusions.breakdown(),
            "version": asdict(version_of(group.problem)),
            "reading": reading_as_dict(group.problem),
        }

    def blocks(self) -> list[Block]:
        return GroupText(self._conclusions).blocks()

    def _seat(self, name: str) -> groups.Seat:
        if name not in self._seats:
            raise InputError(unknown("member", name, self._seats))
        return self._seats[name]

    def _name(self, strategy: int) -> str:
        return self._conclusions.group.listed.name(strategy)

    def _by_name(self, standing: Standing, figures: Any) -> dict[str, float]:
        return {self._name(strategy): float(figures[strategy]) for strategy in standing.order.tolist()}

    def _standing_as_dict(self, standing: Standing) -> dict[str, Any]:
        return {
            "best": self._name(standing.best),
            "chance_best": float(standing.chances[standing.best]),
            "expected_loss": standing.expected_loss,
            "too_close_to_call": bool(standing.close),
            "rivals": list(map(self._name, standing.close)),
            "values": self._by_name(standing, standing.values),
            "chances": self._by_name(standing, standing.chances),
        }


def group(
    interviews: MemberSource | Iterable[MemberSource] | Mapping[str, MemberSource],
    *,
    problem: Problem | str | Path | None = None,
    say: Mapping[str, float] | None = None,
    waiting: Iterable[str] = (),
    given: Mapping[str, object] | None = None,
    parameters: Mapping[str, object] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Group:
    """From interviews, their files or folders of them, or a dict from each member's name to theirs.

    `problem` is the revision to carry them all to, as in `Interview.resume`, and may be a saved interview.
    `say` weighs some members above or below the usual 1. `waiting` names members who have not begun.
    """
    if isinstance(interviews, Mapping):
        named = [
            replace(_record(each, str(name)), name=checked_name(name)) for name, each in interviews.items()
        ]
    else:
        is_one = isinstance(interviews, str | os.PathLike) or not isinstance(interviews, Iterable)
        sources: list[Any] = [interviews] if is_one else list(interviews)  # type: ignore[arg-type]
        named = [record for number, each in enumerate(sources, 1) for record in _records(each, number)]
    revision = groups.Revision(_revised(problem), given, parameters)
    seats = groups.seats_for(
        groups.by_name(named), [waiting] if isinstance(waiting, str) else waiting or (), revision
    )
    return Group(Conclusions(groups.group_of(seats, say, progress)), seats)


def member_interview(
    interview: Interview,
    path: Path,
    others: Iterable[Path],
    say: Mapping[str, float],
    waiting: Iterable[str],
    progress: CountProgress,
) -> Interview:
    """The same interview, to be saved at `path`, as that of a member. Its problem is the group's."""
    found = [record for each in others for record in groups.records_in(each)]
    own = record_of(interview, str(path))
    named = groups.by_name([own, *(each for each in found if Path(each.source).resolve() != path.resolve())])
    seats = groups.seats_for(named, waiting, groups.Revision(interview._core.problem))
    return Group(Conclusions(groups.group_of(seats, say, progress)), seats).interview(next(iter(named)))


def _record(source: MemberSource, label: str) -> records.Record:
    if isinstance(source, Interview):
        return record_of(source, label)
    return records.open_record(checked_path(source))


def _records(source: MemberSource, number: int) -> list[records.Record]:
    if isinstance(source, Interview):
        return [record_of(source, f"interview {number}")]
    return groups.records_in(source)


def _revised(problem: Problem | str | Path | None) -> CoreProblem | None:
    if problem is None:
        return None
    if not isinstance(problem, Problem) and stored_format(checked_path(problem)) == records.FORMAT:
        return records.open_record(checked_path(problem)).problem()
    return core_problem(problem)
