"""Runs the chain, and keeps its draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from weighup.numerics import Array, Random
from weighup.populations.chain import PopulationChain
from weighup.populations.classes import ClassCount, candidates, chosen
from weighup.populations.hierarchy import Hierarchy
from weighup.populations.likelihood import PopulationLikelihood
from weighup.populations.model import Model
from weighup.progress import FitProgress

# Sweeps at an effort of 1: to tune the steps, to choose the number of classes, and to draw in all.
TUNING, CHOOSING, DRAWING = 160, 80, 600
CHOOSING_DRAWS = 20  # of those sweeps, that the classes are fitted to
MOST_DRAWS, FEWEST_DRAWS = 1000, 100  # that are kept; between these, memory decides
MOST_NUMBERS_KEPT = 30_000_000  # 120 MB


@dataclass(frozen=True, eq=False)
class Posterior:
    """Classes are numbered as the chain has them."""

    model: Model
    hierarchies: tuple[Hierarchy, ...]  # (draws,)
    personal: Array  # (draws, personal parameters, people)
    classes: Array  # (draws, people)
    candidates: tuple[ClassCount, ...]  # each number of classes that was tried
    run: "ChainRun"

    def doubled(self, progress: FitProgress) -> "Posterior":
        """With the chain run on for as long again. Only a run's latest posterior can be doubled."""
        self.run.double(progress)
        hierarchies, personal, classes = self.run.kept()
        return replace(self, hierarchies=hierarchies, personal=personal, classes=classes)

    def points(self, draw: int) -> Array:
        """(parameters, people)."""
        hierarchy = self.hierarchies[draw]
        points = np.repeat(hierarchy.mean.astype(np.float32)[:, None], self.personal.shape[2], axis=1)
        points[hierarchy.prior.personal] = self.personal[draw]
        return points

    def samples(self) -> Iterator[Array]:
        """Everyone's values in each draw, as the value model takes them."""
        for draw in range(len(self.hierarchies)):
            yield self.model.coding.samples(self.model.values_of(self.points(draw)))

    def newcomers(self, draw: int, covariates: Array, random: Random) -> Array:
        """(parameters, people): new people with these columns of the design."""
        hierarchy, people = self.hierarchies[draw], covariates.shape[1]
        classes = np.asarray(random.choice(len(hierarchy.shares), people, p=hierarchy.shares))
        normals = random.standard_normal((len(hierarchy.root), people), dtype=np.float32)
        return hierarchy.points(hierarchy.design(covariates, classes), normals)


def sampled(
    likelihood: PopulationLikelihood,
    design: Array,
    classes: int | None,
    effort: float,
    random: Random,
    progress: FitProgress,
) -> Posterior:
    """With no number of classes, the answers choose it."""
    tuning, choosing, drawing = (round(effort * sweeps) for sweeps in (TUNING, CHOOSING, DRAWING))
    run = ChainRun(PopulationChain(likelihood, design, random), drawing, tuning + drawing, progress)
    run.tune(tuning)
    run.draw(choosing)
    tried = candidates(_profiles(Posterior(likelihood.model, *run.kept(), (), run), design), classes)
    best = tried[-1] if classes else chosen(tried)
    if best.classes > 1:
        run.begin_again(best, tuning // 2)
    run.draw(drawing - choosing)
    return Posterior(likelihood.model, *run.kept(), tuple(tried), run)


def _profiles(posterior: Posterior, design: Array) -> Array:
    """(draws, figures, people): how each person's values differ from those usual for their covariates."""
    model, count = posterior.model, len(posterior.hierarchies)
    draws = np.unique(np.linspace(0, count - 1, CHOOSING_DRAWS).astype(int))
    profiles = np.array([model.coding.profiles(model.values_of(posterior.points(draw))) for draw in draws])
    regressors = np.vstack([np.ones(design.shape[1], np.float32), design])
    coefficients = np.linalg.lstsq(regressors.T, profiles.mean(axis=0).T, rcond=1e-5)[0]
    return np.asarray(profiles - coefficients.T @ regressors)


class ChainRun:
    """Sweeps a chain, tells of its progress, and keeps as many evenly spaced draws as memory allows."""

    def __init__(self, chain: PopulationChain, drawing: int, sweeps: int, progress: FitProgress) -> None:
        self._chain, self._progress = chain, progress
        self._done, self._sweeps = 0, sweeps
        shape = len(chain.hierarchy.root), len(chain.classes)
        draws = np.clip(MOST_NUMBERS_KEPT // np.prod(shape), FEWEST_DRAWS, MOST_DRAWS)
        self._thinning = math.ceil(drawing / draws)
        self._hierarchies: list[Hierarchy] = []
        self._personal = np.empty((drawing // self._thinning + 2, *shape), np.float32)
        self._classes = np.empty((len(self._personal), shape[1]), np.int8)

    def tune(self, sweeps: int) -> None:
        for sweep in range(sweeps):
            self._sweep("warming up", tuning=1 - sweep / sweeps)

    def draw(self, sweeps: int) -> None:
        chain = self._chain
        for sweep in range(sweeps):
            self._sweep("drawing", tuning=0.0)
            if sweep % self._thinning == 0:
                self._personal[len(self._hierarchies)] = chain.points[chain.hierarchy.prior.personal]
                self._classes[len(self._hierarchies)] = chain.classes
                self._hierarchies.append(chain.hierarchy)

    def begin_again(self, start: ClassCount, tuning: int) -> None:
        """With several classes."""
        self._chain.split(start.members)
        self._hierarchies.clear()
        self._sweeps += tuning
        self.tune(tuning)

    def double(self, progress: FitProgress) -> None:
        """Every second draw makes room for the new ones, which are twice as far apart."""
        count = len(self._hierarchies)
        staying = np.arange(count % 2, count, 2)
        self._hierarchies = [self._hierarchies[draw] for draw in staying]
        # These are copies, so that the earlier posterior keeps its draws.
        rows = np.resize(staying, len(self._personal))
        self._personal, self._classes = self._personal[rows], self._classes[rows]
        self._progress, self._done, self._sweeps = progress, 0, count * self._thinning
        self._thinning *= 2
        self.draw(self._sweeps)

    def kept(self) -> tuple[tuple[Hierarchy, ...], Array, Array]:
        count = len(self._hierarchies)
        return tuple(self._hierarchies), self._personal[:count], self._classes[:count]

    def _sweep(self, doing: str, tuning: float) -> None:
        self._progress(doing, self._done / self._sweeps)
        self._chain.sweep(tuning)
        self._done += 1
