"""The `states`, `burdens` and `horizon` sections."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field

from weighup.beliefs.region import Statement
from weighup.decisions.health.states import (
    BURDEN_FLOOR,
    DEAD,
    FULL_HEALTH,
    STATE_FLOOR,
    health_outcome,
    is_burden,
    with_anchors,
)
from weighup.decisions.outcomes import Outcome, Unknown
from weighup.errors import InputError
from weighup.files.cells import read_number
from weighup.files.faults import Faults, Section
from weighup.files.formulas import Formulas
from weighup.files.heading import Heading
from weighup.files.limits import MOST_HEALTH_STATES, MOST_STATEMENTS
from weighup.files.orderings import read_orderings
from weighup.files.reading import folded
from weighup.problem.health import USUAL_HORIZON
from weighup.values.polynomials import Polynomial, constant

ANCHORS = {FULL_HEALTH: 1.0, DEAD: 0.0}
ANCHOR_SPELLINGS = {"full health": FULL_HEALTH, "dead": DEAD, "death": DEAD}
LOWEST = -20.0  # a utility below this is taken for a mistake of scale
DEATH = re.compile(r"\b(?:dead|deaths?|died|mortality|(?<!non[- ])fatal)\b", re.IGNORECASE)
LONGEST_HORIZON = 80  # years; about a whole life


class HealthHeading(Heading):
    states: dict[str, Any] = Field({}, max_length=MOST_HEALTH_STATES)
    burdens: dict[str, Any] = Field({}, max_length=MOST_HEALTH_STATES)
    horizon: Any = USUAL_HORIZON
    period: str = ""
    known: list[str] = Field([], max_length=MOST_STATEMENTS)


class StateSection(Section):
    description: str = ""
    utility: Any = None
    low: Any = None
    high: Any = None
    mean: Any = None
    sd: Any = None


@dataclass
class States:
    horizon: float = USUAL_HORIZON
    own: list[Outcome] = field(default_factory=list)
    unknowns: dict[str, Unknown] = field(default_factory=dict)
    fixed: dict[str, float] = field(default_factory=ANCHORS.copy)
    moments: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    usual_ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    period: str = ""

    def common(self) -> dict[str, Any]:
        """The fields of a HealthProblem that these give."""
        return {name: getattr(self, name) for name in ("horizon", "period", "moments", "usual_ranges")}

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return with_anchors(self.own)

    @property
    def names(self) -> list[str]:
        return [outcome.name for outcome in self.outcomes]

    def statements(self, texts: list[str], faults: Faults) -> tuple[Statement, ...]:
        """A state whose utility is stated, such as death, bounds those ordered above and below it."""
        statements = read_orderings(texts, self.names, list(self.unknowns.values()), self.fixed, faults)
        are_burdens = np.array(
            [is_burden(each) for each in self.own if each.name in self.unknowns], dtype=bool
        )
        for number, statement in enumerate(statements):
            if statement.rows[:, are_burdens].any() and statement.rows[:, ~are_burdens].any():
                faults.add(
                    ("known", number), "orders a state against a burden, which is not counted in years"
                )
        faults.raise_any()
        return statements


def read_states(file: HealthHeading, numbers: Mapping[str, Polynomial], faults: Faults) -> States:
    """Raises Refusal if anything is wrong."""
    formulas = Formulas([], "parameter", numbers)
    found = States(period=file.period.strip())
    for key, sections in (("states", file.states), ("burdens", file.burdens)):
        for name, content in sections.items():
            content = {"description": content} if isinstance(content, str) else content
            with faults.at(key, name):
                if section := faults.section(StateSection, content, key, name):
                    section = section.model_copy(update={"utility": file.set.get(name, section.utility)})
                    _add(found, name, section, key == "burdens", formulas)
    for name in file.set.keys() & ANCHORS.keys():
        faults.add(("set", name), _is_fixed(name))
    with faults.at("horizon"):
        horizon = _number(file.horizon, formulas)
        if not 1 <= horizon <= LONGEST_HORIZON:
            raise InputError(f"is {horizon:g}; expected 1 to {LONGEST_HORIZON} years")
        found.horizon = float(round(horizon))
    faults.raise_any()
    return found


def _is_fixed(anchor: str) -> str:
    return f"is always a state with utility {ANCHORS[anchor]:g}; give this one another name"


def _number(value: Any, formulas: Formulas) -> float:
    return formulas.read(value).get((), 0.0)


def _add(found: States, name: str, section: StateSection, happens_once: bool, formulas: Formulas) -> None:
    if anchor := ANCHOR_SPELLINGS.get(folded(name)):
        utility = ANCHORS[anchor] if section.utility is None else _number(section.utility, formulas)
        if (
            happens_once
            or utility != ANCHORS[anchor]
            or section.model_fields_set - {"utility", "description"}
        ):
            raise InputError(_is_fixed(anchor))
        return
    if folded(name) in map(folded, found.names):
        raise InputError("is given twice")
    if section.utility is not None:
        found.fixed[name] = _utility("utility", _number(section.utility, formulas), happens_once)
        worth = constant(found.fixed[name])
    elif DEATH.search(name) and not section.description:
        raise InputError("looks like a way of being dead; give it 'utility: 0', or describe the life in it")
    else:
        _add_unknown(found, name, section, happens_once, formulas)
        worth = {(name,): 1.0}
    found.own.append(health_outcome(name, section.description.strip(), worth, happens_once))


def _add_unknown(
    found: States, name: str, section: StateSection, happens_once: bool, formulas: Formulas
) -> None:
    """`low` and `high` hold nearly everyone. A few people lie beyond them, and must still be found."""
    top = 0.0 if happens_once else 1.0
    low = -1.0 if section.low is None else _utility("low", _number(section.low, formulas), happens_once)
    high = top if section.high is None else _utility("high", _number(section.high, formulas), happens_once)
    if low >= high:
        raise InputError("low must be below high")
    floor = BURDEN_FLOOR * -low if happens_once else STATE_FLOOR * max(-low, 1)
    found.unknowns[name] = Unknown(name, floor, top, section.description)
    if section.mean is not None or section.sd is not None:
        found.moments[name] = _moments(section, low, high, formulas)
    if section.model_fields_set & {"low", "high", "mean"}:
        found.usual_ranges[name] = low, high


def _utility(key: str, value: float, happens_once: bool) -> float:
    top = 0.0 if happens_once else 1.0
    if not LOWEST <= value <= top:
        meaning = "full health is 1" if top else "a burden costs healthy years, so write it as -0.05"
        raise InputError(f"{key} is {value:g}, but must be from {LOWEST:g} to {top:g}: {meaning}")
    return value


def _moments(
    section: StateSection, low: float, high: float, formulas: Formulas
) -> tuple[float, float | None]:
    if section.mean is None:
        raise InputError("an sd needs a mean")
    mean = _number(section.mean, formulas)
    deviation = None if section.sd is None else read_number(section.sd)
    if not low < mean < high:
        raise InputError(f"the mean is {mean:g}, but must lie between {low:g} and {high:g}")
    if deviation is not None and not 0 < deviation < ((mean - low) * (high - mean)) ** 0.5:
        raise InputError(f"no utilities from {low:g} to {high:g} have a mean of {mean:g} and that sd")
    return mean, deviation
