"""The section that draws an influence diagram."""

from dataclasses import replace
from typing import Any

from weighup.decisions.diagrams.diagram import Diagram
from weighup.language import _
from weighup.presentation.blocks import Block
from weighup.presentation.given import given_sentences
from weighup.presentation.report import figures
from weighup.presentation.report.sections import ReportSection, distinct
from weighup.problem import Problem

MOST_NODES_DRAWN = 60  # with more, their names are too small to read


def graph_section(problem: Problem) -> ReportSection:
    """A diagram's nodes and arrows."""
    diagram = problem.decision
    assert isinstance(diagram, Diagram)
    nodes = {name: node for name, node in diagram.network.nodes.items() if not node.is_hidden}
    taken = {fact.node for fact in diagram.given if fact.is_decision}
    kinds = {
        name: "decision" if node.is_decision or name in taken else "chance" for name, node in nodes.items()
    }
    parents: dict[str, Any] = {name: node.parents for name, node in nodes.items()}
    utility = distinct(_("Utility"), kinds)
    parents[utility] = [name for name in kinds if any(name in term.cells.scope for term in diagram.terms)]
    kinds[utility] = "utility"
    sentence = _(
        "Rectangles are decisions, rounded boxes are chance events, and dashed arrows show what is known "
        "when deciding. Arrows from one node share a colour."
    )
    kind_names = {"decision": _("decision"), "chance": _("chance"), "utility": _("utility")}
    columns = {
        _("Node"): list(kinds),
        _("Kind"): [kind_names[kind] for kind in kinds.values()],
        _("Depends on"): [", ".join(each) for each in parents.values()],
    }
    drawn = len(kinds) <= MOST_NODES_DRAWN
    sentences = [sentence] if drawn else [_("It has too many nodes to be drawn.")]
    sentences += given_sentences(problem)
    return ReportSection(
        _("The diagram"), sentences, columns, figures.graph(kinds, parents) if drawn else None
    )


def graph_block(problem: Problem) -> Block:
    """Of a diagram. Its nodes are listed only if it is too large to draw."""
    graph = graph_section(problem).block()
    return replace(graph, grid=None) if graph.picture else graph
