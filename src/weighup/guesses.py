"""What a reader decided for itself, as data that a terminal and a browser can each present."""

import shlex
from dataclasses import dataclass
from typing import Any, NamedTuple

SINGULAR_FLAGS = {"rows": "row", "data_sources": "data-source"}


class At(NamedTuple):
    """A cell of a sheet, or a whole row or column, counted from 0."""

    row: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        row = [] if self.row is None else [f"row {self.row + 1}"]
        column = [] if self.column is None else [f"column {column_letters(self.column)}"]
        return ", ".join(row + column)


Where = At | str  # such as "line 12"; empty for the whole file


def column_letters(column: int) -> str:
    letters, rest = "", column + 1
    while rest:
        rest, letter = divmod(rest - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def where_as_dict(where: Where) -> dict[str, Any]:
    """Rows and columns count from 1, as a spreadsheet shows them."""
    parts = where._asdict() if isinstance(where, At) else {}
    return {"where": str(where)} | {name: count + 1 for name, count in parts.items() if count is not None}


class Setting(NamedTuple):
    """A keyword of `load`, with a value. `subject` is the key, for one that takes a mapping."""

    name: str
    value: str | bool
    subject: str | None = None

    def __str__(self) -> str:
        """As the command line takes it."""
        flag = SINGULAR_FLAGS.get(self.name, self.name)
        if isinstance(self.value, bool):
            return f"--{flag}" if self.value else f"--no-{flag}"
        value = self.value if self.subject is None else f"{self.subject}={self.value}"
        return f"--{flag} {shlex.quote(value)}"


@dataclass(frozen=True)
class Guess:
    what: str  # a sentence, without its full stop
    where: Where
    why: str  # the evidence, as a clause
    overrule: str | tuple[Setting, ...] = ""  # settings that each give another reading, or else a sentence

    @property
    def note(self) -> str:
        """What stays true once the problem is saved on its own."""
        what = self.what.rstrip(".")
        return f"{what}: {self.why.rstrip('.')}." if self.why else f"{what}."

    @property
    def advice(self) -> str:
        if isinstance(self.overrule, str):
            return self.overrule
        return f"To change that: {' or '.join(map(str, self.overrule))}"

    def to_dict(self) -> dict[str, Any]:
        settings = [] if isinstance(self.overrule, str) else [each._asdict() for each in self.overrule]
        guessed = {"what": self.what, **where_as_dict(self.where), "why": self.why}
        return guessed | {"overrule": self.advice, "settings": settings}
