"""Brings several people's saved interviews to one problem, as a group."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from weighup.beliefs.belief import Belief, FallibleBelief
from weighup.errors import InputError, listed, unknown
from weighup.files import records
from weighup.files.faults import Faults
from weighup.files.limits import MOST_MEMBERS
from weighup.files.paths import checked_path
from weighup.files.problems import build_problem
from weighup.files.records import Record
from weighup.files.storage import first_bytes, stored_format
from weighup.files.versions import version_of
from weighup.groups.group import Group
from weighup.groups.member import Member
from weighup.interview import Stage
from weighup.methods import policy_for, settings_for
from weighup.numerics import random_for
from weighup.policies.base import Policy
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.progress import CountProgress
from weighup.questions.base import ProblemVersion, checked_name

# Going through the answers again takes time with members × samples × the numbers that describe a person.
# Past this, each member has fewer samples than in their own interview.
MOST_SAMPLED = 4_000_000
FEWEST_SAMPLES = 512
MOST_SAY = 1e15  # far more would overflow


@dataclass(frozen=True)
class Revision:
    """What every member's interview is carried to, as when it is resumed."""

    problem: Problem | None = None
    given: object = None
    parameters: object = None


class Seat(NamedTuple):
    """A member's answers, ready for the problem as they have it: with their own prior, if they have one."""

    record: Record
    problem: Problem
    settings: Settings


def records_in(name: str | Path) -> list[Record]:
    """A saved interview, or all those in a folder."""
    path = checked_path(name)
    if not path.is_dir():
        return [records.open_record(path)]
    return [records.open_record(each) for each in interviews_in(path)]


def interviews_in(folder: Path) -> list[Path]:
    """Its files that are saved interviews."""
    return [each for each in sorted(folder.glob("*")) if _is_interview(each)]


def _is_interview(path: Path) -> bool:
    """Raises InputError if it may have been one, since nobody may be left out unnoticed."""
    if path.name.startswith(".") or path.suffix.lower() != ".json" or path.is_dir():
        return False
    start = first_bytes(path)
    if not start.decode(json.detect_encoding(start), errors="replace").lstrip().startswith(("{", "[")):
        raise InputError(
            f"{path}: is empty, damaged or unreadable, and may be a member's interview; "
            "restore it, or move it out of the folder"
        )
    return stored_format(path) == records.FORMAT


def by_name(found: Sequence[Record]) -> dict[str, Record]:
    """A name defaults to the file's stem, or to its path where stems are alike."""
    stems = Counter(Path(record.source).stem for record in found if not record.name)
    named: dict[str, Record] = {}
    for record in found:
        path = Path(record.source)
        name = record.name or (path.stem if stems[path.stem] == 1 else str(path.with_suffix("")))
        if twin := next((other for own, other in named.items() if _is_twin(own, other, name, record)), None):
            raise InputError(
                f"{twin.source} and {record.source} are both the answers of {name!r}; give each member once"
            )
        named[name] = record
    return named


def _is_twin(name: str, record: Record, other_name: str, other: Record) -> bool:
    return name.casefold() == other_name.casefold() or (
        Path(record.source).is_file() and Path(record.source).resolve() == Path(other.source).resolve()
    )


def seats_for(named: Mapping[str, Record], waiting: Iterable[object], revision: Revision) -> dict[str, Seat]:
    """Those who are `waiting` and have no interview get an empty one."""
    by_folded = {name.casefold(): name for name in named}
    for name in map(checked_name, waiting):
        by_folded.setdefault(name.casefold(), name)
    absent = [name for name in by_folded.values() if name not in named]
    if "" in absent:
        raise InputError("a member who is waiting needs a name")
    if not 1 <= (count := len(named) + len(absent)) <= MOST_MEMBERS:
        raise InputError(f"a group takes 1 to {MOST_MEMBERS} saved interviews, and {count} were found")
    carried: dict[str, Problem] = {}  # by the saved problem's text, since building one takes time
    seats = {}
    for name, record in named.items():
        key = json.dumps(record.document)
        if key not in carried:
            carried[key], _ = record.carried_to(revision.problem, revision.given, revision.parameters)
        seats[name] = _seat(record, carried[key])
    if seats:
        _check_one_problem(list(seats.values()), is_revised=bool(revision.problem))
        seats = seats if revision.problem else _in_one_order(seats)
        shared = _common_problem(seats)
    elif revision.problem:
        blank = _blank_record(revision.problem.title, revision.problem)
        shared, _ = blank.carried_to(revision.problem, revision.given, revision.parameters)
    else:
        raise InputError("nobody has answered yet, so name the problem too")
    return seats | {name: _seat(_blank_record(name, shared), shared) for name in absent}


def _seat(record: Record, problem: Problem) -> Seat:
    return Seat(record.ready_for(problem), problem, record.settings_on(problem, {}))


def _blank_record(name: str, problem: Problem) -> Record:
    return Record(name, problem.document, settings_for(problem, {}), (), None, name=name)


def _in_one_order(seats: Mapping[str, Seat]) -> dict[str, Seat]:
    """One version may list its criteria or states in any order, and members' values are added by place."""
    first = next(iter(seats.values())).problem
    shared = {key: value for key, value in first.document.items() if key not in ("prior", "set")}
    rebuilt = {first: first}
    for record, problem, _ in seats.values():
        if problem not in rebuilt:
            own = {key: problem.document[key] for key in ("prior", "set") if key in problem.document}
            rebuilt[problem] = build_problem(shared | own, Faults(f"{record.source}, in its problem"))
    return {name: _seat(seat.record, rebuilt[seat.problem]) for name, seat in seats.items()}


def _common_problem(seats: Mapping[str, Seat]) -> Problem:
    """The members' own; or with no prior if theirs differ, so that it matters not who comes first."""
    problems = [seat.problem for seat in seats.values()]
    first = problems[0]
    if len({version_of(problem).digest for problem in problems}) == 1:
        return first
    return first.kept("without prior", lambda: build_problem(_without_prior(first), Faults(first.title)))


def _check_one_problem(seats: Sequence[Seat], is_revised: bool) -> None:
    sources: dict[ProblemVersion, list[str]] = {}
    for seat in seats:
        sources.setdefault(shared_version(seat.problem), []).append(seat.record.source)
    if len({version.digest for version in sources}) == 1:
        return
    if not is_revised:
        for seat in seats[1:]:
            seat.record.ready_for(seats[0].problem)  # another problem altogether is refused as such
    lines = [f"  version {version}: {listed(files)}" for version, files in sources.items()]
    remedy = (
        "Their findings or parameters differ; state one value for all with --given or --set."
        if is_revised
        else "Name the problem as it stands now with --problem (problem= in Python). It may be one of these "
        "files. The answers that still apply to it then count."
    )
    raise InputError(
        "\n".join(["these interviews are about different versions of the problem:", *lines, remedy])
    )


def shared_version(problem: Problem) -> ProblemVersion:
    """Of all but the prior, in which members may differ."""

    def version() -> ProblemVersion:
        return version_of(replace(problem, document=_without_prior(problem)) if problem.prior else problem)

    return problem.kept("shared version", version)


def _without_prior(problem: Problem) -> dict[str, Any]:
    """Its document, less also a covariate that only picks the prior's band."""
    document = {key: value for key, value in problem.document.items() if key != "prior"}
    covariate = problem.prior and problem.prior.covariate
    if document.get("set") and covariate not in (document.get("parameters") or {}):
        document["set"] = {name: value for name, value in document["set"].items() if name != covariate}
    return document


def group_of(seats: Mapping[str, Seat], say: Mapping[str, object] | None, progress: CountProgress) -> Group:
    """Members who are not named in `say` have a say of 1."""
    says = _says(say or {}, list(seats))
    starts: dict[tuple[Problem, Settings], tuple[Policy[Any], Belief]] = {}
    members: list[Member] = []
    for name, (record, problem, settings) in seats.items():
        progress(len(members), len(seats))
        if not problem.decision.first_options:
            raise InputError(f"{record.source}: {problem.title!r} has no options for a group to choose among")
        if (problem, settings) not in starts:
            starts[problem, settings] = _start(problem, settings, len(seats))
        policy, belief = starts[problem, settings]
        if record.rechecks or not record.exchanges:
            stage = Stage.first(problem, settings).replayed(record.exchanges, rechecks=record.rechecks)
            members.append(Member.at(stage, name, says[name]))
        else:
            members.append(Member.replayed(policy, belief, record.exchanges, name, says[name]))
    _check_one_model(members, seats)
    common = _common_problem(seats)
    is_classic = all(member.result.problem.classic for member in members)  # a paper's method makes it so
    return Group.of(common.in_classic() if is_classic else common, members)


def _start(problem: Problem, settings: Settings, members: int) -> tuple[Policy[Any], Belief]:
    policy = policy_for(problem, settings)
    belief = policy.start()
    affordable = max(MOST_SAMPLED // (members * max(len(belief.samples), 1)), FEWEST_SAMPLES)
    if isinstance(belief, FallibleBelief) and affordable < len(belief.weights):
        belief = belief.renewed(affordable, random_for(settings.seed, 0, "belief"))
    return policy, belief


def _check_one_model(members: Sequence[Member], seats: Mapping[str, Seat]) -> None:
    """The second paper's method takes lines as straight, and its values cannot be added to curved ones."""
    sizes = [len(member.belief.samples) for member in members]
    if min(sizes) != max(sizes):
        straight, curved = (seats[members[sizes.index(size)].name] for size in (min(sizes), max(sizes)))
        raise InputError(
            f"{straight.record.source}: its method, {straight.settings.method!r}, takes lines as straight, "
            f"and {curved.record.source} does not; name the problem with --problem, and add --classic"
        )


def _says(say: Mapping[str, object], names: Sequence[str]) -> dict[str, float]:
    if not isinstance(say, Mapping):
        raise InputError(f"say is {say!r:.60}; expected a dict from each member's name to a number")
    by_folded = {name.casefold(): name for name in names}
    says = dict.fromkeys(names, 1.0)
    for name, amount in say.items():
        if str(name).casefold() not in by_folded:
            raise InputError(unknown("member", name, names))
        if isinstance(amount, bool) or not isinstance(amount, Real) or not 0 < float(amount) <= MOST_SAY:
            raise InputError(
                f"the say of {name!r} is {amount!r:.60}; expected a number above 0, up to {MOST_SAY:g}"
            )
        says[by_folded[str(name).casefold()]] = float(amount)
    return says
