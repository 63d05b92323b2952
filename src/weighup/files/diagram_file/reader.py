"""Puts a diagram's sections together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from pydantic import Field

from weighup.beliefs.region import Statement
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.draws import lane_work
from weighup.decisions.diagrams.names import Event, StrategyName
from weighup.decisions.diagrams.network import Network
from weighup.decisions.diagrams.outcomes import with_chances
from weighup.decisions.diagrams.quantities import Quantities
from weighup.decisions.diagrams.uncertainty import Uncertainty
from weighup.decisions.diagrams.utilities import Utility
from weighup.decisions.outcomes import Outcome
from weighup.errors import InputError
from weighup.files import limits
from weighup.files.cells import read_number
from weighup.files.diagram_file.chance_rows import ChanceRows
from weighup.files.diagram_file.given import read_given
from weighup.files.diagram_file.guesses import guesses_about
from weighup.files.diagram_file.names import read_events, read_strategy_names
from weighup.files.diagram_file.nodes import Nodes, read_nodes
from weighup.files.diagram_file.ranges import off_scale_ranges
from weighup.files.diagram_file.utilities import OutcomesSection, Utilities, read_outcomes, read_utilities
from weighup.files.faults import Faults, Refusal
from weighup.files.formulas import Formulas
from weighup.files.health_file.states import HealthHeading, States, read_states
from weighup.files.health_file.units import check_counts_years
from weighup.files.orderings import read_orderings
from weighup.files.parameters import read_parameters
from weighup.problem import DiagramProblem, HealthDiagramProblem, Parameter
from weighup.values.polynomials import Polynomial, constant, is_constant


class DiagramFile(HealthHeading):
    parameters: dict[str, Any] = Field({}, max_length=limits.MOST_NODES)
    nodes: dict[str, Any] = Field(min_length=1, max_length=limits.MOST_NODES)
    utilities: dict[str, Any] = Field(min_length=1, max_length=limits.MOST_NODES)
    elicit: dict[str, Any] = Field({}, max_length=limits.MOST_UNKNOWNS)
    outcomes: Any = None
    events: dict[str, Any] = Field({}, max_length=limits.MOST_NODES)
    strategies: dict[str, Any] = Field({}, max_length=limits.MOST_NODES)
    given: dict[str, str] = Field({}, max_length=limits.MOST_NODES)


class Valuation(NamedTuple):
    """What a diagram's outcomes are worth, and what a person is asked about."""

    utilities: Utilities
    outcomes: Sequence[Outcome]
    statements: tuple[Statement, ...]
    settable: Sequence[str]  # the utilities that `set` may name
    outcomes_are_whole: bool = False
    states: States | None = None


def read_diagram(document: Mapping[str, Any], faults: Faults) -> DiagramProblem:
    """Raises a Refusal if anything is wrong."""
    file = faults.section(DiagramFile, document)
    if not file:
        raise Refusal(faults.found)
    quantities = Quantities()
    parameters, numbers = read_parameters(file.parameters, file.set, faults, quantities)
    faults.raise_any()
    rows = ChanceRows(Formulas([], "parameter", numbers), quantities)
    nodes = read_nodes(file.nodes, rows, faults)
    value = _by_states if file.states or file.burdens else _by_outcomes
    valued = value(file, numbers, nodes.network, quantities, faults)
    events = read_events(file.events, nodes.network, faults, "events")
    strategy_names = read_strategy_names(file.strategies, nodes.network, faults)
    faults.raise_any()
    with faults.at("nodes"):
        diagram = _diagram(nodes, valued, events, strategy_names)
        if file.given:
            diagram = read_given(file.given, diagram, faults)
        _compile(diagram)
    faults.raise_any()
    guesses = tuple(guesses_about(nodes, rows, {**file.parameters, **file.set}))
    if not valued.states:
        guesses += tuple(off_scale_ranges(valued.utilities, diagram, file.elicit))
    others = [name for name in file.set if name not in {*file.parameters, *valued.settable}]
    fields: dict[str, Any] = file.common() | {
        "decision": diagram,
        "document": document,
        "notes": (*file.notes, *(guess.note for guess in guesses)),
        "guesses": guesses,
        "parameters": parameters | {name: Parameter(file.set[name]) for name in others},
        "statements": valued.statements,
    }
    if states := valued.states:
        with faults.at("utilities"):
            check_counts_years(diagram)
        faults.raise_any()
        return HealthDiagramProblem(**fields, **states.common())
    return DiagramProblem(**fields)


def _diagram(
    nodes: Nodes, valued: Valuation, events: tuple[Event, ...], strategy_names: tuple[StrategyName, ...]
) -> Diagram:
    utilities = valued.utilities
    terms = utilities.terms(utilities.total)
    uncertainty = Uncertainty(utilities.quantities, nodes.uncertain, terms, frozenset(nodes.network.nodes))
    network = uncertainty.with_hidden_nodes(nodes.network)

    def terms_of(formula: Polynomial) -> tuple[Utility, ...]:
        return uncertainty.averaged(utilities.terms(formula), uncertainty.hidden)

    return Diagram(
        network,
        uncertainty.averaged(terms, uncertainty.hidden),
        tuple(utilities.unknowns.values()),
        with_chances(valued.outcomes, network) if uncertainty.hidden else tuple(valued.outcomes),
        events,
        strategy_names,
        valued.outcomes_are_whole,
        {name: partial(terms_of, formula) for name, formula in utilities.formulas.items()},
        uncertainty if uncertainty.figures else None,
    )


def _compile(diagram: Diagram) -> None:
    """Now, so that a diagram too large is refused with its file's name."""
    try:
        _ = diagram.program  # it is compiled on first use, and kept
        if diagram.uncertainty:
            lane_work(diagram)
    except InputError as error:
        if not (diagram.uncertainty and diagram.uncertainty.hidden):
            raise
        raise InputError(
            f"{error}. An uncertain parameter that several nodes share makes earlier results matter to later "
            "decisions; try giving it one value with --set"
        ) from None


def _by_outcomes(
    file: DiagramFile,
    numbers: dict[str, Polynomial],
    network: Network,
    quantities: Quantities,
    faults: Faults,
) -> Valuation:
    if "horizon" in file.model_fields_set:
        faults.add(("horizon",), "is for time trade-offs, which need 'states'")
    # Those that are set come first, since a formula such as exp(x) can be read only once x is known.
    named = [name for name in file.elicit if name in file.set and name not in numbers]
    numbers = numbers | _values_set(named, file.set, faults)
    utilities = read_utilities(file.utilities, file.elicit, numbers, network, quantities, faults)
    everything = [*named, *utilities.unknowns]
    if asked := [name for name in file.set if name in utilities.unknowns]:  # those that `ask` has made
        numbers |= _values_set(asked, file.set, faults)
        utilities = read_utilities(file.utilities, file.elicit, numbers, network, quantities, faults)
    outcomes = []
    with faults.at("outcomes"):
        if section := faults.section(OutcomesSection, file.outcomes, "outcomes"):
            outcomes = read_outcomes(section, utilities, network, faults)
    faults.raise_any()
    fixed = {name: numbers[name].get((), 0.0) for name in (*named, *asked)}
    statements = read_orderings(file.known, everything, list(utilities.unknowns.values()), fixed, faults)
    return Valuation(utilities, outcomes, statements, list(fixed), section is None or section.of is None)


def _by_states(
    file: DiagramFile,
    numbers: dict[str, Polynomial],
    network: Network,
    quantities: Quantities,
    faults: Faults,
) -> Valuation:
    """The utilities are years times the states' own, and questions are about the states."""
    for key in sorted(file.model_fields_set & {"elicit", "outcomes"}):
        faults.add((key,), "cannot be used with 'states', which say what is asked about")
    exact = {name: value for name, value in numbers.items() if is_constant(value)}
    states = read_states(file, exact, faults)
    elicit = {name: {"low": each.low, "high": each.high} for name, each in states.unknowns.items()}
    numbers = numbers | {name: constant(utility) for name, utility in states.fixed.items()}
    listings = dict.fromkeys(file.states, "states") | dict.fromkeys(file.burdens, "burdens")
    utilities = read_utilities(file.utilities, elicit, numbers, network, quantities, faults, listings)
    if asked := [name for name in utilities.unknowns if name not in elicit]:
        faults.add(("utilities",), f"'ask' cannot be used with 'states'; give {asked[0]!r} years in a state")
    faults.raise_any()
    utilities = replace(utilities, unknowns=states.unknowns)
    return Valuation(
        utilities, states.outcomes, states.statements(file.known, faults), states.names, states=states
    )


def _values_set(names: list[str], stated: Mapping[str, str], faults: Faults) -> dict[str, Polynomial]:
    values = {}
    for name in names:
        with faults.at("set", name):
            values[name] = constant(read_number(stated[name]))
    faults.raise_any()
    return values
