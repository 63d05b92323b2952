"""The `nodes` section: chance, deterministic and decision nodes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from weighup.decisions.diagrams.factors import Factor, product
from weighup.decisions.diagrams.network import Network, Node
from weighup.decisions.diagrams.uncertainty import UncertainChances
from weighup.errors import InputError, unknown
from weighup.files.diagram_file.chance_rows import (
    ChanceRows,
    fault_in_draws,
    fault_in_means,
    is_in_order,
    states_named,
)
from weighup.files.diagram_file.rows import MISSING, read_rows, row_name
from weighup.files.faults import Faults, Section
from weighup.files.limits import MOST_STATES
from weighup.files.statements import read_condition, read_label
from weighup.numerics import Array
from weighup.values.criteria import Criterion
from weighup.values.polynomials import is_constant

NOISE = 1e-5  # of single precision, or of six digits: too little to mention
MOST_ROWS_SHOWN = 5  # of one node's faulty rows, which usually share one cause


class NodeSection(Section):
    states: Any = None
    given: Any = []
    chance: Any = None
    equals: Any = Field(None, alias="is")
    decision: Any = None
    observes: Any = []
    forbidden: dict[str, Any] = {}
    says: str = ""


class Nodes(NamedTuple):
    network: Network  # with each uncertain chance at its mean
    rescaled: list[str]  # those that have a row of rounded chances
    uncertain: dict[str, UncertainChances]


def names_in(value: Any) -> list[str]:
    """A list of names, or one name alone."""
    names = [str(name) for name in value] if isinstance(value, list) else [str(value)]
    if len(set(names)) < len(names):
        raise InputError(f"a name is repeated in {', '.join(names):.200}")
    return names


def parents_first(parents: Mapping[str, Iterable[str]]) -> list[str]:
    """As near to the author's order as that allows."""
    sorter = TopologicalSorter(parents)
    places = {name: place for place, name in enumerate(parents)}
    try:
        sorter.prepare()
    except CycleError as error:
        raise InputError(f"these form a cycle: {' -> '.join(error.args[1])}") from None
    order: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()], key=lambda name: -places.get(name, -1))
        order.append(ready.pop())
        sorter.done(order[-1])
    return order


def read_nodes(data: Mapping[str, Any], reader: ChanceRows, faults: Faults) -> Nodes:
    """In an order that has parents first."""
    sections, parents, states = {}, {}, {}
    for name, content in data.items():
        with faults.at("nodes", name):
            if section := faults.section(NodeSection, content, "nodes", name):
                sections[name] = section
                parents[name] = names_in(section.given) + names_in(section.observes)
                states[name] = states_in(section)
                for parent in parents[name]:
                    if parent not in data:
                        raise InputError(unknown("node", parent, data))
    faults.raise_any()
    with faults.at("nodes"):
        order = parents_first(parents)
        _check_order([name for name in order if sections[name].decision is not None], order, parents)
    faults.raise_any()
    nodes: dict[str, Node] = {}
    known: dict[str, Node] = {}  # to the decision maker, so far
    suspects, rescaled, uncertain = [], [], {}
    for name in order:
        section, own = sections[name], states[name]
        phrases = tuple(phrase or "" for phrase in own.values()) if any(own.values()) else ()
        even = Factor((name,), np.full(len(own), 1 / len(own)))
        node = Node(
            name, tuple(own), tuple(parents[name]), even, section.decision is not None, phrases, section.says
        )
        with faults.at("nodes", name):
            if node.is_decision:
                known |= {parent: nodes[parent] for parent in node.parents}
                chances, causes = _allowed(node, section, known)
                known[name] = node
            else:
                table, causes, stated = _chances(node, section, nodes, reader, faults)
                chances = stated.means
                if stated.rows:
                    uncertain[name] = stated
                if ((causes == "") & (np.abs(table.sum(axis=-1) - 1) > NOISE)).any():
                    rescaled.append(name)
            node = replace(node, chances=chances)
            suspects.append((node, causes))
        nodes[name] = node
    faults.raise_any()
    network = Network(nodes)
    for node, causes in suspects:
        with faults.at("nodes", node.name):
            _refuse_reachable(network, node, causes)
    faults.raise_any()
    return Nodes(network, rescaled, uncertain)


def states_in(section: NodeSection) -> dict[str, str | None]:
    """Each with its phrase."""
    given = section.model_fields_set
    if len(given & {"chance", "equals", "decision"}) != 1:
        raise InputError("expected exactly one of 'chance', 'is' and 'decision'")
    if given & ({"given", "states"} if "decision" in given else {"observes", "forbidden"}):
        raise InputError("a decision has 'observes' and 'forbidden'; other nodes have 'given' and 'states'")
    listed = section.decision if "decision" in given else section.states
    if listed is None:
        table = section.equals if section.chance is None else section.chance
        rows = table.values() if section.given and isinstance(table, dict) else [table]
        if any(map(is_in_order, rows)):
            raise InputError("rows that are lists of chances need 'states'")
        listed = list(dict.fromkeys(state for row in rows for state in states_named(row)))
    if not isinstance(listed, list | dict) or not 0 < len(listed) <= MOST_STATES or None in listed:
        raise InputError(f"expected a list of 1 to {MOST_STATES:,} named states")
    if isinstance(listed, dict):
        return {state: None if phrase is None else str(phrase) for state, phrase in listed.items()}
    return dict.fromkeys(names_in(listed))


def _check_order(decisions: list[str], order: list[str], parents: Mapping[str, list[str]]) -> None:
    latest: dict[str, int] = {}  # the last decision that each node follows from
    numbers = {name: number for number, name in enumerate(decisions)}
    before = {}
    for name in order:
        before[name] = max((latest[parent] for parent in parents[name]), default=-1)
        latest[name] = numbers.get(name, before[name])
    for first, second in pairwise(decisions):
        if before[second] != numbers[first]:
            raise InputError(
                f"the decisions {first!r} and {second!r} have no order; let the later one observe the earlier"
            )


def _allowed(node: Node, section: NodeSection, known: Mapping[str, Node]) -> tuple[Factor, Array]:
    criteria = [Criterion(name, (0.0, 1.0), labels=other.states) for name, other in known.items()]
    allowed = node.chances
    for option, texts in section.forbidden.items():
        others = np.arange(len(node.states)) != read_label(option, node.states)
        for text in names_in(texts):
            condition = read_condition(text, criteria, "node among those known by then:")
            scope = tuple(sorted(condition.criteria))
            shape = product([Factor((name,), np.ones(len(known[name].states))) for name in scope]).table.shape
            holds = condition.holds(dict(zip(scope, np.indices(shape), strict=True)))
            allowed = product([Factor((*scope, node.name), ~holds[..., None] | others), allowed])
    scope = (*(name for name in allowed.scope if name != node.name), node.name)
    table = allowed.over(scope)
    return _normalised(scope, table), np.where(table.any(axis=-1), "", "every option is forbidden")


def _chances(
    node: Node, section: NodeSection, nodes: Mapping[str, Node], reader: ChanceRows, faults: Faults
) -> tuple[Array, Array, UncertainChances]:
    """Their means as written, and what is wrong with each row, which matters only if it can be reached."""
    key, table = ("is", section.equals) if section.chance is None else ("chance", section.chance)
    parents = {parent: nodes[parent].states for parent in node.parents}
    covering, rows = read_rows(table, parents, faults, ("nodes", node.name, key))
    means = np.zeros((len(rows) + 1, len(node.states)))
    quantities = reader.quantities
    uncertain = {}
    for number, (place, content) in enumerate(rows):
        try:
            name = f"{node.name} ({place[-1]})" if parents else node.name
            row = reader.read(content, node.states, node.name, name)
        except InputError as error:
            faults.add(place, str(error))
            continue
        for state, cell in row.items():
            means[number, state] = (
                cell.get((), 0.0) if is_constant(cell) else quantities.expected(cell, {}, ())
            )
        if not all(map(is_constant, row.values())):
            uncertain[number] = row
    causes = np.array(
        list(map(fault_in_means, means.min(axis=1).tolist(), means.sum(axis=1).tolist())), dtype=object
    )
    for number, row in uncertain.items():
        causes[number] = causes[number] or fault_in_draws(row, quantities)
    causes[MISSING] = "there is no row"
    written = means.clip(0)[covering]
    cells = {
        number: [row.get(state, {}) for state in range(len(node.states))] for number, row in uncertain.items()
    }
    chances = UncertainChances(_normalised((*node.parents, node.name), written), covering, cells)
    return written, np.asarray(causes[covering], dtype=object), chances


def _normalised(scope: tuple[str, ...], table: Array) -> Factor:
    table = np.where(table.any(axis=-1, keepdims=True), table, 1.0)
    return Factor(scope, table / table.sum(axis=-1, keepdims=True))


def _refuse_reachable(network: Network, node: Node, causes: Array) -> None:
    scope = node.chances.scope[:-1]
    wrong = causes != ""
    if wrong.any() and len(cells := np.argwhere(wrong & (network.chances(scope) > 0))):
        parents = {name: network.nodes[name].states for name in scope}
        found = []
        for cell in cells[:MOST_ROWS_SHOWN]:
            where = f"for {row_name(cell, parents)!r}, " if scope else ""
            found.append(where + causes[tuple(cell)])
        if len(cells) > MOST_ROWS_SHOWN:
            found.append(f"and {len(cells) - MOST_ROWS_SHOWN} more")
        raise InputError("; ".join(found))
