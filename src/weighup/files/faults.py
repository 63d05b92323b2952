"""Collects everything that is wrong with a document, each with its place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from weighup.errors import InputError, unknown
from weighup.files.limits import MOST_FAULTS_SHOWN

Place = tuple[str | int, ...]
Locator = Callable[[Place], str]  # such as "line 12"; empty if not known


class Section(BaseModel):
    """The shape of one part of a document."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


Shape = TypeVar("Shape", bound=Section)


class Faults:
    def __init__(self, source: str, locate: Locator = lambda place: "") -> None:
        self.source, self._locate = source, locate
        self._found: list[tuple[Place, str]] = []

    def __len__(self) -> int:
        return len(self._found)

    def add(self, place: Place, cause: str) -> None:
        self._found.append((place, cause))
        if len(self._found) > MOST_FAULTS_SHOWN:
            self.raise_any()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Notes an InputError, and carries on after the block."""
        try:
            yield
        except _Report:
            raise
        except InputError as error:
            self.add(place, str(error))

    def section(self, shape: type[Shape], data: object, *place: str | int) -> Shape | None:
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
        if not self._found:
            return
        lines = []
        for place, cause in self._found[:MOST_FAULTS_SHOWN]:
            where = ", ".join(filter(None, [self.source, self._locate(place)]))
            path = " > ".join(f"item {part + 1}" if isinstance(part, int) else part for part in place)
            lines.append(": ".join(filter(None, [where, path, cause])))
        more = ["... and more"] if len(self._found) > MOST_FAULTS_SHOWN else []
        raise _Report("\n".join(lines + more))


class _Report(InputError):
    """Faults that have their places already."""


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
