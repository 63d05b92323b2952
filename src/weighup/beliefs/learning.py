"""Fits a prior to a table of people."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from weighup.beliefs.curve_fitting import summarised
from weighup.beliefs.domains import DOMAINS
from weighup.beliefs.gaps import affordable, filled
from weighup.beliefs.gaussians import GappedRows, Gaussians, first_guess, fitted
from weighup.beliefs.priors import LevelRatings, Prior, UsualCurve
from weighup.errors import InputError, unknown
from weighup.numerics import Array, random_for
from weighup.progress import StepProgress
from weighup.values.base import ValueModel

FAMILIES = ("auto", "independent", "gaussian", "mixture", "skewed", "people")
FEWEST_PEOPLE = 5  # fewer say next to nothing about how people differ
MOST_GROUPS = 8  # each number of groups costs a fit in every fold
# Cross-validation in this many folds picks from the three lists that follow.
FOLDS = 4
SHRINKAGES = (1.0, 0.6, 0.25, 0.0)
BANDWIDTHS = (0.2, 0.35, 0.5, 0.7, 0.85)
BROAD_SHARES = np.array([0.0, 0.1, 0.15, 0.2, 0.3, 0.45])
# Groups fitted to so few people are too sure of themselves, so fits to resamples are averaged.
FEW_PEOPLE, RESAMPLES = 300, 6
MOST_KERNELS = 400  # people who are each a group, in the family "people"
BORROWED_PEOPLE = 20.0  # a band's prior leans on everyone else by this much
# More people than this change the fit little.
MOST_TO_CHOOSE, MOST_TO_FIT = 2_000, 100_000


@dataclass(frozen=True)
class Shape:
    """The form of a prior, which cross-validation picks."""

    skewed: bool
    groups: int = 1
    shrinkage: float = 1.0
    bandwidth: float | None = None  # if so, each person is a group


@dataclass(frozen=True, eq=False)
class Ratings:
    """What some people said of themselves."""

    values: Array  # (people, names), with NaN for a gap: utilities, or weights on any scale
    bands: Array | None = None  # each person's level of a covariate, as text
    curves: Mapping[str, LevelRatings] = field(default_factory=dict)  # by criterion
    notes: tuple[str, ...] = ()  # how the ratings of levels were understood

    def of(self, people: Array) -> "Ratings":
        curves = {name: LevelRatings(each.levels, each.heights[people]) for name, each in self.curves.items()}
        return Ratings(
            self.values[people], None if self.bands is None else self.bands[people], curves, self.notes
        )


@dataclass(frozen=True, eq=False)
class Learned:
    prior: Prior
    people: int
    shape: Shape
    notes: tuple[str, ...] = ()


def broad_share(people: int) -> float:
    """At least the chance that the next person is unlike all before."""
    return max(0.05, 2 / (people + 2))


def blank_prior(values: ValueModel, people: int) -> Prior:
    """What a fit starts from. Raises InputError if there is too little to learn from."""
    over, names, ranges = values.ESTIMATES, values.names, values.ranges
    if people < FEWEST_PEOPLE or len(names) < DOMAINS[over].FEWEST_NAMES:
        raise InputError(
            f"learning needs at least {FEWEST_PEOPLE} people and something that differs between them, "
            f"but there are {people} people and {len(names)} {over}"
        )
    standard = Gaussians(np.ones(1), np.zeros((1, len(names))), np.eye(len(names))[None])
    return Prior(over, names, ranges, True, standard, broad_share(people))


def learn(
    blank: Prior,
    ratings: Ratings,
    family: str = "auto",
    covariate: str | None = None,
    seed: int = 0,
    progress: StepProgress = lambda _: None,
) -> Learned:
    """`covariate` names what the ratings' bands are levels of."""
    if family not in FAMILIES:
        raise InputError(unknown("family", family, FAMILIES))
    people = ratings.values
    random = random_for(seed, 0, "learning")
    order = random.permutation(len(people))
    unit = DOMAINS[blank.over].from_ratings(people[order], blank.ranges, random)
    shape, broad = _best_shape(blank, unit[: affordable(unit, MOST_TO_CHOOSE)], family, seed, progress)
    progress("fitting")
    unit = unit[: affordable(unit, MOST_TO_FIT, 10)]
    blank = replace(blank, broad=broad)
    prior = _steadied(blank, unit, np.ones(len(unit)), shape, seed)
    if covariate and ratings.bands is not None:
        levels = ratings.bands[order][: len(unit)]
        bands = {}
        for level in sorted(set(ratings.bands.tolist()) - {""}):
            progress(f"fitting {level}")
            bands[level] = _steadied(blank, unit, _borrowing(levels == level), shape, seed).groups
        prior = replace(prior, covariate=covariate, bands=bands)
    return Learned(replace(prior, curves=_usual_curves(ratings)), len(people), shape, ratings.notes)


def _usual_curves(ratings: Ratings) -> dict[str, UsualCurve]:
    """Each from the people who rated all of its levels, if they are enough."""
    found = {}
    for name, (levels, heights) in ratings.curves.items():
        whole = heights[np.ptp(heights, axis=1) > 0]
        if len(whole) >= FEWEST_PEOPLE:
            found[name] = summarised(levels, whole.T)
    return found


def _borrowing(members: Array) -> Array:
    return np.asarray(np.where(members, 1.0, 0.0) + min(1.0, BORROWED_PEOPLE / len(members)))


def fitted_prior(blank: Prior, unit: Array, weights: Array, shape: Shape, seed: int) -> Prior:
    """From (people, names) unit values, of which `weights` says how much each person counts."""
    domain = DOMAINS[blank.over]
    values = domain.unbounded(unit) if shape.skewed else unit
    random = random_for(seed, shape.groups, "start")
    few = min(len(values), MOST_TO_CHOOSE)
    rows = GappedRows(values[:few])
    groups = fitted(
        first_guess(rows, np.ones(few), shape.groups, random), rows, np.ones(few), shape.shrinkage
    )
    if few < len(values) or np.ptp(weights):
        groups = fitted(groups, GappedRows(values), weights, shape.shrinkage, most_steps=8)
    if shape.bandwidth:
        kept = np.sort(np.argsort(-weights, kind="stable")[:MOST_KERNELS])
        # People are drawn towards the mean by as much as their kernels add, so the spread stays true.
        apart = filled(values[kept], groups, random) - groups.means
        centres = groups.means + np.sqrt(1 - shape.bandwidth**2) * apart
        groups = Gaussians(
            weights[kept] / weights[kept].sum(), centres, shape.bandwidth**2 * groups.covariances
        )
    elif not shape.skewed:
        groups = domain.before_the_cut(groups)
    return replace(blank, skewed=shape.skewed, groups=groups)


def _steadied(blank: Prior, unit: Array, weights: Array, shape: Shape, seed: int) -> Prior:
    """Groups fitted to few people are too sure of themselves, so this averages fits to resamples of them."""
    if not DOMAINS[blank.over].GROUPS_ARE_CHEAP or shape.groups == 1 or len(unit) > FEW_PEOPLE:
        return fitted_prior(blank, unit, weights, shape, seed)
    resamples = random_for(seed, 0, "resamples").integers(len(unit), size=(RESAMPLES, len(unit)))
    fits = [
        fitted_prior(blank, unit[rows], weights[rows], shape, seed + k).groups
        for k, rows in enumerate(resamples)
    ]
    groups = Gaussians.joined(fits)
    return replace(blank, skewed=shape.skewed, groups=replace(groups, shares=groups.shares / RESAMPLES))


def _best_shape(
    blank: Prior, unit: Array, family: str, seed: int, progress: StepProgress
) -> tuple[Shape, float]:
    """By cross-validation: the correlations' shrinkage, then more groups while they clearly help.

    Also the broad share that suits the shape best.
    """
    folds = np.arange(len(unit)) % FOLDS
    heights: dict[Shape, Array] = {}
    broad: dict[Shape, float] = {}

    def score(shape: Shape) -> float:
        if shape not in heights:
            progress(f"trying {shape.groups} {'skewed' if shape.skewed else 'plain'} groups")
            fits = (
                fitted_prior(blank, unit[folds != k], np.ones(np.sum(folds != k)), shape, seed)
                for k in range(FOLDS)
            )
            own = np.concatenate(
                [DOMAINS[blank.over].heights(fit, unit[folds == k]) for k, fit in enumerate(fits)]
            )
            shares = np.maximum(BROAD_SHARES, blank.broad)[:, None]
            mixed = np.logaddexp(own + np.log1p(-shares), np.log(shares))
            best = mixed.mean(axis=1).argmax()
            heights[shape], broad[shape] = mixed[best], float(shares[best, 0])
        return float(heights[shape].mean())

    def grown(skewed: bool) -> Shape:
        best = max((Shape(skewed, 1, shrinkage) for shrinkage in SHRINKAGES), key=score)
        if family in ("gaussian", "people"):
            return best
        for groups in range(2, 1 + min(MOST_GROUPS, len(unit) // 10)):
            if groups > best.groups + 2:
                break
            rival = max(
                (Shape(skewed, groups, shrinkage) for shrinkage in sorted({best.shrinkage, 1.0})), key=score
            )
            if score(rival) - score(best) > (heights[rival] - heights[best]).std() / np.sqrt(len(unit)):
                best = rival
        return best

    if family == "independent":
        return Shape(skewed=False), blank.broad
    scales = {"auto": (True, False), "skewed": (True,), "people": (True,)}.get(family, (False,))
    best = max(map(grown, scales), key=score)
    if family == "people":
        best = max((replace(best, bandwidth=width) for width in BANDWIDTHS), key=score)
    return best, broad[best]
