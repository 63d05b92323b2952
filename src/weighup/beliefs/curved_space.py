"""The space of a table's whole value functions: a weight and a curve for each criterion."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from weighup.answers.likelihood import KnownKinds, Likelihood
from weighup.answers.model import AnswerModel
from weighup.beliefs.chain import Chain, adopt, nudged
from weighup.beliefs.curves import TRAITS, Curve, Traits
from weighup.beliefs.spaces import Space
from weighup.numerics import Array, Random
from weighup.values.partworths import PartWorths

SWEEPS_BEFORE, SWEEPS_AFTER = 2, 1  # over the curves, around the move of the weights


class CurvedSpace(Space):
    """The state is the normals of the person's traits, then those of each curve, then the weights' state."""

    def __init__(
        self, values: PartWorths, weights: Chain, curves: Sequence[Curve], anchored: bool, broad: float = 0.0
    ) -> None:
        """If `anchored`, something is known about the weights, so the chain's are exactly the whole swings.

        Otherwise they are what the swings would be if each span's slope held across its range, so that
        doubt about levels that no option has cannot reach the decision. `broad` is the share of people
        whose curves are unlike those learned.
        """
        self._values, self._weights, self._curves, self._anchored = values, weights, curves, anchored
        self._unusual_above = NormalDist().inv_cdf(1 - broad) if broad else np.inf
        self._owners = np.repeat(np.arange(len(curves)), [curve.normals for curve in curves])
        ends = np.cumsum([curve.normals for curve in curves]).tolist()
        self._normals = [slice(end - curve.normals, end) for curve, end in zip(curves, ends, strict=True)]
        self._weights_from = TRAITS + len(self._owners)

    def start(self, size: int, random: Random) -> Array:
        normals = random.standard_normal((self._weights_from, size), dtype=np.float32)
        return np.vstack([normals, self._weights.start(size, random)])

    def samples(self, state: Array) -> Array:
        traits, normals, weights = self._split(state)
        return self._scaled(self._shapes(traits, normals), self._weights.samples(weights))

    def move(self, state: Array, likelihood: Likelihood, answering: AnswerModel, random: Random) -> Array:
        """An answer compares two criteria, so each criterion can move far while the others stay."""
        state = state.copy()
        traits, normals, weight_state = self._split(state)
        owners = self._values.owners[likelihood.rows[np.abs(likelihood.forms).argmax(axis=1)]]
        weights, gaps = self._weights.samples(weight_state), self._gaps(likelihood, traits, normals)
        known = likelihood.with_kinds_drawn(answering, gaps, weights, owners, random)
        for _ in range(SWEEPS_BEFORE):
            self._move_curves(state, gaps, weights, known, random)
        self._move_traits(state, gaps, weights, known, random)
        weight_state[:] = self._weights.move(
            weight_state, lambda tried: np.log(known.chance(gaps, tried)), np.unique(owners), random
        )
        for _ in range(SWEEPS_AFTER):
            self._move_curves(state, gaps, self._weights.samples(weight_state), known, random)
        return state

    def _move_curves(
        self, state: Array, gaps: Array, weights: Array, known: KnownKinds, random: Random
    ) -> None:
        """One criterion after another. Changes the state, and `gaps` with it."""
        traits, normals, _ = self._split(state)
        proposal = nudged(normals, self._owners, random)
        proposed_gaps = self._gaps(known.likelihood, traits, proposal)
        kept = np.ones(weights.shape, dtype=bool)
        thresholds = random.random(weights.shape, dtype=np.float32)
        for criterion in np.unique(known.owners).tolist():
            if self._curves[criterion].normals:
                own = np.flatnonzero(known.owners == criterion)
                threshold = thresholds[criterion] * known.chance(gaps, weights, about=criterion)
                own_gaps = gaps[own]
                gaps[own] = proposed_gaps[own]
                kept[criterion] = known.chance(gaps, weights, about=criterion) > threshold
                adopt(own_gaps, gaps[own], kept, known.owners[own])
                gaps[own] = own_gaps
        adopt(normals, proposal, kept, self._owners)

    def _move_traits(
        self, state: Array, gaps: Array, weights: Array, known: KnownKinds, random: Random
    ) -> None:
        traits, normals, _ = self._split(state)
        one_block = np.zeros(max(TRAITS, len(gaps)), dtype=np.int64)
        proposal = nudged(traits, one_block[:TRAITS], random)
        proposed_gaps = self._gaps(known.likelihood, proposal, normals)
        threshold = random.random(gaps.shape[1]) * known.chance(gaps, weights)
        kept = known.chance(proposed_gaps, weights)[None] > threshold
        adopt(traits, proposal, kept, one_block)
        adopt(gaps, proposed_gaps, kept, one_block)

    def _split(self, state: Array) -> tuple[Array, Array, Array]:
        return state[:TRAITS], state[TRAITS : self._weights_from], state[self._weights_from :]

    def _gaps(self, likelihood: Likelihood, traits: Array, normals: Array) -> Array:
        """For each unit of weight. Only the curves that were asked about are worked out."""
        person, owners = self._person(traits), self._values.owners[likelihood.rows]
        features = np.empty((len(owners), normals.shape[1]), np.float32)
        for criterion in set(owners.tolist()):
            own, first = owners == criterion, self._values.rows[criterion].start
            shape = self._shape(criterion, person, normals)
            features[own] = shape[likelihood.rows[own] - first]
        return likelihood.gaps_of(features)

    def _person(self, traits: Array) -> Traits:
        return Traits.of(traits, len(self._curves), self._unusual_above)

    def _shape(self, criterion: int, person: Traits, normals: Array) -> Array:
        curve = self._curves[criterion]
        worths = curve.worths(normals[self._normals[criterion]], person)
        return worths / curve.steps.swing(worths) if self._anchored else worths

    def _shapes(self, traits: Array, normals: Array) -> Array:
        """(rows, samples): the worth of each step, for each unit of its criterion's weight."""
        person = self._person(traits)
        shapes = np.empty((len(self._values.owners), traits.shape[1]), np.float32)
        for criterion, rows in enumerate(self._values.rows):
            shapes[rows] = self._shape(criterion, person, normals)
        return shapes

    def _scaled(self, shapes: Array, weights: Array) -> Array:
        for rows, weight in zip(self._values.rows, weights.astype(np.float32), strict=True):
            shapes[rows] *= weight
        shapes /= self._values.stakes(shapes) + np.float32(1e-30)
        return shapes
