"""Fits a prior to a table of people."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from weighup.beliefs.gaussians import Gaussians, Rows, cut_normal, first_guess, fitted, log_sum
from weighup.beliefs.priors import Prior
from weighup.errors import InputError, unknown
from weighup.numerics import Array, Random, random_for

FAMILIES = ("auto", "independent", "gaussian", "mixture", "skewed", "people")
FEWEST_PEOPLE = 5
MOST_GROUPS = 8
FOLDS = 4
SHRINKAGES = (1.0, 0.6, 0.25, 0.0)
BANDWIDTHS = (0.2, 0.35, 0.5, 0.7, 0.85)
BROAD_SHARES = np.array([0.0, 0.1, 0.15, 0.2, 0.3, 0.45])
FEW_PEOPLE, RESAMPLES = 300, 6
MOST_KERNELS = 400
BORROWED_PEOPLE = 20.0  # a band's prior leans on everyone else by this much
# More people than this change the fit little, and rows with their own pattern of gaps cost far more.
MOST_TO_CHOOSE, MOST_TO_FIT, PATTERN_WORK = 2_000, 100_000, 200_000

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Shape:
    skewed: bool
    groups: int = 1
    shrinkage: float = 1.0
    bandwidth: float | None = None  # if so, each person is a group


@dataclass(frozen=True, eq=False)
class Learned:
    prior: Prior
    people: int
    shape: Shape


def broad_share(people: int) -> float:
    """At least the chance that the next person is unlike all before."""
    return max(0.05, 2 / (people + 2))


def blank_prior(over: str, names: tuple[str, ...], ranges: Array, people: int) -> Prior:
    if people < FEWEST_PEOPLE or len(names) < (2 if over == "weights" else 1):
        raise InputError(
            f"learning needs at least {FEWEST_PEOPLE} people and something that differs between them, "
            f"but there are {people} people and {len(names)} {over}"
        )
    standard = Gaussians(np.ones(1), np.zeros((1, len(names))), np.eye(len(names))[None])
    return Prior(over, names, ranges, True, standard, broad_share(people))


def learn(
    blank: Prior,
    people: Array,
    family: str = "auto",
    covariate: tuple[str, Array] | None = None,
    seed: int = 0,
    progress: Progress = lambda _: None,
) -> Learned:
    """`people` is (people, names) with NaN for gaps: utilities, or weights on any scale."""
    if family not in FAMILIES:
        raise InputError(unknown("family", family, FAMILIES))
    random = random_for(seed, 0, "learning")
    order = random.permutation(len(people))
    unit = (
        _as_weights(people[order], random)
        if blank.over == "weights"
        else _as_unit(people[order], blank, random)
    )
    shape, broad = _best_shape(blank, unit[: _affordable(unit, MOST_TO_CHOOSE)], family, seed, progress)
    progress("fitting")
    unit = unit[: _affordable(unit, MOST_TO_FIT, 10)]
    blank = replace(blank, broad=broad)
    prior = _steadied(blank, unit, np.ones(len(unit)), shape, seed)
    if covariate:
        levels, bands = covariate[1][order][: len(unit)], {}
        for level in sorted(set(covariate[1].tolist()) - {""}):
            progress(f"fitting {level}")
            bands[level] = _steadied(blank, unit, borrowing(levels == level), shape, seed).groups
        prior = replace(prior, covariate=covariate[0], bands=bands)
    return Learned(prior, len(people), shape)


def borrowing(members: Array) -> Array:
    return np.asarray(members + min(1.0, BORROWED_PEOPLE / len(members)))


def _affordable(unit: Array, most: int, allowance: int = 1) -> int:
    firsts = np.sort(np.unique(np.packbits(np.isnan(unit[:most]), axis=1), axis=0, return_index=True)[1])
    patterns = max(100, allowance * PATTERN_WORK // unit.shape[1] ** 2)
    return int(firsts[patterns]) if len(firsts) > patterns else most


def _grain(values: Array) -> float:
    """About how finely people answered. A 0 or a 1 stands for anything that close to it."""
    steps = np.diff(np.unique(values[~np.isnan(values)]))
    return float(np.clip(np.median(steps) if len(steps) else 0.01, 1e-4, 0.05))


def _as_unit(people: Array, blank: Prior, random: Random) -> Array:
    unit = (people - blank.ranges[0]) / np.diff(blank.ranges, axis=0)
    inside = _grain(unit) * random.uniform(0.05, 1, unit.shape)
    return np.asarray(np.where(unit <= 0, inside, np.where(unit >= 1, 1 - inside, unit)))


def _as_weights(people: Array, random: Random) -> Array:
    people = people / np.nanmax(people, axis=1, keepdims=True)
    logs = np.log(
        np.where(people == 0, max(_grain(people), 0.01) * random.uniform(0.2, 1.5, people.shape), people)
    )
    if np.isnan(logs).any():
        # A row with gaps tells only its ratios. A wide random offset hides its own scale from the fit.
        logs += random.normal(0, 10, (len(logs), 1)) - np.nanmean(logs, axis=1, keepdims=True)
        sample = Rows(logs[: _affordable(logs, MOST_TO_CHOOSE, 10)])
        start = Gaussians(np.ones(1), np.zeros((1, logs.shape[1])), np.eye(logs.shape[1])[None] + 100)
        counts = np.full(len(sample.values), 1e4)  # so that the offset does not leak in through the floor
        logs = _filled(logs, fitted(start, sample, counts, 0.0), random)
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _filled(values: Array, single: Gaussians, random: Random) -> Array:
    """Each gap drawn from one Gaussian, given the rest of its row."""
    values, gappy = values.copy(), np.flatnonzero(np.isnan(values).any(axis=1))
    for rows in np.array_split(gappy, 1 + len(gappy) * values.shape[1] ** 2 // 2**22) if len(gappy) else ():
        free = single.draw(np.zeros(len(rows), dtype=int), random).T
        pulls = Rows(values[rows] - free).conditioned(np.zeros(values.shape[1]), single.covariances[0])[1]
        values[rows] = free + pulls @ single.covariances[0]
    return values


def variables(unit: Array, over: str, skewed: bool) -> Array:
    """(people, names) as the Gaussians see them."""
    if not skewed:
        return unit
    logs = np.log(unit)
    return np.asarray(logs - (logs.mean(axis=1, keepdims=True) if over == "weights" else np.log1p(-unit)))


def _fit(blank: Prior, unit: Array, weights: Array, shape: Shape, seed: int) -> Prior:
    values, random = variables(unit, blank.over, shape.skewed), random_for(seed, shape.groups, "start")
    few = min(len(values), MOST_TO_CHOOSE)
    rows = Rows(values[:few])
    groups = fitted(
        first_guess(rows, np.ones(few), shape.groups, random), rows, np.ones(few), shape.shrinkage
    )
    if few < len(values) or np.ptp(weights):
        groups = fitted(groups, Rows(values), weights, shape.shrinkage, most_steps=8)
    if shape.bandwidth:
        kept = np.sort(np.argsort(-weights, kind="stable")[:MOST_KERNELS])
        # People are drawn towards the mean by as much as their kernels add, so the spread stays true.
        centres = groups.means + np.sqrt(1 - shape.bandwidth**2) * (
            _filled(values[kept], groups, random) - groups.means
        )
        groups = Gaussians(
            weights[kept] / weights[kept].sum(), centres, shape.bandwidth**2 * groups.covariances
        )
    elif not shape.skewed and blank.over == "utilities":
        groups = replace(groups, means=uncut_means(groups.means, _deviations(groups)))
    return replace(blank, skewed=shape.skewed, groups=groups)


def _steadied(blank: Prior, unit: Array, weights: Array, shape: Shape, seed: int) -> Prior:
    """Groups fitted to few people are too sure of themselves, so this averages fits to resamples of them.

    Only for weights: every group of a prior over utilities slows each step of an interview.
    """
    if blank.over != "weights" or shape.groups == 1 or len(unit) > FEW_PEOPLE:
        return _fit(blank, unit, weights, shape, seed)
    resamples = random_for(seed, 0, "resamples").integers(len(unit), size=(RESAMPLES, len(unit)))
    fits = [
        _fit(blank, unit[rows], weights[rows], shape, seed + k).groups for k, rows in enumerate(resamples)
    ]
    shares, means, covariances = (
        np.concatenate([getattr(fit, part) for fit in fits]) for part in ("shares", "means", "covariances")
    )
    return replace(blank, skewed=shape.skewed, groups=Gaussians(shares / RESAMPLES, means, covariances))


def _deviations(groups: Gaussians) -> Array:
    return np.asarray(np.sqrt(groups.covariances.diagonal(axis1=1, axis2=2)))


def uncut_means(means: Array, deviations: Array) -> Array:
    """Where to centre normals so that, once cut to [0, 1], they have nearly these means."""
    centres = means
    for _ in range(20):
        centres = np.clip(
            centres + means - cut_normal(centres, deviations, 0, 1)[1], -deviations, 1 + deviations
        )
    return centres


def _heights(prior: Prior, unit: Array) -> Array:
    """Each person's log density under the groups, relative to the uniform, so that families compare."""
    if prior.over == "weights":
        return replace(prior, broad=0.0).log_density_of_weights(unit.T)
    rows, groups = Rows(variables(unit, prior.over, prior.skewed)), prior.groups
    logs = rows.log_densities(groups)
    if prior.skewed:
        logs -= np.nansum(np.log(unit * (1 - unit)), axis=1)
    else:
        logs -= np.log(cut_normal(groups.means, _deviations(groups), 0, 1)[0]) @ rows.seen.T
    return log_sum(logs)


def _best_shape(blank: Prior, unit: Array, family: str, seed: int, progress: Progress) -> tuple[Shape, float]:
    """By cross-validation: the correlations' shrinkage, then more groups while they clearly help.

    Also the broad share that suits the shape best.
    """
    folds, heights = np.arange(len(unit)) % FOLDS, dict[Shape, Array]()
    broad: dict[Shape, float] = {}

    def score(shape: Shape) -> float:
        if shape not in heights:
            progress(f"trying {shape.groups} {'skewed' if shape.skewed else 'plain'} groups")
            fits = (
                _fit(blank, unit[folds != k], np.ones(np.sum(folds != k)), shape, seed) for k in range(FOLDS)
            )
            own = np.concatenate([_heights(fit, unit[folds == k]) for k, fit in enumerate(fits)])
            shares = np.maximum(BROAD_SHARES, blank.broad)[:, None]
            mixed = np.logaddexp(own + np.log1p(-shares), np.log(shares))
            best = mixed.mean(axis=1).argmax()
            heights[shape], broad[shape] = mixed[best], float(shares[best, 0])
        return float(heights[shape].mean())

    def grown(skewed: bool) -> Shape:
        best = max((Shape(skewed, 1, shrinkage) for shrinkage in SHRINKAGES), key=score)
        for groups in (
            range(2, 1 + min(MOST_GROUPS, len(unit) // 10)) if family not in ("gaussian", "people") else ()
        ):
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
