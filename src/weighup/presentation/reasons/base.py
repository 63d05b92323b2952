"""What the words of a result need from each kind of problem."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from weighup.analysis.overview import Overview
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import number
from weighup.result import Result

MOST_ROWS = 20  # fit a terminal's screen


class Reasons(ABC):
    """The words that differ between kinds of problem."""

    MOST_STRATEGIES: ClassVar[int]  # listed beside the best
    SHOWS_OUTCOMES: ClassVar[bool]  # in place of `why`

    def __init__(self, result: Result) -> None:
        self.result = result
        self.runner_up = int(result.order[1]) if len(result.order) > 1 else None
        # In a close call, the one likeliest to be best instead. It need not be the next best on average.
        self.rival = result.close[0] if result.close else self.runner_up

    @property
    def best(self) -> int:
        return int(self.result.order[0])

    @property
    def lists_estimates(self) -> bool:
        """In a result that was not meant to measure them."""
        return True

    @abstractmethod
    def name(self, strategy: int) -> str:
        """What a terminal calls it, where there is room for all its rules."""

    def label(self, strategy: int) -> str:
        """What a report calls it, in every sentence, table and figure."""
        return self.name(strategy)

    def names_in(self, overview: Overview) -> Sequence[str]:
        """What an analysis calls the strategies that it lists."""
        return overview.names

    def labels_in(self, overview: Overview, rows: Sequence[int]) -> list[str]:
        """What a report calls some of them."""
        return [overview.names[row] for row in rows]

    def rules_by_label(self) -> Mapping[str, str]:
        """What each strategy does that has been labelled so far, unless its label says it all."""
        return {}

    @property
    @abstractmethod
    def estimates_title(self) -> str:
        """What the unknowns are called."""

    @property
    @abstractmethod
    def shared_scale(self) -> str:
        """How several people's values are put on one scale."""

    @property
    @abstractmethod
    def has_uncertain_figures(self) -> bool: ...

    def description(self, name: str) -> str:
        """Of a weight or utility."""
        return name

    @abstractmethod
    def estimate(self, name: str, value: float) -> str:
        """A figure for the weight or utility with this name."""

    def estimate_tick(self, value: float) -> str:
        """The same for a figure's axis."""
        return number(round(value, 12), 10)

    @abstractmethod
    def rough_estimate(self, value: float) -> str:
        """The same with few digits, for setting one interview against another."""

    @abstractmethod
    def moved(self, name: str, *, is_up: bool) -> str:
        """That a recheck has changed the weight or utility with this name."""

    def why(self) -> Iterator[str]:
        """Where the best one is ahead of its rival, and where behind."""
        yield from ()

    def advantages(self, columns: list[int], one: int, other: int) -> Iterator[str]:
        """That one option does better than the other on these criteria, where there are criteria."""
        yield from ()

    def gain_without_answers(self) -> float | None:
        """From exact evidence at the mean values, where that is worked out."""
        return None

    @abstractmethod
    def preferences(self) -> Grid:
        """The weights or utilities, with their intervals."""

    def amount(self, at_stake: float) -> str | None:
        """A loss in terms that the person has weighed, if there are any."""
        return None

    def marked(self, name: str, text: str) -> str:
        """So that an estimate is not credited to answers that were about other things."""
        return _("{text} (not asked)").format(text=text) if name in self.result.unasked else text

    @abstractmethod
    def value(self, value: float) -> str:
        """A figure for a strategy's value."""
