"""A fit, with all else that a report on it needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from weighup.errors import InputError
from weighup.populations.averages import PopulationEstimate
from weighup.populations.fit import Fit
from weighup.populations.fitting import fit_to
from weighup.populations.panel import Panel
from weighup.populations.stated_tradeoffs import StatedTradeoff
from weighup.populations.table_fit import TableFit
from weighup.populations.validation import Validation
from weighup.progress import FitProgress

USUAL_EFFORT = 1.0  # the unit of effort, which scales the length of the chain
# Of the effort, while a fit has not converged. A chain that needs more is stuck rather than slow.
DOUBLINGS = 4
MANY_ANSWERS, DOUBLINGS_FOR_MANY = 20_000, 3  # this keeps a large study's fit to minutes
RUNNING_ON = "not converged yet, so running on"

Shares = Mapping[str, Mapping[str, PopulationEstimate]]  # by group, and then by option


@dataclass(frozen=True, eq=False)
class Account:
    fit: Fit
    effort: float
    was_repeated: bool = False  # it ran on, because it had not converged at the usual effort
    has_stated_classes: bool = False
    is_validated: bool = False
    validation: Validation | None = None  # None too if nobody gave enough answers
    tradeoffs: tuple[StatedTradeoff, ...] = ()  # that the user stated
    added_shares: Shares = field(default_factory=dict)  # of profiles that the user added

    @property
    def table_fit(self) -> TableFit:
        """Raises InputError for a population's utilities."""
        if not isinstance(self.fit, TableFit):
            raise InputError(
                f"{self.fit.panel.problem.title!r} has utilities and no criteria, "
                "so it has no levels, trade-offs or profiles"
            )
        return self.fit


def fitted(
    panel: Panel, classes: int | None, effort: float | None, seed: int, progress: FitProgress
) -> Account:
    """With no effort, a fit that has not converged runs on, doubling its length up to a limit."""
    spent = USUAL_EFFORT if effort is None else effort
    fit = fit_to(panel, classes, spent, seed, progress)
    is_large = len(panel.tasks.answer) > MANY_ANSWERS
    most = effort or USUAL_EFFORT * 2 ** (DOUBLINGS_FOR_MANY if is_large else DOUBLINGS)
    while spent < most and not fit.convergence.has_converged:
        spent *= 2
        fit = replace(fit, posterior=fit.posterior.doubled(_running_on(progress, spent, most)))
    was_repeated = effort is None and spent > USUAL_EFFORT
    return Account(fit, spent, was_repeated, has_stated_classes=classes is not None)


def _running_on(progress: FitProgress, effort: float, most: float) -> FitProgress:
    doing = f"{RUNNING_ON} to an effort of {effort:g}, of at most {most:g}"
    return lambda _, done: progress(doing, done)
