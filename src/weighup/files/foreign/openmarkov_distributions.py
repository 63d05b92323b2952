"""OpenMarkov's second-order uncertainty: the distributions on a table's cells."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from weighup.decisions.diagrams.quantities import Quantities
from weighup.decisions.measurements import Measurement, mean_of
from weighup.errors import InputError
from weighup.files.diagram_file.chance_rows import REST, fault_in_draws
from weighup.files.diagram_file.uncertain import read_figure
from weighup.files.limits import MOST_NODES
from weighup.values.polynomials import add, constant

AGREES = 0.005  # a mean this near to its cell's stated value, relatively, is that value before rounding
SAME = 1e-9  # and one this near was not even rounded
USABLE_NAME = re.compile(r"(?!(rest|ask)$)[^\W\d][^()]{0,99}", re.IGNORECASE)

# From OpenMarkov's arguments to a problem file's.
WRITTEN: dict[str, Callable[..., tuple[Any, ...]]] = {
    "Beta": lambda alpha, beta: ("beta", alpha, beta),
    "Range": lambda low, high: ("uniform", low, high),
    "Triangular": lambda low, high, mode: ("triangular", low, mode, high),
    "Normal": lambda mean, deviation: ("normal", mean, deviation),
    "StandardNormal": lambda: ("normal", 0, 1),
    "LogNormal": lambda mean, deviation: ("lognormal", mean, deviation),
    "Gamma": lambda shape, scale: ("gamma", shape, 1 / scale),
    "Gamma-mv": lambda mean, deviation: ("gamma", (mean / deviation) ** 2, mean / deviation**2),
    "Erlang": lambda shape, rate: ("gamma", shape, rate),
    "Exponential": lambda rate: ("gamma", 1, rate),
}


@dataclass(frozen=True, eq=False)
class Distributed:
    """A cell with a distribution. A tree can repeat one, which is then still one figure."""

    kind: str
    arguments: str
    name: str

    @classmethod
    def of(cls, value: Element) -> "Distributed | None":
        """None if the cell has no distribution."""
        if not (kind := value.get("distribution")):
            return None
        return cls(kind, value.text or "", " ".join(value.get("name", "").split()))

    @property
    def numbers(self) -> list[float]:
        return [float(number) for number in self.arguments.split()]


class Written(NamedTuple):
    text: str
    figure: Measurement | float


class Distributions:
    """Writes uncertain cells as parameters. A row keeps its stated values unless its means bear them out."""

    def __init__(self, nodes: Iterable[str]) -> None:
        self.parameters: dict[str, str] = {}
        self.unused: dict[str, None] = {}  # the nodes with distributions that are not read
        self.rounded: dict[str, None] = {}  # those whose stated values are their means, rounded
        self._nodes = {name.casefold() for name in nodes}
        self._taken = set(self._nodes)
        self._names: dict[Distributed, str] = {}

    def utility(self, node: str, label: str, stated: float, cell: Distributed | None) -> Any:
        """The cell as a problem file has it, or None if it is to stay as stated."""
        if cell is None or cell.kind == "Exact":
            return None
        try:
            written = _written(cell)
            self._check(node, [stated], [mean_of(written.figure)])
        except (ValueError, TypeError, ArithmeticError):
            self.unused[node] = None
            return None
        return self._parameter(cell, written.text, label)

    def row(
        self, node: str, label: str, stated: dict[str, float], cells: Sequence[Distributed | None]
    ) -> Any:
        """A row of chances as a problem file has it, or None if it is to stay as stated."""
        own = {
            state: cell for state, cell in zip(stated, cells, strict=True) if cell and cell.kind != "Exact"
        }
        if not own:
            return None
        try:
            if any(cell.kind == "Dirichlet" for cell in own.values()):
                return self._counts(node, stated, own)
            return self._chances(node, label, stated, own)
        except (ValueError, TypeError, ArithmeticError):
            self.unused[node] = None
            return None

    def _counts(self, node: str, stated: dict[str, float], own: dict[str, Distributed]) -> Any:
        counts = {state: _only_number(cell) for state, cell in own.items() if cell.kind == "Dirichlet"}
        if len(counts) < max(2, len(own)) or min(counts.values()) <= 0:
            raise InputError("not a Dirichlet over the whole row")
        total = sum(counts.values())
        self._check(node, list(stated.values()), [counts.get(state, 0) / total for state in stated])
        return {"counts": counts}

    def _chances(self, node: str, label: str, stated: dict[str, float], own: dict[str, Distributed]) -> Any:
        weights = {state: _only_number(cell) for state, cell in own.items() if cell.kind == "Complement"}
        written = {state: _written(cell) for state, cell in own.items() if state not in weights}
        exact = {state: chance for state, chance in stated.items() if chance and state not in own}
        if not weights or min(weights.values()) <= 0:
            raise InputError("no cell takes the rest")
        _check_range([each.figure for each in written.values()], sum(exact.values()))
        shares = {state: weight / sum(weights.values()) for state, weight in weights.items()}
        means = exact | {state: mean_of(each.figure) for state, each in written.items()}
        left = 1 - sum(means.values())
        means |= {state: share * left for state, share in shares.items()}
        self._check(node, list(stated.values()), [means.get(state, 0.0) for state in stated])
        row: dict[str, Any] = exact | {
            state: self._parameter(own[state], each.text, f"{label}: {state}")
            for state, each in written.items()
        }
        rest = " - ".join(map(str, [1, *row.values()]))
        row |= {state: f"{share!r} * ({rest})" for state, share in shares.items()}
        row[list(shares)[-1]] = REST
        return {state: row[state] for state in stated if state in row}

    def _check(self, node: str, stated: Sequence[float], means: Sequence[float]) -> None:
        if len(self.parameters) + len(stated) > MOST_NODES:
            raise InputError("too many distributions")
        pairs = list(zip(stated, means, strict=True))
        if not all(math.isclose(*pair, rel_tol=AGREES, abs_tol=1e-12) for pair in pairs):
            raise InputError("the means are not the stated values")
        if not all(math.isclose(*pair, rel_tol=SAME, abs_tol=1e-12) for pair in pairs):
            self.rounded[node] = None

    def _parameter(self, cell: Distributed, text: str, label: str) -> str:
        """Each cell is drawn for itself, so two that bear one name become two parameters."""
        if cell not in self._names:
            usable = (name for name in (cell.name, label) if USABLE_NAME.fullmatch(name))
            stem = next(usable, "uncertain cell")
            stem += " value" if stem.casefold() in self._nodes else ""
            name, number = stem, 1
            while name.casefold() in self._taken:
                number += 1
                name = f"{stem} {number}"
            self._taken.add(name.casefold())
            self._names[cell] = name
            self.parameters[name] = text
        return self._names[cell]


def _only_number(cell: Distributed) -> float:
    (number,) = cell.numbers
    return number


def _written(cell: Distributed) -> Written:
    if cell.kind not in WRITTEN:
        raise InputError("an unknown distribution")
    family, *numbers = WRITTEN[cell.kind](*cell.numbers)
    text = f"{family}({', '.join(f'{number:.15g}' for number in numbers)})"
    figure = read_figure(text)
    assert figure is not None
    return Written(text, figure)


def _check_range(figures: Sequence[Measurement | float], exact: float) -> None:
    """The reader would refuse a row whose draws often leave 0 to 1, and the file must still open."""
    quantities = Quantities()
    cells = [
        quantities.add("", [figure])[0] if isinstance(figure, Measurement) else constant(figure)
        for figure in figures
    ]
    rest = add(constant(1 - exact), reduce(add, cells, {}), -1)
    if fault := fault_in_draws(dict(enumerate([*cells, constant(exact), rest])), quantities):
        raise InputError(fault)
