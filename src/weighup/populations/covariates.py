"""What is known of people besides their answers, as groups that the model can tell apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weighup.numerics import Array

MOST_LEVELS = 30  # the rarest beyond these count as unknown
MOST_NUMBERS = 12  # a covariate with more different numbers is cut into thirds
UNKNOWN = -1  # in place of a level's number, for a person who gave none


@dataclass(frozen=True)
class Covariate:
    name: str
    levels: tuple[str, ...]
    cuts: tuple[float, ...] = ()  # where each band of numbers after the first begins

    @classmethod
    def of(cls, name: str, texts: Sequence[str]) -> "Covariate":
        """From each person's value, which is empty if it is not known."""
        counts = Counter(filter(None, texts))
        numbers = {text: _number(text) for text in counts}
        everyone = np.array([numbers[text] for text in texts if text and not np.isnan(numbers[text])])
        # Among many numbers, a few answers such as "refused" count as unknown.
        if len(np.unique(everyone)) > MOST_NUMBERS and 2 * len(everyone) > counts.total():
            return cls._in_thirds(name, everyone)
        if np.isnan(list(numbers.values())).any():
            return cls(name, tuple(sorted(text for text, _ in counts.most_common(MOST_LEVELS))))
        return cls(name, tuple(sorted(counts, key=numbers.__getitem__)))

    @classmethod
    def _in_thirds(cls, name: str, everyone: Array) -> "Covariate":
        """The bands leave no gap, since the next person's number must fall in one."""
        cuts = np.quantile(everyone[everyone > everyone.min()], [1 / 3, 2 / 3], method="higher")
        first, second = cuts.tolist()
        if first == second:
            return cls(name, (f"under {first:.12g}", f"{first:.12g} or more"), (first,))
        last = float(everyone[everyone < second].max())
        levels = f"under {first:.12g}", f"{first:.12g} to {last:.12g}", f"over {last:.12g}"
        return cls(name, levels, (first, float(np.nextafter(last, np.inf))))

    def is_id(self, texts: Sequence[str]) -> bool:
        """Whether most of those who have a value share it with nobody."""
        counts = Counter(filter(None, texts))
        alone = sum(count == 1 for count in counts.values())
        return not self.cuts and 2 * alone > counts.total()

    def places(self, texts: Sequence[str]) -> Array:
        """Each person's level, or UNKNOWN."""
        if self.cuts:
            numbers = np.array([_number(text) for text in texts])
            return np.where(np.isnan(numbers), UNKNOWN, np.searchsorted(self.cuts, numbers, side="right"))
        by_text = {level.casefold(): place for place, level in enumerate(self.levels)}
        by_text |= {level: place for place, level in enumerate(self.levels)}
        return np.array([by_text.get(text, by_text.get(text.casefold(), UNKNOWN)) for text in texts])

    def members(self, texts: Sequence[str]) -> Array:
        """(levels, people)."""
        return np.asarray(np.equal.outer(np.arange(len(self.levels)), self.places(texts)))


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return np.nan
    return number if np.isfinite(number) else np.nan
