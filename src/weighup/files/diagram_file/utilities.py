"""The `utilities`, `elicit` and `outcomes` sections."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
from pydantic import Field

from weighup.decisions.diagrams.factors import Factor
from weighup.decisions.diagrams.names import with_short_names
from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.outcomes import possible_outcomes
from weighup.decisions.diagrams.quantities import Quantities
from weighup.decisions.diagrams.uncertainty import averaged
from weighup.decisions.diagrams.utilities import Utility
from weighup.decisions.outcomes import Outcome, Unknown
from weighup.errors import InputError, unknown
from weighup.files.cells import read_number
from weighup.files.diagram_file.combined import Combiner, one_table, terms_of
from weighup.files.diagram_file.names import read_events
from weighup.files.diagram_file.nodes import names_in, parents_first
from weighup.files.diagram_file.rows import MISSING, read_rows, row_name
from weighup.files.diagram_file.uncertain import FigureReader
from weighup.files.faults import Faults, Section
from weighup.files.formulas import Formulas
from weighup.files.functions import Ranges
from weighup.files.limits import MOST_NODES, MOST_OUTCOME_CELLS, MOST_UNKNOWNS
from weighup.values.polynomials import Polynomial, add, bounds, constant, is_constant

ASK = "ask"


class UtilitySection(Section):
    given: Any = []
    values: Any = None
    equals: str | None = Field(None, alias="is")


class UnknownSection(Section):
    description: str = ""
    low: Any = 0
    high: Any = 1
    mean: Any = None
    sd: Any = None


class AnchorSection(Section):
    description: str
    utility: float


class OutcomesSection(Section):
    of: Any = None
    best: Any = None
    worst: Any = None
    names: dict[str, Any] = Field({}, max_length=MOST_NODES)


@dataclass(frozen=True)
class Utilities:
    tables: Mapping[str, Utility]
    formulas: Mapping[str, Polynomial]  # every utility node, over the tables
    total: Polynomial
    unknowns: Mapping[str, Unknown]
    quantities: Quantities  # the uncertain figures, which the tables' cells may hold too

    def terms(self, formula: Polynomial) -> list[Utility]:
        return terms_of(formula, self.tables)


def read_utilities(
    data: Mapping[str, Any],
    elicit: Mapping[str, Any],
    numbers: Mapping[str, Polynomial],
    network: Network,
    quantities: Quantities,
    faults: Faults,
    listings: Mapping[str, str] | None = None,
) -> Utilities:
    """An unknown that `numbers` gives a value is known after all.

    `listings` has the section that lists each unknown, if that is not `elicit`.
    """
    unknowns = {}
    for name, content in elicit.items():
        with faults.at("elicit", name):
            if section := faults.section(UnknownSection, content, "elicit", name):
                unknowns[name] = Unknown(
                    name, read_number(section.low), read_number(section.high), section.description
                )
                if unknowns[name].low >= unknowns[name].high:
                    raise InputError("low must be below high")
    ranges = _ranges(unknowns)
    figures = FigureReader(quantities)
    # An uncertain parameter gives way to a utility of the same name, which is then asked about.
    numbers = {
        name: value
        for name, value in numbers.items()
        if is_constant(value) or (name not in elicit and name not in data)
    }
    cells = Formulas(elicit, "state" if listings else "utility under 'elicit':", numbers)
    read_cell = partial(figures.read, formulas=cells, ranges=ranges)
    # In a formula over utility nodes, an uncertain parameter is one more table, of one cell.
    uncertain = {name: value for name, value in numbers.items() if not is_constant(value)}
    exact = {name: value for name, value in numbers.items() if name not in uncertain}
    nodes = Formulas([*data, *uncertain], "utility node", exact)
    tables: dict[str, Utility] = {}
    formulas: dict[str, str] = {}
    used: dict[str, set[str]] = {}
    for name, content in data.items():
        with faults.at("utilities", name):
            if node := faults.section(UtilitySection, content, "utilities", name):
                if (node.values is None) == (node.equals is None) or (node.equals and node.given):
                    raise InputError(
                        "expected either 'values', with 'given' if it has parents, or a formula under 'is'"
                    )
                if node.equals:
                    formulas[name] = node.equals
                    used[name] = nodes.named(node.equals) - uncertain.keys()
                else:
                    prefix = f"{name}: " if len(data) > 1 else ""
                    tables[name] = _table(name, prefix, node, read_cell, exact, network, faults)
    faults.raise_any()
    with faults.at("utilities"):
        order = [name for name in parents_first(used) if name in formulas]
    faults.raise_any()
    parameters = {name: Utility.everywhere(value) for name, value in uncertain.items()}
    combiner = Combiner(tables | parameters, network, partial(figures.applied, ranges=ranges))
    for name in order:
        with faults.at("utilities", name):
            if used[name] <= combiner.nodes.keys():  # or else a part has a fault of its own
                combiner.define(name, nodes.read(formulas[name], combiner.apply))
    faults.raise_any()
    # A part counts once, inside the formula that names it, even if it is multiplied by 0 there.
    parts = {part for named in used.values() for part in named}
    total: Polynomial = reduce(add, (combiner.nodes[name] for name in data if name not in parts), {})
    present = dict.fromkeys(
        name
        for table in tables.values()
        for cell in table.contents
        for term in cell
        for name in term
        if name not in quantities
    )
    for name in unknowns.keys() - present.keys() - numbers.keys():
        faults.add((listings[name] if listings else "elicit", name), "is not used by any utility")
    unknowns = {name: unknowns.get(name, Unknown(name)) for name in (*unknowns, *present) if name in present}
    if len(unknowns) > MOST_UNKNOWNS:
        faults.add(("utilities",), f"more than the limit of {MOST_UNKNOWNS:,} utilities to elicit")
    faults.raise_any()
    named = {name: formula for name, formula in combiner.nodes.items() if name in data}
    return Utilities(combiner.tables, named, total, unknowns, quantities)


def _ranges(unknowns: Mapping[str, Unknown]) -> Ranges:
    """An unknown that `ask` makes runs from 0 to 1."""
    return defaultdict(lambda: (0.0, 1.0), {name: (each.low, each.high) for name, each in unknowns.items()})


def _table(
    name: str,
    prefix: str,
    section: UtilitySection,
    read_cell: Callable[[Any, str], Polynomial],
    numbers: Mapping[str, Polynomial],
    network: Network,
    faults: Faults,
) -> Utility:
    scope = tuple(names_in(section.given))
    if strange := [parent for parent in scope if parent not in network.nodes]:
        raise InputError(unknown("node", strange[0], network.nodes))
    parents = {parent: network.nodes[parent].states for parent in scope}
    written = {"any": ASK} if section.values == ASK and scope else section.values
    before = len(faults)
    cells, rows = read_rows(written, parents, faults, ("utilities", name, "values"))
    contents: list[Polynomial] = []
    for place, content in rows:
        try:
            label = f"{name} ({place[-1]})" if scope else name
            contents.append({} if content == ASK else read_cell(content, label))
        except InputError as error:
            faults.add(place, str(error))
    asked = np.isin(cells, [number for number, (_, content) in enumerate(rows) if content == ASK])
    if len(faults) == before and (asked | (cells == MISSING)).any():
        possible = network.chances(scope) > 0
        if len(lacking := np.argwhere(possible & (cells == MISSING))):
            raise InputError(f"for {row_name(lacking[0], parents)!r}, there is no row")
        for cell in np.argwhere(possible & asked)[: MOST_UNKNOWNS + 1]:
            own = prefix + row_name(cell, parents) if scope else name
            cells[tuple(cell)] = len(contents)
            contents.append(numbers.get(own, {(own,): 1.0}))
    return Utility(Factor(scope, np.where(cells == MISSING, len(contents), cells)), [*contents, {}])


def read_outcomes(
    section: OutcomesSection, utilities: Utilities, network: Network, faults: Faults
) -> list[Outcome]:
    """The best and the worst, then the problem's own."""
    if not utilities.unknowns:
        return []
    groups = _asked_about(section, utilities, network)
    names = read_events(section.names, network, faults, "outcomes", "names")
    own = [
        with_short_names(_described(outcome, utilities.unknowns), names, network)
        for name, utility in groups.items()
        for outcome in possible_outcomes(network, utility, f"{name}: " if len(groups) > 1 else "")
    ]
    for event in names:
        if not any(set(event.cells.scope) <= set(group.cells.scope) for group in groups.values()):
            cause = "is never used; test only nodes that the outcomes' utility depends on"
            faults.add(("outcomes", "names", event.name), cause)
    if all(is_constant(outcome.utility) for outcome in own):
        raise InputError("none of these outcomes depends on a utility under 'elicit'")
    anchors = _anchors(section, own, _ranges(utilities.unknowns), faults)
    return [*anchors, *(outcome for outcome in own if outcome not in anchors)]


def _anchors(section: OutcomesSection, own: list[Outcome], ranges: Ranges, faults: Faults) -> list[Outcome]:
    """The best and the worst: as stated, or else the problem's own if their utilities are known."""
    known = sorted((outcome for outcome in own if is_constant(outcome.utility)), key=_known_utility)
    ends = np.array([bounds(outcome.utility, ranges) for outcome in own])
    anchors = []
    for key, given, usual, candidates, limit in (
        ("best", section.best, 1, known[-1:], ends[:, 1].max()),
        ("worst", section.worst, 0, known[:1], ends[:, 0].min()),
    ):
        anchor = None
        if given is not None:
            given = given if isinstance(given, dict) else {"description": given, "utility": usual}
            if stated := faults.section(AnchorSection, given, "outcomes", key):
                anchor = Outcome(f"the {key} outcome", (stated.description,), constant(stated.utility))
        elif candidates and abs(_known_utility(candidates[0]) - limit) < 1e-9:
            anchor = candidates[0]
        if anchor is None:
            raise InputError(
                f"gambles need a {key} outcome with a known utility, and utilities here reach {limit:g}; "
                f"add '{key}: {{description: ..., utility: {limit:g}}}' under 'outcomes'"
            )
        anchors.append(anchor)
    if _known_utility(anchors[0]) <= _known_utility(anchors[1]):
        raise InputError("the best outcome's utility must be above the worst's")
    return anchors


def _known_utility(outcome: Outcome) -> float:
    return outcome.utility.get((), 0.0)


def _asked_about(section: OutcomesSection, utilities: Utilities, network: Network) -> dict[str, Utility]:
    formulas = {"": utilities.total}
    if section.of is not None:
        if strange := [name for name in names_in(section.of) if name not in utilities.formulas]:
            raise InputError(unknown("utility node", strange[0], utilities.formulas))
        formulas = {name: utilities.formulas[name] for name in names_in(section.of)}
    groups = {}
    for name, formula in formulas.items():
        scope = {
            node for monomial in formula for table in monomial for node in utilities.tables[table].cells.scope
        }
        if np.prod(network.shape(scope), dtype=float) > MOST_OUTCOME_CELLS:
            raise InputError(
                f"there are over {MOST_OUTCOME_CELLS:,} combinations of attributes; "
                "list under 'of' the utility nodes whose outcomes a person should weigh"
            )
        groups[name] = averaged(one_table(formula, utilities.tables), utilities.quantities, {})
    return groups


def _described(outcome: Outcome, unknowns: Mapping[str, Unknown]) -> Outcome:
    """An outcome whose utility is just one unknown takes that unknown's description."""
    match list(outcome.utility.items()):
        case [((name,), 1.0)] if unknowns[name].description:
            return replace(outcome, phrases=(unknowns[name].description,))
    return outcome
