"""The findings and parameters that a saved interview takes along when it is resumed."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from weighup.decisions.diagrams.spelling import fitting, matched
from weighup.errors import InputError, unknown
from weighup.files.diagram_file.given import parted
from weighup.problem import Problem

HOW_TO_WITHDRAW = "To take one back, give it no value, as in --given NODE= or --set NAME="


@dataclass(frozen=True)
class Carried:
    """What becomes of one section, `given` or `set`. Each mapping is from a name to its value."""

    saved: Mapping[str, str]
    own: Mapping[str, str]  # the problem's
    asked: Mapping[str, str]  # now; an empty value takes an entry back
    names: Collection[str]  # that the problem still has

    @property
    def kept(self) -> dict[str, str]:
        """The saved entries that nothing overrides."""
        overridden = {*self.own, *self.asked}
        return {
            name: value for name, value in self.saved.items() if name in self.names and name not in overridden
        }

    @property
    def entries(self) -> dict[str, str]:
        """Those that apply from now on."""
        merged = {**self.kept, **self.own, **self.asked}
        return {name: value for name, value in merged.items() if self.asked.get(name) != ""}

    def changes(self) -> Iterator[str]:
        """A sentence for each saved entry that no longer applies."""
        entries = self.entries
        for name, value in self.saved.items():
            if name in entries:
                if not fitting(entries[name], [value]):
                    yield f"Replaced: {name} was {value}, and is now {entries[name]}."
            elif name in self.asked:
                yield f"Taken back: {name} = {value}."
            else:
                yield f"Dropped: {name} = {value}, since the problem no longer has {name}."


def carried_findings(saved: Mapping[str, Any], document: Mapping[str, Any], given: object) -> Carried:
    """From a saved problem's document to the one in use, with what is `given` now."""
    asked = _texts(given, "given", "node to its state")
    if asked and "nodes" not in document:
        raise InputError("--given applies only to an influence diagram")
    nodes = list(_section(document, "nodes"))
    earlier = _by_node(_by_node(_section(saved, "given"), list(_section(saved, "nodes"))), nodes)
    asked = _by_node(asked, nodes)
    for name, state in asked.items():
        if not state and name not in earlier:
            matched(name, nodes, "node")
    return Carried(earlier, _by_node(_section(document, "given"), nodes), asked, nodes)


def carried_parameters(saved: Mapping[str, Any], problem: Problem, parameters: object) -> Carried:
    """From a saved problem's document to the problem in use, with the `parameters` that are stated now."""
    document = problem.document
    names = [
        name for key in ("parameters", "elicit", "states", "burdens") for name in _section(document, key)
    ]
    names += problem.settable_unknowns
    if problem.prior and problem.prior.covariate:
        names.append(problem.prior.covariate)
    earlier = _section(saved, "set")
    asked = _texts(parameters, "parameters", "name to its value")
    for name, value in asked.items():
        if not value and name not in {*names, *earlier}:
            raise InputError(unknown("parameter", name, names))
    return Carried(earlier, _section(document, "set"), asked, names)


def _section(document: Mapping[str, Any], key: str) -> dict[str, str]:
    section = document.get(key)
    return {str(name): str(value) for name, value in section.items()} if isinstance(section, dict) else {}


def _texts(entries: object, keyword: str, meaning: str) -> dict[str, str]:
    if entries is None:
        return {}
    if not isinstance(entries, Mapping):
        raise InputError(f"{keyword} is {entries!r:.60}; expected a dict from each {meaning}")
    return {str(name): "" if value is None else str(value) for name, value in entries.items()}


def _by_node(given: Mapping[str, str], nodes: list[str]) -> dict[str, str]:
    """Each under its node's own spelling, if it has a node, so that two entries for one node meet."""
    found = {}
    for written, value in given.items():
        name, state = parted(written, value, nodes)
        fits = fitting(name, nodes)
        found[fits[0] if len(fits) == 1 else name] = state
    return found
