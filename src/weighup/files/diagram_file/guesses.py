"""What the reader of a diagram decided for itself."""

from collections.abc import Iterator, Mapping
from typing import Any

from weighup.errors import listed
from weighup.files.diagram_file.chance_rows import ChanceRows
from weighup.files.diagram_file.nodes import Nodes
from weighup.files.diagram_file.uncertain import read_tally
from weighup.files.diagram_file.utilities import Utilities
from weighup.files.editing.entries import entry
from weighup.guesses import Guess
from weighup.values.polynomials import is_constant

OTHER_SCALE = 2.0  # a utility larger than this in size is not on the scale from 0 to 1


def guesses_about(nodes: Nodes, rows: ChanceRows, parameters: Mapping[str, Any]) -> Iterator[Guess]:
    """`parameters` has each one as it was written."""
    if nodes.rescaled:
        yield Guess(
            f"Chances of {listed(nodes.rescaled)} are rescaled to sum to 1",
            f"node {nodes.rescaled[0]!r}",
            "a row is off by 0.01 or less, which rounding explains",
            "For other chances, write ones that sum to 1, or let one state take the rest.",
        )
    if rows.counted:
        node, fraction = next(iter(rows.counted.items()))
        yield Guess(
            f"Chances of {listed(rows.counted)} are uncertain",
            f"node {node!r}",
            f"{fraction} is read as events out of people, with that mean",
            f"For an exact chance, write {_respelt(fraction, 'in')}.",
        )
    fractions = {
        name: written
        for name, written in parameters.items()
        if name in rows.texts
        and "/" in str(written)
        and (tally := read_tally(written))
        and tally.looks_counted
    }
    if fractions:
        name, fraction = next(iter(fractions.items()))
        yield Guess(
            f"Parameters {listed(fractions)} are exact",
            f"parameter {name!r}",
            f"in a parameter, {fraction} is a division",
            f"For events out of people, write {_respelt(fraction, 'of')}.",
        )


def guesses_about_ranges(utilities: Utilities, elicit: Mapping[str, Any]) -> Iterator[Guess]:
    """A range of 0 to 1 among utilities that run to 100 settles a choice wrongly, with no question asked."""
    unranged = [
        name
        for name in utilities.unknowns
        if entry(elicit.get(name), "low") is None and entry(elicit.get(name), "high") is None
    ]
    for node, table in utilities.tables.items():
        largest = max((cell.get((), 0.0) for cell in table.contents if is_constant(cell)), key=abs, default=0)
        if abs(largest) <= OTHER_SCALE:
            continue
        whole = {term for cell in table.contents if len(cell) == 1 for term in cell if cell[term] == 1}
        if names := [name for name in unranged if (name,) in whole]:
            yield Guess(
                f"Only utilities from 0 to 1 are allowed for {listed(names)}, so the result may be wrong",
                f"utility node {node!r}",
                f"no range is stated, though {node!r} has other cells as large as {largest:g}",
                "Give each a low and a high under 'elicit'.",
            )


def _respelt(fraction: str, word: str) -> str:
    return f" {word} ".join(part.strip() for part in fraction.split("/"))
