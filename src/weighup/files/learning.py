"""Finds the people to learn from, in a table of their values, in choice data or in saved interviews."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from weighup.beliefs.learning import Learned, Ratings, blank_prior, learn
from weighup.errors import InputError
from weighup.files.objects import as_numbers
from weighup.files.paths import checked_path
from weighup.files.sheets.choices import HoldsChoicesError
from weighup.files.sheets.frames import frame_grid
from weighup.files.sheets.grids import grid_of
from weighup.files.sheets.people import read_people
from weighup.files.sheets.sources import read_grids
from weighup.problem import Problem
from weighup.progress import StepProgress

MOST_BANDS = 30  # each gets a prior of its own; a column with more levels is not banded yet


def people_in(
    source: Any,
    problem: Problem,
    columns: Mapping[str, str],
    by: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Ratings:
    """From a file, a DataFrame or a (people, names) array."""
    if isinstance(source, str | os.PathLike):
        return read_people(read_grids(checked_path(source), sheet, encoding), problem, columns, by, decimal)
    if hasattr(source, "columns"):
        return read_people([frame_grid(source)], problem, columns, by, decimal)
    names, table = problem.decision.model.names, as_numbers("people", source)
    if table.shape[1:] != (len(names),):
        raise InputError(f"people has shape {table.shape}; expected (people, {len(names)})")
    return read_people([grid_of("people", [list(names), *table.tolist()])], problem, {}, by, None)


def learn_from(
    problem: Problem,
    source: Any,
    family: str,
    by: str | None,
    columns: Mapping[str, str],
    seed: int,
    progress: StepProgress,
    **sheet: Any,
) -> Learned:
    """A prior: from a table of people's values directly, or from their choices by a population's fit."""
    from weighup.files.populations import holds_interviews, panel_from
    from weighup.populations.account import fitted

    sources = source if isinstance(source, list | tuple) else [source]
    files = [each for each in sources if isinstance(each, str | os.PathLike)]
    if sources and len(files) < 2 and not any(map(holds_interviews, sources)):
        with suppress(HoldsChoicesError):
            people = people_in(files[0] if files else source, problem, columns, by, **sheet)
            blank = blank_prior(problem.decision.model, len(people.values))
            _check_bands(by, people.bands)
            return learn(blank, people, family, by, seed, progress)
    if family not in ("auto", "skewed"):
        raise InputError("answers and choices are fitted with the family 'skewed'")
    panel = panel_from(problem, sources, [by] if by else [], columns, **sheet)
    account = fitted(panel, None, None, seed, lambda doing, done: progress(f"{doing}, {done:.0%}"))
    return account.fit.prior(by)


def _check_bands(covariate: str | None, levels: Any) -> None:
    if covariate is not None and not 1 <= (count := len(set(levels.tolist()) - {""})) <= MOST_BANDS:
        raise InputError(f"{covariate!r} has {count} levels; expected 1 to {MOST_BANDS} bands")
