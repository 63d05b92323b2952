"""What can be said of each strategy, whoever is asking: its first step, what follows, and its outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from weighup.language import _

LONGEST_INLINE = 40  # characters in a name that a headline can list


@dataclass(frozen=True)
class StrategyColumn:
    """For one strategy."""

    name: str  # of its first step
    mention: str  # the same, within a sentence
    cells: Sequence[str]
    plan: str = ""  # its later steps, if it has any

    @property
    def fits_in_a_list(self) -> bool:
        """Whether it can stand between commas and still be told from its neighbours."""
        return len(self.name) <= LONGEST_INLINE and not any(mark in self.name for mark in ",;:")


@dataclass(frozen=True)
class OutcomeTable:
    """Strategies side by side."""

    title: str
    captions: Sequence[str]
    rows: Sequence[str]
    columns: Sequence[StrategyColumn]


def quoted(name: str) -> str:
    """For use within a sentence."""
    return _("“{name}”").format(name=name)
