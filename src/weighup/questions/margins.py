"""A question's margin: the log of what side A gains over what it loses."""

import numpy as np

from weighup.numerics import Array, kernel

NOTHING = 1e-12  # stands for no gain or no loss, so that a ratio always exists


def margin(gain: Array, loss: Array) -> Array:
    """For (questions, samples) arrays."""
    ratios = _ratios(gain.astype(np.float32, order="C"), loss.astype(np.float32, order="C"))
    return np.asarray(np.log(ratios, out=ratios))


@kernel
def net(gain: np.float32, loss: np.float32) -> np.float32:
    """The whole gain, since a negative loss is a gain."""
    return max(gain, np.float32(0)) - min(loss, np.float32(0)) + np.float32(NOTHING)


@kernel
def ratio(gain: np.float32, loss: np.float32) -> np.float32:
    return net(gain, loss) / net(loss, gain)


@kernel
def _ratios(gain: Array, loss: Array) -> Array:
    for row in range(len(gain)):
        for sample in range(gain.shape[1]):
            gain[row, sample] = ratio(gain[row, sample], loss[row, sample])
    return gain
