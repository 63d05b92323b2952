"""Exact uniform samples of a region with few dimensions, by cutting it into simplices."""

import numpy as np

from weighup.beliefs.region import Region
from weighup.numerics import Array, Random

DIMENSIONS = range(2, 5)  # beyond these, the simplices are too many
MOST_WALLS = 60  # more walls make more corners, and so more simplices


def exact_points(region: Region, size: int, random: Random) -> Array | None:
    """(dimensions, size); None if the region does not suit."""
    if region.dimensions not in DIMENSIONS or len(region.room) > MOST_WALLS:
        return None
    from scipy.spatial import ConvexHull, QhullError

    try:
        # The region's corners are the facets of its polar. Joggling ("QJ") makes every facet a simplex.
        facets = ConvexHull(region.walls / region.room[:, None]).equations
        corners = np.unique(facets[:, :-1] / -facets[:, -1:], axis=0) * (1 - 1e-12)
        faces = corners[ConvexHull(corners, qhull_options="QJ").simplices]
    except QhullError:
        return None
    volumes = np.abs(np.linalg.det(faces))  # each face makes a simplex with the origin
    counts = random.multinomial(size, volumes / volumes.sum())
    chosen = random.permutation(np.repeat(np.arange(len(faces)), counts))
    shares = random.standard_exponential((region.dimensions + 1, size))
    shares /= shares.sum(axis=0)
    return np.asarray(np.einsum("cs,cds->ds", shares[1:], faces.transpose(1, 2, 0).take(chosen, axis=2)))
