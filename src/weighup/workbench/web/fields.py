"""The editor's fields: what each shows, and the change to the content that it stands for.

Fields are named by position. That is safe, since a change is refused if the file has changed meanwhile.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from weighup.errors import InputError
from weighup.files.editing.criteria import with_statement
from weighup.files.editing.entries import Content, entry, listing, mapping, with_entry
from weighup.files.editing.options import cell_text
from weighup.files.faults import Fault

LONGEST_TEXT = 100_000  # characters in one field; far more than anyone types


@dataclass(frozen=True)
class Field:
    value: str
    change: Callable[[Content, str], Content]
    redraws: bool = False  # whether other fields come, go or change with it
    renames: bool = False  # then it comes after the others, which find things by their names


class ParameterRow(NamedTuple):
    name: str
    label: str
    choices: dict[str, str]


class Fields:
    """Those of one version of a decision's content."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self._fields: dict[str, Field] = {}
        self._actions: dict[str, Callable[[Content], Content]] = {}
        self.add_entry("title", ("title",))
        self.add_entry("description", ("description",))
        self.parameters = _parameters(content)
        for number, parameter in enumerate(self.parameters):
            default = entry(content, "parameters", parameter.name, "default")
            value = entry(content, "set", parameter.name) or default
            self.add(f"parameter-{number}", value, partial(_with_parameter, parameter.name), redraws=True)

    def __getitem__(self, name: str) -> Field:
        if name not in self._fields:
            raise InputError("That field is no longer there. Reload the page.")
        return self._fields[name]

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def count_of(self, key: str) -> int:
        """How many statements that section has."""
        return len(listing(self.content, key))

    def add(self, name: str, value: Any, change: Callable[[Content, str], Content], **manner: bool) -> None:
        self._fields[name] = Field(cell_text(value).strip(), change, **manner)

    def add_entry(self, name: str, path: tuple[str, ...], **manner: bool) -> None:
        """For the text at this path."""
        self.add(
            name, entry(self.content, *path), lambda content, text: with_entry(content, path, text), **manner
        )

    def add_statements(self, key: str) -> None:
        for number, text in enumerate(listing(self.content, key)):
            self.add(f"{key}-{number}", text, partial(_with_statement, key, number), redraws=True)
            self._actions[f"remove-{key}-{number}"] = partial(with_statement, key=key, number=number, text="")

    def changed(self, posted: Mapping[str, str]) -> dict[str, str]:
        """Each posted field that differs, with its text. A form's other parts begin with a dash."""
        found = {}
        for name, written in posted.items():
            text = written.replace("\r\n", "\n").strip()
            if name not in ("seen", "action") and not name.startswith("-") and text != self[name].value:
                if len(text) > LONGEST_TEXT:
                    raise InputError(f"That is longer than the limit of {LONGEST_TEXT:,} characters.")
                found[name] = text
        return found

    def applied(self, changed: Mapping[str, str]) -> Content:
        content = self.content
        # Clearing a statement renumbers those after it, so those come last, and from the end.
        filled = [name for name, text in changed.items() if text]
        cleared = [name for name, text in changed.items() if not text]
        cleared.sort(key=lambda name: (len(name), name), reverse=True)
        for name in sorted(filled + cleared, key=lambda name: (self[name].renames, self[name].redraws)):
            content = self[name].change(content, changed[name])
        return content

    def acted(self, action: str, posted: Mapping[str, str]) -> Content:
        """After a button's action, which may use other parts of its form."""
        if action not in self._actions:
            raise InputError("That button is out of date. Reload the page.")
        return self._actions[action](self.content)

    def field_at(self, fault: Fault) -> tuple[str, dict[str, Any]]:
        """The field that a fault is about, or "", and the query of the page that has it."""
        for number, parameter in enumerate(self.parameters):
            if fault.place[:2] in (("set", parameter.name), ("parameters", parameter.name)):
                return f"parameter-{number}", {}
        name = "-".join(map(str, fault.place[:2]))
        return (name if name in self else ""), {}


def _parameters(content: Content) -> list[ParameterRow]:
    """Those that are about the person."""
    return [
        ParameterRow(
            name,
            str(entry(section, "description") or name),
            {str(each): str(each) for each in listing(section, "choices")},
        )
        for name, section in mapping(entry(content, "parameters")).items()
        if entry(section, "default") is not None
    ]


def _with_parameter(name: str, content: Content, text: str) -> Content:
    """To `set` one that is offered would keep an aid or a study from asking later patients for it."""
    if text and entry(content, "parameters", name, "offer") and entry(content, "set", name) is None:
        return with_entry(content, ("parameters", name, "default"), text)
    return with_entry(content, ("set", name), text)


def _with_statement(key: str, number: int, content: Content, text: str) -> Content:
    return with_statement(content, key, number, text)


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
