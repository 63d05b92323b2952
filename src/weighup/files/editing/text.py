"""Writes changed content into a YAML file's text, keeping its author's comments and layout.

Only the entries that differ are written again. The library's own round trip would retype names such as
`1.10`, split a cell such as `6% (3%, 11%)`, and take seconds on a large table.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from ruamel.yaml import events

from weighup.errors import InputError
from weighup.files.yaml_text import as_yaml, entry_as_yaml, parse_document, with_events

LINE_BREAK = re.compile("([\n\x85\u2028\u2029])")  # as the parser counts them
BLOCK_STYLES = ("|", ">")
LONGEST_LABEL = 60  # characters of a name in a comment, which should stay one short line

Mark = tuple[int, int]  # a line and a column


@dataclass
class WrittenNode:
    start: Mark
    end: Mark
    is_block: bool = False  # a mapping or list with an entry on each line
    text: str | None = None  # of a scalar
    has_header: bool = False  # a scalar that starts below its | or >, where a comment may stand
    children: list["WrittenNode"] = field(default_factory=list)  # a mapping's keys and values take turns

    @property
    def last_line(self) -> int:
        """The parser ends a block only where the next thing starts, which is after any comments."""
        if self.is_block:
            return max(child.last_line for child in self.children)
        line, column = self.end
        return line - 1 if column == 0 and self.end > self.start else line

    def scalars(self) -> Iterator["WrittenNode"]:
        if self.text is not None:
            yield self
        for child in self.children:
            yield from child.scalars()


@dataclass(frozen=True)
class WrittenEntry:
    """Of a mapping or a list, as it stands in the text."""

    key: WrittenNode | None  # None in a list
    value: WrittenNode

    @property
    def nodes(self) -> list[WrittenNode]:
        return [self.key, self.value] if self.key else [self.value]

    @property
    def first_line(self) -> int:
        return self.nodes[0].start[0]

    @property
    def last_line(self) -> int:
        is_empty = self.value.start == self.value.end
        return self.first_line if is_empty else max(self.value.last_line, self.first_line)


def rewritten(text: str, old: Any, new: Any) -> str:
    """`old` is what `parse_document` makes of the text. Raises InputError beyond its limits."""
    newline = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
    return _rewritten(re.sub(r"\r\n?", "\n", text), old, new).replace("\n", newline)


def _rewritten(text: str, old: Any, new: Any) -> str:
    fresh = as_yaml(new)
    try:
        writer = Writer(text)
    except InputError:  # it is JSON that YAML does not take, and so has no comments
        return fresh
    if writer.patch(writer.root, old, new, 0):
        patched = writer.text()
        # An alias, for one, can carry a change to another entry.
        with suppress(InputError):
            if _in_order(parse_document(patched, "")) == _in_order(parse_document(fresh, "")):
                return patched
    return "".join(f"{comment}\n" for comment in writer.all_comments()) + fresh


def _in_order(value: Any) -> Any:
    if isinstance(value, dict):
        return tuple((key, _in_order(item)) for key, item in value.items())
    return [_in_order(item) for item in value] if isinstance(value, list) else value


def _is_same(old: Any, new: Any) -> bool:
    return old is new or (old == new and _in_order(old) == _in_order(new))


class Writer:
    """Notes which lines of a text to replace or add, and then gives the new text."""

    def __init__(self, text: str) -> None:
        pieces = LINE_BREAK.split(text)
        self._lines, self._breaks = pieces[::2], [*pieces[1::2], "\n"]
        self.root = with_events(text, "", _tree)
        self._replaced: dict[int, list[str]] = {}  # by line
        self._before: dict[int, list[str]] = {}  # the lines that come before each

    def text(self) -> str:
        pieces = []
        for number, line in enumerate(self._lines):
            pieces += [f"{each}\n" for each in self._before.get(number, [])]
            if number in self._replaced:
                pieces += [f"{each}\n" for each in self._replaced[number]]
            elif line or number < len(self._lines) - 1:
                pieces.append(line + self._breaks[number])
        pieces += [f"{each}\n" for each in self._before.get(len(self._lines), [])]
        return "".join(pieces)

    def patch(self, node: WrittenNode, old: Any, new: Any, depth: int) -> bool:
        """False, with nothing changed, if the node must be written again whole."""
        if not node.is_block or not new or type(old) is not type(new):
            return False
        is_mapping = isinstance(old, dict)
        if is_mapping:
            entries = list(map(WrittenEntry, node.children[::2], node.children[1::2]))
            old_items, new_items = list(old.items()), list(new.items())
            labels = list(old), list(new)
        else:
            entries = [WrittenEntry(None, child) for child in node.children]
            old_items, new_items = [(None, item) for item in old], [(None, item) for item in new]
            labels = list(map(repr, old)), list(map(repr, new))
        if is_mapping and [entry.key and entry.key.text for entry in entries] != list(old):
            return False  # it has a merge key
        first = self._lines[entries[0].first_line]
        indent = first[: len(first) - len(first.lstrip(" "))]
        if is_mapping and len(indent) != entries[0].key.start[1]:  # type: ignore[union-attr]
            return False  # it starts on the line of a list's dash
        moved = {key: entry for entry, (key, _) in zip(entries, old_items, strict=True) if is_mapping}
        for _, start, end, new_start, new_end in SequenceMatcher(None, *labels, autojunk=False).get_opcodes():
            olds = list(zip(entries[start:end], old_items[start:end], strict=True))
            news = new_items[new_start:new_end]
            while olds and news:
                entry, old_item = olds[0]
                if not _is_same_entry(old_item[0], news[0][0], old, new):
                    break
                self._change(entry, old_item, news[0], indent, depth)
                del olds[0], news[0]
            for entry, (key, value) in olds:
                has_moved = is_mapping and key in new
                self._replace(entry, [] if has_moved else self._left_behind(entry, key or value, indent))
            place = entries[end - 1].last_line + 1 if end else entries[0].first_line
            for key, value in news:
                lines = self._written(key, value, indent, depth, moved.get(key))
                self._before.setdefault(place, []).extend(["", *lines] if not depth and lines[1:] else lines)
        return True

    def all_comments(self) -> list[str]:
        return list(self.comments(0, len(self._lines) - 1, [self.root]).values())

    def comments(self, first: int, last: int, nodes: Sequence[WrittenNode]) -> dict[int, str]:
        """By line, from the first to the last, outside these nodes' own text."""
        masked = {n: self._lines[n] for n in range(first, last + 1) if "#" in self._lines[n]}
        for scalar in (each for node in nodes for each in node.scalars()) if masked else ():
            for number in masked.keys() & range(scalar.start[0], scalar.end[0] + 1):
                if scalar.has_header and number == scalar.start[0]:
                    continue
                line = masked[number]
                left = scalar.start[1] if number == scalar.start[0] else 0
                right = scalar.end[1] if number == scalar.end[0] else len(line)
                masked[number] = line[:left] + "x" * (right - left) + line[right:]
        return {n: self._lines[n][line.index("#") :] for n, line in masked.items() if "#" in line}

    def _change(
        self, entry: WrittenEntry, old: tuple[Any, Any], new: tuple[Any, Any], indent: str, depth: int
    ) -> None:
        key, value = new
        is_kept = _is_same(old[1], value) or (entry.key and self.patch(entry.value, old[1], value, depth + 1))
        if not is_kept:
            self._replace(entry, self._written(key, value, indent, depth, entry))
        elif key != old[0]:
            assert entry.key
            name = entry_as_yaml(key, "x", depth).removesuffix(": x\n")
            self._replaced[entry.first_line] = [
                indent + name + self._lines[entry.first_line][entry.key.end[1] :]
            ]

    def _left_behind(self, entry: WrittenEntry, name: Any, indent: str) -> list[str]:
        """The comments of an entry that goes. They name it, or they would seem to be about the next."""
        comments = self.comments(entry.first_line, entry.last_line, entry.nodes).values()
        label = " ".join(str(name).split())[:LONGEST_LABEL]
        return [f"{indent}{comment} (about {label})" for comment in comments]

    def _replace(self, entry: WrittenEntry, lines: list[str]) -> None:
        self._replaced |= {number: [] for number in range(entry.first_line, entry.last_line + 1)}
        self._replaced[entry.first_line] = lines

    def _written(
        self, key: str | None, value: Any, indent: str, depth: int, was: WrittenEntry | None
    ) -> list[str]:
        """With the comments of the entry that it was: the one at the end of its line, and the rest above."""
        lines = [indent + line for line in entry_as_yaml(key, value, depth).removesuffix("\n").split("\n")]
        if not was:
            return lines
        comments = self.comments(was.first_line, was.last_line, was.nodes)
        if len(lines) == 1 and was.first_line in comments:
            lines[0] += f"  {comments.pop(was.first_line)}"
        return [*(indent + comment for comment in comments.values()), *lines]


def _is_same_entry(old_key: Any, new_key: Any, old: Any, new: Any) -> bool:
    """Kept or renamed. A key that is in both mappings has moved, and is not renamed."""
    return old_key == new_key or (old_key not in new and new_key not in old)


def _tree(parsed: Iterator[Any]) -> WrittenNode:
    stack = [WrittenNode((0, 0), (0, 0))]
    for event in parsed:
        if isinstance(event, events.CollectionEndEvent):
            stack.pop().end = event.end_mark.line, event.end_mark.column
        elif isinstance(event, events.NodeEvent):
            start, end = event.start_mark, event.end_mark
            node = WrittenNode((start.line, start.column), (end.line, end.column))
            if isinstance(event, events.ScalarEvent):
                node.text, node.has_header = event.value, event.style in BLOCK_STYLES
            stack[-1].children.append(node)
            if isinstance(event, events.CollectionStartEvent):
                node.is_block = not event.flow_style
                stack.append(node)
    return stack[0].children[0]
