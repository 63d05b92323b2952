"""The value model of outcomes, each worth a polynomial in some unknown utilities."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from weighup.numerics import Array
from weighup.values.criteria import Criterion
from weighup.values.polynomials import Monomial, Polynomial, as_rows

MOST_REMEMBERED = 2_000  # sets of outcomes whose forms are cached; it bounds the memory


class OutcomeUtilities:
    """A sample holds the unknown utilities, and a feature is one outcome's utility."""

    ESTIMATES: ClassVar[str] = "utilities"
    criteria: tuple[Criterion, ...] = ()

    def __init__(
        self,
        names: tuple[str, ...],
        ranges: Array,
        outcomes: Sequence[Polynomial],
        others: Iterable[Polynomial] = (),
    ) -> None:
        """`others` are utilities that no question shows, but whose monomials a strategy's value holds."""
        self.names, self.ranges, self._outcomes = names, ranges, outcomes
        found = [(), *((name,) for name in names)]
        found += [monomial for utility in (*others, *outcomes) for monomial in utility]
        # The constant and each unknown come first.
        self.monomials: dict[Monomial, int] = {each: row for row, each in enumerate(dict.fromkeys(found))}
        self._forms: dict[bytes, tuple[Array, Array]] = {}

    def features(self, samples: Array, rows: Array) -> Array:
        forms, factors = self._forms_of(rows)
        return np.asarray(forms @ _products(samples, factors))

    def estimates(self, samples: Array, undiluted: bool = False) -> Array:
        return samples

    def measures(self, samples: Array, undiluted: bool = False) -> Array:
        return samples

    def origin(self, samples: Array) -> Array:
        return np.zeros(samples.shape[1], dtype=np.float32)

    def unit(self, samples: Array) -> Array:
        return np.ones(samples.shape[1], dtype=np.float32)

    def expanded(self, samples: Array) -> Array:
        """(monomials, samples)."""
        return _products(samples, self._factors)

    def names_in(self, rows: Array) -> Array:
        return np.asarray(np.setdiff1d(self._forms_of(rows)[1], [0]) - 1)

    @cached_property
    def _factors(self) -> Array:
        """(monomials, highest degree): rows of the constant and the unknowns."""
        factors = np.zeros((len(self.monomials), max(1, *map(len, self.monomials))), dtype=np.int64)
        for row, monomial in zip(factors, self.monomials, strict=True):
            row[: len(monomial)] = [self.monomials[name,] for name in monomial]
        return factors

    @cached_property
    def outcome_forms(self) -> Any:
        """Sparse (outcomes, monomials)."""
        return as_rows(self._outcomes, self.monomials)

    def _forms_of(self, rows: Array) -> tuple[Array, Array]:
        """The forms of some outcomes over just the monomials that they hold, and those monomials' factors."""
        key = rows.tobytes()
        if (found := self._forms.get(key)) is None:
            if len(self._forms) > MOST_REMEMBERED:
                self._forms.clear()
            forms = self.outcome_forms[rows]
            used = np.unique(forms.indices)
            found = self._forms[key] = forms[:, used].toarray(), self._factors[used]
        return found


def _products(samples: Array, factors: Array) -> Array:
    products = np.ones((len(factors), samples.shape[1]))
    for product, row in zip(products, factors.tolist(), strict=True):
        for factor in filter(None, row):
            product *= samples[factor - 1]
    return products
