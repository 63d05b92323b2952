"""Other tools' formats. A module of this package declares its own in a tuple called `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from weighup.files.foreign.sketch import Sketch
from weighup.files.reading import Reading, Source

Content = Sketch | dict[str, Any]  # a diagram, or the content of any problem file


@dataclass(frozen=True)
class FileFormat:
    """One that its suffix tells apart."""

    suffixes: tuple[str, ...]
    read: Callable[[Any], Content]  # from the file's text, or its bytes
    is_binary: bool = False


@dataclass(frozen=True)
class XmlFormat:
    """One that its top element tells apart, in a file with any XML format's suffix."""

    suffixes: tuple[str, ...]
    root: str
    read: Callable[[Element], Content]


@dataclass(frozen=True)
class JsonFormat:
    """One that a top-level key tells apart."""

    key: str
    read: Callable[[Any, str, Reading], Source]  # from the parsed file, its name and the user's settings
    takes: tuple[str, ...] = ()  # those settings that it has a use for
