"""The one rule by which a row or a column is kept, taken for something else, or asked about."""

from enum import IntEnum
from typing import NamedTuple


class Strength(IntEnum):
    NONE = 0
    WEAK = 1  # it fits, but would often fit an ordinary row or column too
    STRONG = 2


def strength(*, strong: object = False, weak: object = False) -> Strength:
    """The greater of those whose condition holds."""
    if strong:
        return Strength.STRONG
    return Strength.WEAK if weak else Strength.NONE


class Suspicion(NamedTuple):
    """That a row is no option, or a column no criterion."""

    role: str  # what it would be instead
    finding: str  # as a clause
    label: Strength
    cells: Strength

    @property
    def is_enough_to_guess(self) -> bool:
        return self.label == self.cells == Strength.STRONG

    @property
    def is_enough_to_ask(self) -> bool:
        """A label alone is never enough."""
        return self.cells == Strength.STRONG or Strength.NONE not in (self.label, self.cells)

    @property
    def sentence(self) -> str:
        return f"{self.finding[:1].upper()}{self.finding[1:]}."
