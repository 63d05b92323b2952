"""GeNIe and SMILE's XDSL."""

import re
from xml.etree.ElementTree import Element

import numpy as np

from weighup.errors import InputError
from weighup.files.foreign.base import XmlFormat
from weighup.files.foreign.sketch import Sketch, as_numbers
from weighup.files.guesses import Guess
from weighup.numerics import Array

WITH_STATES = ("cpt", "deterministic", "noisymax", "decision")
ROUNDING = 0.011  # how far from 1 a row may sum, as three of 0.33 do
# What an expression may hold that has more than one convention, how it is read, and how to be explicit.
CONVENTIONS = {
    r"\blog ?\(": ("Log with no base is the natural logarithm", "For base 10, write Log10."),
    r"\^": ("^ is taken before a minus sign, and from the right", "For another order, add brackets."),
}


def read_xdsl(root: Element) -> Sketch:
    nodes = root.findall("nodes/*")
    if root.find("dynamic") is not None or any("dynamic" in node.attrib for node in nodes):
        raise InputError("a dynamic network is not supported; unroll it in GeNIe and save the result")
    for node in nodes:
        if node.tag not in (*WITH_STATES, "utility", "mau", "maux"):
            raise InputError(
                f"the node {node.get('id')!r} is of the type <{node.tag}>, which is not supported"
            )
    sketch = Sketch()
    names = []
    for node in nodes:
        states = [state.get("id") for state in node.findall("state")]
        names.append(sketch.declare(node.get("id"), states if node.tag in WITH_STATES else None))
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
            case _ if set(parents) & sketch.states.keys():
                raise InputError(
                    f"the node {name!r} is a <{node.tag}> with a chance or decision parent, which is not "
                    "supported; put a utility node between them"
                )
            case "mau":
                sketch.formula(name, _weighted(name, parents, node))
            case "maux":
                sketch.formula(name, _expression(sketch, name, parents, node))
    described = root.find("extensions/genie")
    sketch.title = "" if described is None else described.get("name", "")
    return sketch


def _deterministic(sketch: Sketch, name: str, parents: list[str], node: Element) -> Array:
    *_, count = sketch.shape(name, [*parents, name])
    states = sketch.states[name]
    results = node.findtext("resultingstates", "").split()
    sketch.check_states(name, results)
    positions = sketch.table(name, parents, [str(states.index(state)) for state in results])
    return np.asarray(np.eye(count)[positions.astype(int)])


def _noisy_max(sketch: Sketch, name: str, parents: list[str], node: Element) -> Array:
    """Each parent and a leak draw a state, and the node takes the strongest: the one listed first."""
    *sizes, states = sketch.shape(name, [*parents, name])
    strengths, parameters = (as_numbers(name, node.findtext(tag)) for tag in ("strengths", "parameters"))
    if len(strengths) != sum(sizes) or len(parameters) != (sum(sizes) + 1) * states:
        raise InputError(f"the node {name!r} has the wrong number of strengths or parameters")
    no_stronger = np.cumsum(parameters.reshape(-1, states)[:, ::-1], axis=1)[:, ::-1]
    if parameters.min() < 0 or np.abs(no_stronger[:, 0] - 1).max() > ROUNDING:
        raise InputError(f"the node {name!r} has a row of parameters that does not sum to 1")
    table = no_stronger[-1]
    start = 0
    for size in sizes:
        # A parent's rows follow the order of its strengths, not of its states.
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise InputError(f"the node {name!r} has strengths that do not list each parent state once")
        table = table[..., None, :] * no_stronger[start + np.argsort(order)]
        start += size
    return np.asarray(-np.diff(table, axis=-1, append=0).round(15) + 0.0)  # adding 0 turns -0.0 into 0.0


def _expression(sketch: Sketch, name: str, parents: list[str], node: Element) -> str:
    texts = [" ".join((each.text or "").split()) for each in node.findall("expression")]
    if len(texts) != 1 or not texts[0]:
        raise InputError(f"the node {name!r} needs exactly one <expression>, and not an empty one")
    for pattern, (what, overrule) in CONVENTIONS.items():
        if re.search(pattern, texts[0], re.IGNORECASE):
            why = "that is usual in mathematics, though tools differ"
            sketch.guesses.append(Guess(f"In {name!r}, {what}", f"node {name!r}", why, overrule))
    # A parent that the expression omits must not be counted on its own.
    named = set(re.findall(r"\w+", texts[0]))
    return " + ".join([texts[0], *(f"0 * {parent}" for parent in parents if parent not in named)])


def _weighted(name: str, parents: list[str], node: Element) -> str:
    weights = as_numbers(name, node.findtext("weights")).tolist()
    if len(weights) != len(parents):
        raise InputError(f"the node {name!r} has {len(weights)} weights for {len(parents)} parents")
    terms = [f"{weight!r} * {parent}" for weight, parent in zip(weights, parents, strict=True)]
    return " + ".join(terms) or "0"


FORMATS = (XmlFormat((".xdsl",), "smile", read_xdsl),)
