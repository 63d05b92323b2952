"""What the reader of a diagram decided for itself."""

from collections.abc import Iterator, Mapping
from typing import Any

from weighup.errors import listed
from weighup.files.diagram_file.chance_rows import ChanceRows
from weighup.files.diagram_file.nodes import Nodes
from weighup.files.diagram_file.uncertain import read_tally
from weighup.guesses import Guess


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
    fractions = {name: text for name, text in parameters.items() if name in rows.texts and _is_count(text)}
    if fractions:
        name, fraction = next(iter(fractions.items()))
        yield Guess(
            f"Parameters {listed(fractions)} are exact",
            f"parameter {name!r}",
            f"in a parameter, {fraction} is a division",
            f"For events out of people, write {_respelt(fraction, 'of')}.",
        )


def _is_count(written: Any) -> bool:
    """Whether it is a fraction that a chance's own cell would take as events out of people."""
    tally = read_tally(written) if "/" in str(written) else None
    return tally is not None and tally.looks_counted


def _respelt(fraction: str, word: str) -> str:
    return f" {word} ".join(part.strip() for part in fraction.split("/"))
