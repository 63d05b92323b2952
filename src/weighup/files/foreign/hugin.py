"""Hugin's NET language."""

import re
from itertools import pairwise

import numpy as np

from weighup.errors import InputError, listed, unknown
from weighup.files.foreign.base import FileFormat
from weighup.files.foreign.sketch import Sketch
from weighup.files.guesses import Guess
from weighup.files.limits import MOST_VALUES

TOKEN = re.compile(r'%[^\n]*|"(?:[^"\\]|\\.)*+"|[(){}|=;]|[^\s(){}|=;"%]+|"', re.DOTALL)


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = TOKEN.finditer(text)
        self._position = 0
        self._count = 0

    def next(self) -> str:
        """Empty at the end."""
        for match in self._matches:
            self._position = match.start()
            self._count += 1
            if self._count > MOST_VALUES:
                raise InputError(f"more than the limit of {MOST_VALUES:,} values")
            if not match[0].startswith("%"):
                return match[0]
        return ""

    def until(self, end: str) -> list[str]:
        found = []
        while (token := self.next()) != end:
            if token in ("", "{", "}", '"'):
                raise self.fault(f"expected {end!r}, found {token or 'the end'!r}")
            found.append(token)
        return found

    def attributes(self) -> dict[str, list[str]]:
        """Up to the closing brace. Brackets only group, so they are dropped."""
        found = {}
        while (name := self.next()) != "}":
            if self.next() != "=":
                raise self.fault("expected 'name = value;' or '}'")
            found[name] = [token.strip('"') for token in self.until(";") if token not in ("(", ")")]
        return found

    def fault(self, cause: str) -> InputError:
        line = self._text.count("\n", 0, self._position) + 1
        return InputError(f"line {line}: {cause}")


def read_net(text: str) -> Sketch:
    tokens = Tokens(text)
    sketch = Sketch(may_forget=True)
    kinds = {}
    potentials: list[tuple[str, list[str], dict[str, list[str]]]] = []
    while first := tokens.next():
        match [first, *tokens.until("{")]:
            case ["net"]:
                sketch.title = " ".join(tokens.attributes().get("name", []))
            case [("node" | "decision" | "utility") as kind, name] | [
                "discrete",
                ("node" | "decision") as kind,
                name,
            ]:
                states = _states(tokens.attributes())
                kinds[sketch.declare(name, None if kind == "utility" else states)] = kind
            case ["potential", "(", name, ")"]:
                potentials.append((name, [], tokens.attributes()))
            case ["potential", "(", name, "|", *parents, ")"]:
                potentials.append((name, parents, tokens.attributes()))
            case words:
                raise tokens.fault(f"{' '.join(words)[:60]!r} is not supported")
    with_potential = {name for name, _, _ in potentials}
    potentials += [(name, [], {}) for name in kinds if name not in with_potential]
    without_data = []
    for name, parents, found in potentials:
        if name not in kinds:
            raise InputError(unknown("node", name, kinds))
        if kinds[name] == "decision":
            sketch.decision(name, parents)
            continue
        if "model_data" in found and "data" not in found:
            raise InputError(f"the node {name!r} has only an expression (model_data); save it with its table")
        scope = parents if kinds[name] == "utility" else [*parents, name]
        if "data" in found:
            table = sketch.table(name, scope, found["data"])
        else:
            usual = 0.0 if kinds[name] == "utility" else 1 / len(sketch.states[name])
            table = np.full(sketch.shape(name, scope), usual)
            without_data.append(name)
        if kinds[name] == "utility":
            sketch.utility(name, parents, table)
        else:
            sketch.chance(name, parents, table)
    if without_data:
        what = f"Chances are taken as equal, and utilities as 0, for {listed(without_data)}"
        why = "that is Hugin's rule for a node with no table"
        sketch.guesses.append(
            Guess(what, f"node {without_data[0]!r}", why, "To change that, fill in its table.")
        )
    return sketch


def _states(attributes: dict[str, list[str]]) -> list[str]:
    """A state with no label is named by its number, its interval or its truth value."""
    labels, values = attributes.get("states", []), attributes.get("state_values", [])
    if attributes.get("subtype") == ["boolean"]:
        values = ["false", "true"]
    elif attributes.get("subtype") == ["interval"]:
        values = [low if low == high else f"{low} - {high}" for low, high in pairwise(values)]
    if len(labels) != len(values):
        return labels or values
    return [label.strip() or value for label, value in zip(labels, values, strict=True)]


FORMATS = (FileFormat((".net",), read_net),)
