"""Hugin's NET language."""

import re
from typing import Any

import numpy as np

from weighup.errors import InputError, unknown
from weighup.files.foreign.sketch import Sketch
from weighup.files.limits import MOST_VALUES

TOKEN = re.compile(r'%[^\n]*|"(?:[^"\\]|\\.)*+"|[(){}|=;]|[^\s(){}|=;"%]+|"', re.DOTALL)


class Tokens:
    def __init__(self, text: str) -> None:
        self._text, self._matches, self._position, self._count = text, TOKEN.finditer(text), 0, 0

    def next(self) -> str:
        """Empty at the end."""
        for match in self._matches:
            self._position, self._count = match.start(), self._count + 1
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
        return InputError(f"line {self._text.count(chr(10), 0, self._position) + 1}: {cause}")


def read_net(text: str, title: str) -> dict[str, Any]:
    tokens, sketch, kinds = Tokens(text), Sketch(), {}
    potentials: list[tuple[str, list[str], dict[str, list[str]]]] = []
    while first := tokens.next():
        match [first, *tokens.until("{")]:
            case ["net"]:
                title = " ".join(tokens.attributes().get("name", [])) or title
            case [("node" | "decision" | "utility") as kind, name] | [
                "discrete",
                ("node" | "decision") as kind,
                name,
            ]:
                found = tokens.attributes()
                states = found.get("states", [])
                if not any(states) and len(found.get("state_values", [])) == len(states):
                    states = found.get("state_values", [])
                kinds[sketch.declare(name, None if kind == "utility" else states)] = kind
            case ["potential", "(", name, ")"]:
                potentials.append((name, [], tokens.attributes()))
            case ["potential", "(", name, "|", *parents, ")"]:
                potentials.append((name, parents, tokens.attributes()))
            case words:
                raise tokens.fault(f"{' '.join(words)[:60]!r} is not supported")
    listed = {name for name, _, _ in potentials}
    for name, parents, found in [*potentials, *((name, [], {}) for name in kinds if name not in listed)]:
        if name not in kinds:
            raise InputError(unknown("node", name, kinds))
        if kinds[name] == "decision":
            sketch.decision(name, parents)
            continue
        if "model_data" in found and "data" not in found:
            raise InputError(f"the node {name!r} has only an expression (model_data); save it with its table")
        scope = parents if kinds[name] == "utility" else [*parents, name]
        # The language's defaults: equal chances, and utilities of zero.
        usual = 0.0 if kinds[name] == "utility" else 1 / len(sketch.states[name])
        table = (
            sketch.table(name, scope, found["data"])
            if "data" in found
            else np.full(sketch.shape(name, scope), usual)
        )
        (sketch.utility if kinds[name] == "utility" else sketch.chance)(name, parents, table)
    return sketch.document(title)
