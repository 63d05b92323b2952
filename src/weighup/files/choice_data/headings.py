"""Tells from the headings which column holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from weighup.errors import listed, unknown
from weighup.files.choice_data.columns import CodedColumn, folded_name, numbered
from weighup.files.choice_data.log import ReadingLog
from weighup.numerics import Array

BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
LONGEST_HEADING = 300  # characters that are searched, so that a huge cell cannot slow the patterns

# For each role, groups of headings from the surest to the least sure. A study's own export adds
# the prefix weighup_ where a criterion has taken the name.
USUAL = {
    "person": (
        "person weighupperson",
        "respondent resp participant subject subj individual indiv patient interview decisionmaker pid "
        "sysrespnum responseid",
        "panel household customer consumer user worker",
    ),
    "task": (
        "task weighuptask",
        "question ques qes qid choiceset choicetask choicesituation choiceid chid idxchid situation "
        "scenario trial obs observation gid set cs",
        "card round occasion str strata",
    ),
    "option": (
        "option weighupoption",
        "alternative alt altern idxalt concept",
        "profile mode side position id2",
    ),
    "chosen": (
        "chosen weighupchosen",
        "choice choices chose choose selected selection picked pick preferred ischosen chosenalt "
        "chosenalternative chosenoption choiceind",
        "response answer outcome y res resp depvar decision preference bought",
    ),
    "available": ("available availability avail av",),
    "opt-out": ("optout isoptout none isnone nochoice nochoicecte ascnone ascoptout outside outsidegood",),
}
NUMBERED_ROLES = ("person", "task", "option")
NUMBERINGS = ("", "id", "no", "nr", "num", "number", "index")  # as in respID or task_number
PLAIN_IDS = ("id", "idxid", "caseid", "case", "idcase", "id1")  # a person in some tools, and a task in others
FILLERS = {"alt", "alternative", "option", "opt", "concept", "profile", "choice"}  # as in alt1.cost


@lru_cache(maxsize=4096)
def words_of(heading: str) -> tuple[str, ...]:
    """The words of cost_A, costA, cost.1 or cost1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:LONGEST_HEADING])
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced))


def key_of(heading: str) -> str:
    """The same for Side effects, side_effects and SideEffects."""
    return "".join(words_of(heading)).casefold() or heading


def tag_of(words: Sequence[str]) -> str:
    """What some words call an alternative: 1 for alt1."""
    tag = " ".join([word for word in words if word.casefold() not in FILLERS] or words)
    return re.sub(r"(?<=\D) (?=\d)", "", tag)


def tag_in(heading: str, stem: str) -> str | None:
    """The alternative that a heading names before or after this stem: bus, for cost.bus and cost."""
    key = key_of(stem)
    for text in (BRACKETS.sub(" ", heading), heading):
        words = words_of(text)
        if key not in key_of(text):
            continue
        for cut in range(1, len(words)):
            before, after = words[:cut], words[cut:]
            if "".join(before).casefold() == key:
                return tag_of(after)
            if "".join(after).casefold() == key:
                return tag_of(before)
    return None


def count_named(headings: Sequence[str], stems: Sequence[str]) -> int:
    """How many criteria and roles these headings name, which tells a header from other rows."""
    keys = {key_of(BRACKETS.sub("", heading)) for heading in headings} | set(map(key_of, headings))
    named = [key_of(stem) in keys or any(tag_in(each, stem) for each in headings) for stem in stems]
    roles = [any(keys & _spellings(role, group) for group in groups) for role, groups in USUAL.items()]
    return named.count(True) + roles.count(True)


@lru_cache
def _spellings(role: str, group: str) -> frozenset[str]:
    endings = NUMBERINGS if role in NUMBERED_ROLES else ("",)
    return frozenset(word + ending for word in group.split() for ending in endings)


@dataclass(frozen=True)
class Roles:
    person: CodedColumn | None
    task: CodedColumn | None
    option: CodedColumn | None
    chosen: CodedColumn | None
    available: CodedColumn | None
    opt_out: CodedColumn | None
    answer: CodedColumn | None  # says why a task has no choice


class Headings:
    """Hands out a table's columns, each for one purpose."""

    def __init__(self, columns: Sequence[CodedColumn], stated: Mapping[str, str], log: ReadingLog) -> None:
        self._columns = columns
        self._stated = stated
        self._log = log
        self._taken: set[CodedColumn] = set()

    @property
    def all(self) -> list[str]:
        """Every heading."""
        return [column.heading for column in self._columns if column.heading]

    @property
    def free(self) -> list[CodedColumn]:
        """The columns that have no purpose yet."""
        return [column for column in self._columns if column not in self._taken]

    def find(self, name: str) -> CodedColumn | None:
        """The column with this heading, or failing that, with another spelling of it or with a unit."""
        for spelling in (str, folded_name, key_of):
            found = [column for column in self._columns if spelling(column.heading) == spelling(name)]
            if len(found) > 1:
                headings = listed(column.heading for column in found)
                self._log.refuse(f"{len(found)} columns could be {name!r}: {headings}; rename or delete one")
            if found:
                return found[0]
        # Several, such as cost (bus) and cost (car), have alternatives in their brackets.
        key = key_of(BRACKETS.sub("", name))
        found = [column for column in self._columns if key_of(BRACKETS.sub("", column.heading)) == key]
        return found[0] if len(found) == 1 else None

    def take(self, *columns: CodedColumn | None) -> None:
        """Keeps these from being given another purpose."""
        self._taken.update(filter(None, columns))

    def tagged(self, stems: Mapping[str, str]) -> dict[str, dict[str, CodedColumn]]:
        """For each name, the free columns that add an alternative to its stem. The longest stem wins."""
        found: dict[str, dict[str, CodedColumn]] = {name: {} for name in stems}
        spellings: dict[str, str] = {}
        longest_first = sorted(stems, key=lambda name: -len(key_of(stems[name])))
        for column in self.free:
            for name in longest_first:
                if tag := tag_in(column.heading, stems[name]):
                    tag = spellings.setdefault(key_of(tag), tag)
                    if (other := found[name].setdefault(tag, column)) is not column:
                        both = f"{other.heading!r} and {column.heading!r}"
                        self._log.refuse(f"both {both} could be {name!r} of {tag!r}; rename or delete one")
                    break
        return found

    def roles(self, is_wide: bool) -> Roles:
        """The columns that say who chose what, among those that are free."""
        found = {role: self._stated_column(role) for role in USUAL if role in self._stated}
        self.take(*found.values())
        person = found.get("person") or self._usual("person")
        task = found.get("task") or self._usual("task", person or next(iter(self._plain_ids(is_wide)), None))
        ids = self._plain_ids(is_wide)
        if person and "person" not in found and (task or is_wide):
            self._check_person(person, task, ids)
        if person is None and ids:
            person = ids.pop(0)
        if task is None and ids and not is_wide:
            task = ids.pop(0)
        self.take(person, task)
        option = None if is_wide else found.get("option") or self._usual("option")
        chosen = found.get("chosen") or self._usual("chosen")
        available = None if is_wide else found.get("available") or self._usual("available")
        opt_out = None if is_wide else found.get("opt-out") or self._usual("opt-out")
        answer = self.find("weighup_answer") or self.find("answer")
        guessed = [
            f"{column.heading!r} as {role}"
            for role, column in zip(USUAL, (person, task, option, chosen, available, opt_out), strict=True)
            if column and role not in found and key_of(column.heading) != key_of(role)
        ]
        if guessed:
            self._log.notes.append(f"Read {', '.join(guessed)}. To change that, give --column ROLE=HEADING.")
        return Roles(person, task, option, chosen, available, opt_out, answer)

    def _check_person(
        self, person: CodedColumn, task: CodedColumn | None, ids: Sequence[CodedColumn]
    ) -> None:
        """`household` or `patient` may only describe the people, whom a plain id then tells apart."""
        people = person.groups().max() + 1
        tasks = _grouping(task, person) if task else np.arange(len(person.codes))
        for column in ids:
            groups = column.groups()
            count = groups.max() + 1
            splits_people = people < count == _grouping(column, person).max() + 1
            has_several_tasks = len(np.unique(tasks * count + groups)) > count
            if splits_people and has_several_tasks and key_of(person.heading) != "person":
                self._log.refuse(
                    f"either {person.heading!r} or {column.heading!r} could be the column 'person'; "
                    "say which with --column person=HEADING"
                )

    def _stated_column(self, role: str) -> CodedColumn:
        column = self.find(self._stated[role])
        if column is None:
            self._log.refuse(f"--column {role}: {unknown('column', self._stated[role], self.all)}")
        return column

    def _plain_ids(self, is_wide: bool) -> list[CodedColumn]:
        """In a long file, an id that never repeats only numbers the rows."""
        ids = [column for key in PLAIN_IDS for column in self.free if key_of(column.heading) == key]
        return [column for column in ids if is_wide or len(column.cells) < len(column.codes)]

    def _usual(self, role: str, within: CodedColumn | None = None) -> CodedColumn | None:
        """Several may serve if they group the rows alike, as a task's number and its running id do."""
        for group in USUAL[role]:
            found = [column for column in self.free if key_of(column.heading) in _spellings(role, group)]
            if role == "person":
                found = [column for column in found if not _is_response(column)]
            if not found:
                continue
            first, *others = found
            if any((_grouping(first, within) != _grouping(other, within)).any() for other in others):
                self._log.refuse(
                    f"any of {listed(column.heading for column in found)} could be the column {role!r}; "
                    f"say which with --column {role}=HEADING"
                )
            self.take(*found)
            return first
        return None


def _is_response(column: CodedColumn) -> bool:
    """`resp` is a respondent in some files, and a response in others."""
    return key_of(column.heading) == "resp" and set(map(folded_name, column.cells)) == {"0", "1"}


def _grouping(column: CodedColumn, within: CodedColumn | None) -> Array:
    groups = column.groups()
    return numbered(groups if within is None else within.groups() * len(column.cells) + groups)[0]
