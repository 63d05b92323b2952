"""A fitted population, and the figures that it gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import ClassVar, NamedTuple

import numpy as np

from weighup.beliefs.learning import FEWEST_PEOPLE, Learned
from weighup.beliefs.priors import UsualCurve
from weighup.errors import InputError
from weighup.numerics import Array, random_for
from weighup.populations.averages import Bootstrap, PopulationEstimate, Subgroup
from weighup.populations.classes import MOST_CLASSES
from weighup.populations.convergence import Convergence, convergence_of
from weighup.populations.likelihood import PopulationLikelihood
from weighup.populations.model import Model
from weighup.populations.panel import Panel
from weighup.populations.posterior import Posterior, sampled
from weighup.populations.priors import learned_prior
from weighup.populations.validation import Validation, validated
from weighup.progress import FitProgress

EVERYONE = "Everyone"
FEWEST_IN_A_GROUP = 10  # a smaller one's figures would be mostly the others', and could tell on its members
NOT_CONVERGED = (
    "The fit has not converged, so this prior is rough. `weighup population` can fit for longer, with "
    "--effort, and save the prior."
)
LEAST_EFFORT, MOST_EFFORT = 0.2, 100.0  # less leaves too few draws to judge by; more is taken for a slip
MOST_PARAMETERS = 150  # that differ between people; their correlations take time by the cube of this


class FittedPerson(NamedTuple):
    name: str
    answers: int
    lapse: float  # the estimated share of their answers that are at random
    classes: tuple[float, ...]  # the chance of being in each
    estimates: dict[str, float]  # their importances or utilities


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """Figures come by group, and then by name."""

    ESTIMATES: ClassVar[str]  # what `estimates` holds

    panel: Panel
    posterior: Posterior
    seed: int

    @abstractmethod
    def _figures(self, samples: Array) -> Array:
        """(figures, people): one for each of the value model's names, and then any others."""

    @abstractmethod
    def _wins(self) -> tuple[Sequence[str], Iterator[Array]]:
        """The problem's options, and each draw's (options, people) wins."""

    def _curves(self, samples: Array) -> dict[str, UsualCurve]:
        """What a prior should say of these people's curves, if they have any."""
        return {}

    @cached_property
    def groups(self) -> tuple[Subgroup, ...]:
        """Everyone, each large enough level of each covariate, and each class if there are several.

        A group that has flagged people is followed by the same without them.
        """
        panel, shape = self.panel, self.posterior.classes.shape
        whole = [Subgroup(EVERYONE, np.ones(shape[1], dtype=bool))]
        for covariate in panel.covariates:
            levels = zip(covariate.levels, covariate.members(panel.texts[covariate.name]), strict=True)
            whole += [
                Subgroup(f"{covariate.name}: {level}", members, covariate.name) for level, members in levels
            ]
        groups = []
        for group in whole:
            groups.append(group)
            if (group.members & panel.is_flagged).any():
                groups.append(Subgroup(f"{group.name}, without flagged", group.members & ~panel.is_flagged))
        large = [each for each in groups if each.name == EVERYONE or each.members.sum() >= FEWEST_IN_A_GROUP]
        large = [each._replace(members=np.broadcast_to(each.members, shape)) for each in large]
        return (*large, *self.classes) if len(self.classes) > 1 else tuple(large)

    @cached_property
    def classes(self) -> tuple[Subgroup, ...]:
        """From the largest to the smallest."""
        classes = self.posterior.classes
        counts = np.bincount(classes.ravel(), minlength=len(self.posterior.hierarchies[0].shares))
        by_size = [number for number in np.argsort(-counts, kind="stable") if counts[number]]
        return tuple(Subgroup(f"Class {rank + 1}", classes == number) for rank, number in enumerate(by_size))

    @cached_property
    def class_shares(self) -> dict[str, PopulationEstimate]:
        if len(self.classes) == 1:
            return {self.classes[0].name: PopulationEstimate(1.0, 1.0, 1.0)}
        members = np.stack([each.members for each in self.classes], axis=1)
        shares = self._bootstrap.shares(members, self.groups[:1])[0]
        return {each.name: share for each, share in zip(self.classes, shares, strict=True)}

    @property
    def estimates(self) -> dict[str, dict[str, PopulationEstimate]]:
        """The mean of each importance or utility."""
        names = self.panel.values.names
        return {
            group: dict(zip(names, means[: len(names)], strict=True)) for group, means in self._means.items()
        }

    @cached_property
    def option_shares(self) -> dict[str, dict[str, PopulationEstimate]]:
        """The share of people that each of the problem's options fits best."""
        return self._shares(*self._wins())

    @cached_property
    def people(self) -> list[FittedPerson]:
        posterior, names = self.posterior, self.panel.values.names
        draws = range(len(posterior.hierarchies))
        lapses = np.mean([posterior.model.lapses(posterior.points(draw)) for draw in draws], axis=0)
        classes = np.array([each.members.mean(axis=0) for each in self.classes]).T
        totals = reduce(np.add, (self._figures(each)[: len(names)] for each in posterior.samples()))
        means = totals.T / len(draws)
        rows = zip(
            self.panel.people, self.panel.tasks.counts.tolist(), lapses.tolist(), classes, means, strict=True
        )
        return [
            FittedPerson(
                name, answers, lapse, tuple(chances.tolist()), dict(zip(names, own.tolist(), strict=True))
            )
            for name, answers, lapse, chances, own in rows
        ]

    @cached_property
    def convergence(self) -> Convergence:
        """Of the draws behind the intervals of everyone's importances or utilities, and of classes' sizes."""
        names = self.panel.values.names
        classes = self.classes if len(self.classes) > 1 else ()
        figures = (
            np.vstack([self._figures(samples)[: len(names)], *(each.members[draw] for each in classes)])
            for draw, samples in enumerate(self.posterior.samples())
        )
        labels = [*names, *(f"the size of {each.name.lower()}" for each in classes)]
        return convergence_of(labels, self._bootstrap.draws(figures))

    @cached_property
    def agreement(self) -> float:
        """The share of all answers that the average person would most likely have given."""
        posterior, tasks = self.posterior, self.panel.tasks
        draws = range(len(posterior.hierarchies))
        average = np.mean([posterior.points(draw).mean(axis=1) for draw in draws], axis=0)
        everyone = np.repeat(average[:, None], len(tasks.counts), axis=1)
        chances = PopulationLikelihood(posterior.model, tasks).chances(everyone)
        return float(np.mean(chances.argmax(axis=0) == tasks.answer))

    def validation(self, progress: FitProgress) -> Validation | None:
        """It takes as long as a fit of up to 1,000 people."""
        return validated(self.panel, self.posterior, random_for(self.seed, 0, "validation"), progress)

    def prior(self, by: str | None = None) -> Learned:
        """`by` names a covariate whose levels get priors of their own."""
        learned = learned_prior(
            self.panel, self.posterior, by, random_for(self.seed, 0, "prior"), self._curves
        )
        if self.convergence.has_converged:
            return learned
        return replace(learned, notes=(*learned.notes, NOT_CONVERGED))

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        draws, people = self.posterior.classes.shape
        return Bootstrap(draws, people, random_for(self.seed, 0, "bootstrap"))

    @cached_property
    def _means(self) -> Mapping[str, list[PopulationEstimate]]:
        means = self._bootstrap.means(map(self._figures, self.posterior.samples()), self.groups)
        return {group.name: each for group, each in zip(self.groups, means, strict=True)}

    def _shares(
        self, names: Sequence[str], wins: Iterator[Array]
    ) -> dict[str, dict[str, PopulationEstimate]]:
        if not names:
            return {}
        shares = self._bootstrap.shares(wins, self.groups)
        return {
            group.name: dict(zip(names, each, strict=True))
            for group, each in zip(self.groups, shares, strict=True)
        }


def check_effort(effort: float) -> None:
    if not (isinstance(effort, int | float) and LEAST_EFFORT <= effort <= MOST_EFFORT):
        raise InputError(f"effort is {effort!r}; expected a number from {LEAST_EFFORT:g} to {MOST_EFFORT:g}")


def posterior_of(
    panel: Panel, classes: int | None, effort: float, seed: int, progress: FitProgress
) -> Posterior:
    """Checks what it is given, and runs the chain."""
    people = len(panel.people)
    model = Model.of(panel.coding, panel.tasks)
    if people < FEWEST_PEOPLE:
        too_few = (
            f"a population needs at least {FEWEST_PEOPLE} people, but only {people} have answers that apply"
        )
        raise InputError("\n".join([too_few, *panel.notes]))
    most_classes = min(MOST_CLASSES, people // FEWEST_PEOPLE)
    if classes is not None and not (isinstance(classes, int) and 1 <= classes <= most_classes):
        raise InputError(
            f"classes is {classes!r}; for {people:,} people, expected a whole number from 1 to {most_classes}"
        )
    check_effort(effort)
    if (personal := sum(each.spread > 0 for each in model.parameters)) > MOST_PARAMETERS:
        raise InputError(
            f"each person would have {personal} parameters, and the limit is {MOST_PARAMETERS}; "
            "use fewer criteria, labels or utilities"
        )
    from threadpoolctl import threadpool_limits

    # The matrices are too small to gain from threads, and the draws must not depend on how many there are.
    with threadpool_limits(1):
        random = random_for(seed, 0, "population")
        return sampled(
            PopulationLikelihood(model, panel.tasks),
            panel.design,
            classes,
            effort * panel.usual_effort,
            random,
            progress,
        )
