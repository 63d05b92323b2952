"""What a population values. The model is imported where it is used, to keep start-up short."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from weighup.api.people import opened
from weighup.api.priors import Prior, described_prior
from weighup.api.problems import Problem, core_problem
from weighup.api.tradeoffs import EVERYONE, Tradeoff, of_group
from weighup.errors import InputError, unknown
from weighup.files.outputs import (
    Output,
    check_output,
    check_output_folder,
    make_output_folder,
    names_workbook,
    write_output,
)
from weighup.files.spreadsheet_output import as_csv
from weighup.files.workbook_output import as_workbook
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Shown
from weighup.progress import FitProgress
from weighup.values.criteria import Level

if TYPE_CHECKING:
    from weighup.populations.account import Account
    from weighup.populations.averages import PopulationEstimate
    from weighup.populations.fit import Fit

SHEET_KEYWORDS = ("sheet", "encoding", "decimal")


class FitWarning(UserWarning):
    """A fit has not converged, or something in the choices may make its figures wrong."""


def _silently(doing: str, done: float) -> None:
    pass


def _telling_of_delays() -> FitProgress:
    """A line for each time that a fit runs on, which the caller may not expect."""
    from weighup.populations.account import RUNNING_ON

    def tell(doing: str, done: float) -> None:
        if doing.startswith(RUNNING_ON) and not done:
            print(f"weighup: {doing}", file=sys.stderr)

    return tell


class Population(Shown):
    """Make one with `population`. An estimate has a `value`, and the `low` and `high` of its 95% interval."""

    def __init__(self, account: "Account") -> None:
        self._account = account

    @property
    def _fit(self) -> "Fit":
        return self._account.fit

    @property
    def warnings(self) -> list[str]:
        """What must be known before trusting any figure, with what to do."""
        from weighup.presentation.population.cautions import cautions

        return cautions(self._account)

    @property
    def groups(self) -> dict[str, float]:
        """How many people are in each: everyone, each large enough subgroup, and any classes."""
        from weighup.presentation.population import data

        return data.group_sizes(self._fit)

    def importances(self, group: str = EVERYONE) -> "dict[str, PopulationEstimate]":
        """Each criterion's mean share of a person's whole swing, over the levels studied."""
        return of_group(self._account.table_fit.estimates, group)

    def utilities(self, group: str = EVERYONE) -> "dict[str, PopulationEstimate]":
        """The mean of each unknown utility of a diagram or of health states."""
        if self._fit.ESTIMATES != "utilities":
            raise InputError(f"{self._fit.panel.problem.title!r} has criteria; ask for importances or worths")
        return of_group(self._fit.estimates, group)

    def worths(self, group: str = EVERYONE) -> "dict[str, dict[Level, PopulationEstimate]]":
        """By criterion and level: the mean worth above the criterion's first level."""
        return of_group(self._account.table_fit.level_worths, group)

    @property
    def classes(self) -> dict[str, Any]:
        """Those `found`, each with its share, profile and members; each number `tried`; and the `rule`."""
        from weighup.presentation.population import data

        return data.classes(self._account)

    @property
    def people(self) -> list[dict[str, Any]]:
        """Each one's estimates, class, and estimated share of answers at random."""
        from weighup.presentation.population import data

        return data.people(self._fit)

    @property
    def convergence(self) -> dict[str, Any]:
        """Whether it `has_converged`, and the figures that say so."""
        from weighup.presentation.population import data

        return data.convergence(self._account)

    def validation(self, progress: FitProgress = _silently) -> dict[str, Any] | None:
        """How well held-out answers are predicted, or None if too few were given.

        The first call fits again. After it, the page and the tables have these figures too.
        """
        from weighup.presentation.population import data

        if not self._account.is_validated:
            self._account = replace(
                self._account, is_validated=True, validation=self._fit.validation(progress)
            )
        return data.validation(self._account.validation)

    def shares(
        self, profiles: Any = None, *, group: str = EVERYONE, with_options: bool = False
    ) -> "dict[str, PopulationEstimate]":
        """The share who would prefer each of the problem's options, or each of these profiles.

        Profiles come in a mapping, a file or a DataFrame. `with_options` lets the problem's compete too.
        """
        from weighup.files.profiles import shares_of

        if profiles is not None:
            return dict(of_group(shares_of(self._account.table_fit, profiles, with_options), group))
        if not self._fit.option_shares:
            raise InputError(f"{self._fit.panel.problem.title!r} has no options; give profiles")
        return of_group(self._fit.option_shares, group)

    def max_acceptable_risk(self, risk: str, change: Mapping[str, Any], *, start: Any = None) -> Tradeoff:
        """The highest risk worth bearing for a change, which maps criteria to their (before, after).

        The risk starts from its best level, unless `start` gives another.
        """
        return self._tradeoff("RISK", risk, change, start)

    def min_required_benefit(self, benefit: str, change: Mapping[str, Any], *, start: Any = None) -> Tradeoff:
        """The least benefit that makes up for a change for the worse. It starts from its worst level."""
        return self._tradeoff("BENEFIT", benefit, change, start)

    def willingness_to_pay(self, cost: str, change: Mapping[str, Any], *, start: Any = None) -> Tradeoff:
        """The highest cost worth paying for a change. It starts from its best level."""
        return self._tradeoff("MONEY", cost, change, start)

    def _tradeoff(self, measure: str, name: str, change: Mapping[str, Any], start: Any) -> Tradeoff:
        from weighup.files.changes import read_tradeoff
        from weighup.populations.stated_tradeoffs import TradeoffMeasure

        stated = read_tradeoff(self._account.table_fit, TradeoffMeasure[measure], name, change, start)
        return Tradeoff(self._account, stated)

    def including(
        self, *tradeoffs: Tradeoff, profiles: Any = None, with_options: bool = False
    ) -> "Population":
        """The same population, whose page and tables also have these trade-offs and profiles."""
        from weighup.files.profiles import shares_of

        if not all(isinstance(each, Tradeoff) and each._account.fit is self._fit for each in tradeoffs):
            raise InputError("including takes trade-offs of this population, and profiles by keyword")
        stated = (*self._account.tradeoffs, *(each._core for each in tradeoffs))
        account = replace(self._account, tradeoffs=stated)
        if profiles is not None:
            account = replace(account, added_shares=shares_of(account.table_fit, profiles, with_options))
        return Population(account)

    def predict(self, choices: Any, *, columns: Mapping[str, str] | None = None, **sheet: Any) -> Array:
        """The chance of each row of choice data, given that person's earlier choices if they made any."""
        from weighup.files.choice_data.reader import read_experiment
        from weighup.populations.fitting import ExperimentPanel, predicted

        _check_keywords(sheet, ["columns"])
        panel = self._fit.panel
        if not isinstance(panel, ExperimentPanel):
            raise InputError("predict needs a population that was fitted to choice data")
        later = read_experiment(choices, (), columns=columns, fitted=panel.experiment, **sheet)
        return later.in_file_order(predicted(self._fit, panel.layout, later))

    def prior(self, by: str | None = None) -> Prior:
        """For the next person's interview. `by` names a covariate whose levels get priors of their own."""
        panel = self._fit.panel
        return described_prior(self._fit.prior(by), panel.problem, panel.values.criteria, self._fit.seed)

    def to_dict(self) -> dict[str, Any]:
        """Every figure as plain data, with any `warnings` first."""
        from weighup.presentation.population import data

        return data.as_dict(self._account)

    def tables(self) -> dict[str, list[dict[str, Any]]]:
        """Every figure in flat tables, each a list of rows."""
        from weighup.presentation.population.tables import tables

        return tables(self._account)

    def to_frames(self) -> dict[str, Any]:
        """The same tables as pandas DataFrames."""
        import pandas

        return {name: pandas.DataFrame(rows) for name, rows in self.tables().items()}

    def save_tables(self, path: str | Path, *, force: bool = False) -> None:
        """As one new workbook if the name ends in .xlsx, and otherwise as CSV files in that folder."""
        place = check_tables_output(path, force)
        if names_workbook(place):
            write_output(place, as_workbook(self.tables()), None, force)
            return
        make_output_folder(place)
        for name, rows in self.tables().items():
            text = as_csv(list(rows[0]), (list(row.values()) for row in rows))
            write_output(place / f"{name}.csv", text, Output.REPORT_TABLE, force)

    def save(self, path: str | Path, *, validate: bool = True, force: bool = False) -> None:
        """One page that needs nothing from elsewhere. Unless forced, it replaces only a report."""
        from weighup.presentation.population.page import page_html

        check_output(path, Output.REPORT, force)
        if validate:
            self.validation()
        write_output(path, page_html(self._account), Output.REPORT, force)

    def blocks(self) -> list[Block]:
        from weighup.presentation.population.page import text_blocks

        return text_blocks(self._account)

    def _repr_html_(self) -> str:
        from weighup.presentation.html import part
        from weighup.presentation.population import cautions, page

        blocks = [*cautions.caution_blocks(self._account), *page.page_blocks(self._account)]
        return str(part("notebook", part("blocks", blocks)))


def check_tables_output(path: str | Path, force: bool) -> Path:
    """Raises InputError unless a population's tables may be saved there."""
    from weighup.presentation.population.tables import NAMES

    if names_workbook(path):
        return check_output(path, None, force)
    folder = check_output_folder(path)
    for file in filter(Path.exists, (folder / f"{name}.csv" for name in NAMES)):
        check_output(file, Output.REPORT_TABLE, force)
    return folder


def _check_keywords(sheet: Mapping[str, Any], others: Sequence[str]) -> None:
    if strange := [name for name in sheet if name not in SHEET_KEYWORDS]:
        raise InputError(unknown("keyword", strange[0], [*others, *SHEET_KEYWORDS]))


def population(
    problem: Problem | str | Path,
    data: Any,
    *,
    by: str | Sequence[str] | None = (),
    classes: int | None = None,
    effort: float | Literal["auto"] = "auto",
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    progress: FitProgress | None = None,
    **sheet: Any,
) -> Population:
    """Fits a population to choice data, to interviews or to a study's database.

    `by` names covariates, beside a study's own. With no number of `classes`, the answers choose it.
    `effort` multiplies the length of the chain; "auto" is 1, doubled until it converges or reaches 16.
    With no `progress`, each doubling prints a line to standard error.
    """
    from weighup.files.populations import panel_from
    from weighup.populations.account import fitted

    _check_keywords(sheet, ["by", "classes", "effort", "columns", "seed", "progress"])
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"seed is {seed!r}; expected a whole number, 0 or more")
    subject = core_problem(problem)
    people = opened(data)
    if isinstance(by, str):
        by = [by]
    covariates = dict.fromkeys([*(by or ()), *people.covariates])
    panel = panel_from(subject, people.sources, list(covariates), columns or {}, **sheet)
    del people  # a large study's records take more memory than its fit
    progress = progress or _telling_of_delays()
    made = Population(fitted(panel, classes, None if effort == "auto" else effort, int(seed), progress))
    for caution in made.warnings:
        warnings.warn(caution, FitWarning, stacklevel=2)
    return made
