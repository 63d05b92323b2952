"""GeNIe and SMILE's XDSL."""

from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from weighup.errors import InputError, unknown
from weighup.files.foreign.sketch import Sketch, as_numbers
from weighup.numerics import Array

WITH_STATES = ("cpt", "deterministic", "noisymax", "decision")


def read_xdsl(root: Element, title: str) -> dict[str, Any]:
    nodes, sketch = root.findall("nodes/*"), Sketch()
    if root.find("dynamic") is not None or any("dynamic" in node.attrib for node in nodes):
        raise InputError("a dynamic network is not supported; unroll it in GeNIe and save the result")
    for node in nodes:
        if node.tag not in (*WITH_STATES, "utility", "mau"):
            raise InputError(
                f"the node {node.get('id')!r} is of the type <{node.tag}>, which is not supported"
            )
    names = [
        sketch.declare(
            node.get("id"),
            [state.get("id") for state in node.findall("state")] if node.tag in WITH_STATES else None,
        )
        for node in nodes
    ]
    for name, node in zip(names, nodes, strict=True):
        parents = node.findtext("parents", "").split()
        match node.tag:
            case "cpt":
                sketch.chance(
                    name, parents, sketch.table(name, [*parents, name], node.findtext("probabilities"))
                )
            case "deterministic":
                sketch.chance(name, parents, _deterministic(sketch, name, parents, node))
            case "noisymax":
                sketch.chance(name, parents, _noisy_max(sketch, name, parents, node))
            case "decision":
                sketch.decision(name, parents)
            case "utility":
                sketch.utility(name, parents, sketch.table(name, parents, node.findtext("utilities")))
            case "mau":
                sketch.formula(name, _weighted(sketch, name, parents, node))
    described = root.find("extensions/genie")
    return sketch.document(title if described is None else described.get("name") or title)


def _deterministic(sketch: Sketch, name: str, parents: list[str], node: Element) -> Array:
    states, results = sketch.states[name], node.findtext("resultingstates", "").split()
    sketch.shape(name, [*parents, name])
    for state in set(results) - set(states):
        raise InputError(f"the node {name!r}: {unknown('state', state, states)}")
    positions = sketch.table(name, parents, [str(states.index(state)) for state in results])
    return np.asarray(np.eye(len(states))[positions.astype(int)])


def _noisy_max(sketch: Sketch, name: str, parents: list[str], node: Element) -> Array:
    """Each parent and a leak draw a state, and the node takes the strongest: the one listed first."""
    *sizes, states = sketch.shape(name, [*parents, name])
    strengths, parameters = (as_numbers(name, node.findtext(tag)) for tag in ("strengths", "parameters"))
    if len(strengths) != sum(sizes) or len(parameters) != (sum(sizes) + 1) * states:
        raise InputError(f"the node {name!r} has the wrong number of strengths or parameters")
    no_stronger = np.cumsum(parameters.reshape(-1, states)[:, ::-1], axis=1)[:, ::-1]
    if parameters.min() < 0 or np.abs(no_stronger[:, 0] - 1).max() > 0.011:
        raise InputError(f"the node {name!r} has a row of parameters that does not sum to 1")
    table, start = no_stronger[-1], 0
    for size in sizes:
        # A parent's rows follow the order of its strengths, not of its states.
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise InputError(f"the node {name!r} has strengths that do not list each parent state once")
        table, start = table[..., None, :] * no_stronger[start + np.argsort(order)], start + size
    return np.asarray(-np.diff(table, axis=-1, append=0).round(15) + 0.0)


def _weighted(sketch: Sketch, name: str, parents: list[str], node: Element) -> str:
    if set(parents) & sketch.states.keys():
        raise InputError(
            f"the node {name!r} is a <mau> with a chance or decision parent, which is not supported"
        )
    if (expression := node.find("expressions")) is not None:
        # A parent that the expression omits must not be counted on its own.
        return " + ".join(
            [f"({''.join(expression.itertext()).strip()})", *(f"0 * {parent}" for parent in parents)]
        )
    weights = as_numbers(name, node.findtext("weights")).tolist()
    if len(weights) != len(parents):
        raise InputError(f"the node {name!r} has {len(weights)} weights for {len(parents)} parents")
    return (
        " + ".join(f"{weight!r} * {parent}" for weight, parent in zip(weights, parents, strict=True)) or "0"
    )
