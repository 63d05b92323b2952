"""YAML text to plain data, within the limits, and back.

The document is built from the parser's events. That is several times faster than the library's own
loader, stops at a limit before memory is spent, and keeps names such as `2024`, `no` and `1.10` as typed.

One thing is added to YAML 1.2: inside {} or [], a comma between a cell's brackets does not end the cell.
"""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from weighup.errors import InputError
from weighup.files.faults import Place
from weighup.files.limits import MOST_BYTES, MOST_DEPTH, MOST_REPEATED_TEXT, MOST_STATEMENTS, MOST_VALUES

NULLS = {"", "~", "null", "Null", "NULL"}
MERGE = "<<"
NO_BREAK_SPACE = "\xa0"
ARGUMENTS = re.compile(r"\w\(|\(\s*[-+−.\d]")  # the start of beta(2, 5), min(A, B) or 6% (3%, 11%)
LONGEST_CELL = 500  # characters; it stops a bracket that never closes from taking in all that follows
WIDTH = 110  # columns; most options then fit on one line
UNBROKEN = 2**30  # a width at which no line is folded

Parsed = TypeVar("Parsed")


@dataclass
class _Open:
    """A mapping or sequence that has begun and not yet ended."""

    content: dict[str, Any] | list[Any]
    anchor: str | None = None
    first_value: int = 0
    first_character: int = 0
    is_flow: bool = False  # written inside {} or []
    key: str | None = None  # one that awaits its value
    is_merging: bool = False  # that key is a plain <<
    cut: str | int | None = None  # the key or index of the last value, if a comma has cut it short
    merged: dict[str, Any] = field(default_factory=dict)


def parse_document(text: str, source: str) -> Any:
    """Numbers stay text: whoever reads a value knows best what it means."""
    if _has_too_many_values(text):
        raise InputError(f"{source}: more than the limit of {MOST_VALUES:,} values")
    if text.lstrip().startswith("{"):
        # JSON's own parser is far faster. Whatever it refuses, YAML's reads or explains.
        with suppress(ValueError, RecursionError):
            return _shallow(
                json.loads(
                    text, object_pairs_hook=_unique, parse_float=str, parse_int=str, parse_constant=str
                )
            )
    documents = with_events(text, source, lambda parsed: _documents(parsed, source))
    if len(documents) != 1:
        raise InputError(f"{source}: {'holds several YAML documents' if documents else 'is empty'}")
    return documents[0]


def _has_too_many_values(text: str) -> bool:
    return sum(map(text.count, "\n,[{")) > MOST_VALUES


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Raises ValueError if a key repeats, so that YAML's parser names its line."""
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError
    return entries


def _shallow(document: Any) -> Any:
    """Raises ValueError if it is nested too deeply, likewise."""
    level = [document]
    for _ in range(MOST_DEPTH):
        level = [
            x
            for item in level
            for x in (item.values() if isinstance(item, dict) else item)
            if isinstance(x, dict | list)
        ]
    if level:
        raise ValueError
    return document


def with_events(text: str, source: str, consume: Callable[[Iterator[Any]], Parsed]) -> Parsed:
    """What `consume` makes of the text's events.

    The library's C parser is twenty times as fast as its pure one, but refuses some YAML 1.2, such as
    [9:00, 10:30]. So the pure one has the last word.
    """
    with suppress(YAMLError):
        return consume(YAML(typ="safe").parse(text))
    return consume(_pure_events(text, source))


def _pure_events(text: str, source: str) -> Iterator[Any]:
    try:
        for event in YAML(typ="safe", pure=True).parse(text):
            if isinstance(event, events.ScalarEvent):
                event.value.encode()  # an escape can name half of a character, which nothing could print
            yield event
    except MarkedYAMLError as error:
        number = (error.problem_mark or error.context_mark).line
        line = "".join(text.split("\n")[number : number + 1])
        raise InputError(
            f"{source}, line {number + 1}: not valid YAML: {error.problem}. {_advice(line)}"
        ) from None
    # The parser reports an unknown version, and an escape beyond Unicode, with Python's own errors.
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        raise InputError(f"{source}: not a YAML text file: {str(error).splitlines()[0]}") from None


def _advice(line: str) -> str:
    if "\t" in line or NO_BREAK_SPACE in line:
        return "Use ordinary spaces, not tabs or no-break spaces"
    return "Delete the lines of backticks" if line.startswith("```") else "Check the indentation and quotes"


def _documents(parsed: Iterator[Any], source: str) -> list[Any]:
    stack = [_Open([])]
    count = 0  # of values so far, with aliases expanded
    characters = 0  # of text so far, with aliases expanded
    anchors: dict[str, tuple[Any, int, int]] = {}  # each with how many values and characters it holds
    for event in parsed:
        kind = type(event)
        value = None
        count += 1
        try:
            if kind is events.ScalarEvent:
                value = None if event.value in NULLS and _is_plain(event) else event.value
                characters += len(event.value)
                if event.anchor:
                    anchors[event.anchor] = value, 1, len(event.value)
            elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
                content: Any = {} if kind is events.MappingStartEvent else []
                stack.append(_Open(content, event.anchor, count, characters, bool(event.flow_style)))
                if len(stack) > MOST_DEPTH:
                    raise InputError(f"nested deeper than the limit of {MOST_DEPTH} levels")
                continue
            elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
                ended = stack.pop()
                value = ended.merged | ended.content if isinstance(ended.content, dict) else ended.content
                if ended.anchor:
                    anchors[ended.anchor] = (
                        value,
                        count - ended.first_value,
                        characters - ended.first_character,
                    )
            elif kind is events.AliasEvent:
                if event.anchor not in anchors:
                    raise InputError(f"*{event.anchor} refers to nothing before it")
                value, size, length = anchors[event.anchor]
                count += size
                characters += length
                if characters > event.end_mark.index + MOST_REPEATED_TEXT:
                    raise InputError(
                        f"aliases repeat more than the limit of {MOST_REPEATED_TEXT:,} characters"
                    )
            else:
                continue
            if count > MOST_VALUES:
                raise InputError(f"more than the limit of {MOST_VALUES:,} values, counting aliases")
            _put(stack[-1], value, event)
        except InputError as error:
            raise InputError(f"{source}, line {event.start_mark.line + 1}: {error}") from None
    return [document for document in stack[0].content if document is not None]


def _is_plain(event: Any) -> bool:
    """Text with no quotes and no tag."""
    return type(event) is events.ScalarEvent and not event.style and event.implicit[0]


def _put(parent: _Open, value: Any, event: Any) -> None:
    content, key = parent.content, parent.key
    if key is None and isinstance(content, dict):
        # Most names start with a letter or a digit, and this runs for every cell.
        if isinstance(value, str) and value[:1].isalnum():
            parent.key = value
        else:
            parent.key = _name(value, event)
            parent.is_merging = value == MERGE and _is_plain(event)
        return
    parent.key = None
    if parent.cut is not None and _is_mended(parent, key, value):
        return
    if parent.is_merging:
        _merge(parent, value)
    elif isinstance(content, list):
        content.append(value)
    elif key in content:
        raise InputError(f"{key!r} is given twice")
    else:
        content[key] = value  # type: ignore[index]
    if isinstance(value, str) and "(" in value and parent.is_flow and _is_cut(value) and _is_plain(event):
        parent.cut = len(content) - 1 if key is None else key


def _is_mended(parent: _Open, key: str | None, value: Any) -> bool:
    """YAML takes the rest of a cut cell for the next item of a list, or for a key with no value."""
    content: Any = parent.content
    place, parent.cut = parent.cut, None
    rest = value if key is None else key
    if not isinstance(rest, str) or (key is not None and value is not None):
        return False
    content[place] += f", {rest}"
    if _is_cut(content[place]):
        parent.cut = place
    return True


def _name(value: Any, event: Any) -> str:
    name = event.value if type(event) is events.ScalarEvent else value
    if not isinstance(name, str):
        raise InputError("a name must be text; put it in quotes")
    if name.startswith(NO_BREAK_SPACE) and _is_plain(event):
        raise InputError(f"{name.strip()!r} follows a no-break space; use ordinary spaces")
    return name


def _merge(parent: _Open, value: Any) -> None:
    """Of a list of mappings, the earlier ones win."""
    parent.is_merging = False
    for entries in reversed(value) if isinstance(value, list) else [value]:
        if not isinstance(entries, dict):
            raise InputError(f"{MERGE} merges a mapping or a list of mappings")
        parent.merged |= entries


def _is_cut(text: str) -> bool:
    return len(text) < LONGEST_CELL and text.count("(") > text.count(")") and bool(ARGUMENTS.search(text))


class Lines:
    """Finds the line of a place. It parses the text again, and only when there is a fault to report."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: dict[Place, int] = {}

    def __call__(self, place: Place) -> str:
        self._lines = self._lines or with_events(self._text, "", self._read)
        folded = tuple(part.lower() if isinstance(part, str) else part for part in place)
        known = (self._lines.get(folded[:length]) for length in range(len(place), 0, -1))
        return next((f"line {line}" for line in known if line), "")

    @staticmethod
    def _read(parsed: Iterator[Any]) -> dict[Place, int]:
        lines: dict[Place, int] = {}
        path: list[Any] = []  # for each open collection: its current index or key, or None before a key
        for event in parsed:
            if isinstance(event, events.CollectionEndEvent):
                path.pop()
            elif not isinstance(event, events.NodeEvent):
                continue
            else:
                is_key = bool(path) and path[-1] is None
                if is_key:
                    path[-1] = getattr(event, "value", "").lower()
                if len(path) <= 5 and not (path and isinstance(path[-1], int) and path[-1] > MOST_STATEMENTS):
                    lines.setdefault(tuple(path), event.start_mark.line + 1)
                if isinstance(event, events.CollectionStartEvent):
                    path.append(None if isinstance(event, events.MappingStartEvent) else 0)
                if is_key or isinstance(event, events.CollectionStartEvent):
                    continue
            if path:
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        return lines


def as_yaml(document: Any) -> str:
    """Text that `parse_document` reads back as the same problem. Raises InputError beyond its limits."""
    text = _emitted(_events_for(document, 0), WIDTH)
    spaced = re.sub(r"\n(?=\w+:$)", "\n\n", text, flags=re.MULTILINE)
    if _has_too_many_values(spaced) or len(spaced.encode(errors="backslashreplace")) > MOST_BYTES:
        raise InputError(f"more than the limit of {MOST_VALUES:,} values or {MOST_BYTES // 2**20} MB")
    return spaced


def entry_as_yaml(key: str | None, value: Any, depth: int, is_flow: bool = False) -> str:
    """One entry of a mapping so deep in a document, or with no key, one of a list. It has no indent."""
    start, *inner = _events_for([value] if key is None else {key: value}, depth)
    start.flow_style = False
    for event in inner:
        if is_flow and isinstance(event, events.CollectionStartEvent):
            event.flow_style = True
    return _emitted([start, *inner], UNBROKEN)


def _emitted(content: Iterable[Any], width: int) -> str:
    writer, text = YAML(typ="safe"), io.StringIO()
    writer.width = width
    start = events.StreamStartEvent(), events.DocumentStartEvent()
    end = events.DocumentEndEvent(), events.StreamEndEvent()
    writer.emit(_counted(chain(start, content, end)), text)
    return text.getvalue()


def _counted(all_events: Iterator[Any]) -> Iterator[Any]:
    for count, event in enumerate(all_events, 1):
        if count > MOST_VALUES:
            raise InputError(f"more than the limit of {MOST_VALUES:,} values")
        yield event


def _events_for(value: Any, depth: int) -> Iterator[Any]:
    if not isinstance(value, dict | list):
        text = json.dumps(value) if value is None or isinstance(value, bool) else str(value)
        needs_quotes = text in NULLS or text == MERGE or text.startswith(NO_BREAK_SPACE) or _is_cut(text)
        yield events.ScalarEvent(None, None, (value is None or not needs_quotes, True), text)
        return
    parts = list(chain.from_iterable(value.items())) if isinstance(value, dict) else value
    one_line = depth > 1 and not any(isinstance(part, dict | list) for part in parts)
    # Rows for combinations of states read best one below another.
    one_line = one_line and not (isinstance(value, dict) and any(", " in key for key in value))
    is_mapping = isinstance(value, dict)
    start = events.MappingStartEvent if is_mapping else events.SequenceStartEvent
    yield start(None, None, True, flow_style=one_line)
    for part in parts:
        yield from _events_for(part, depth + 1)
    yield events.MappingEndEvent() if is_mapping else events.SequenceEndEvent()
