"""Changes to what a diagram or a health model asks about, and to how it words the outcomes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from weighup.errors import InputError
from weighup.files.cells import read_number
from weighup.files.diagram_file.nodes import NodeSection, names_in, states_in
from weighup.files.editing.entries import Content, entry, key_for, mapping, with_entry
from weighup.files.faults import Faults

LISTINGS = ("elicit", "states", "burdens")  # the sections that describe utilities
MARGIN = 0.25  # of a utility node's range, that is added where a cell at its end is asked about
SPREAD = 0.2  # the same, for how far people differ from the model's own figure


class NamedUtility(NamedTuple):
    """One that has a name, and so can be asked about."""

    name: str
    listing: str  # the section that describes it
    section: Content
    fixed: str  # its value if that is stated, and otherwise empty


class FixedCell(NamedTuple):
    """A cell of a utility node that holds a number."""

    node: str
    row: str  # empty if the node has no parents
    value: float


def utilities_of(content: Content, asked: Sequence[str] = ()) -> list[NamedUtility]:
    """`asked` are the problem's unknowns, which need not be listed."""
    stated, parameters = mapping(entry(content, "set")), mapping(entry(content, "parameters"))
    found = {}
    for listing in LISTINGS:
        for name, described in mapping(entry(content, listing)).items():
            section = {"description": described} if isinstance(described, str) else mapping(described)
            fixed = stated.get(name, entry(section, "utility"))
            found[name] = NamedUtility(name, listing, section, "" if fixed is None else str(fixed))
    usual = "elicit" if entry(content, "nodes") and not entry(content, "states") else "states"
    covariate = entry(content, "prior", "covariate")
    for name in (*asked, *(each for each in stated if each not in parameters and each != covariate)):
        found.setdefault(name, NamedUtility(name, usual, {}, str(stated.get(name, ""))))
    return list(found.values())


def fixed_cells(content: Content) -> list[FixedCell]:
    """Those of every utility node, in the file's order."""
    cells = []
    for node, section in mapping(entry(content, "utilities")).items():
        values = entry(section, "values")
        for row, cell in values.items() if isinstance(values, dict) else [("", values)]:
            if (value := _number(cell)) is not None:
                cells.append(FixedCell(node, row, value))
    return cells


def with_cell_asked(content: Content, cell: FixedCell) -> Content:
    """It becomes a utility about the model's own figure, within its node's range."""
    values = [each.value for each in fixed_cells(content) if each.node == cell.node]
    for utility in utilities_of(content):
        if utility.name.startswith(f"{cell.node}: "):
            values += [
                end for key in ("low", "high") if (end := _number(utility.section.get(key))) is not None
            ]
    width = max(values) - min(values) or abs(cell.value) or 1.0
    low, high = min(*values, cell.value - MARGIN * width), max(*values, cell.value + MARGIN * width)
    if min(values) < cell.value < max(values):
        low, high = min(values), max(values)
    name = f"{cell.node}: {cell.row or 'its value'}"
    figures = {"low": low, "high": high, "mean": cell.value, "sd": SPREAD * (high - low)}
    content = with_entry(content, ("elicit", name), {key: f"{each:.10g}" for key, each in figures.items()})
    table = ("utilities", cell.node, "values")
    return with_entry(content, (*table, cell.row) if cell.row else table, name)


def with_asked(content: Content, utility: NamedUtility) -> Content:
    """Without the value that fixed it, whether under `set` or in its own section."""
    content = with_entry(content, ("set", utility.name), None)
    if entry(utility.section, "utility") is None:
        return content
    return with_detail(content, utility, "utility", "")


def with_fixed(content: Content, utility: NamedUtility, value: str) -> Content:
    """The value goes where the file states one now, or else under `set`."""
    if _number(value) is None:
        raise InputError(f"Give a number for “{utility.name}”, or ask about it.")
    if entry(utility.section, "utility") is not None:
        return with_detail(content, utility, "utility", value)
    return with_entry(content, ("set", utility.name), value.strip())


def with_detail(content: Content, utility: NamedUtility, key: str, text: str) -> Content:
    """Such as its description. It stays listed even if nothing is then said of it."""
    section = with_entry(utility.section, (key,), text.strip())
    listed = mapping(entry(content, utility.listing))
    is_brief = isinstance(listed.get(utility.name), str) and list(section) == ["description"]
    described = section["description"] if is_brief else section or None
    return with_entry(content, (utility.listing,), {**listed, utility.name: described})


def usual_value(utility: NamedUtility) -> str:
    """What it is fixed at when nobody is to be asked: its mean, or else the middle of its range."""
    if (mean := _number(entry(utility.section, "mean"))) is not None:
        return f"{mean:.10g}"
    usual = {"elicit": (0.0, 1.0), "states": (0.0, 1.0), "burdens": (-0.1, 0.0)}[utility.listing]
    stated = (_number(entry(utility.section, key)) for key in ("low", "high"))
    low, high = (end if own is None else own for own, end in zip(stated, usual, strict=True))
    return f"{(low + high) / 2:.10g}"


def parents_of(section: Any) -> list[str]:
    with suppress(InputError):
        return list(names_in(entry(section, "given") or []))
    return []


def states_of(content: Content, node: str) -> list[str]:
    """As a reader takes them. There are none if the node is not sound."""
    with suppress(InputError):
        if section := Faults("").section(NodeSection, entry(content, "nodes", node)):
            return list(states_in(section))
    return []


def phrases_of(content: Content, node: str) -> Content:
    """By state, where its author has worded them."""
    section = entry(content, "nodes", node)
    return mapping(entry(section, "decision") or entry(section, "states"))


def with_phrase(content: Content, node: str, states: Sequence[str], state: str, phrase: str) -> Content:
    """The other states keep what questions say of them now."""
    worded = phrases_of(content, node)
    phrases = {each: worded.get(each) if worded else f"{node}: {each}" for each in states}
    key = "decision" if entry(content, "nodes", node, "decision") else "states"
    return with_entry(content, ("nodes", node, key), phrases | {state: phrase.strip() or None})


def anchor_of(content: Content, end: str) -> Content:
    """The best or worst outcome of a gamble, with its `description` and `utility`, if it is stated."""
    anchor = entry(content, "outcomes", end)
    if isinstance(anchor, str):
        return {"description": anchor, "utility": "1" if end == "best" else "0"}
    return mapping(anchor)


def with_anchor(content: Content, end: str, key: str, text: str) -> Content:
    anchor = anchor_of(content, end)
    return with_entry(content, ("outcomes", end), with_entry(anchor, (key_for(anchor, key),), text.strip()))


def _number(cell: Any) -> float | None:
    with suppress(InputError):
        if isinstance(cell, str | int | float):
            return read_number(cell)
    return None
