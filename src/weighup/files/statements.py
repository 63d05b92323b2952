"""Known preferences and conditions on levels, written as text such as `Rent > 2 * Area`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from weighup.beliefs.region import FLAT, Statement
from weighup.decisions.conditions import Condition
from weighup.errors import InputError, unknown
from weighup.files.cells import read_cell, without_unit
from weighup.files.formulas import MOST_CHARACTERS, Formulas, Token, evaluated, name_pattern, position_of
from weighup.files.functions import applied
from weighup.guesses import Guess, Where
from weighup.values.criteria import Criterion
from weighup.values.polynomials import Polynomial, add, is_constant, multiply

SPELLINGS = {"≤": "<=", "≥": ">=", "==": "=", "≠": "!="}
COMPARISON = "<=|>=|==|!=|[<>=≤≥≠]"
RELATION = rf"{COMPARISON}|to\b"
NOT_LINEAR = "each side must be a sum of multiples, such as '2 * A + B', or a ratio 'A / B'"
# Weights rounded to whole percents are each off by up to half of one. A larger gap is likelier a slip.
ROUNDING_OF_ONE, ROUNDING_OF_ALL = 0.00501, 0.0501
AMOUNT_OF_MONEY = re.compile(
    r"\s*(?P<sign>[£$¥€]?)\s*(?P<digits>-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?)\s*"
)
DOTTED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # as in German
# The two readings of 12,000 are 1,000 times apart. If one is within this factor of a range, the other is not.
THOUSANDS_REACH = 10

Objection = Callable[[str], None]  # is told why a level is in doubt; if it returns, a point marks decimals


def read_statement(
    text: str,
    names: Sequence[str],
    what: str = "criterion",
    branches: Mapping[str, Sequence[str]] | None = None,
) -> Statement:
    """A chain of comparisons between sums of multiples, or a ratio of two names compared with numbers.

    Each of the `branches` stands for the sum of some names.
    """
    sums: dict[str, Polynomial] = {
        branch: {(leaf,): 1.0 for leaf in leaves} for branch, leaves in (branches or {}).items()
    }
    sides: list[list[Token]] = [[]]
    signs: list[str] = []
    for token in Formulas(names, what, sums).tokens(text, RELATION):
        if isinstance(token, str) and re.fullmatch(RELATION, token, re.IGNORECASE):
            signs.append(SPELLINGS.get(token, token.lower()))
            sides.append([])
        else:
            sides[-1].append(token)
    if signs == ["=", "to"]:
        sides, signs = [sides[1], sides[0], sides[2]], ["<=", "<="]
    if not signs or {"to", "!="} & set(signs):
        raise InputError(f"expected a comparison such as 'A > B' or 'A / B = 1.5 to 2', found {text!r}")
    rows, strict = [], []
    for (left, right), sign in zip(pairwise(sides), signs, strict=True):
        difference = _difference(left, right)
        if any(len(monomial) > 1 for monomial in difference):
            raise InputError(NOT_LINEAR)
        gap = np.array([*(difference.get((name,), 0.0) for name in names), difference.get((), 0.0)])
        rows += {"<": [gap], ">": [-gap], "=": [gap, -gap]}[sign[0]]
        if sign in ("<", ">"):
            strict.append((rows[-1][:-1], -rows[-1][-1]))
        elif gap[-1] == 0 and gap.min() < 0 < gap.max():
            strict.append((-np.abs(gap[:-1]), 0.0))
    return Statement(text, np.array(rows)[:, :-1], -np.array(rows)[:, -1], tuple(strict))


def _difference(left: list[Token], right: list[Token]) -> Polynomial:
    """left − right. A ratio of two names is multiplied out."""
    for sign, ratio, other in ((1, left, right), (-1, right, left)):
        match ratio:
            case [dict() as top, "/", dict() as bottom] if not (is_constant(top) or is_constant(bottom)):
                return add({}, add(top, multiply(evaluated(other, _of_numbers), bottom), -1), sign)
    return add(evaluated(left, _of_numbers), evaluated(right, _of_numbers), -1)


def _of_numbers(function: str, arguments: Sequence[Polynomial]) -> Polynomial:
    if not all(map(is_constant, arguments)):
        raise InputError(NOT_LINEAR)
    return applied(function, arguments)


def rescaled_weights(
    statements: Sequence[Statement], where: Where = "known"
) -> tuple[list[Statement], Guess | None]:
    """If the statements fix the sum of all weights near 1, as three times 0.333 does, it is made 1."""
    total = _stated_total(statements)
    criteria = statements[0].rows.shape[1] if statements else 0
    if total is None or not FLAT < abs(total - 1) <= min(ROUNDING_OF_ONE * criteria, ROUNDING_OF_ALL):
        return list(statements), None
    rescaled = [
        replace(
            statement,
            bounds=statement.bounds / total,
            strict=tuple((row, bound / total) for row, bound in statement.strict),
        )
        for statement in statements
    ]
    return rescaled, Guess(
        "The weights are rescaled to sum to 1",
        where,
        f"as stated they sum to {total:.10g}, which rounding explains",
        "For other weights, state ones that sum to 1.",
    )


def _stated_total(statements: Sequence[Statement]) -> float | None:
    """The sum of the weights, if the equalities imply one."""
    equalities = []
    for statement in statements:
        rows = np.column_stack([statement.rows, statement.bounds])
        equalities += [row for row, following in pairwise(rows) if (row == -following).all()]
    if not equalities:
        return None
    coefficients, constants = np.array(equalities)[:, :-1].T, np.array(equalities)[:, -1]
    multiples = np.linalg.lstsq(coefficients, np.ones(len(coefficients)))[0]
    return float(multiples @ constants) if np.allclose(coefficients @ multiples, 1, rtol=FLAT) else None


def _refuse(cause: str) -> None:
    raise InputError(cause)


def read_condition(
    text: str, criteria: Sequence[Criterion], what: str = "criterion", *, if_ambiguous: Objection = _refuse
) -> Condition:
    """Tests such as `Rent > 1200`, joined by `and`. Labels compare by their order."""
    names = [criterion.name for criterion in criteria]
    test = rf"({name_pattern(names)})\s*({COMPARISON})\s*"
    tests = []
    for part in re.split(
        rf"\s+and\s+(?={name_pattern(names)})", text.strip()[:MOST_CHARACTERS], flags=re.IGNORECASE
    ):
        if not (match := re.fullmatch(test + "(.+)", part, re.IGNORECASE)):
            if re.fullmatch(r"\d{1,3}", part):
                raise InputError(
                    f"found only {part!r}; inside [ ], a comma ends a test, so put the test in quotes"
                )
            name, *rest = re.split(COMPARISON, part)
            raise InputError(
                unknown(what, name.strip(), names)
                if rest
                else f"expected a test such as 'Rent > 1200', found {part!r}"
            )
        criterion = criteria[position_of(match[1], names)]
        level = read_level(match[3], criterion, if_ambiguous=if_ambiguous)
        tests.append((criterion.name, SPELLINGS.get(match[2], match[2]), level))
    return Condition(text, tuple(tests))


def read_label(value: object, labels: Sequence[str], what: str = "label") -> float:
    """Its place among the labels, in any letter case."""
    try:
        return float(position_of(str(value).strip(), labels))
    except ValueError:
        raise InputError("is blank" if value is None else unknown(what, value, labels)) from None


def read_level(value: object, criterion: Criterion, *, if_ambiguous: Objection = _refuse) -> float:
    """One exact level, on the criterion's scale."""
    if criterion.labels:
        return read_label(value, criterion.labels)
    written = _plainly(value, criterion, if_ambiguous) if isinstance(value, str) else value
    level, percent, _ = read_cell(written, criterion.unit)
    if not isinstance(level, float):
        raise InputError(f"expected one exact level, found {value!r}")
    check_scale(level, percent, criterion)
    return level


def _plainly(text: str, criterion: Criterion, if_ambiguous: Objection) -> str:
    """Without a currency sign that adds nothing, and without commas that can only mark thousands."""
    match = AMOUNT_OF_MONEY.fullmatch(without_unit(text.strip(), criterion.unit))
    if not match or criterion.percent or (criterion.unit and match["sign"] not in criterion.unit):
        return text
    digits = match["digits"].replace(",", "")
    whole = digits.replace(".", "")
    size = max(abs(criterion.worst), abs(criterion.best))
    if DOTTED_THOUSANDS.fullmatch(digits) and abs(float(whole)) <= size * THOUSANDS_REACH:
        if_ambiguous(f"{digits} is ambiguous; write {whole}, or {digits}0 if the point marks decimals")
    could_be_decimal = match["digits"].count(",") == 1 and "." not in digits
    has_telling_sign = any(sign in text for sign in "£$¥")  # these are not written with a decimal comma
    fits_the_range = size / THOUSANDS_REACH <= abs(float(digits)) <= size * THOUSANDS_REACH
    return digits if not could_be_decimal or fits_the_range or has_telling_sign else text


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
        fits_as_percent = low <= level / 100 <= high <= 1
        hint = f"did you mean {level:g}%? If not, widen" if fits_as_percent else "check its unit, or widen"
        raise InputError(f"{level:g} is far outside the range {low:g} to {high:g}; {hint} worst and best")
