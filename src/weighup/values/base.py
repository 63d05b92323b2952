"""What everything else needs from a value model."""

from typing import ClassVar, Protocol

from weighup.numerics import Array
from weighup.values.criteria import Criterion


class ValueModel(Protocol):
    """A sample is one person's values, as a column of numbers that only the model interprets.

    Samples are scaled to the stakes: what the differences between the strategies amount to. Results are
    reported on the scale that the author stated, which `origin` and `unit` lead back to.
    """

    ESTIMATES: ClassVar[str]  # what its estimates are called, such as "weights"

    @property
    def names(self) -> tuple[str, ...]:
        """Of the estimates."""

    @property
    def ranges(self) -> Array:
        """(2, names): the scale that each estimate refers to."""

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The estimates that have levels, and so a curve."""

    def features(self, samples: Array, rows: Array) -> Array:
        """(rows, samples). The worth of whatever a question shows is linear in these."""

    def names_in(self, rows: Array) -> Array:
        """The numbers of the estimates that some features depend on."""

    def estimates(self, samples: Array, undiluted: bool = False) -> Array:
        """(names, samples). If `undiluted`, a span stands in for a range that dwarfs it."""

    def measures(self, samples: Array, undiluted: bool = False) -> Array:
        """(quantities, samples): the estimates, and whatever else it takes to describe a person."""

    def origin(self, samples: Array) -> Array:
        """(samples,): the value that the stated scale calls 0."""

    def unit(self, samples: Array) -> Array:
        """(samples,): the difference in value that the stated scale calls 1."""
