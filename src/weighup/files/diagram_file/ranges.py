"""Unknowns that are left to run from 0 to 1 among utilities on another scale.

No value in that range would change the choice, so it would be settled with no question asked, and wrongly.
"""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.uncertainty import averaged
from weighup.decisions.diagrams.utilities import Utility
from weighup.errors import listed
from weighup.files.diagram_file.utilities import Utilities
from weighup.files.editing.entries import entry
from weighup.files.faults import Place
from weighup.files.functions import Ranges
from weighup.files.unsettled import Unsettled
from weighup.values.polynomials import Polynomial, bounds

OTHER_SCALE = 2.0  # a cell of the same node that is larger than this in size is not on the scale from 0 to 1
OTHER_SPREAD = 10.0  # of another node, which may rightly count for several times as much


def off_scale_ranges(
    utilities: Utilities, diagram: Diagram, elicit: Mapping[str, Any]
) -> Iterator[Unsettled]:
    """Each such unknown is in one of them."""
    unranged = [
        name
        for name, unknown in utilities.unknowns.items()
        if unknown.low >= 0 and entry(elicit.get(name), "high") is None
    ]
    if not unranged:
        return
    stated = {name: (unknown.low, unknown.high) for name, unknown in utilities.unknowns.items()}
    for name in unranged:
        del stated[name]
    # Another unknown counts at its middle, since a wide range may only allow for unusual people.
    middles = {name: ((low + high) / 2, (low + high) / 2) for name, (low, high) in stated.items()}
    for node, table in utilities.tables.items():
        if node in utilities.formulas:  # the rest are parameters and functions' results
            cells = _cells(averaged(table, utilities.quantities, {}))
            if np.abs(_span(cells, middles)).max() > OTHER_SCALE and (names := _unscaled(unranged, cells)):
                unranged = [name for name in unranged if name not in names]
                yield _off_scale(names, ("utilities", node), *_span(cells, stated), elicit)
    terms = [_cells(term) for term in diagram.terms]
    widest = max(terms, key=lambda cells: float(np.ptp(_span(cells, middles))), default=[])
    all_cells = [cell for cells in terms for cell in cells]
    if np.ptp(_span(widest, middles)) > OTHER_SPREAD and (names := _unscaled(unranged, all_cells)):
        yield _off_scale(names, ("utilities",), *_span(widest, stated), elicit)


def _cells(table: Utility) -> list[Polynomial]:
    return [table.contents[position] for position in np.unique(table.cells.table)]


def _span(cells: Sequence[Polynomial], stated: Ranges) -> tuple[float, float]:
    """The least and the most of those cells that hold only numbers and unknowns with `stated` ranges."""
    ends = [
        end
        for cell in cells
        if all(name in stated for monomial in cell for name in monomial)
        for end in bounds(cell, stated)
    ]
    return min(ends, default=0.0), max(ends, default=0.0)


def _unscaled(names: Sequence[str], cells: Sequence[Polynomial]) -> list[str]:
    """Those that are a whole cell, and are nowhere multiplied up, as one for each year of life is."""
    whole: set[str] = set()
    scaled: set[str] = set()
    for cell in cells:
        for monomial, coefficient in cell.items():
            if abs(coefficient) > 1:
                scaled.update(monomial)
            elif len(cell) == 1 and len(monomial) == 1 and abs(coefficient) == 1:
                whole.update(monomial)
    return [name for name in names if name in whole and name not in scaled]


def _off_scale(
    names: Sequence[str], place: Place, low: float, high: float, elicited: Collection[str]
) -> Unsettled:
    beside = f"other utilities here reach {max(low, high, key=abs):g}"
    key = json.dumps(names[0], ensure_ascii=False)
    example = f"{key}: {{low: {min(low, 0):g}, high: {max(high, 0):g}}}"
    return Unsettled(
        f"Only utilities from 0 to 1 are allowed for {listed(names)}, so the result may be wrong",
        "",
        f"no range is stated, though {beside}",
        "Give each a low and a high under 'elicit'.",
        place=("elicit", names[0]) if names[0] in elicited else place,
        cause=(
            f"with no range stated, {listed(names)} would run from 0 to 1, but {beside}. Under 'elicit', "
            f"give the lowest and highest that anyone might hold, as in {example}. "
            "If 0 to 1 is meant, write {low: 0, high: 1}"
        ),
    )
