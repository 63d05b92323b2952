"""What a table's uncertain cells can hold. An exact cell is a plain float."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import NormalDist
from typing import ClassVar

import numpy as np

from weighup.numerics import Array, Random, random_for

Z_95 = 1.959963984540054  # the normal score at the end of a 95% interval
REFERENCE_DRAWS = 20_000  # for figures with no closed form; a mean is then within 2% of a deviation
POINTS, DRAWS_TO_A_POINT = 64, 64  # at least as many as a criterion can have labels
EQUAL_CHANCES = np.full(POINTS, 1 / POINTS)


@cache
def normal_scores(count: int) -> Array:
    """Equally likely values of the standard normal."""
    scores = np.array([NormalDist().inv_cdf((k + 0.5) / count) for k in range(count)])
    return np.asarray(scores / scores.std())


class Measurement:
    """An uncertain level."""

    # Cells with the same source are correlated: given equal generators, their draws line up.
    source: Hashable | None = None

    def draw(self, size: int, random: Random) -> Array:
        raise NotImplementedError

    def at(self, scores: Array) -> Array | None:
        """Levels of equal chance, given the standard normal's; None if there is no closed form."""
        return None

    def reference(self) -> Array:
        """The same draws every time, for figures with no closed form."""
        return self.draw(REFERENCE_DRAWS, random_for(0, 0, "reference"))

    def expect(self, function: Callable[[Array], Array]) -> float:
        return float(function(self.reference()).mean())

    def points(self) -> tuple[Array, Array]:
        """POINTS rising levels and their chances, which stand for the distribution and have its mean."""
        levels = self.at(normal_scores(POINTS))
        if levels is None:
            draws = np.sort(self.draw(POINTS * DRAWS_TO_A_POINT, random_for(0, 0, "points")))
            levels = draws.reshape(POINTS, -1).mean(axis=1)
        levels = np.sort(levels)
        # What the points miss of the mean lies in a long tail, so the last point on that side carries it.
        missing = POINTS * self.mean - levels.sum()
        levels[-1 if missing > 0 else 0] += missing
        return levels, EQUAL_CHANCES

    @property
    def mean(self) -> float:
        return self.expect(np.asarray)

    @property
    def figure(self) -> float:
        """The one level that its author would quote, and so the one to show."""
        return self.mean

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95%, or the whole range where the author gave one."""
        low, high = np.quantile(self.reference(), [0.025, 0.975])
        return float(low), float(high)


Cell = float | Measurement


@dataclass(frozen=True)
class Uniform(Measurement):
    low: float
    high: float

    def draw(self, size: int, random: Random) -> Array:
        return random.uniform(self.low, self.high, size)

    def at(self, scores: Array) -> Array:
        return self.low + (self.high - self.low) * (np.arange(len(scores)) + 0.5) / len(scores)

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high


@dataclass(frozen=True)
class Beta(Measurement):
    alpha: float
    beta: float

    def draw(self, size: int, random: Random) -> Array:
        return random.beta(self.alpha, self.beta, size)

    def at(self, scores: Array) -> Array:
        from scipy.special import betaincinv, ndtr

        # The inverse is slow but smooth in the score, so a few points and straight lines do.
        knots = np.linspace(scores[0], scores[-1], 48)
        return np.asarray(np.interp(scores, knots, betaincinv(self.alpha, self.beta, ndtr(knots))))

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def interval(self) -> tuple[float, float]:
        from scipy.special import betaincinv

        low, high = betaincinv(self.alpha, self.beta, [0.025, 0.975])
        return float(low), float(high)


class Counts(Beta):
    """Events out of people, on a uniform prior. That draws the mean away from the counted rate."""

    @classmethod
    def of(cls, events: float, people: float) -> "Counts":
        return cls(events + 1, people - events + 1)

    @property
    def events(self) -> float:
        return self.alpha - 1

    @property
    def people(self) -> float:
        return self.alpha + self.beta - 2

    @property
    def figure(self) -> float:
        return self.events / self.people


@dataclass(frozen=True)
class Normal(Measurement):
    centre: float
    deviation: float

    def draw(self, size: int, random: Random) -> Array:
        return random.normal(self.centre, self.deviation, size)

    def at(self, scores: Array) -> Array:
        return self.centre + self.deviation * scores

    @property
    def mean(self) -> float:
        return self.centre

    @property
    def interval(self) -> tuple[float, float]:
        return self.centre - Z_95 * self.deviation, self.centre + Z_95 * self.deviation


@dataclass(frozen=True)
class LogNormal(Measurement):
    """shift + sign × exp(Normal(mu, sigma))."""

    mu: float
    sigma: float
    shift: float = 0.0
    sign: float = 1.0

    def draw(self, size: int, random: Random) -> Array:
        return self.shift + self.sign * random.lognormal(self.mu, self.sigma, size)

    def at(self, scores: Array) -> Array:
        """Each is the mean of its slice, since much of the whole mean can lie beyond the last score."""
        shares = _lognormal_shares(len(scores), self.sigma)
        return np.asarray(self.shift + (self.mean - self.shift) * len(scores) * shares)

    @property
    def mean(self) -> float:
        return self.shift + self.sign * math.exp(self.mu + self.sigma**2 / 2)

    @property
    def interval(self) -> tuple[float, float]:
        low, high = sorted(self.shift + self.sign * math.exp(self.mu + z * self.sigma) for z in (-Z_95, Z_95))
        return low, high


def _lognormal_shares(slices: int, sigma: float) -> Array:
    """How much of a lognormal's mean comes from each of some equally likely slices."""
    from scipy.special import ndtr, ndtri

    return np.asarray(np.diff(ndtr(ndtri(np.linspace(0, 1, slices + 1)) - sigma)))


class SkewedEstimate(LogNormal):
    """A median with a lopsided interval."""

    @property
    def figure(self) -> float:
        return self.shift + self.sign * math.exp(self.mu)


@dataclass(frozen=True)
class Gamma(Measurement):
    shape: float
    rate: float

    def draw(self, size: int, random: Random) -> Array:
        return random.gamma(self.shape, 1 / self.rate, size)

    @property
    def mean(self) -> float:
        return self.shape / self.rate


@dataclass(frozen=True)
class StudentT(Measurement):
    centre: float
    scale: float
    freedom: float

    def draw(self, size: int, random: Random) -> Array:
        return self.centre + self.scale * random.standard_t(self.freedom, size)

    @property
    def mean(self) -> float:
        return self.centre


@dataclass(frozen=True)
class Discrete(Measurement):
    levels: tuple[float, ...]
    chances: tuple[float, ...]

    def draw(self, size: int, random: Random) -> Array:
        return random.choice(np.array(self.levels), size, p=self.chances)

    def expect(self, function: Callable[[Array], Array]) -> float:
        return float(function(np.array(self.levels)) @ self.chances)

    def points(self) -> tuple[Array, Array]:
        if len(self.levels) > POINTS:
            return super().points()
        order = np.argsort(self.levels)
        return _padded(np.take(self.levels, order), np.take(self.chances, order))

    @property
    def interval(self) -> tuple[float, float]:
        return min(self.levels), max(self.levels)


class Missing(Discrete):
    """A cell that was left empty, and is taken to be like the others in its column."""


@dataclass(frozen=True, eq=False)
class Draws(Measurement):
    """The user's own draws. All cells with as many draws are read as one joint sample, row by row."""

    draws: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", len(self.draws))

    def draw(self, size: int, random: Random) -> Array:
        return np.resize(random.permutation(self.draws), size)

    def reference(self) -> Array:
        return self.draws

    def points(self) -> tuple[Array, Array]:
        parts = np.array_split(np.sort(self.draws), min(POINTS, len(self.draws)))
        levels, chances = np.array([(part.mean(), len(part) / len(self.draws)) for part in parts]).T
        return _padded(levels, chances)


def _padded(levels: Array, chances: Array) -> tuple[Array, Array]:
    """To POINTS, with levels that have no chance."""
    padding = (0, POINTS - len(levels))
    return np.pad(levels, padding, "edge"), np.pad(chances, padding)


@dataclass(frozen=True, eq=False)
class Effects:
    """Jointly normal effects of several options, added to one baseline on the scale of a link."""

    LINKS: ClassVar[dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]]] = {
        "identity": (np.asarray, np.asarray),
        "log": (np.log, np.exp),
        "logit": (lambda p: np.log(p) - np.log1p(-p), lambda x: (1 + np.tanh(x / 2)) / 2),
        "cloglog": (lambda p: np.log(-np.log1p(-p)), lambda x: -np.expm1(-np.exp(x))),
    }

    baseline: Cell
    baseline_is_linked: bool
    link: str
    means: Array
    covariance: Array

    @cached_property
    def _factor(self) -> Array:
        # Unlike Cholesky's, this factor exists when the reference option's variance is zero.
        variances, axes = np.linalg.eigh(self.covariance)
        return np.asarray(axes * np.sqrt(variances.clip(0)))

    def draw(self, option: int, size: int, random: Random) -> Array:
        forward, back = self.LINKS[self.link]
        base = self.baseline.draw(size, random) if isinstance(self.baseline, Measurement) else self.baseline
        effect = self.means[option] + self._factor[option] @ random.standard_normal((len(self.means), size))
        with np.errstate(all="ignore"):  # the reader refuses a baseline outside the link's range
            return back((base if self.baseline_is_linked else forward(np.asarray(base))) + effect)


@dataclass(frozen=True, eq=False)
class Effect(Measurement):
    source: Effects = field()
    option: int = field()

    def draw(self, size: int, random: Random) -> Array:
        return self.source.draw(self.option, size, random)


def from_interval(estimate: float, low: float, high: float) -> Measurement:
    """The normal or shifted lognormal with this median and this central 95% interval."""
    below, above = estimate - low, high - estimate
    if math.isclose(below, above, rel_tol=1e-3):
        return Normal(estimate, (high - low) / (2 * Z_95))
    sign = math.copysign(1, above - below)
    scale = above * below / abs(above - below)
    return SkewedEstimate(math.log(scale), abs(math.log(above / below)) / Z_95, estimate - sign * scale, sign)


def mean_of(cell: Cell) -> float:
    return cell.mean if isinstance(cell, Measurement) else cell


def figure_of(cell: Cell) -> float:
    return cell.figure if isinstance(cell, Measurement) else cell


def interval_of(cell: Cell) -> tuple[float, float]:
    return cell.interval if isinstance(cell, Measurement) else (cell, cell)


@dataclass(frozen=True, eq=False)
class Survival(Measurement):
    """Under a constant hazard: the mean or median time survived, or the chance of surviving to a time."""

    hazard: Measurement
    summary: str | float

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", self.hazard.source)

    def draw(self, size: int, random: Random) -> Array:
        hazards = np.maximum(self.hazard.draw(size, random), 1e-30)
        if isinstance(self.summary, float):
            return np.asarray(np.exp(-self.summary * hazards))
        return np.asarray((1.0 if self.summary == "mean" else math.log(2)) / hazards)
