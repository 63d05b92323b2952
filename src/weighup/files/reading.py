"""What a user says about a file, and what its reader makes of it."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from weighup.beliefs.priors import Prior
from weighup.errors import InputError, unknown
from weighup.files.faults import Fault, Locator
from weighup.files.guesses import Doubt, Keyword, Ruling
from weighup.guesses import At, Guess

SCALE_KEYS = {"worst", "best", "better", "values", "levels", "labels", "unordered", "peak_between"}
CHOICES = {
    "decimal": (".", ","),
    "weights": ("known", "prior", "ignore"),
    "scale": ("ranges", "shared", "points"),
    "missing": ("uncertain",),
    "recall": ("perfect",),
}
# The settings that only some kinds of file have a use for.
FOR_TABLES = {"minimize", "maximize", "ignore", "cost", "missing"}
FOR_SHEETS = {"decimal", "transpose", "header", "cells", "rows", "read", "labels", "weights", "scale"}
FOR_WORKBOOKS = {"sheet", "hidden"}
FOR_SOME: set[str] = set(get_args(Keyword))


@dataclass(frozen=True)
class Reading:
    """What a user says about how to read a file."""

    prior: Prior | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)
    given: Mapping[str, str] = field(default_factory=dict)  # a diagram's nodes that are known by now
    classic: bool | None = None  # None leaves it to the file
    minimize: Sequence[str] = ()
    maximize: Sequence[str] = ()
    ignore: Sequence[str] = ()
    cost: str | None = None  # the criterion that benefit is set against
    missing: str | None = None  # what to make of an empty cell, if not a fault
    tree: bool | None = None  # whether another tool's groups of criteria are branches
    encoding: str | None = None
    sheet: str | None = None
    hidden: bool | None = None
    decimal: str | None = None
    cells: str | None = None
    header: int | None = None
    transpose: bool | None = None
    years: bool | None = None  # whether a sheet holds years in health states
    rows: Mapping[str, str] = field(default_factory=dict)
    read: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    weights: str | None = None
    scale: str | None = None  # what those weights are for
    data_sources: Mapping[str, str] = field(default_factory=dict)
    recall: str | None = None  # what a diagram's decisions know, where its file lets them forget
    ask: Callable[[Doubt], Ruling] | None = None  # settles a doubt, with one of its choices
    corrections: Mapping[tuple[str, At], str] = field(default_factory=dict)  # cells' text, by sheet and place
    earlier: Mapping[str, Any] = field(default_factory=dict)  # criteria as a saved interview describes them
    earlier_ignored: Sequence[str] | None = None  # what it left out of a sheet; None if none is to be saved
    holds_ranges: bool = True  # a study does that itself, unless it has begun already
    described: Sequence[str] = ()  # columns that a problem file makes criteria, whatever they hold
    states: Mapping[str, object] = field(default_factory=dict)  # those that a problem file describes
    burdens: Sequence[str] = ()  # the same
    shared: Sequence[str] = ()  # settings that are meant for another file too

    def __post_init__(self) -> None:
        for name in ("minimize", "maximize", "ignore"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, [one])
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise InputError(unknown(f"value of {name}", getattr(self, name), choices))
        if self.header is not None and not str(self.header).isdecimal():
            raise InputError(f"header is {self.header!r}; expected a row's number, or 0 for none")
        labels = {
            name: [label.strip() for label in each.split(",")] if isinstance(each, str) else each
            for name, each in self.labels.items()
        }
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "header", None if self.header is None else int(self.header))
        object.__setattr__(self, "rows", {str(row): role for row, role in self.rows.items()})

    @property
    def criteria_named(self) -> list[str]:
        """The columns that the user has said are criteria."""
        read = [name for name, way in self.read.items() if way != "names"]
        cost = [] if self.cost is None else [self.cost]
        return [*cost, *self.minimize, *self.maximize, *self.described, *self.labels, *read]

    def stated(self, names: Iterable[str]) -> list[str]:
        """Those of these settings that the user has given."""
        return [name for name in sorted(names) if getattr(self, name) not in (None, (), [], {})]


class WeightsRow(NamedTuple):
    where: At
    key: str  # what a user calls the row
    weights: Mapping[str, float]  # by criterion, on any scale
    in_percent: frozenset[str]  # the criteria whose weights are written so


@dataclass(frozen=True)
class Source:
    """A file turned into the content of a problem file."""

    name: str
    document: Any
    locate: Locator = lambda place: ""
    # Other names for criteria, such as headings. A name for something else maps to the empty string.
    aliases: Mapping[str, str] = field(default_factory=dict)
    guesses: Sequence[Guess] = ()
    faults: Sequence[Fault] = ()  # those that left the rest readable
    orders: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by criterion: labels from low to high
    weights: WeightsRow | None = None
    weights_use: str | None = None  # as a `from` section states it, or the user answered
    weights_scale: str | None = None  # as a `from` section states it
    ignored: Sequence[str] = ()  # the same
    takes: frozenset[str] = frozenset()  # the settings that it had a use for


def folded(name: object) -> str:
    """A name's form for comparing, whatever its case, spacing and way of writing accents."""
    return " ".join(unicodedata.normalize("NFC", str(name)).split()).casefold()


def matched(names: Iterable[str], known: Mapping[str, str], flag: str) -> list[str]:
    """`known` maps each spelling to what it names."""
    spellings = {folded(spelling): name for spelling, name in known.items()} | dict(known)
    for name in names:
        if name not in spellings and folded(name) not in spellings:
            raise InputError(f"{flag}: {unknown('criterion', name, filter(None, known.values()))}")
    return [spellings[name if name in spellings else folded(name)] for name in names]
