"""In Hugin and pyAgrum a decision knows only its parents. In weighup it also knows all that went before."""

from typing import Any

from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.diagrams.recall import first_to_need_recall, remembered
from weighup.errors import InputError, listed
from weighup.files.diagram_file.reader import read_diagram
from weighup.files.faults import Faults
from weighup.files.guesses import Doubt, Guess, settled
from weighup.files.reading import Reading

WHAT = "Each decision is taken to remember all that was known or decided before it"
OVERRULE = "If it is meant to forget, solve it in the tool that made it."


def recall_guesses(document: dict[str, Any], reading: Reading) -> list[Guess]:
    """If remembering raises the diagram's value, the user must agree to it."""
    observed = {name: set(node.get("observes", ())) for name, node in _decisions(document).items()}
    if _forgets_nothing(observed):
        return []
    try:
        diagram = read_diagram(document, Faults("")).decision
    except InputError:
        # The fault is reported later, unless a file laid over this one mends it.
        return [Guess(WHAT, "", "the file does not draw all of those arcs", OVERRULE)]
    if not (history := remembered(diagram)):
        return []
    needy = _first_to_need_recall(diagram, default=next(iter(history)))
    decision = needy or next(iter(history))
    where = f"node {decision!r}"
    gap = f"the file does not let {decision!r} see {listed(history[decision])}"
    if not needy:
        return [Guess(WHAT, where, f"{gap}, but with its utilities the best value is the same", OVERRULE)]
    doubt = Doubt.about(
        "recall",
        where,
        f"{gap}, which the best strategy uses. Does each decision remember what went before?",
        {"perfect": "yes, nothing is forgotten"},
        advice="Give --recall perfect if nothing is forgotten, or else solve it in the tool that made it.",
    )
    if settled(doubt, reading) != "perfect":
        raise InputError(f"{gap}, and a diagram that forgets is not solved here. {doubt.advice}")
    return [Guess(WHAT, where, f"{gap}, so the value may be higher than its own tool finds", OVERRULE)]


def _decisions(document: dict[str, Any]) -> dict[str, Any]:
    return {name: node for name, node in document["nodes"].items() if "decision" in node}


def _forgets_nothing(observed: dict[str, set[str]]) -> bool:
    """Spares solving a diagram in which each decision observes the one before, and all that it did."""
    known: set[str] = set()
    for decision in sorted(observed, key=lambda name: len(observed[name])):
        if not known <= observed[decision]:
            return False
        known = observed[decision] | {decision}
    return True


def _first_to_need_recall(diagram: Diagram, default: str) -> str | None:
    try:
        return first_to_need_recall(diagram)
    except InputError:  # the proof needs too large a table
        return default
