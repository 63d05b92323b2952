"""drugis MCDA workspaces, in the old and the current layout."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from weighup.errors import InputError
from weighup.files.cells import read_number
from weighup.files.faults import Faults
from weighup.files.foreign.base import JsonFormat
from weighup.files.foreign.drugis_sources import DataSource, Selection, data_sources
from weighup.files.foreign.drugis_tree import branches_above
from weighup.files.foreign.drugis_units import Unit
from weighup.files.guesses import Guess
from weighup.files.reading import Reading, Source, matched
from weighup.files.tree_section import nested

LINKS = {
    **dict.fromkeys(["relative-normal", "relative-identity-normal", "relative-smd-normal"], "identity"),
    "relative-logit-normal": "logit",
    "relative-log-normal": "log",
    "relative-cloglog-normal": "cloglog",
    "relative-survival": "log",
}
INTERVAL_WIDTH = 3.92  # standard errors in a 95% interval
# Each with its parameters, and how many of them, from the first, are in the criterion's units.
DISTRIBUTIONS = {
    "dnorm": ("normal({}, {})", ("mu", "sigma"), 2),
    "dt": ("t({}, {}, {})", ("mu", "stdErr", "dof"), 2),
    "range": ("{} to {}", ("lowerBound", "upperBound"), 2),
    **dict.fromkeys(["dbeta", "dbeta-logit", "dbeta-cloglog"], ("beta({}, {})", ("alpha", "beta"), 0)),
    **dict.fromkeys(["dgamma", "dsurv"], ("gamma({}, {})", ("alpha", "beta"), 0)),
}


def read_workspace(data: Mapping[str, Any], name: str, reading: Reading) -> Source:
    try:
        return _read(data, name, reading)
    except KeyError as error:
        raise InputError(f"{name}: not a complete drugis workspace: {error} is missing or unknown") from None
    except (TypeError, AttributeError, IndexError) as error:
        raise InputError(f"{name}: not laid out as a drugis workspace: {error}") from None


def _read(data: Mapping[str, Any], name: str, reading: Reading) -> Source:
    options, criteria = _titles(data["alternatives"]), _titles(data["criteria"])
    aliases = {**criteria, **{title: title for title in criteria.values()}}
    faults = Faults(name)
    with faults.at():
        sources, selection = _selected(data, options, criteria, aliases, reading, faults)
    faults.raise_any()
    document: dict[str, Any] = {key: data[key] for key in ("title", "description") if data.get(key)}
    document["criteria"] = {title: {} for title in criteria.values()}
    document["options"] = {title: {} for title in selection.options.values()}
    guesses = list(selection.guesses)
    for title in criteria.values():
        if title in sources:
            with faults.at("criteria", title):
                guesses += _add_criterion(document, title, sources[title], options)
    preferences = data.get("preferences") or []
    if isinstance(preferences, dict):
        preferences = list(preferences.values())
    if preferences:
        with faults.at("preferences"):
            document["known"] = [_statement(each, criteria) for each in preferences]
    # drugis only lays out its tables by the groups, so they weigh nothing unless that is asked for.
    if reading.tree:
        with faults.at():
            document["criteria"] = nested(document["criteria"], branches_above(data, criteria))
    faults.raise_any()
    return Source(name, document, aliases=aliases, guesses=guesses)


def _selected(
    data: Mapping[str, Any],
    options: Mapping[str, str],
    criteria: Mapping[str, str],
    aliases: Mapping[str, str],
    reading: Reading,
    faults: Faults,
) -> tuple[dict[str, DataSource], Selection]:
    """A data source for the title of each criterion that is not to be ignored."""
    titles = matched(reading.data_sources, aliases, "--data-source")
    stated = dict(zip(titles, reading.data_sources.values(), strict=True))
    ignored = matched(reading.ignore, aliases, "--ignore")
    entries: dict[str, list[Any]] = {key: [] for key in criteria}
    for entry in data["performanceTable"]:
        entries[entry.get("criterion", entry.get("criterionUri"))].append(entry)
    selection = Selection(options, replace(reading, data_sources=stated))
    sources = {}
    # What is stated comes first, since the options that it leaves out can settle the rest.
    for key, title in sorted(criteria.items(), key=lambda item: item[1] not in stated):
        if title not in ignored:
            with faults.at("criteria", title):
                sources[title] = selection.pick(title, data_sources(data["criteria"][key], entries[key]))
    return sources, selection


def _titles(entries: Mapping[str, Any]) -> dict[str, str]:
    titles = {key: str(entry.get("title") or key) for key, entry in entries.items()}
    taken = list(titles.values())
    return {key: title if taken.count(title) == 1 else f"{title} ({key})" for key, title in titles.items()}


def _add_criterion(
    document: dict[str, Any], title: str, source: DataSource, options: Mapping[str, str]
) -> list[Guess]:
    unit = Unit(source.settings, source.measurements, title)
    function = source.settings.get("pvf") or {}
    ends = function.get("range") or []
    knots = [unit.knot(value) for value in [*ends[:1], *function.get("cutoffs", []), *ends[1:]]]
    section = {"description": source.settings.get("description"), "unit": unit.label}
    section |= _value_function(function, knots)
    document["criteria"][title] = {key: value for key, value in section.items() if value}
    passes_certainty = not all(0 <= read_number(knot) <= 1 for knot in knots)
    if passes_certainty and any(each.is_chance for each in source.measurements):
        document["criteria"][title]["risk"] = False  # "150 in 100" would make no sense
    rows = document["options"]
    for measurement in source.measurements:
        if measurement.option is None:
            document.setdefault("effects", {})[title] = _effects(measurement.content, options, rows)
        elif (option := options[measurement.option]) in rows:
            if title in rows[option]:
                raise InputError(f"has two measurements for {option!r}")
            rows[option][title] = _cell(measurement.content, partial(unit.level, measurement=measurement))
    return [*unit.guesses, *_unused(title, source)]


def _unused(title: str, source: DataSource) -> Iterator[Guess]:
    where = f"criterion {title!r}"
    function = source.settings.get("pvf") or {}
    if function.get("range") and "direction" not in function:
        overrule = "To use it, give worst and best in a problem file that is 'from' this one."
        yield Guess(f"The range of {title!r} is not used", where, "it has no direction", overrule)
    exact = [each.content for each in source.measurements if each.content["type"] == "exact"]
    if any("lowerBound" in each.get("input", {}) and not each.get("isNormal") for each in exact):
        what = f"The intervals of {title!r} are not used"
        why = "as in drugis, an effect with no distribution is exact"
        yield Guess(what, where, why, "To use them, generate distributions in drugis.")


def _value_function(function: Mapping[str, Any], levels: list[str]) -> dict[str, Any]:
    if "direction" not in function:
        return {}
    rising = {"increasing": True, "decreasing": False}[function["direction"]]
    if not function.get("range"):
        return {"better": "higher" if rising else "lower"}
    if function.get("type", "linear") == "linear":
        low, high = levels[0], levels[-1]
        return {"worst": low, "best": high} if rising else {"worst": high, "best": low}
    if (
        function["type"] not in ("piecewise-linear", "piece-wise-linear")
        or len(function["values"]) != len(levels) - 2
    ):
        raise InputError(
            f"the value function {function['type']!r} is not supported, or its values and cutoffs differ in "
            "number"
        )
    values = [0, *function["values"], 1] if rising else [1, *function["values"], 0]
    return {"values": dict(zip(levels, values, strict=True))}


def _cell(measured: Mapping[str, Any], level: Callable[[Any], str]) -> Any:
    kind = measured["type"]
    if kind == "exact":
        if not measured.get("isNormal"):
            return level(measured["value"])
        if "stdErr" in measured:
            return f"normal({level(measured['value'])}, {level(measured['stdErr'])})"
        width = read_number(measured["upperBound"]) - read_number(measured["lowerBound"])
        return f"normal({level(measured['value'])}, {level(width / INTERVAL_WIDTH)})"
    if kind not in DISTRIBUTIONS:
        raise InputError(f"the measurement type {kind!r} is not supported")
    pattern, names, scaled = DISTRIBUTIONS[kind]
    parameters = measured["parameters"]
    arguments = [parameters[name] for name in names]
    text = pattern.format(*map(level, arguments[:scaled]), *arguments[scaled:])
    survival = _survival(parameters) if kind == "dsurv" else {}
    return {"hazard": text, **survival} if survival else text


def _survival(parameters: Mapping[str, Any]) -> dict[str, Any]:
    summary = parameters.get("summaryMeasure", "none")
    if summary == "survivalAtTime":
        return {"survival": parameters["time" if "time" in parameters else "survivalAtTime"]}
    return {} if summary == "none" else {"survival": summary}


def _effects(
    measured: Mapping[str, Any], options: Mapping[str, str], kept: Collection[str]
) -> dict[str, Any]:
    if measured["type"] not in LINKS:
        raise InputError(f"the measurement type {measured['type']!r} is not supported")
    baseline, relative = measured["parameters"]["baseline"], measured["parameters"]["relative"]
    if relative["type"] != "dmnorm" or relative["cov"]["rownames"] != relative["cov"]["colnames"]:
        raise InputError(
            f"relative effects of type {relative['type']!r} are supported only as 'dmnorm', rows and "
            "columns alike"
        )
    parameters = {
        "stdErr": baseline.get("std.err"),
        "mu": baseline.get("mean"),
        **baseline,
        "summaryMeasure": "none",
    }
    names, covariance = relative["cov"]["rownames"], relative["cov"]["data"]
    places = [place for place, name in enumerate(names) if options[name] in kept]
    key = "linked_baseline" if baseline["type"] in ("dnorm", "dt") else "baseline"
    return {
        key: _cell({"type": baseline["type"], "parameters": parameters}, str),
        "link": LINKS[measured["type"]],
        **(_survival(baseline) if measured["type"] == "relative-survival" else {}),
        "means": {options[names[place]]: relative["mu"][names[place]] for place in places},
        "covariance": [[covariance[row][column] for column in places] for row in places],
    }


def _statement(preference: Mapping[str, Any], criteria: Mapping[str, str]) -> str:
    first, second = criteria[preference["criteria"][0]], criteria[preference["criteria"][1]]
    match preference["type"]:
        case "ordinal":
            return f"{first} >= {second}"
        case "exact swing":
            return f"{first} / {second} = {preference['ratio']}"
        case "upper ratio":
            return f"{first} / {second} <= {preference['bound']}"
        case "ratio bound":
            return f"{first} / {second} = {preference['bounds'][0]} to {preference['bounds'][1]}"
    raise InputError(f"the preference type {preference['type']!r} is not supported")


FORMATS = (JsonFormat("performanceTable", read_workspace, takes=("data_sources", "tree")),)
