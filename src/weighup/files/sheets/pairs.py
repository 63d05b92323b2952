"""Columns that together hold one uncertain criterion, such as `Cost_min` and `Cost_max`."""

from collections.abc import Mapping, Sequence

import numpy as np

from weighup.files.sheets.columns import Column
from weighup.files.sheets.levels import WrittenLevel
from weighup.files.sheets.notation import rough_number, text_of

PATTERNS = {
    ("max", "min"): ("{min} to {max}", "a range"),
    ("lower", "upper"): ("{lower} to {upper}", "a range"),
    ("mean", "sd"): ("normal({mean}, {sd})", "a mean with its standard deviation"),
    ("lower", "mean", "upper"): ("{mean} ({lower}, {upper})", "an estimate with its 95% interval"),
}


def grouped(
    columns: Sequence[Column], apart: Sequence[Column], directions: Mapping[Column, str | None]
) -> list[dict[str, Column]]:
    """Each criterion's columns, by the part that each plays. Those `apart` join no other."""
    alike: dict[object, list[Column]] = {}
    for column in columns:
        alike.setdefault(column if column in apart else column.stem_and_part[0], []).append(column)
    groups = []
    for members in alike.values():
        parts = {column.stem_and_part[1]: column for column in members}
        is_one_way = len({directions[column] for column in members} - {None}) < 2
        if (
            len(parts) == len(members)
            and tuple(sorted(parts)) in PATTERNS
            and is_one_way
            and _is_borne_out(parts)
        ):
            groups.append(parts)
        else:
            groups += [{"mean": column} for column in members]
    return groups


def _is_borne_out(parts: Mapping[str, Column]) -> bool:
    """Most rows must have their ends in order, and no negative deviation."""
    numbers = {
        part: np.array([rough_number(cell) for cell in column.sample]) for part, column in parts.items()
    }
    if "sd" in numbers:
        is_wrong = numbers["sd"] < 0
    elif "min" in numbers:
        is_wrong = numbers["min"] > numbers["max"]
    else:
        is_wrong = numbers["lower"] > numbers["upper"]
    return bool(2 * np.count_nonzero(is_wrong) < len(is_wrong))


def meaning_of(parts: Mapping[str, object]) -> str:
    return PATTERNS[tuple(sorted(parts))][1]


def joined(parts: Mapping[str, Sequence[WrittenLevel]]) -> list[WrittenLevel]:
    """Each option's level, from its cell in each part. It is blank if any of those is."""
    if len(parts) == 1:
        return list(next(iter(parts.values())))
    pattern, _ = PATTERNS[tuple(sorted(parts))]
    rows = zip(*parts.values(), strict=True)
    return [
        "" if "" in row else pattern.format(**dict(zip(parts, map(text_of, row), strict=True)))
        for row in rows
    ]
