"""Arithmetic over names, such as `0.5 * (risk + 1%)` or `1 - exp(-Money / 50)`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.cells import NUMBER, ONE_IN, PLAIN, read_number
from weighup.files.functions import FUNCTIONS, RECIPROCAL, Apply, applied, check_arguments
from weighup.files.limits import MOST_DEPTH
from weighup.values.polynomials import Polynomial, add, constant, is_constant, multiply

MOST_CHARACTERS = 200_000  # far more than anyone writes, and it bounds the time to parse one
UNSIGNED = rf"{NUMBER.removeprefix('[-+]?')}(?:\s*%)?"
CALL = re.compile(r"([^\W\d]\w*)\s*(?=\()")
SPELLINGS = {"×": "*", "−": "-", "÷": "/", "**": "^"}

Token = Polynomial | str


def name_pattern(names: Iterable[str]) -> str:
    """Names may hold signs and spaces, so they are matched whole, longest first."""
    return "(?:" + ("|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)") + r")(?!\w)"


def position_of(name: str, names: Sequence[str]) -> int:
    return names.index(name) if name in names else [each.casefold() for each in names].index(name.casefold())


class Formulas:
    """Reads text in which `names` stay symbols, and `meanings` stand for something known."""

    def __init__(
        self, names: Iterable[str], what: str, meanings: Mapping[str, Polynomial] | None = None
    ) -> None:
        self._meanings: dict[str, Polynomial] = {name: {(name,): 1.0} for name in names}
        self._meanings.update(meanings or {})
        self._what = what

    @cached_property
    def _operand(self) -> re.Pattern[str]:
        return re.compile(rf"({name_pattern(self._meanings)})|{UNSIGNED}", re.IGNORECASE)

    def read(self, value: Any, apply: Apply = applied) -> Polynomial:
        """`apply` gives the value of each function, power and division."""
        if isinstance(value, str) and value in self._meanings:
            return self._meanings[value]
        if not isinstance(value, str) or not value or PLAIN.fullmatch(value) or ONE_IN.fullmatch(value):
            return constant(read_number(value))
        return evaluated(self.tokens(value), apply)

    def named(self, text: str) -> set[str]:
        return {
            name
            for token in self.tokens(text)
            if not isinstance(token, str)
            for term in token
            for name in term
        }

    def tokens(self, text: str, more_signs: str = "(?!)") -> list[Token]:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"longer than the limit of {MOST_CHARACTERS:,} characters")
        signs = re.compile(rf"{more_signs}|\*\*|[-+*/^(),×−÷]|\s+", re.IGNORECASE)
        tokens: list[Token] = []
        position = 0
        while position < len(text):
            operand, call = self._operand.match(text, position), CALL.match(text, position)
            # A name such as "Max (cm)" is no call.
            if call and call[1].lower() in FUNCTIONS and not (operand and operand.end() > call.end()):
                tokens.append(call[1].lower())
                position = call.end()
            elif operand:
                tokens.append(self._meaning(operand[1]) if operand[1] else constant(read_number(operand[0])))
                position = operand.end()
            elif sign := signs.match(text, position):
                tokens += SPELLINGS.get(sign[0], sign[0]).split()
                position = sign.end()
            elif call and call[0] == call[1]:
                raise InputError(unknown("function", call[1], FUNCTIONS))
            else:
                name = re.split(r"[<>=≤≥+*/^(),]| - ", text[position:])[0].strip()
                raise InputError(unknown(self._what, name, self._meanings))
        return tokens

    def _meaning(self, name: str) -> Polynomial:
        if name in self._meanings:
            return self._meanings[name]
        names = list(self._meanings)
        return self._meanings[names[position_of(name, names)]]


def evaluated(tokens: list[Token], apply: Apply = applied) -> Polynomial:
    return _Parser(tokens, apply).whole()


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, tokens: list[Token], apply: Apply) -> None:
        self._rest, self._apply = tokens[::-1], apply

    def whole(self) -> Polynomial:
        total = self._sum(0)
        if self._taken(","):
            raise InputError("a comma is out of place; write numbers with a decimal point and no separator")
        if self._rest:
            raise InputError("a bracket is closed that was never opened")
        return total

    def _taken(self, *signs: str) -> Token | None:
        return self._rest.pop() if self._rest and self._rest[-1] in signs else None

    def _sum(self, depth: int) -> Polynomial:
        total = self._product(depth)
        while sign := self._taken("+", "-"):
            total = add(total, self._product(depth), 1 if sign == "+" else -1)
        return total

    def _product(self, depth: int) -> Polynomial:
        total = self._power(depth)
        while self._rest and self._rest[-1] not in ("+", "-", ")", ","):
            sign = self._taken("*", "/")
            factor = self._power(depth)
            if sign is None and (is_constant(factor) or not is_constant(total)):
                raise InputError("a sign is missing between two terms")  # `2 A` may omit it
            total = multiply(total, self._apply(RECIPROCAL, [factor]) if sign == "/" else factor)
        return total

    def _power(self, depth: int) -> Polynomial:
        """As in mathematics, -a^b is -(a^b), and a^b^c is a^(b^c)."""
        if depth > MOST_DEPTH:
            raise InputError(f"nested deeper than the limit of {MOST_DEPTH} levels")
        if sign := self._taken("+", "-"):
            return add({}, self._power(depth + 1), 1 if sign == "+" else -1)
        base = self._operand(depth)
        return self._apply("pow", [base, self._power(depth + 1)]) if self._taken("^") else base

    def _operand(self, depth: int) -> Polynomial:
        token = self._rest.pop() if self._rest else ""
        if not isinstance(token, str):
            return token
        if token in FUNCTIONS and self._taken("("):
            arguments = self._bracketed(depth)
            check_arguments(token, len(arguments))
            return self._apply(token, arguments)
        if token == "(":
            inner, *others = self._bracketed(depth)
            if others:
                raise InputError("only a function's brackets can hold a comma")
            return inner
        raise InputError(
            f"expected a number or a name, found {token!r}" if token else "a number or a name is missing"
        )

    def _bracketed(self, depth: int) -> list[Polynomial]:
        parts = [self._sum(depth + 1)]
        while self._taken(","):
            parts.append(self._sum(depth + 1))
        if not self._taken(")"):
            raise InputError("a bracket is never closed")
        return parts
