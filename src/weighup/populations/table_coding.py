"""A table's parameters: each weight, the shape of each curve, and a liking for each label."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.linalg import block_diag, helmert
from scipy.sparse import csr_array, diags_array

from weighup.numerics import Array, kernel
from weighup.populations.parameters import ParameterPrior
from weighup.values.criteria import Form
from weighup.values.partworths import PartWorths
from weighup.values.steps import Steps

MOST_WAVES = 8  # in a curve's slope; answers cannot show finer detail
ROUNDING = 1e-9  # in a share of a step
# All are as multiples of an average criterion's weight, before any softplus.
WEIGHT = ParameterPrior(0.5, 1.5, 1.2)  # the softplus of its centre is about 1, an average weight
BEND = ParameterPrior(0.0, 1.4, 0.6)  # centred on a straight line
WAVE_DOUBT = 1.3  # the higher waves have less
# Centred on a clear peak in the middle of the range.
TILT, HUMP = ParameterPrior(0.0, 1.5, 1.5), ParameterPrior(2.0, 1.5, 1.0)
LIKING = ParameterPrior(0.0, 1.0, 0.5)  # no label is favoured beforehand
# The log of how much a person minds a matter of taste at all. Normal likings alone cannot have many people
# who hardly care beside a few who do, and would overstate its importance.
CARING = ParameterPrior(0.0, 0.1, 0.6)
LARGEST_CARING = 4.0  # caps that log before its exponential is taken


class Part(NamedTuple):
    """Some steps. Each is worth its size times `matrix @ parameters`, or times the softplus of that."""

    parameters: list[ParameterPrior]
    matrix: Array
    sizes: Array
    is_positive: bool


class TableCoding:
    """The features are each criterion's heights at its knots after the first, then any constants."""

    HAS_SCALE: ClassVar[bool] = False

    def __init__(self, values: PartWorths, constants: tuple[ParameterPrior, ...] = ()) -> None:
        """A constant is a worth of its own, such as that of opting out."""
        self.values = values
        weight = 1 / len(values.steps)
        parts = [_part_for(steps, weight) for steps in values.steps]
        parts += [Part([constant], np.eye(1), np.ones(1), False) for constant in constants]
        self._tastes = [
            rows for rows, each in zip(values.rows, values.criteria, strict=True) if not each.ordered
        ]
        own = [parameter for part in parts for parameter in part.parameters]
        self.parameters = (*own, *[CARING] * len(self._tastes))
        self._matrix = block_diag(*(part.matrix for part in parts)).astype(np.float32)
        self._sizes = np.concatenate([part.sizes for part in parts]).astype(np.float32)
        self._is_positive = np.array([part.is_positive for part in parts for _ in part.sizes])
        self._is_first = np.array([step == 0 for part in parts for step in range(len(part.sizes))])
        self.feature_count = len(self._sizes)

    def forms(self, shares: Any) -> Any:
        """Sparse (forms, features), from shares of the steps and constants. A level takes two heights."""
        height_below = np.where(self._is_first[1:], 0.0, -1.0)
        to_steps = diags_array([np.ones(self.feature_count), height_below], offsets=[0, -1])
        forms = csr_array(shares @ to_steps.tocsr()[: shares.shape[1]])
        forms.data[np.abs(forms.data) < ROUNDING] = 0
        forms.eliminate_zeros()
        return forms

    def features(self, points: Array) -> tuple[Array, Array]:
        worths, gradients = self._worths(points)
        kept = np.vstack([gradients, *(worths[rows] for rows in self._tastes)]) if self._tastes else gradients
        return _summed_up(worths, self._is_first), kept

    def slopes(self, kept: Array, in_features: Array) -> Array:
        in_worths, first = _summed_down(in_features, self._is_first), self.feature_count
        slopes = [self._matrix.T @ (in_worths * kept[:first])]
        for rows in self._tastes:
            last = first + rows.stop - rows.start
            slopes.append((in_worths[rows] * kept[first:last]).sum(axis=0))
            first = last
        return np.vstack(slopes)

    def profiles(self, points: Array) -> Array:
        """The heights, without their overall size, which is only how firmly a person answers."""
        worths = self.samples(points)
        return _summed_up(worths / np.abs(worths).sum(axis=0), self._is_first)

    def samples(self, points: Array) -> Array:
        return self._worths(points)[0][: len(self.values.owners)]

    def _worths(self, points: Array) -> tuple[Array, Array]:
        count = self._matrix.shape[1]
        linear = self._matrix @ points[:count]
        tails = np.exp(-np.abs(linear))
        worths, gradients = _softplus(linear, tails, np.log1p(tails), self._sizes, self._is_positive)
        for rows, caring in zip(self._tastes, np.exp(points[count:].clip(max=LARGEST_CARING)), strict=True):
            worths[rows] *= caring
            gradients[rows] *= caring
        return worths, gradients


@kernel
def _softplus(
    linear: Array, tails: Array, excesses: Array, sizes: Array, is_positive: Array
) -> tuple[Array, Array]:
    """The worths, and their gradients in `linear`.

    A softplus is exponential below 0, so a criterion can hardly count. It is straight above, where a
    log-normal's tail predicts real choices worse and slows the chain.
    """
    worths, gradients, one = np.empty_like(linear), np.empty_like(linear), np.float32(1)
    for step in range(len(linear)):
        size, is_bent = sizes[step], is_positive[step]
        for person in range(linear.shape[1]):
            straight, tail = linear[step, person], tails[step, person]
            bent = max(straight, np.float32(0)) + excesses[step, person]
            logistic = (one if straight > 0 else tail) / (one + tail)
            worths[step, person] = size * (bent if is_bent else straight)
            gradients[step, person] = size * (logistic if is_bent else one)
    return worths, gradients


@kernel
def _summed_up(rows: Array, is_first: Array) -> Array:
    """Within each criterion, in place."""
    for step in range(len(rows)):
        if not is_first[step]:
            own, below = rows[step], rows[step - 1]
            for person in range(len(own)):
                own[person] += below[person]
    return rows


@kernel
def _summed_down(rows: Array, is_first: Array) -> Array:
    """Likewise."""
    for step in range(len(rows) - 1, -1, -1):
        if not is_first[step]:
            own, below = rows[step], rows[step - 1]
            for person in range(len(own)):
                below[person] += own[person]
    return rows


def _part_for(steps: Steps, weight: float) -> Part:
    """`weight` is that of an average criterion."""
    if steps.criterion.form is Form.UNORDERED:
        return _likings(steps, weight)
    if steps.criterion.form is Form.PEAKED:
        return _peak(steps, weight)
    return _rise(steps, weight)


def _rise(steps: Steps, weight: float) -> Part:
    """Each person has their own weight and bend. The finer shape is the population's."""
    return _curve(steps, [WEIGHT, BEND], weight * np.diff(steps.knots) / steps.width, is_positive=True)


def _peak(steps: Steps, weight: float) -> Part:
    """The slope is a tilt, which moves the peak, plus a wave that rises first and then falls."""
    return _curve(steps, [TILT, HUMP], weight * np.diff(steps.knots), is_positive=False)


def _curve(steps: Steps, personal: list[ParameterPrior], sizes: Array, is_positive: bool) -> Part:
    """The slope is a sum of cosines along the steps, of which the first is level and the second a bend."""
    waves = min(steps.count, MOST_WAVES)
    shared = [ParameterPrior(0.0, WAVE_DOUBT / np.sqrt(wave)) for wave in range(len(personal), waves)]
    middles = (np.arange(steps.count) + 0.5) / steps.count
    return Part(
        [*personal, *shared][:waves], np.cos(np.pi * np.outer(middles, range(waves))), sizes, is_positive
    )


def _likings(steps: Steps, weight: float) -> Part:
    # Only differences can be seen, so these contrasts among the labels are all that there is to learn.
    contrasts = helmert(len(steps.knots)).T
    return Part([LIKING] * steps.count, np.diff(contrasts, axis=0), np.full(steps.count, weight), False)
