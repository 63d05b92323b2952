"""Columns in a table of people that rate a criterion's levels, such as `Pain_2` or `Rent at 1200`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from weighup.beliefs.priors import LevelRatings
from weighup.errors import InputError
from weighup.files.statements import read_level
from weighup.numerics import Array
from weighup.values.criteria import Criterion, Form

FULL_MARKS = 100  # ratings of levels are out of this
SMALL_SCALE = 10  # ratings that all stay below this may be out of 5, 7 or 10


@dataclass(frozen=True)
class RatedLevels:
    criterion: Criterion
    columns: tuple[int, ...]
    positions: tuple[float, ...]  # the level that each column rates
    numbered: int = 0  # how many levels there are, if the headings number them from the best

    def read(self, ratings: Array) -> tuple[LevelRatings, str]:
        """From (people, columns) numbers. Also a sentence on how they were understood."""
        criterion = self.criterion
        places = criterion.value(np.array(self.positions))
        if np.isnan(ratings).all(axis=0).any():
            raise InputError("one of the columns that rate its levels is empty")
        heights = ratings / self._full_marks(ratings, places)
        meaning = "how good"
        if criterion.ordered:
            if _say_how_bad(places, np.nanmean(ratings, axis=0)):
                heights = 1 - heights
                meaning = "how bad"
            for end in {0.0, 1.0} - set(places.round(9).tolist()):
                places = np.append(places, end)
                heights = np.column_stack([heights, np.full(len(heights), end)])
            # People do rate levels out of order, but nobody would choose the worse of two.
            places, heights = np.sort(places), np.sort(heights, axis=1)
        levels = tuple(criterion.shown(float(f"{level:.12g}")) for level in criterion.levels_at(places))
        which = (
            f"{self.numbered} levels numbered from the best" if self.numbered else "the levels that they name"
        )
        return LevelRatings(levels, heights), f"{meaning} each level is, for {which}"

    def _full_marks(self, ratings: Array, places: Array) -> float:
        low, high = float(np.nanmin(ratings)), float(np.nanmax(ratings))
        # Each person's ratings are rescaled, so the scale matters only where an end must be filled in.
        if not self.criterion.ordered or {0.0, 1.0} <= set(places.round(9).tolist()):
            return 1.0
        if low < 0 or high > FULL_MARKS or 1 < high <= SMALL_SCALE:
            raise InputError(
                f"the ratings of its levels run from {low:g} to {high:g}; give them from 0 to {FULL_MARKS}, "
                "or add columns that rate its worst and best levels"
            )
        return 1.0 if high <= 1 else FULL_MARKS


def rated_levels(criterion: Criterion, stems: set[str], headings: Mapping[int, str]) -> RatedLevels | None:
    """A heading is one of the `stems`, perhaps `at`, and a level or its number."""
    stem = "|".join(r"[\s_.]+".join(map(re.escape, each.split())) for each in stems)
    pattern = re.compile(rf"(?:{stem})(?:[\s_.]+(at)[\s_]+|\s*(@)\s*|[\s_.:]+)(.+)", re.IGNORECASE)
    matches = {column: match for column, heading in headings.items() if (match := pattern.fullmatch(heading))}
    if criterion.form is Form.STATED or not matches:
        return None
    numbers = {
        column: int(match[3])
        for column, match in matches.items()
        if match[3].isdecimal() and match[3] not in criterion.labels and not (match[1] or match[2])
    }
    if _count_from_the_top(sorted(numbers.values())):
        return _numbered(criterion, numbers)
    levels = {}
    for column, match in matches.items():
        try:
            levels[column] = read_level(match[3], criterion)
        except InputError as error:
            # Without "at", it may be any other column that starts with the criterion's name.
            if match[1] or match[2]:
                raise InputError(f"the heading {match[0]!r}: {error}") from None
    if len(set(levels.values())) < len(levels):
        raise InputError("two columns rate the same level")
    return RatedLevels(criterion, tuple(levels), tuple(levels.values())) if levels else None


def _count_from_the_top(numbers: list[int]) -> bool:
    return bool(numbers) and numbers[0] in (1, 2) and numbers == list(range(numbers[0], numbers[-1] + 1))


def _numbered(criterion: Criterion, numbers: Mapping[int, int]) -> RatedLevels:
    """As in health questionnaires, level 1 is the best. Columns that start at 2 leave out both ends."""
    if not criterion.ordered:
        raise InputError("its levels have no order to number them by; head each column 'NAME at LEVEL'")
    first, last = min(numbers.values()), max(numbers.values())
    count = len(criterion.labels) or (last + 1 if first == 2 else last)
    if count < max(last, 2):
        raise InputError(f"a column rates its level number {last}, but it has {count} levels")
    if not criterion.labels and (criterion.worst, criterion.best) == (1, count):
        raise InputError(
            "its columns' numbers could be its levels, or count down from its best; "
            f"head each with the level that it rates, such as '{criterion.name} at 2'"
        )
    levels = np.linspace(criterion.best, criterion.worst, count)
    return RatedLevels(criterion, tuple(numbers), tuple(levels[k - 1] for k in numbers.values()), count)


def _say_how_bad(places: Array, means: Array) -> bool:
    trend = (places - places.mean()) @ means
    if abs(trend) < 1e-9:
        raise InputError(
            "the ratings of its levels do not show whether they say how good or how bad a level is; "
            "add a column that rates another level"
        )
    return bool(trend < 0)
