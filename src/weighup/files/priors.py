"""Priors: as an author states them in a problem file, and as `learn` saves them."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from weighup.beliefs.gaussians import Gaussians
from weighup.beliefs.priors import Prior, UsualCurve
from weighup.errors import InputError, unknown
from weighup.files.cells import NUMBER, PLAIN, read_number
from weighup.files.criterion_section import read_covariance
from weighup.files.faults import Faults, Place, Section
from weighup.files.outputs import Output, check_output
from weighup.files.stated_priors import read_stated
from weighup.files.storage import check_version, read_json, write_stored
from weighup.problem import HealthProblem, Problem

FORMAT, VERSION = "weighup prior", 2  # version 1 has no curves


class GaussiansSection(Section):
    shares: list[float] = Field(min_length=1)
    means: list[list[float]]
    covariances: list[list[list[float]]]


class CurveSection(Section):
    levels: list[float | str] = Field(min_length=2, max_length=1000)
    means: list[Annotated[float, Field(ge=0, le=1)]]
    deviations: list[Annotated[float, Field(ge=0, le=1)]]


class SavedPrior(Section):
    format: Literal["weighup prior"]
    version: int
    over: Literal["weights", "utilities"]
    names: list[str] = Field(min_length=1)
    ranges: list[tuple[float, float]]
    skewed: bool
    broad: float = Field(ge=0, lt=1)
    groups: Any
    covariate: str | None = None
    bands: dict[str, Any] = {}
    curves: dict[str, Any] = {}
    reading: Any = None  # what `learn --json` says about the problem's file


def prior_as_dict(prior: Prior) -> dict[str, Any]:
    def plain(groups: Gaussians) -> dict[str, Any]:
        return {name: getattr(groups, name).tolist() for name in ("shares", "means", "covariances")}

    return {
        "format": FORMAT,
        "version": VERSION,
        "over": prior.over,
        "names": list(prior.names),
        "ranges": prior.ranges.T.tolist(),
        "skewed": prior.skewed,
        "broad": prior.broad,
        "groups": plain(prior.groups),
        "covariate": prior.covariate,
        "bands": {level: plain(groups) for level, groups in prior.bands.items()},
        "curves": {
            name: {key: list(entries) for key, entries in curve._asdict().items()}
            for name, curve in prior.curves.items()
        },
    }


def save_prior(prior: Prior, name: str | Path, force: bool = False) -> None:
    path = check_output(name, Output.PRIOR, force)
    write_stored(path, json.dumps(prior_as_dict(prior), ensure_ascii=False) + "\n")


def open_prior(path: Path) -> Prior:
    return read_saved_prior(read_json(path, FORMAT, VERSION), Faults(str(path)), ())


def read_saved_prior(data: Any, faults: Faults, place: Place) -> Prior:
    file = faults.section(SavedPrior, data, *place)
    faults.raise_any()
    assert file
    count = len(file.names)
    found = {}
    if (
        len(file.ranges) != count
        or len(set(file.names)) != count
        or any(low == high for low, high in file.ranges)
    ):
        faults.add((*place, "ranges"), "expected two different ends for each name")
    parts: list[tuple[Place, Any]] = [(("bands", level), groups) for level, groups in file.bands.items()]
    for key, content in [(("groups",), file.groups), *parts]:
        with faults.at(*place, *key):
            if section := faults.section(GaussiansSection, content, *place, *key):
                found[key] = _gaussians(section, count)
    curves = _curves(file.curves, faults, (*place, "curves"))
    faults.raise_any()
    bands = {level: found["bands", level] for level in file.bands}
    names, ranges = tuple(file.names), np.array(file.ranges).T
    return Prior(
        file.over,
        names,
        ranges,
        file.skewed,
        found["groups",],
        file.broad,
        file.covariate,
        bands,
        curves=curves,
    )


def _gaussians(section: GaussiansSection, count: int) -> Gaussians:
    """Over `count` names. The groups may share one covariance."""
    shares = np.array(section.shares)
    means_fit = [len(row) for row in section.means] == [count] * len(shares)
    if not means_fit or len(section.covariances) not in (1, len(shares)):
        raise InputError(f"expected {count} means and a covariance for each of {len(shares)} groups")
    if shares.min() < 0 or abs(shares.sum() - 1) > 1e-6:
        raise InputError("the shares must be at least 0 and sum to 1")
    covariances = np.array([read_covariance(rows, count) for rows in section.covariances])
    if np.linalg.eigvalsh(covariances).min() <= 0:
        raise InputError("a covariance is not positive definite")
    return Gaussians(shares, np.array(section.means), covariances)


def _curves(data: Mapping[str, Any], faults: Faults, place: Place) -> dict[str, UsualCurve]:
    curves = {}
    for name, content in data.items():
        if curve := faults.section(CurveSection, content, *place, name):
            if not len(set(curve.levels)) == len(curve.levels) == len(curve.means) == len(curve.deviations):
                faults.add((*place, name), "expected different levels, and a mean and a deviation for each")
            curves[name] = UsualCurve(tuple(curve.levels), tuple(curve.means), tuple(curve.deviations))
    return curves


def with_own_prior(problem: Problem, faults: Faults) -> Problem:
    """Reads the prior in the problem's document, and checks that all that is `set` means something."""
    document = problem.document
    data = document.get("prior")
    prior = None
    with faults.at("prior"):
        if isinstance(data, dict) and "format" in data:
            check_version(data, FORMAT, VERSION)
            prior = read_saved_prior(data, faults, ("prior",))
        else:
            prior = read_stated(problem, data, _stated_moments(problem, data), faults)
    faults.raise_any()
    settable = list(document.get("parameters") or {})
    if prior and prior.covariate:
        settable.append(prior.covariate)
    utilities = document.get("elicit") or document.get("states") or {}
    for name in problem.parameters:
        if name not in settable:
            faults.add(("set", name), unknown("parameter", name, [*settable, *utilities]))
    with faults.at("prior"):
        problem = replace(problem, prior=prior and _fitted(prior, problem))
    faults.raise_any()
    return problem


def _stated_moments(problem: Problem, data: Any) -> Mapping[str, Any]:
    """Without a `prior` section, health states keep their own kind of prior, which takes these in itself."""
    if not isinstance(problem, HealthProblem):
        return problem.document.get("elicit") or {}
    moments = {} if data is None else problem.moments
    return {name: {"mean": mean} | ({"sd": sd} if sd else {}) for name, (mean, sd) in moments.items()}


def with_prior(problem: Problem, prior: Prior) -> Problem:
    """In place of its own, in its document too."""
    return replace(
        problem, prior=_fitted(prior, problem), document={**problem.document, "prior": prior_as_dict(prior)}
    )


def _fitted(prior: Prior, problem: Problem) -> Prior:
    if prior.covariate and prior.covariate in problem.parameters:
        prior = prior.given(band_of(problem.parameters[prior.covariate].value, prior.bands))
    model = problem.decision.model
    return prior.fitted_to(model.ESTIMATES, model.names, model.ranges)


def band_of(value: float | str, bands: Mapping[str, object]) -> str:
    """The band of that name, or the one that holds that number, such as `35 to 39` or `60 or younger`."""
    text = value if isinstance(value, str) else f"{value:g}"
    found = [band for band in bands if band.casefold() == text.strip().casefold()]
    if not found and PLAIN.fullmatch(text):
        found = [band for band in bands if _holds(band.lower(), read_number(text))]
    if len(found) != 1:
        raise InputError(unknown("band", text, bands))
    return found[0]


def _holds(band: str, number: float) -> bool:
    ends = [float(end) for end in re.findall(NUMBER.removeprefix("[-+]?"), band)]
    if len(ends) != 1:
        return len(ends) == 2 and ends[0] <= number <= ends[1]
    inclusive = bool(re.search(r"\b(or|and|up to)\b|[+=≤≥]", band))
    if re.search("young|under|less|below|up to|[<≤]", band):
        return number < ends[0] or (inclusive and number == ends[0])
    if re.search("old|over|more|above|[+>≥]", band):
        return number > ends[0] or (inclusive and number == ends[0])
    return number == ends[0]
