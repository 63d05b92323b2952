"""A prior as its author writes it: means, deviations and correlations in the utilities' own units."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import Field

from weighup.beliefs.domains import DOMAINS
from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.priors import Prior
from weighup.errors import InputError, unknown
from weighup.files.cells import read_number
from weighup.files.criterion_section import read_covariance
from weighup.files.faults import Faults, Place, Section
from weighup.numerics import Array
from weighup.problem import Problem

FLAT = (0.5, 10.0)  # the mean and deviation of a plain normal that is nearly uniform on [0, 1]
UNIFORM = (0.5, 12**-0.5)  # the mean and deviation of the uniform distribution on [0, 1]
ROUNDING = 0.011  # three thirds written as 33%


class GroupSection(Section):
    share: Any = 1
    mean: dict[str, Any] = {}
    sd: dict[str, Any] = {}
    correlations: list[list[Any]] = []
    covariance: list[list[float]] | None = None


class PriorSection(GroupSection):
    skewed: bool = False
    broad: Any = 0
    groups: dict[str, Any] = Field({}, max_length=50)


def read_stated(problem: Problem, data: Any, elicit: Mapping[str, Any], faults: Faults) -> Prior | None:
    """A group inherits what it does not state from the prior's top level, and that from `elicit`."""
    names, ranges = problem.decision.model.names, problem.decision.model.ranges
    usual = {key: _stated_under(key, elicit) for key in ("mean", "sd")}
    if not names or (data is None and not usual["mean"] and not usual["sd"]):
        return None
    if not (top := faults.section(PriorSection, data, "prior")):
        return None
    groups: dict[Place, GroupSection | None] = {
        ("prior", "groups", name): faults.section(GroupSection, content, "prior", "groups", name)
        for name, content in top.groups.items()
    }
    shares, means, covariances = [], [], []
    for place, group in (groups or {("prior",): top}).items():
        with faults.at(*place):
            if group:
                stated = {key: usual[key] | getattr(top, key) | getattr(group, key) for key in usual}
                mean, covariance = _gaussian(problem, top, group, stated, [*names, *elicit])
                shares.append(read_number(group.share))
                means.append(mean)
                covariances.append(covariance)
    faults.raise_any()
    broad = read_number(top.broad)
    # The shares may be of everyone, or may leave out the broad part.
    gap = min(abs(sum(shares) - total) for total in (1, 1 - broad))
    if min(shares) <= 0 or not 0 <= broad < 1 or (len(shares) > 1 and gap > ROUNDING):
        raise InputError(
            "the groups' shares must be above 0 and sum to 1, and broad must be from 0 to below 1"
        )
    mixture = Gaussians(np.array(shares) / sum(shares), np.array(means), np.array(covariances))
    return Prior(problem.decision.model.ESTIMATES, names, ranges, top.skewed, mixture, broad)


def _stated_under(key: str, elicit: Mapping[str, Any]) -> dict[str, Any]:
    """For each utility that has this key."""
    return {
        name: value
        for name, section in elicit.items()
        for written, value in (section or {}).items()
        if written.lower() == key
    }


def _gaussian(
    problem: Problem,
    top: PriorSection,
    group: GroupSection,
    stated: Mapping[str, Mapping[str, Any]],
    known: list[str],
) -> tuple[Array, Array]:
    values = problem.decision.model
    names, domain = values.names, DOMAINS[values.ESTIMATES]
    index = {name: row for row, name in enumerate(names)}
    tied = [*top.correlations, *(group.correlations if group is not top else [])]
    for name in [*stated["mean"], *stated["sd"], *(name for entry in tied for name in entry[:-1])]:
        if name not in known:
            raise InputError(unknown(domain.NAMED, name, known))
    correlation = np.eye(len(known))
    deviations = dict(stated["sd"])
    if (covariance := group.covariance or top.covariance) is not None:
        listed = list(group.mean or top.mean or stated["mean"])
        matrix = read_covariance(covariance, len(listed))
        spread = np.sqrt(matrix.diagonal().clip(1e-300))
        deviations |= dict(zip(listed, spread.tolist(), strict=True))
        rows = [known.index(name) for name in listed]
        correlation[np.ix_(rows, rows)] = matrix / np.outer(spread, spread)
    for entry in tied:
        if len(entry) < 3:
            raise InputError("a correlation is two or more names and then a number, such as [A, B, 0.6]")
        rows = [known.index(name) for name in entry[:-1]]
        correlation[np.ix_(rows, rows)] = read_number(entry[-1])
    np.fill_diagonal(correlation, 1)
    correlation = correlation[: len(names), : len(names)]
    if np.count_nonzero(correlation) > len(names):
        checked = read_covariance(correlation.tolist(), len(names))
        correlation = 0.99999 * checked + 0.00001 * np.eye(len(names))  # a correlation of 1 has no inverse
    mean, deviation = (np.full(len(names), each) for each in (UNIFORM if top.skewed else FLAT))
    limits = domain.limits(values.ranges)
    for name, row in index.items():
        low, high = limits[:, row]
        if (name in stated["mean"]) != (name in deviations):
            raise InputError(f"{name!r} needs both a mean and an sd")
        if name in deviations:
            mean[row] = (read_number(stated["mean"][name]) - low) / (high - low)
            deviation[row] = read_number(deviations[name]) / (high - low)
            if not (0 <= mean[row] <= 1 and 1e-6 <= deviation[row] <= 100):
                raise InputError(f"{name!r} needs a mean from {low:g} to {high:g}, and an sd above 0")
            if top.skewed and deviation[row] ** 2 > 0.7 * mean[row] * (1 - mean[row]):
                raise InputError(f"the sd of {name!r} is too large for a mean so near the end of its range")
    domain.check_stated([name for name in names if name not in deviations], mean)
    if top.skewed:
        mean, deviation = domain.unbounded_moments(mean, deviation)
    return mean, correlation * np.outer(deviation, deviation)
