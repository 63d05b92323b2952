"""drugis MCDA workspaces, in the old and the current layout."""

from collections.abc import Mapping
from typing import Any

from weighup.errors import InputError, listed, unknown
from weighup.files.cells import read_number
from weighup.files.faults import Faults
from weighup.files.reading import Reading, Source, folded, matched

LINKS = {
    **dict.fromkeys(["relative-normal", "relative-identity-normal", "relative-smd-normal"], "identity"),
    "relative-logit-normal": "logit",
    "relative-log-normal": "log",
    "relative-cloglog-normal": "cloglog",
    "relative-survival": "log",
}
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


def _read(data: Mapping[str, Any], source: str, reading: Reading) -> Source:
    faults = Faults(source)
    options, criteria = _titles(data["alternatives"]), _titles(data["criteria"])
    aliases = {**criteria, **{title: title for title in criteria.values()}}
    with faults.at():
        chosen = dict(
            zip(
                matched(reading.data_sources, aliases, "--data-source"),
                reading.data_sources.values(),
                strict=True,
            )
        )
        ignored = matched(reading.ignore, aliases, "--ignore")
    faults.raise_any()
    document: dict[str, Any] = {key: data[key] for key in ("title", "description") if data.get(key)}
    document |= {"criteria": {}, "options": {title: {} for title in options.values()}}
    entries: dict[str, list[Any]] = {key: [] for key in criteria}
    for entry in data["performanceTable"]:
        entries[entry.get("criterion", entry.get("criterionUri"))].append(entry)
    for key, title in criteria.items():
        document["criteria"][title] = {}
        with faults.at("criteria", title):
            if title not in ignored:
                _add_criterion(
                    document, title, data["criteria"][key], entries[key], chosen.get(title), options
                )
    preferences = data.get("preferences") or []
    with faults.at("preferences"):
        if known := [
            _statement(each, criteria)
            for each in (preferences.values() if isinstance(preferences, dict) else preferences)
        ]:
            document["known"] = known
    faults.raise_any()
    return Source(source, document, aliases=aliases)


def _titles(entries: Mapping[str, Any]) -> dict[str, str]:
    titles = {key: str(entry.get("title") or key) for key, entry in entries.items()}
    taken = list(titles.values())
    return {key: title if taken.count(title) == 1 else f"{title} ({key})" for key, title in titles.items()}


def _measurement(entry: Mapping[str, Any]) -> Any:
    """As drugis's own analysis does, this prefers a distribution to an effect."""
    performance = entry["performance"]
    found = (
        [performance]
        if "type" in performance
        else [performance.get(key) for key in ("distribution", "effect")]
    )
    return next((each for each in found if each and each["type"] != "empty"), None)


def _data_source(
    criterion: Any, entries: list[Any], chosen: str | None, options: int
) -> tuple[Any, list[Any]]:
    sources = criterion.get("dataSources") or [{}]
    own = [[e for e in entries if len(sources) == 1 or e.get("dataSource") == each["id"]] for each in sources]
    names = [str(each.get("source") or each.get("id") or "") for each in sources]
    if chosen:
        usable = [
            k
            for k, each in enumerate(sources)
            if folded(chosen) in (folded(names[k]), folded(each.get("id")))
        ]
        if not usable:
            raise InputError(unknown("data source", chosen, names))
    else:
        counts = [sum(1 if "alternative" in e else options for e in each if _measurement(e)) for each in own]
        usable = [k for k, count in enumerate(counts) if count >= options] or [counts.index(max(counts))]
    if len(usable) > 1:
        choices = [names[k] if names.count(names[k]) == 1 else sources[k]["id"] for k in usable]
        raise InputError(
            f"has several data sources: {listed(choices)}; pick one with --data-source CRITERION=SOURCE"
        )
    return criterion | sources[usable[0]], own[usable[0]]


def _add_criterion(
    document: dict[str, Any],
    title: str,
    criterion: Any,
    entries: list[Any],
    chosen: str | None,
    options: Mapping[str, str],
) -> None:
    settings, entries = _data_source(criterion, entries, chosen, len(options))
    unit = settings.get("unitOfMeasurement") or ""
    kind, label = (unit.get("type"), unit.get("label") or "") if isinstance(unit, dict) else (None, unit)
    found = [(entry.get("alternative"), measured) for entry in entries if (measured := _measurement(entry))]
    centres = [
        m.get("value", m.get("parameters", {}).get("mu", m.get("parameters", {}).get("upperBound", 0)))
        for _, m in found
    ]
    function = settings.get("pvf") or {}
    ends = [read_number(end) for end in function.get("range") or []]
    # Current workspaces store a percentage as a proportion, and old ones as it is written.
    is_share = kind in ("percentage", "decimal") or folded(label) in ("%", "proportion")
    proportions = is_share and all(abs(read_number(centre)) <= 1 for centre in centres)
    if proportions and kind is None and label == "%" and 1 < max(ends, default=0) < 10:
        proportions = False  # small percentages, on a scale that suits them
    shrink = 100 if proportions and max(ends, default=0) > 1 else 1

    def level(value: Any) -> str:
        return f"{100 * read_number(value):.13g}%" if proportions else f"{read_number(value):.15g}"

    section = {"description": criterion.get("description"), "unit": "" if proportions else label}
    section |= _value_function(
        function,
        [level(read_number(x) / shrink) for x in [*ends[:1], *function.get("cutoffs", []), *ends[1:]]],
    )
    document["criteria"][title] = {key: value for key, value in section.items() if value}
    for option, measured in found:
        if option is None:
            document.setdefault("effects", {})[title] = _effects(measured, options)
        elif title in document["options"][options[option]]:
            raise InputError(f"has two measurements for {options[option]!r}")
        else:
            document["options"][options[option]][title] = _cell(measured, level)


def _value_function(function: Mapping[str, Any], levels: list[str]) -> dict[str, Any]:
    if "direction" not in function:
        return {}
    rising = {"increasing": True, "decreasing": False}[function["direction"]]
    if not function.get("range"):
        return {"better": "higher" if rising else "lower"}
    if function.get("type", "linear") == "linear":
        return {"worst": levels[0 if rising else -1], "best": levels[-1 if rising else 0]}
    if (
        function["type"] not in ("piecewise-linear", "piece-wise-linear")
        or len(function["values"]) != len(levels) - 2
    ):
        raise InputError(
            f"the value function {function['type']!r} is not supported, or its values and cutoffs differ in "
            "number"
        )
    return {"values": dict(zip(levels, [int(not rising), *function["values"], int(rising)], strict=True))}


def _cell(measured: Mapping[str, Any], level: Any) -> Any:
    kind = measured["type"]
    if kind == "exact":
        if not measured.get("isNormal"):
            return level(measured["value"])
        if "stdErr" in measured:
            return f"normal({level(measured['value'])}, {level(measured['stdErr'])})"
        width = read_number(measured["upperBound"]) - read_number(measured["lowerBound"])
        return f"normal({level(measured['value'])}, {level(width / 3.92)})"
    if kind not in DISTRIBUTIONS:
        raise InputError(f"the measurement type {kind!r} is not supported")
    (pattern, names, scaled), parameters = DISTRIBUTIONS[kind], measured["parameters"]
    text = pattern.format(
        *(level(parameters[name]) if k < scaled else parameters[name] for k, name in enumerate(names))
    )
    return {"hazard": text, **_survival(parameters)} if kind == "dsurv" and _survival(parameters) else text


def _survival(parameters: Mapping[str, Any]) -> dict[str, Any]:
    summary = parameters.get("summaryMeasure", "none")
    if summary == "survivalAtTime":
        return {"survival": parameters["time" if "time" in parameters else "survivalAtTime"]}
    return {} if summary == "none" else {"survival": summary}


def _effects(measured: Mapping[str, Any], options: Mapping[str, str]) -> dict[str, Any]:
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
    key = "linked_baseline" if baseline["type"] in ("dnorm", "dt") else "baseline"
    return {
        key: _cell({"type": baseline["type"], "parameters": parameters}, str),
        "link": LINKS[measured["type"]],
        **(_survival(baseline) if measured["type"] == "relative-survival" else {}),
        "means": {options[name]: relative["mu"][name] for name in relative["cov"]["rownames"]},
        "covariance": relative["cov"]["data"],
    }


def _statement(preference: Mapping[str, Any], criteria: Mapping[str, str]) -> str:
    first, second = criteria[preference["criteria"][0]], criteria[preference["criteria"][1]]
    match preference["type"]:
        case "ordinal":
            return f"{first} >= {second}"
        case "exact swing":
            return f"{first} / {second} = {preference['ratio']}"
        case "ratio bound":
            return f"{first} / {second} = {preference['bounds'][0]} to {preference['bounds'][1]}"
    raise InputError(f"the preference type {preference['type']!r} is not supported")
