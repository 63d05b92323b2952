"""Whether the chain ran for long enough, by the checks of Gelman and others (2013), section 11.5."""

from typing import NamedTuple

import numpy as np

from weighup.numerics import Array

STRETCHES = 4  # that the draws are cut into, to be compared
MOST_R_HAT = 1.1  # Gelman and Rubin's statistic, at its customary bound
FEWEST_EFFECTIVE = 5 * STRETCHES  # their rule of five for each stretch


class Convergence(NamedTuple):
    r_hat: float  # the largest: the spread of all draws, over that within stretches
    effective_draws: float  # the fewest
    slowest: str  # the figure that has them

    @property
    def has_converged(self) -> bool:
        return self.r_hat <= MOST_R_HAT and self.effective_draws >= FEWEST_EFFECTIVE


def convergence_of(names: list[str], draws: Array) -> Convergence:
    """From (draws, figures)."""
    varies = np.ptp(draws, axis=0) > 0
    if not varies.any():
        return Convergence(1.0, float(len(draws)), "")
    draws, names = draws[:, varies], [name for name, kept in zip(names, varies, strict=True) if kept]
    length = len(draws) // STRETCHES
    stretches = draws[: length * STRETCHES].reshape(STRETCHES, length, -1)
    within = stretches.var(axis=1, ddof=1).mean(axis=0)
    overall = within * (length - 1) / length + stretches.mean(axis=1).var(axis=0, ddof=1)
    effective = _effective_draws(draws)
    return Convergence(
        float(np.sqrt(overall / within).max()), float(effective.min()), names[effective.argmin()]
    )


def _effective_draws(draws: Array) -> Array:
    """Autocorrelations are summed in pairs, until a pair is negative (Geyer, 1992)."""
    count = len(draws)
    spectrum = np.fft.rfft(draws - draws.mean(axis=0), 2 * count, axis=0)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2, axis=0)[: count - count % 2]
    pairs = (covariances[::2] + covariances[1::2]) / covariances[0]
    summed = (pairs * np.cumprod(pairs > 0, axis=0)).sum(axis=0)
    return np.asarray(count / np.maximum(2 * summed - 1, 1))
