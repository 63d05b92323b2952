"""Known preferences and conditions on levels, written as text such as `Rent > 2 * Area`."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from weighup.beliefs.region import Statement
from weighup.decisions.conditions import Condition
from weighup.decisions.criteria import Criterion
from weighup.errors import InputError, unknown
from weighup.files.cells import NUMBER, read_cell, read_number
from weighup.numerics import Array

SPELLINGS = {"≤": "<=", "≥": ">=", "==": "=", "×": "*", "−": "-"}
COMPARISON = "<=|>=|==|[<>=≤≥]"
MOST_CHARACTERS = 20_000

Token = int | float | str  # a name's position, a number, or a sign


def name_pattern(names: Iterable[str]) -> str:
    """Names may hold signs and spaces, so they are matched whole, longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(names, key=len, reverse=True))) + r")(?!\w)"


def position_of(name: str, names: Sequence[str]) -> int:
    return names.index(name) if name in names else [each.casefold() for each in names].index(name.casefold())


def read_statement(text: str, names: Sequence[str], what: str = "criterion") -> Statement:
    """A chain of comparisons between sums of multiples, or a ratio of two names compared with numbers."""
    sides: list[list[Token]] = [[]]
    signs: list[str] = []
    for token in _tokens(text, names, what):
        if token in ("<", "<=", "=", ">=", ">", "to"):
            signs.append(str(token))
            sides.append([])
        else:
            sides[-1].append(token)
    if signs == ["=", "to"]:
        sides, signs = [sides[1], sides[0], sides[2]], ["<=", "<="]
    if not signs or "to" in signs:
        raise InputError(f"expected a comparison such as 'A > B' or 'A / B = 1.5 to 2', found {text!r}")
    rows, strict = [], []
    for (left, right), sign in zip(pairwise(sides), signs, strict=True):
        gap = _difference(left, right, len(names))
        rows += {"<": [gap], ">": [-gap], "=": [gap, -gap]}[sign[0]]
        if sign in ("<", ">"):
            strict.append((rows[-1][:-1], -rows[-1][-1]))
        elif gap[-1] == 0 and gap.min() < 0 < gap.max():
            strict.append((-np.abs(gap[:-1]), 0.0))
    return Statement(text, np.array(rows)[:, :-1], -np.array(rows)[:, -1], tuple(strict))


def _tokens(text: str, names: Sequence[str], what: str) -> list[Token]:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"longer than the limit of {MOST_CHARACTERS:,} characters")
    number = rf"{NUMBER.removeprefix('[-+]?')}(?:\s*%)?"
    pattern = re.compile(
        rf"\s*(?:({name_pattern(names)})|({number})|({COMPARISON}|[-+*/×−]|to\b))", re.IGNORECASE
    )
    tokens: list[Token] = []
    position, text = 0, text.strip()
    while position < len(text):
        if not (match := pattern.match(text, position)):
            raise InputError(
                unknown(what, re.split(rf"{COMPARISON}|[+*/]| - ", text[position:])[0].strip(), names)
            )
        name, digits, sign = match.groups()
        tokens.append(
            position_of(name, names)
            if name
            else read_number(digits)
            if digits
            else SPELLINGS.get(sign, sign.lower())
        )
        position = match.end()
    return tokens


def _difference(left: list[Token], right: list[Token], count: int) -> Array:
    """left − right as coefficients, the constant last. A ratio is multiplied out."""
    for sign, ratio, other in ((1, left, right), (-1, right, left)):
        match ratio:
            case [int(top), "/", int(bottom)]:
                level = _sum(other, count)
                if level[:-1].any():
                    raise InputError("a ratio can be compared only with a number")
                unit = np.eye(count + 1)
                return np.asarray(sign * (unit[top] - level[-1] * unit[bottom]))
    return np.asarray(_sum(left, count) - _sum(right, count))


def _sum(tokens: list[Token], count: int) -> Array:
    total, factor, name, last = np.zeros(count + 1), 1.0, count, "+"
    for position, token in enumerate([*tokens, "+"]):
        if isinstance(token, float) and last and (token or last != "/"):
            factor, last = factor / token if last == "/" else factor * token, ""
        elif isinstance(token, int) and name == count and last != "/":
            name, last = token, ""
        elif token in ("*", "/") and not last:
            last = str(token)
        elif token in ("+", "-") and (not last or (position == 0 and tokens)):
            total[name] += factor * (position > 0)
            factor, name, last = -1.0 if token == "-" else 1.0, count, "+"
        else:
            raise InputError("each side must be a sum of multiples, such as '2 * A + B', or a ratio 'A / B'")
    return total


def read_condition(text: str, criteria: Sequence[Criterion]) -> Condition:
    """Tests such as `Rent > 1200`, joined by `and`. Labels compare by their order."""
    names = [criterion.name for criterion in criteria]
    test = rf"({name_pattern(names)})\s*({COMPARISON})\s*"
    tests = []
    for part in re.split(
        rf"\s+and\s+(?={name_pattern(names)})", text.strip()[:MOST_CHARACTERS], flags=re.IGNORECASE
    ):
        if not (match := re.fullmatch(test + "(.+)", part, re.IGNORECASE)):
            name, *rest = re.split(COMPARISON, part)
            raise InputError(
                unknown("criterion", name.strip(), names)
                if rest
                else f"expected a test such as 'Rent > 1200', found {part!r}"
            )
        criterion = criteria[position_of(match[1], names)]
        tests.append((criterion.name, SPELLINGS.get(match[2], match[2]), read_level(match[3], criterion)))
    return Condition(text, tuple(tests))


def read_label(value: object, labels: Sequence[str]) -> float:
    try:
        return float(position_of(str(value).strip(), labels))
    except ValueError:
        raise InputError("is blank" if value is None else unknown("label", value, labels)) from None


def read_level(value: object, criterion: Criterion) -> float:
    """One exact level, on the criterion's scale."""
    if criterion.labels:
        return read_label(value, criterion.labels)
    level, percent, _ = read_cell(value, criterion.unit)
    if not isinstance(level, float):
        raise InputError(f"expected one exact level, found {value!r}")
    check_scale(level, percent, criterion)
    return level


def check_scale(level: float, percent: bool, criterion: Criterion) -> None:
    """Catches 5 written for 5%, and the reverse."""
    low, high = sorted((criterion.worst, criterion.best))
    outside = max(low - level, level - high) / (high - low) if low < high else 0
    if percent and not criterion.percent:
        raise InputError(
            f"is a proportion, but {criterion.name!r} runs from {low:g} to {high:g}; "
            "write all its levels with %, or none"
        )
    if criterion.percent and not percent and level and (outside > 1 or (abs(level) >= 1 and outside > 0)):
        raise InputError(f"{level:g} would be {100 * level:g}%; did you mean {level:g}%?")
    if outside > 10:
        hint = (
            f"did you mean {level:g}%? If not, widen"
            if low <= level / 100 <= high <= 1
            else "check its unit, or widen"
        )
        raise InputError(f"{level:g} is far outside the range {low:g} to {high:g}; {hint} worst and best")
