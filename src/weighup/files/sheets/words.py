"""The words that sheets use: for directions, for the roles of rows, and as ratings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from weighup.files.reading import folded
from weighup.files.sheets.grids import UNCALCULATED, SheetCell
from weighup.files.sheets.notation import looks_like_level, text_of


def _meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, text in words.items() for word in text.split(", ")}


DIRECTIONS = _meanings(
    higher="max, maximize, maximise, maximum, higher, higher is better, benefit, +, ↑",
    lower="min, minimize, minimise, minimum, lower, lower is better, cost, -, ↓",
    ignore="ignore",
)
# Only in a row that is known to hold directions.
OTHER_DIRECTIONS = _meanings(higher="1, +1, 1.0, high, up, more", lower="-1, −1, -1.0, low, down, less")
ROLES = _meanings(
    direction="direction, directions, type, types, better, polarity, sense, goal, min/max, max/min",
    unit="unit, units",
    worst="worst",
    best="best",
)
WEIGHT_WORDS = (
    "weight(?:s|ings?|age)?|importance|priorit(?:y|ies)|gewicht(?:e|ung)?|poids|pondération"
    "|pes[oi]s?|ponderación|wag[ai]|vikt|paino|weging|bobot|веса?|权重"
)
WEIGHT_WORD = re.compile(rf"\b(?:{WEIGHT_WORDS})\b")
WEIGHTS = re.compile(
    r"(?:(?:criteri(?:a|on)|attribute|relative|normali[sz]ed|global|swing|ahp|%) )*"
    rf"(?:{WEIGHT_WORDS}|wt|wj?)(?: (?:factors?|values?|in %|%|of criteria))*"
)
ALSO_NAMES = ("priority", "w", "wt", "peso")  # of options, as well as of weights
WEIGHTED = re.compile(r"\b(?:weighted|wtd|gewichtet|pondérée?|ponderad[oa])\b")
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "description", "source", "sources")
SUMMARIES = _meanings(
    sum="total, totals, grand total, subtotal, sum",
    mean="mean, average, avg",
    median="median",
    min="min, minimum, lowest",
    max="max, maximum, highest",
    deviation="sd, std, stdev, st dev, std dev, standard deviation, deviation",
    variance="var, variance",
    range="range",
    count="count, n",
)
# Words that hint at a summary in a longer label. Most do so only as its first word: Max score, not Pro Max.
HINTS_ANYWHERE = _meanings(sum="total, totals", ideal="ideal")
HINTS_FIRST = _meanings(
    sum="sum, subtotal",
    mean="mean, average, avg",
    min="min, minimum, lowest",
    max="max, maximum, highest",
    best="best",
    worst="worst",
)
PARTS = _meanings(
    min="min, minimum, low",
    max="max, maximum, high",
    mean="mean, average, avg",
    sd="sd, std, stdev, se",
    lower="lower",
    upper="upper",
)
CRITERIA_HEADINGS = ("criterion", "criteria", "attribute", "attributes", "factor", "factors", "requirement")
YES_NO = _meanings(yes="yes, y, true, ✓, ✔", no="no, n, false, ✗, ✘")
STARS = re.compile(r"([★⭐*]{1,10})[☆✩]*|[☆✩]{1,10}")


class Rating(NamedTuple):
    """Words from low to high. Those in one entry mean the same."""

    steps: str
    means_better: bool  # whether the words themselves say that higher is better

    def ranks(self) -> dict[str, int]:
        return {word: rank for rank, step in enumerate(self.steps.split(", ")) for word in step.split("/")}


RATINGS = [
    Rating("none, very low, low, medium/moderate/mid/med/average, high, very high", False),
    Rating(
        "terrible/very poor, poor/bad, fair/average/ok/okay, good, very good, excellent, outstanding",
        True,
    ),
    Rating("very small, small, medium, large, very large", False),
    Rating("very weak, weak, medium/moderate, strong, very strong", False),
    Rating("none, mild, moderate, severe, very severe", False),
]
RATING_WORDS = {word for rating in RATINGS for word in rating.ranks()} - {"none"}


def word_in(cell: SheetCell) -> str:
    """As it is looked up: without case, closing marks or anything in brackets."""
    return folded(re.sub(r"[(\[].*?[)\]]", " ", text_of(cell)[:200]).replace("_", " ")).rstrip(".: ")


@dataclass(frozen=True)
class Label:
    """What the name of a row or a column suggests that it holds."""

    text: str
    is_missing: bool = False  # from the column of names; the text is then from another

    @cached_property
    def _word(self) -> str:
        return word_in(self.text)

    @property
    def role(self) -> str | None:
        return ROLES.get(self._word)

    @property
    def is_statistic(self) -> bool:
        """Whether it is only that."""
        return self._word in SUMMARIES

    @cached_property
    def statistic(self) -> str | None:
        """The one that it names or hints at."""
        words = re.findall(r"\w+", self._word) or [""]
        anywhere = next((HINTS_ANYWHERE[word] for word in words if word in HINTS_ANYWHERE), None)
        return SUMMARIES.get(self._word) or anywhere or HINTS_FIRST.get(words[0])

    @property
    def is_of_weights(self) -> bool:
        return bool(WEIGHTS.fullmatch(self._word))

    @cached_property
    def mentions_weights(self) -> bool:
        return self.is_of_weights or bool(WEIGHT_WORD.search(folded(self.text[:200]).replace("_", " ")))

    @property
    def is_also_a_name(self) -> bool:
        return self._word in ALSO_NAMES

    @property
    def is_weighted(self) -> bool:
        return bool(WEIGHTED.search(self.text[:200].casefold().replace("_", " ")))

    @property
    def is_of_notes(self) -> bool:
        return self._word in NOTES

    @property
    def is_ordinary(self) -> bool:
        return not (self.statistic or self.mentions_weights)


def stars_in(cell: SheetCell) -> int | None:
    """How many are filled. None unless the cell is a row of stars."""
    match = STARS.fullmatch(re.sub("[\ufe0f ]", "", cell)) if isinstance(cell, str) else None
    return len(match[1] or "") if match else None


def is_rating(cell: SheetCell) -> bool:
    return isinstance(cell, str) and (folded(cell) in RATING_WORDS or folded(cell) in YES_NO)


def is_value(cell: SheetCell) -> bool:
    """Whether it could be an option's level."""
    return looks_like_level(cell) or is_rating(cell) or stars_in(cell) is not None or cell == UNCALCULATED


def is_direction_row(row: Sequence[SheetCell]) -> bool:
    """Directions, and at most one other word: the row's own name."""
    words = [word for cell in row if (word := word_in(cell))]
    others = [word for word in words if word not in DIRECTIONS]
    return len(others) < 2 and bool(set(words) - {*others, "-"}) and not any(map(looks_like_level, row))


def rating_of(words: set[str]) -> Rating | None:
    """The scale that these words are all different steps of."""
    for rating in RATINGS:
        ranks = rating.ranks()
        if words <= ranks.keys() and len({ranks[word] for word in words}) == len(words):
            return rating
    return None
