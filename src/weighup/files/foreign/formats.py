"""Tells other tools' files apart, and hands each to its reader."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from weighup.discovery import declared
from weighup.errors import InputError, unknown
from weighup.files.faults import Faults
from weighup.files.foreign.base import Content, FileFormat, JsonFormat, XmlFormat
from weighup.files.foreign.forgetting import recall_guesses
from weighup.files.foreign.sketch import Sketch
from weighup.files.foreign.xml_trees import parse_xml
from weighup.files.reading import Reading, Source
from weighup.files.storage import read_bytes, read_text

Format = TypeVar("Format")

AS_DIAGRAM = "write it as a problem file with 'nodes' and 'utilities', as `weighup examples picnic` is"
JSMAA = "JSMAA models are not read; copy its measurements into a spreadsheet, with a row for each alternative"
AMUA = f"Amua models are not read; if it is a decision tree, {AS_DIAGRAM}"
TREEAGE = f"TreeAge models are not read; if it is a decision tree, {AS_DIAGRAM}"
NETICA = "Netica files are not read; open it in GeNIe, and save it as .xdsl"

# A format that some module reads is not refused, even if it is named below.
REFUSED_SUFFIXES = {
    ".dsl": "GeNIe's old .dsl files are not read; save it as .xdsl",
    ".hkb": "Hugin's .hkb files are not read; save it as .net",
    ".oobn": "Hugin's .oobn classes are not read; save it as .net",
    ".dne": NETICA,
    ".dnet": NETICA,
    ".neta": "Netica files are not read; save it as .dne, open that in GeNIe, and save it as .xdsl",
    ".elv": "Elvira files are not read; open it in OpenMarkov, and save it as .pgmx",
    ".jsmaa": JSMAA,
    ".amua": AMUA,
    ".trex": TREEAGE,
    ".trvx": TREEAGE,
}
# A path from the top of an XML document that gives its tool away, whatever the file is called.
REFUSED_ELEMENTS = {
    "SMAA-2-model": JSMAA,
    "SMAA-TRI-model": JSMAA,
    "Model/DimInfo": AMUA,
    "XMI/Tree": TREEAGE,
}


def _formats(sort: type[Format]) -> list[Format]:
    return [each for each in declared("weighup.files.foreign", "FORMATS") if isinstance(each, sort)]


def read_suffixes() -> set[str]:
    """Of the formats that are read."""
    formats: list[FileFormat | XmlFormat] = [*_formats(FileFormat), *_formats(XmlFormat)]
    return {suffix for each in formats for suffix in each.suffixes}


def foreign_suffixes() -> set[str]:
    """Of those that are read, and those that are refused by name."""
    return read_suffixes().union(REFUSED_SUFFIXES)


def read_foreign(path: Path, name: str, reading: Reading) -> Source | None:
    """None if the file's suffix is not another tool's. A format that is not read is refused by name."""
    suffix = path.suffix.lower()
    if suffix not in read_suffixes():
        if suffix in REFUSED_SUFFIXES:
            raise InputError(f"{name}: {REFUSED_SUFFIXES[suffix]}")
        return None
    own = next((each for each in _formats(FileFormat) if suffix in each.suffixes), None)
    is_text = own is not None and not own.is_binary
    data = read_text(path, reading.encoding) if is_text else read_bytes(path)
    read: Callable[[Any], Content] = own.read if own else _read_xml
    takes = frozenset(["encoding"] if is_text else [])
    try:
        content = read(data)
        if not isinstance(content, Sketch):
            return Source(name, {"title": path.stem} | content, takes=takes)
        document = content.document(path.stem)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    faults = Faults(name)
    guesses = list(content.guesses)
    if content.may_forget:
        with faults.at():
            guesses += recall_guesses(document, reading)
    faults.raise_any()
    return Source(name, document, guesses=guesses, takes=takes | {"recall"})


def _read_xml(data: bytes) -> Content:
    readers = {each.root: each.read for each in _formats(XmlFormat)}
    root = parse_xml(data)
    if root.tag in readers:
        return readers[root.tag](root)
    found = {root.tag, *(f"{root.tag}/{child.tag}" for child in root)}
    refusals = (refusal for element, refusal in REFUSED_ELEMENTS.items() if element in found)
    raise InputError(next(refusals, unknown("XML format", root.tag, readers)))


def read_foreign_document(document: Any, name: str, reading: Reading) -> Source | None:
    """None if this parsed JSON is not another tool's."""
    keys = document if isinstance(document, dict) else ()
    for each in _formats(JsonFormat):
        if each.key in keys:
            return replace(each.read(document, name, reading), takes=frozenset(each.takes))
    if "SilverDecisions" in keys:
        raise InputError(f"{name}: SilverDecisions trees are not read; {AS_DIAGRAM}")
    return None
