"""Collects everything that is wrong with a document, each with its place."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from weighup.errors import InputError, unknown
from weighup.files.guesses import Unsettled
from weighup.files.limits import MOST_FAULTS_SHOWN
from weighup.guesses import At, Setting, Where, where_as_dict

Place = tuple[str | int, ...]
Locator = Callable[[Place], Where]

PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|\d[\d.,]*")  # all that differs between repeats of one fault
MOST_REPEATS = 20_000  # of one fault; as many as a table may have options


class Section(BaseModel):
    """The shape of one part of a document."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


AnySection = TypeVar("AnySection", bound=Section)


@dataclass(frozen=True)
class Fault:
    source: str
    where: Where  # in the file
    place: Place  # in the problem
    cause: str
    fixes: tuple[Setting, ...] = ()  # settings that would each mend it
    repeats: int = 0  # further cells of its column with the same fault

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.source, str(self.where)]))
        path = " > ".join(f"item {part + 1}" if isinstance(part, int) else part for part in self.place)
        more = f" (and likewise in {self.repeats:,} more)" if self.repeats else ""
        return ": ".join(filter(None, [where, path, self.cause])) + more

    def to_dict(self) -> dict[str, Any]:
        fixes = [each._asdict() for each in self.fixes]
        located = {"source": self.source, **where_as_dict(self.where), "place": list(self.place)}
        return located | {"cause": self.cause, "settings": fixes, "repeats": self.repeats}


class Refusal(InputError):
    """Faults that have their places already."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = tuple(faults)
        more = ["... and more"] if len(faults) > MOST_FAULTS_SHOWN else []
        super().__init__("\n".join([*map(str, faults[:MOST_FAULTS_SHOWN]), *more]))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.faults,)


class Faults:
    """Those found so far in one source. Its length counts repeats too."""

    def __init__(self, source: str, locate: Locator = lambda place: "") -> None:
        self.source, self._locate = source, locate
        self._found: dict[Hashable, Fault] = {}
        self._counts: Counter[Hashable] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    @property
    def found(self) -> list[Fault]:
        return [
            replace(fault, where=fault.where or self._locate(fault.place), repeats=self._counts[key] - 1)
            for key, fault in self._found.items()
        ]

    def add(self, place: Place, cause: str, where: Where = "", fixes: tuple[Setting, ...] = ()) -> None:
        """A fault that repeats down a column is kept once. Without `where`, the place is looked up."""
        key: Hashable = (place, where, cause)
        if place[:1] == ("options",):
            key = (place[2:], PARTICULARS.sub("", cause) if place[2:] else cause)
        elif isinstance(where, At):
            key = (place, where.column, PARTICULARS.sub("", cause))
        self._found.setdefault(key, Fault(self.source, where, place, cause, fixes))
        self._counts[key] += 1
        if len(self._found) > MOST_FAULTS_SHOWN or self._counts[key] > MOST_REPEATS:
            self.raise_any()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Notes an InputError, and carries on after the block."""
        try:
            yield
        except Refusal:
            raise
        except Unsettled as error:
            self.add(place, error.cause, error.doubt.where, error.doubt.settings)
        except InputError as error:
            self.add(place, str(error))

    def section(self, shape: type[AnySection], data: object, *place: str | int) -> AnySection | None:
        """None if anything but an unknown key is wrong."""
        if isinstance(data, dict):
            keys = [field.alias or name for name, field in shape.model_fields.items()]
            tidied = {str(key).strip().lower().replace(" ", "_"): key for key in data}
            for tidy, key in tidied.items():
                if tidy not in keys:
                    self.add((*place, key), unknown("key", key, keys))
            if len(tidied) < len(data):
                self.add(place, "a key is given twice, in different spellings")
            data = {tidy: data[key] for tidy, key in tidied.items() if tidy in keys and data[key] is not None}
        try:
            return shape.model_validate({} if data is None else data)
        except ValidationError as error:
            for detail in error.errors():
                self.add((*place, *detail["loc"]), _cause(shape, detail))
            return None

    def raise_any(self) -> None:
        if self._found:
            raise Refusal(self.found)


def _cause(shape: type[Section], detail: Any) -> str:
    found = f"found {detail['input']!r:.60}"
    match detail["type"]:
        case "missing":
            return "is missing"
        case "model_type" | "dict_type":
            return f"expected 'name: value' entries, {found}"
        case "literal_error" if field := shape.model_fields.get(detail["loc"][-1]):
            choices = [choice for part in get_args(field.annotation) for choice in get_args(part) or [part]]
            return unknown(
                "value", detail["input"], [choice for choice in choices if isinstance(choice, str)]
            )
    return f"{detail['msg'].replace('Input should be', 'expected').replace(' valid ', ' ')}, {found}"
