"""A made-up tool's tables, as text, as bytes, as XML and as JSON."""

import zlib

from weighup.errors import InputError
from weighup.files.foreign.base import FileFormat, JsonFormat, XmlFormat
from weighup.files.reading import Source


def read_lines(text):
    """Each is an option, a criterion and a score."""
    options = {}
    for number, line in enumerate(text.splitlines(), 1):
        if len(parts := line.split()) != 3:
            raise InputError(f"line {number}: expected an option, a criterion and a score")
        option, criterion, score = parts
        options.setdefault(option, {})[criterion] = float(score)
    criteria = {name: {"worst": 0, "best": 10} for scores in options.values() for name in scores}
    return {"criteria": criteria, "options": options}


FORMATS = (
    FileFormat((".card",), read_lines),
    FileFormat((".cardz",), lambda data: read_lines(zlib.decompress(data).decode()), is_binary=True),
    XmlFormat((".jsmaa",), "SMAA-2-model", lambda root: read_lines(root.text)),
    JsonFormat("scoreCard", lambda data, name, reading: Source(name, read_lines(data["scoreCard"]))),
)
