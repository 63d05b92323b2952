"""The parameters of a diagram or a health model: the logit of each utility within its range."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from scipy.special import expit, logit

from weighup.numerics import Array
from weighup.populations.parameters import ParameterPrior
from weighup.values.polynomials import Monomial

EDGE = 1e-6  # keeps the logit finite at the ends of a range
LEAST_DOUBT = 1.5  # a population may be far from the one that the problem's author had in mind
# In logits; nor need people differ as little or as much as that author thought.
LEAST_SPREAD, MOST_SPREAD = 0.7, 1.5


class OutcomeCoding:
    """The features are the products of utilities that outcomes are worth."""

    HAS_SCALE: ClassVar[bool] = True

    def __init__(
        self, names: Sequence[str], limits: Array, monomials: Sequence[Monomial], usual: Array
    ) -> None:
        """`usual` is (names, people), from the problem's own prior. It centres the population's."""
        self._low, high = limits.astype(np.float32)[:, :, None]
        self._width = high - self._low
        self._factors = [[names.index(name) for name in monomial] for monomial in monomials]
        self.feature_count = len(monomials)
        shares = (usual - self._low) / (self._width + EDGE)
        low, middle, high = np.quantile(logit(shares.clip(EDGE, 1 - EDGE)), [0.16, 0.5, 0.84], axis=1)
        self.parameters = tuple(
            ParameterPrior(
                centre, max(spread, LEAST_DOUBT), float(np.clip(spread, LEAST_SPREAD, MOST_SPREAD))
            )
            for centre, spread in zip(middle, (high - low) / 2, strict=True)
        )

    def profiles(self, points: Array) -> Array:
        return points

    def samples(self, points: Array) -> Array:
        return np.asarray(self._low + self._width * expit(points))

    def features(self, points: Array) -> tuple[Array, Array]:
        shares = expit(points)
        utilities = self._low + self._width * shares
        features = np.ones((self.feature_count, points.shape[1]), np.float32)
        for feature, factors in zip(features, self._factors, strict=True):
            for factor in factors:
                feature *= utilities[factor]
        return features, shares

    def slopes(self, kept: Array, in_features: Array) -> Array:
        utilities, in_utilities = self._low + self._width * kept, np.zeros_like(kept)
        for slope, factors in zip(in_features, self._factors, strict=True):
            for place, factor in enumerate(factors):
                others = factors[:place] + factors[place + 1 :]
                in_utilities[factor] += slope * utilities[others].prod(axis=0) if others else slope
        return np.asarray(in_utilities * self._width * kept * (1 - kept))
