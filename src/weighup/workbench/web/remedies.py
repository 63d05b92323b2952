"""The buttons that put a fault right, so that none needs a text editor."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from weighup.errors import InputError
from weighup.files.cells import read_cell
from weighup.files.editing import criteria, options, utilities
from weighup.files.editing.entries import Content, entry, mapping, with_entry
from weighup.files.faults import Fault
from weighup.files.formulas import name_pattern
from weighup.files.problems import content_draft
from weighup.files.reading import folded
from weighup.files.sheets.notation import CURRENCY, Notation, looks_like_level
from weighup.files.standing_ranges import written_ends
from weighup.files.tree_section import with_ends
from weighup.workbench.web.fault_words import NEEDS_RANGES, NO_DIRECTION, NO_ORDER, reworded
from weighup.workbench.web.new_scales import levels_of, with_scale

# The editor has no fields for these.
SECTIONS = {
    "prior": "the starting weights",
    "impossible": "the impossible combinations",
    "categories": "the categories",
}
CURRENCY_CODES = {"€": "eur", "£": "gbp", "$": "usd"}
MOST_LABELS_ON_A_BUTTON = 6  # it spells them all out
MISSING_ANCHOR = re.compile(r"gambles need a (best|worst) outcome .* reach (\S+);")


class Remedy(NamedTuple):
    label: str
    change: Callable[[Content], Content]

    def action(self, fault: Fault) -> str:
        """The value of its button."""
        return f"mend {(fault.place, self.label)!a}"


def remedies_for(fault: Fault, content: Content, path: Path) -> list[Remedy]:
    words, leaves = reworded(fault.cause), criteria.criteria_of(content)
    if words.endswith(NEEDS_RANGES):
        return [Remedy("Use the options' own extremes", partial(_with_own_ranges, path))]
    if missing := MISSING_ANCHOR.match(fault.cause):
        label = f"Call it “An outcome worth {missing[2]}”"
        return [Remedy(label, partial(_with_plain_anchor, missing[1], missing[2]))]
    match fault.place:
        case ("options", str(option), str(name)) if name in leaves:
            return list(_for_a_cell(content, option, name))
        case ("criteria", *_, str(name)) if name in leaves and words == NO_DIRECTION:
            return list(_directions(content, name))
        case ("criteria", *_, str(name), "labels") if name in leaves and words == NO_ORDER:
            return _orders(content, name)
        case (str(key), *_) if key in SECTIONS and entry(content, key) is not None:
            return [Remedy(f"Do without {SECTIONS[key]}", partial(with_entry, path=(key,), value=None))]
    return []


def _with_own_ranges(path: Path, content: Content) -> Content:
    unweighted = with_entry(with_entry(content, ("known",), None), ("prior",), None)
    read = content_draft(unweighted, path).accepted().decision.model.criteria
    ends = {each.name: written_ends(each, sorted((each.worst, each.best))) for each in read if each.floats}
    return with_entry(content, ("criteria",), with_ends(entry(content, "criteria"), ends))


def _with_plain_anchor(end: str, utility: str, content: Content) -> Content:
    content = utilities.with_anchor(content, end, "description", f"An outcome worth {utility}")
    return utilities.with_anchor(content, end, "utility", utility)


def _directions(content: Content, name: str) -> Iterator[Remedy]:
    if _holds_words(content, name):
        yield from _as_words(name)
        return
    for way in ("higher", "lower"):
        yield Remedy(way.capitalize(), partial(criteria.with_setting, name=name, key="better", value=way))


def _holds_words(content: Content, name: str) -> bool:
    levels = levels_of(content, name)
    parameters = re.compile(rf"(?<!\w){name_pattern(mapping(entry(content, 'parameters')))}", re.IGNORECASE)
    return len(levels) > 1 and not any(looks_like_level(each) or parameters.search(each) for each in levels)


def _as_words(name: str) -> Iterator[Remedy]:
    yield Remedy("Its words have an order", partial(with_scale, name=name, scale="labels", now=""))
    yield Remedy("They are a matter of taste", partial(with_scale, name=name, scale="unordered", now=""))


def _orders(content: Content, name: str) -> list[Remedy]:
    levels = levels_of(content, name)
    if not 1 < len(levels) <= MOST_LABELS_ON_A_BUTTON:
        return []
    return [
        Remedy(", ".join(order), partial(criteria.with_labels, name=name, labels=order))
        for order in (levels, levels[::-1])
    ]


def _for_a_cell(content: Content, option: str, name: str) -> Iterator[Remedy]:
    """A number as a spreadsheet shows it has one reading for each decimal mark, at most."""
    section = criteria.criteria_of(content)[name].section
    if criteria.scale_of(section) in ("labels", "unordered"):
        return
    if _holds_words(content, name):
        yield from _as_words(name)
    cell = entry(content, "options", option, name)
    unit = str(entry(section, "unit") or "")
    readings = {found[0]: mark for mark in ",." if (found := _tidied(cell, unit, mark))}
    for text, mark in reversed(readings.items()):
        yield Remedy(f"It means {text}", partial(_with_column_tidied, name, mark))


def _with_column_tidied(name: str, mark: str, content: Content) -> Content:
    for option, row in options.options_of(content).items():
        unit = str(entry(criteria.criteria_of(content)[name].section, "unit") or "")
        if found := _tidied(entry(row, name), unit, mark):
            content = options.with_cell(content, option, name, found[0])
            content = criteria.with_setting(content, name, "unit", found[1])
    return content


def _tidied(cell: Any, unit: str, mark: str) -> tuple[str, str] | None:
    """Of a cell that cannot be read as it stands: its plain text, and the criterion's unit after that."""
    if not isinstance(cell, str) or _reads(cell, unit):
        return None
    with suppress(InputError):
        text, own = Notation(mark).plain(cell)
        is_same = not own or folded(unit) in (folded(own), CURRENCY_CODES.get(own))
        if (is_same or (not unit and CURRENCY.fullmatch(own))) and _reads(text, unit):
            return text, unit or own
    return None


def _reads(text: str, unit: str) -> bool:
    try:
        read_cell(text, unit)
    except InputError:
        return False
    return True
