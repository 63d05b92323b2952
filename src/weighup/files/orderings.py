"""The `known` section, where it orders utilities."""

from collections.abc import Mapping, Sequence

import numpy as np

from weighup.beliefs.allowed import Allowed
from weighup.beliefs.region import Statement
from weighup.decisions.outcomes import Unknown
from weighup.errors import InputError
from weighup.files.diagram_file.nodes import parents_first
from weighup.files.faults import Faults
from weighup.files.statements import read_statement


def read_orderings(
    texts: list[str],
    everything: list[str],
    unknowns: Sequence[Unknown],
    fixed: Mapping[str, float],
    faults: Faults,
) -> tuple[Statement, ...]:
    """Over the `unknowns`. One that is `fixed` bounds its neighbours."""
    names = [unknown.name for unknown in unknowns]
    below: dict[str, list[str]] = {}
    statements = []
    kept = [everything.index(name) for name in names]
    values = np.array([fixed.get(name, 0.0) for name in everything])
    for number, text in enumerate(texts):
        with faults.at("known", number):
            statement = read_statement(text, everything, "utility")
            if (
                statement.bounds.any()
                or statement.rows.sum(axis=1).any()
                or (np.count_nonzero(statement.rows, axis=1) != 2).any()
            ):
                raise InputError("expected an order such as 'A > B > C'; give limits as 'low' and 'high'")
            for row in statement.rows:
                lower, higher = everything[row.argmax()], everything[row.argmin()]
                below.setdefault(higher, []).append(lower)
                if lower in fixed and higher in fixed and fixed[lower] > fixed[higher]:
                    raise InputError(
                        f"{higher!r} is set to {fixed[higher]:g}, below {lower!r} at {fixed[lower]:g}"
                    )
            rows = statement.rows[statement.rows[:, kept].any(axis=1)]
            statements.append(Statement(text, rows[:, kept], -rows @ values))
    with faults.at("known"):
        parents_first(below)  # refuses a cycle
    faults.raise_any()
    with faults.at("known"):
        ranges = np.array([(unknown.low, unknown.high) for unknown in unknowns]).reshape(-1, 2).T
        Allowed.of(names, ranges, statements)  # refuses bounds that nobody could keep to
    faults.raise_any()
    return tuple(statements)
