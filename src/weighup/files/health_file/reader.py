"""Puts together a problem of health states."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from weighup.decisions.health.years import Years
from weighup.files.faults import Faults
from weighup.files.health_file.states import HealthHeading, read_states
from weighup.files.health_file.years import read_years
from weighup.files.limits import MOST_NODES, MOST_STRATEGIES
from weighup.files.parameters import read_parameters
from weighup.problem import Parameter, YearsProblem


class YearsFile(HealthHeading):
    parameters: dict[str, Any] = Field({}, max_length=MOST_NODES)
    years: dict[str, Any] = Field(min_length=1, max_length=MOST_STRATEGIES)


def read_health(document: Mapping[str, Any], faults: Faults) -> YearsProblem:
    file = faults.section(YearsFile, document)
    faults.raise_any()
    assert file
    parameters, numbers = read_parameters(file.parameters, file.set, faults)
    faults.raise_any()
    states = read_states(file, numbers, faults)
    cells = read_years(file.years, states.outcomes, numbers, faults)
    others = {name: Parameter(file.set[name]) for name in file.set.keys() - {*file.parameters, *states.names}}
    return YearsProblem(
        decision=Years(tuple(file.years), tuple(states.unknowns.values()), states.outcomes, cells),
        **file.common(),
        document=document,
        notes=tuple(file.notes),
        parameters=parameters | others,
        statements=states.statements(file.known, faults),
        **states.common(),
    )
