"""The fields of a diagram or a health model: its findings, utilities and wording."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from weighup.files.editing import utilities
from weighup.files.editing.entries import Content, entry, key_for, mapping
from weighup.files.editing.utilities import FixedCell, NamedUtility
from weighup.files.faults import Fault
from weighup.problem import Problem
from weighup.workbench.web.fields import Fields

MOST_LISTED = 300  # of nodes, and of fixed cells
TICKED = "yes"


class NodeRow(NamedTuple):
    name: str
    states: Sequence[str]
    is_decision: bool
    is_outcome: bool  # whether a utility depends on it, so that questions tell its state

    @property
    def findings(self) -> dict[str, str]:
        """What may be entered for it."""
        blank = "Not decided yet" if self.is_decision else "Not known"
        return {"": blank} | {state: state for state in self.states}


class ModelFields(Fields):
    def __init__(self, content: Content, problem: Problem | None) -> None:
        """The fields do not depend on the problem's being sound, or a fault could not be put right."""
        super().__init__(content)
        self.utilities = utilities.utilities_of(content, problem.decision.model.names if problem else ())
        self.all_cells = utilities.fixed_cells(content)
        self.cells = self.all_cells[:MOST_LISTED]
        self.nodes = _nodes(content)[:MOST_LISTED]
        for number, utility in enumerate(self.utilities):
            self._add_utility(f"utility-{number}", utility)
        for number, cell in enumerate(self.cells):
            self.add(f"ask-{number}", "", partial(_with_cell_asked, cell), redraws=True)
        for number, node in enumerate(self.nodes):
            self.add_entry(f"finding-{number}", ("given", node.name), redraws=True)
            for place, state in enumerate(node.states if node.is_outcome else ()):
                phrase = utilities.phrases_of(content, node.name).get(state)
                self.add(f"phrase-{number}-{place}", phrase, partial(_with_phrase, node, state))
        for end in ("best", "worst"):
            for key in ("description", "utility"):
                self.add(
                    f"{end}-{key}",
                    entry(utilities.anchor_of(content, end), key),
                    partial(_with_anchor, end, key),
                )
        self.add_statements("known")

    def field_at(self, fault: Fault) -> tuple[str, dict[str, Any]]:
        place = fault.place
        for number, node in enumerate(self.nodes):
            if place[:2] == ("given", node.name):
                return f"finding-{number}", {}
        shared_field, _ = super().field_at(fault)
        if place[:1] in (("set",), ("parameters",)) and shared_field:
            return shared_field, {}
        for number, utility in enumerate(self.utilities):
            if place[1:2] == (utility.name,):
                return f"utility-{number}-asked", {"view": "utilities"}
        if place[:1] == ("outcomes",):
            end = "worst" if "worst" in place or "need a worst" in fault.cause else "best"
            return f"{end}-{'utility' if 'utility' in place else 'description'}", {"view": "wording"}
        query = {"view": "utilities"} if place[:1] == ("known",) else {}
        return shared_field, query

    def _add_utility(self, stem: str, utility: NamedUtility) -> None:
        def ticked(content: Content, text: str) -> Content:
            if text:
                return utilities.with_asked(content, utility)
            return utilities.with_fixed(content, utility, utilities.usual_value(utility))

        self.add(f"{stem}-asked", "" if utility.fixed else TICKED, ticked, redraws=True)
        self.add(
            f"{stem}-fixed", utility.fixed, lambda content, text: utilities.with_fixed(content, utility, text)
        )
        for key in ("description", "low", "high"):
            self.add(f"{stem}-{key}", entry(utility.section, key), partial(_with_detail, utility.name, key))


def _nodes(content: Content) -> list[NodeRow]:
    sections = mapping(entry(content, "utilities")).values()
    in_outcomes = {name for section in sections for name in utilities.parents_of(section)}
    rows = []
    for name, section in mapping(entry(content, "nodes")).items():
        is_decision = key_for(section, "decision") in mapping(section)
        rows.append(NodeRow(name, utilities.states_of(content, name), is_decision, name in in_outcomes))
    return rows


def _with_cell_asked(cell: FixedCell, content: Content, _ticked: str) -> Content:
    return utilities.with_cell_asked(content, cell)


def _with_phrase(node: NodeRow, state: str, content: Content, text: str) -> Content:
    return utilities.with_phrase(content, node.name, node.states, state, text)


def _with_anchor(end: str, key: str, content: Content, text: str) -> Content:
    return utilities.with_anchor(content, end, key, text)


def _with_detail(name: str, key: str, content: Content, text: str) -> Content:
    (utility,) = (each for each in utilities.utilities_of(content, [name]) if each.name == name)
    return utilities.with_detail(content, utility, key, text)
