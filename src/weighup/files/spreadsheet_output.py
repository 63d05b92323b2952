"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")  # it starts like a formula, but has nothing to run
PIECE_CHARACTERS = 8192  # small pieces let a long export stream


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """With the byte-order mark by which Excel knows UTF-8. Text never starts a formula."""
    return "".join(csv_pieces(header, rows))


def csv_pieces(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The text of `as_csv`, a few whole rows at a time. A row is read only when its piece is wanted."""
    text = io.StringIO()
    text.write("\ufeff")
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_safe, header))
    for row in rows:
        if text.tell() >= PIECE_CHARACTERS:
            yield text.getvalue()
            text.seek(0)
            text.truncate()
        writer.writerow(map(_safe, row))
    yield text.getvalue()


def _safe(cell: object) -> object:
    if not isinstance(cell, str) or not cell.lstrip(" ").startswith(FORMULA_STARTS):
        return cell
    return cell if SIGNED_NUMBER.fullmatch(cell) else f"'{cell}"
