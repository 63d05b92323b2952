"""Gives each criterion of a table the direction that its user states, or leaves it out."""

from typing import Any

from weighup.errors import InputError, listed
from weighup.files.editing.criteria import labels_of, scale_of
from weighup.files.faults import Faults
from weighup.files.guesses import Doubt, Ruling, setting
from weighup.files.reading import Reading, Source, folded, matched
from weighup.files.tree_section import TreeEntry, leaves_of, with_leaves
from weighup.guesses import Setting

SAY_NOTHING_OF_DIRECTION = {"unit", "description", "risk", "step", "formerly"}
CHOICES: dict[Ruling, str] = {
    "higher": "Higher is better",
    "lower": "Lower is better",
    "ignore": "Leave it out",
}


def with_directions(source: Source, reading: Reading, faults: Faults) -> Any:
    """A table's document, less the criteria to ignore, and with a direction for every other."""
    document = source.document
    if not isinstance(document, dict):
        return document
    criteria = document.get("criteria")
    options = document.get("options") or {}
    if not (isinstance(criteria, dict) and isinstance(options, dict)):
        return document
    leaves = leaves_of(criteria)
    if reading.cost is not None:
        document = document | {"cost": matched([reading.cost], _spellings(source), "--cost")[0]}
    stated = _stated(source, reading)
    kept = {}
    missing = []
    for name, leaf in leaves.items():
        section = {} if leaf.section is None else leaf.section
        direction = stated.get(name)
        if not direction and isinstance(section, dict) and section.keys() <= SAY_NOTHING_OF_DIRECTION:
            is_cost = folded(name) == folded(document.get("cost", ""))
            direction = "lower" if is_cost else _remembered(name, source, reading)
            direction = direction or _asked(leaf, options, source, reading)
            if not direction:
                missing.append(name)
        if direction != "ignore":
            is_turned = direction and isinstance(section, dict)
            kept[name] = _with_labels(section | {"better": direction} if is_turned else section, source, name)
    if missing:
        could_be_years = "years" in source.takes and reading.years is None and len(missing) == len(criteria)
        faults.add(
            (),
            f"is higher or lower better for {', '.join(map(repr, missing))}?\n"
            "Say so with --maximize NAME or --minimize NAME, or leave one out with --ignore NAME. "
            "A spreadsheet can have a row of min and max; a problem file can give worst and best."
            + ("\nIf the cells are years in health states, give --years." if could_be_years else ""),
            source.locate(leaves[missing[0]].place),
            tuple(each for name in missing for each in _settings(name)),
        )
    if dropped := leaves.keys() - kept.keys():
        options = {name: _without(row, dropped) for name, row in options.items()}
        document = document | {
            key: _without(document[key], dropped) for key in ("effects",) if key in document
        }
    criteria = with_leaves(criteria, kept, dropped)
    return document | {"criteria": criteria} | ({"options": options} if options else {})


def _spellings(source: Source) -> dict[str, str]:
    """Each way to name a criterion."""
    aliases = {spelling: name for spelling, name in source.aliases.items() if name}
    return aliases | {name: name for name in leaves_of(source.document["criteria"])}


def _stated(source: Source, reading: Reading) -> dict[str, str]:
    criteria = _spellings(source)
    known = {**source.aliases, **criteria}
    lower, higher = (
        matched(getattr(reading, flag), criteria, f"--{flag}") for flag in ("minimize", "maximize")
    )
    if both := set(lower) & set(higher):
        raise InputError(f"{listed(sorted(both))} is given to both --minimize and --maximize")
    ignored = matched(reading.ignore, known, "--ignore")
    return dict.fromkeys(lower, "lower") | dict.fromkeys(higher, "higher") | dict.fromkeys(ignored, "ignore")


def _remembered(name: str, source: Source, reading: Reading) -> str | None:
    """The direction that saved answers were given under."""
    section = reading.earlier.get(name)
    scale = scale_of(section)
    if name not in source.orders:
        return scale if scale in ("higher", "lower") else None
    saved = labels_of(section) if scale == "labels" else []
    places = [source.orders[name].index(label) for label in saved if label in source.orders[name]]
    if len(places) < 2:
        return None
    return "higher" if places[0] < places[-1] else "lower"


def _asked(leaf: TreeEntry, options: dict[str, Any], source: Source, reading: Reading) -> str | None:
    if not reading.ask:
        return None
    name = leaf.name
    levels = [str(row[name]) for row in list(options.values())[:4] if isinstance(row, dict) and name in row]
    question = f"which way is better for {name!r} ({', '.join(levels)})?"
    where = source.locate(leaf.place)
    return str(reading.ask(Doubt(where, question, CHOICES, _settings(name), subject=name)))


def _settings(name: str) -> tuple[Setting, ...]:
    """In the order of the choices."""
    return setting("maximize", name), setting("minimize", name), setting("ignore", name)


def _with_labels(section: Any, source: Source, name: str) -> Any:
    """A sheet's ratings run from low to high, and a direction makes them run from worst to best."""
    if name not in source.orders or not isinstance(section, dict) or "better" not in section:
        return section
    order = list(source.orders[name])
    return _without(section, {"better"}) | {"labels": order[::-1] if section["better"] == "lower" else order}


def _without(entries: Any, names: set[str]) -> Any:
    if not isinstance(entries, dict):
        return entries
    return {key: value for key, value in entries.items() if key not in names}
