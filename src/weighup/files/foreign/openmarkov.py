"""OpenMarkov's ProbModelXML."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from weighup.decisions.diagrams.factors import Factor
from weighup.errors import InputError, listed
from weighup.files.diagram_file.rows import row_name
from weighup.files.foreign.base import XmlFormat
from weighup.files.foreign.openmarkov_distributions import Distributed, Distributions
from weighup.files.foreign.sketch import Sketch, as_numbers
from weighup.files.guesses import Guess
from weighup.numerics import Array

TOTAL = "All criteria"


class _UncertainNode(NamedTuple):
    """A node with distributions on some of its cells."""

    parents: list[str]
    stated: Array
    numbers: Array  # each cell's place among the `cells`
    cells: list[Distributed | None]  # the first is for a cell with none


def read_pgmx(root: Element) -> Sketch:
    net = _supported_net(root)
    sketch = Sketch()
    roles = {}
    criteria = {}
    for variable in net.findall("Variables/Variable"):
        name = _declare(sketch, variable)
        roles[name] = variable.attrib["role"]
        criteria[name] = _name(variable.find("Criterion"))
    parents = _parents(net, roles)
    parts: set[str] = set()
    distributed = {}
    for potential in net.findall("Potentials/Potential"):
        name = next(iter(_variables(potential)), "")
        if roles.get(name, "decision") == "decision":
            raise InputError(
                f"the potential for {name!r} is an imposed policy or has no node, which is not supported"
            )
        if roles[name] == "utility" and potential.get("type") in ("Sum", "Product"):
            parts.update(parents[name])
            sketch.formula(name, (" + " if potential.get("type") == "Sum" else " * ").join(parents[name]))
            continue
        if parts_of := [parent for parent in parents[name] if roles[parent] == "utility"]:
            raise InputError(
                f"the node {name!r} combines {parts_of[0]!r} by {potential.get('type')!r}, which is not "
                "supported"
            )
        scope = (*parents[name], name) if roles[name] == "chance" else tuple(parents[name])
        table = np.broadcast_to(_table(sketch, name, scope, potential, {}), sketch.shape(name, scope))
        if roles[name] == "chance":
            sketch.chance(name, parents[name], table)
        else:
            sketch.utility(name, parents[name], table)
        if potential.find(".//UncertainValues/*") is not None:
            cells: list[Distributed | None] = [None]
            numbers = np.broadcast_to(_table(sketch, name, scope, potential, {}, cells), table.shape)
            distributed[name] = _UncertainNode(parents[name], table, numbers.astype(int), cells)
    for name in roles:
        if roles[name] == "decision":
            sketch.decision(name, parents[name])
    totals = [name for name in roles if roles[name] == "utility" and name not in parts]
    _add_scales(sketch, root, {name: criteria[name] for name in totals})
    _add_distributions(sketch, distributed)
    return sketch


def _supported_net(root: Element) -> Element:
    net = root.find("ProbNet")
    if net is None:
        raise InputError("holds no network (<ProbNet>)")
    if net.get("type") != "InfluenceDiagram":
        raise InputError(f"the network type {net.get('type')!r} is not supported, only InfluenceDiagram")
    # OpenMarkov saves an evidence case even when it holds no finding.
    for tag, content in (("Evidence", "EvidenceCase/*"), ("Policies", "*")):
        if root.find(f"{tag}/{content}") is not None:
            raise InputError(f"<{tag}> is not supported; remove it in OpenMarkov")
    return net


def _declare(sketch: Sketch, variable: Element) -> str:
    role = variable.get("role")
    states = [state.get("name") for state in variable.findall("States/State")]
    is_supported = role == "utility" or (role in ("chance", "decision") and bool(states))
    if "timeSlice" in variable.attrib or not is_supported:
        raise InputError(f"the variable {_name(variable)!r} is numeric or temporal, which is not supported")
    return sketch.declare(_name(variable), None if role == "utility" else states)


def _parents(net: Element, roles: Mapping[str, str]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {name: [] for name in roles}
    for link in net.findall("Links/Link"):
        ends = [_name(end) for end in link.findall("Variable")]
        if (
            len(link) != 2
            or len(ends) != 2
            or link.get("directed") == "false"
            or not set(ends) <= roles.keys()
        ):
            raise InputError(
                f"the link {' -> '.join(ends)} is undirected, restricted or loose, which is not supported"
            )
        parents[ends[1]].append(ends[0])
    return parents


def _add_distributions(sketch: Sketch, nodes: Mapping[str, _UncertainNode]) -> None:
    found = Distributions([*sketch.states, *sketch.utility_names])
    for name, (parents, stated, numbers, cells) in nodes.items():
        is_chance = name in sketch.states
        alike: dict[bytes, list[tuple[int, ...]]] = {}
        for place in np.ndindex(sketch.shape(name, parents)):
            if numbers[place].any():
                alike.setdefault(numbers[place].tobytes(), []).append(place)
        for places in alike.values():
            first = places[0]
            setting = row_name(first, {parent: sketch.states[parent] for parent in parents})
            label = f"{name}, given {setting}" if parents else name
            if is_chance:
                chances = dict(zip(sketch.states[name], stated[first].tolist(), strict=True))
                row = found.row(name, label, chances, [cells[number] for number in numbers[first]])
            else:
                row = found.utility(name, label, float(stated[first]), cells[numbers[first]])
            if row is not None:
                sketch.restate(name, parents, places, row)
    sketch.parameters = found.parameters
    if names := list(found.unused):
        why = "they are of an unknown kind, incomplete or at odds with the stated values, which are kept"
        what = f"Some distributions on the cells of {listed(names)} are not used"
        sketch.guesses.append(Guess(what, f"node {names[0]!r}", why))
    if names := list(found.rounded):
        what = f"Uncertain cells of {listed(names)} are at the means of their distributions"
        sketch.guesses.append(Guess(what, f"node {names[0]!r}", "the stated values are those, rounded"))


def _name(element: Element | None) -> str:
    return "" if element is None else " ".join(element.get("name", "").split())


def _variables(potential: Element) -> list[str]:
    return [
        _name(each)
        for each in (*potential.findall("UtilityVariable"), *potential.findall("Variables/Variable"))
    ]


def _table(
    sketch: Sketch,
    name: str,
    scope: tuple[str, ...],
    potential: Element,
    labelled: dict[str, Any],
    cells: list[Distributed | None] | None = None,
) -> Any:
    """Ready to broadcast over the scope. With `cells`, it lists the distributions there, and gives places."""
    kind = potential.get("type")
    own = [other for other in _variables(potential) if other != name or name in scope]
    shape = sketch.shape(name, scope)
    if unlinked := [other for other in own if other not in scope]:
        raise InputError(f"the node {name!r} has a table over {unlinked[0]!r}, which is not linked to it")
    if kind == "UnivariateDistr" and potential.get("distribution") == "Exact" and name not in scope:
        if set(potential.findtext("Functions", "").split()) - {'"1"'}:
            raise InputError(f"the node {name!r} has <Functions>, which are not supported")
        kind = "Exact"
    if kind in ("Table", "ProbTable", "Exact"):
        # Here the first variable varies fastest.
        values = sketch.table(name, own[::-1], potential.findtext("Values", potential.findtext("Parameters")))
        table = values if cells is None else _listed(potential, values.shape, cells)
        return Factor(tuple(own[::-1]), table).over(scope)
    if cells is not None and kind != "Tree/ADD":
        return 0
    if kind == "Uniform":
        return 1 / shape[-1] if name in scope else 0.0
    if kind == "Delta" and name in scope:
        return _among(sketch, name, [potential.findtext("State", "").strip()], scope).astype(float)
    if kind != "Tree/ADD":
        raise InputError(
            f"the node {name!r} has a potential of the type {potential.get('distribution', kind)!r}, which "
            "is not supported"
        )
    top = _name(potential.find("TopVariable"))
    table = np.zeros(shape)
    covered = np.array(0)
    for branch in potential.findall("Branches/Branch"):
        inner = branch.find("Potential")
        reference = branch.findtext("Reference", "").strip()
        if top not in scope or (inner is None and reference not in labelled):
            raise InputError(
                f"the node {name!r} has a tree with a numeric variable or a forward reference, which is not "
                "supported"
            )
        below = labelled[reference] if inner is None else _table(sketch, name, scope, inner, labelled, cells)
        if label := branch.findtext("Label", "").strip():
            labelled[label] = below
        here = _among(sketch, top, [_name(state) for state in branch.findall("States/State")], scope)
        table = np.where(here, below, table)
        covered = covered + here
    if not (covered == 1).all():
        raise InputError(
            f"the node {name!r} has a tree whose branches do not cover each state of {top!r} once"
        )
    return table


def _listed(potential: Element, shape: tuple[int, ...], cells: list[Distributed | None]) -> Array:
    """Adds one table's distributions to the cells, and gives the place of each."""
    own = [Distributed.of(value) for value in potential.findall("UncertainValues/*")]
    places = np.zeros(shape, dtype=int)
    if own and len(own) != places.size:
        own = [Distributed("", "", "")] * places.size  # of no known kind, so it is noted and left
    for position, cell in enumerate(own):
        if cell:
            places.flat[position] = len(cells)
            cells.append(cell)
    return places


def _among(sketch: Sketch, name: str, states: list[str], scope: tuple[str, ...]) -> Any:
    sketch.check_states(name, states)
    return Factor((name,), np.isin(sketch.states[name], states)).over(scope)


def _add_scales(sketch: Sketch, root: Element, criteria: dict[str, str]) -> None:
    """`criteria` has the criterion of each utility node that no other includes."""
    options = "InferenceOptions/MulticriteriaOptions"
    scales = {
        scale.get("Criterion"): float(as_numbers("Scale", [scale.get("Value", "")])[0])
        for scale in root.findall(f"{options}/Unicriterion/Scales/Scale")
    }
    chosen = root.findtext(f"{options}/SelectedAnalysisType", "UNICRITERION").strip()
    used = set(criteria.values())
    if len(used) > 1 and (chosen != "UNICRITERION" or not used <= scales.keys()):
        raise InputError(
            f"its criteria have no common scale ({chosen}); choose a unicriterion analysis in OpenMarkov"
        )
    if any(scales.get(criterion, 1) != 1 for criterion in used):
        terms = [f"{scales[criterion]!r} * {name}" for name, criterion in criteria.items()]
        sketch.formula(sketch.declare(TOTAL, None), " + ".join(terms))


FORMATS = (XmlFormat((".pgmx",), "ProbModelXML", read_pgmx),)
