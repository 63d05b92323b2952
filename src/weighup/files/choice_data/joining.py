"""Several experiments on the same criteria, as one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from weighup.errors import InputError, listed
from weighup.files.choice_data.columns import folded_name
from weighup.files.choice_data.levels import spanning
from weighup.files.limits import MOST_RESPONDENTS
from weighup.numerics import Array
from weighup.populations.experiment import ABSENT, Experiment
from weighup.values.criteria import Criterion

MOST_STRETCH = 20  # times that one file's levels may exceed another's; further, their units differ


def joined(experiments: Sequence[Experiment]) -> Experiment:
    """The people of each in turn. Many files number theirs from 1, so a shared id is two people."""
    if not experiments:
        raise InputError("expected at least one file of choices")
    if len(experiments) == 1:
        return experiments[0]
    _check_fit(experiments)
    people, notes = _people(experiments)
    names: dict[str, str] = {}
    for each in experiments:
        for name in each.options:
            names.setdefault(folded_name(name), name)
    places = {key: place for place, key in enumerate(names)}
    width = max(each.option.shape[1] for each in experiments)

    def stacked(arrays: Sequence[Array], filler: float) -> Array:
        padded = []
        for array in arrays:
            padded.append(np.full((len(array), width, *array.shape[2:]), filler, dtype=array.dtype))
            padded[-1][:, : array.shape[1]] = array
        return np.concatenate(padded)

    persons, options, orders = [], [], []
    people_before = 0
    places_before = 0
    for each in experiments:
        renumbered = np.array([places[folded_name(name)] for name in each.options])
        persons.append(each.person + people_before)
        options.append(np.where(each.option == ABSENT, ABSENT, renumbered[each.option]))
        orders.append(np.where(each.order == ABSENT, ABSENT, each.order + places_before))
        people_before += len(each.people)
        places_before += max(each.places, int(each.order.max()) + 1)
    names_of_covariates = dict.fromkeys(name for each in experiments for name in each.covariates)
    covariates = {name: _covariate(experiments, name) for name in names_of_covariates}
    return Experiment(
        source=", ".join(each.source for each in experiments),
        criteria=tuple(_criterion(experiments, index) for index in range(len(experiments[0].criteria))),
        people=people,
        person=np.concatenate(persons),
        options=tuple(names.values()),
        option=stacked(options, ABSENT),
        is_opt_out=stacked([each.is_opt_out for each in experiments], False),
        levels=stacked([each.levels for each in experiments], np.nan),
        chosen=np.concatenate([each.chosen for each in experiments]),
        order=stacked(orders, ABSENT),
        covariates=covariates,
        notes=(*(f"{each.source}: {note}" for each in experiments for note in each.notes), *notes),
        warnings=tuple(f"{each.source}: {text}" for each in experiments for text in each.warnings),
        places=places_before,
    )


def _covariate(experiments: Sequence[Experiment], name: str) -> tuple[str, ...]:
    """Blank for the people of a file that lacks it."""
    values: list[str] = []
    for each in experiments:
        values += each.covariates.get(name, [""] * len(each.people))
    return tuple(values)


def _check_fit(experiments: Sequence[Experiment]) -> None:
    first = experiments[0]
    for number, each in enumerate(experiments):
        if [(c.name, c.labels) for c in each.criteria] != [(c.name, c.labels) for c in first.criteria]:
            raise InputError(f"{each.source}: has other criteria than {first.source}")
        for earlier in experiments[:number]:
            has_same_levels = np.array_equal(each.levels, earlier.levels, equal_nan=True)
            if has_same_levels and np.array_equal(each.chosen, earlier.chosen):
                raise InputError(f"{each.source}: holds the same choices as {earlier.source}; give them once")
    if (count := sum(len(each.people) for each in experiments)) > MOST_RESPONDENTS:
        raise InputError(f"the files hold {count:,} people; the limit is {MOST_RESPONDENTS:,}")


def _people(experiments: Sequence[Experiment]) -> tuple[tuple[str, ...], list[str]]:
    """An id that is in several files gains the number of its file."""
    counts = Counter(name for each in experiments for name in each.people)
    people = tuple(
        name if counts[name] == 1 else f"{name} (file {number})"
        for number, each in enumerate(experiments, 1)
        for name in each.people
    )
    shared = [name for name, count in counts.items() if count > 1]
    if not shared:
        return people, []
    return people, [
        f"The ids {listed(shared)} are in several files, and count as different people. "
        "If they are the same people, put their rows in one file."
    ]


def _criterion(experiments: Sequence[Experiment], index: int) -> Criterion:
    """One that states no range takes that of all the files' levels."""
    versions = [each.criteria[index] for each in experiments]
    first = versions[0]
    if not first.floats or first.labels:
        return first
    sizes = [max(map(abs, version.knots)) for version in versions]
    if len({version.percent for version in versions}) > 1 or max(sizes) > MOST_STRETCH * min(sizes):
        ranges = ", ".join(
            f"{min(version.knots):g} to {max(version.knots):g} in {each.source}"
            for each, version in zip(experiments, versions, strict=True)
        )
        raise InputError(
            f"{first.name!r} seems to be in different units: {ranges}; write it the same way in each, "
            "or state its worst and best"
        )
    ends = [end for version in versions for end in version.knots]
    return spanning(first, min(ends), max(ends))
