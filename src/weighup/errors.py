"""The one exception that means "the input is wrong", as opposed to "weighup is wrong"."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

MOST_NAMES_LISTED = 12  # keeps a message to a line or two


class InputError(ValueError):
    """Bad input. The message says where, what was found and what to try."""


def listed(names: Iterable[object]) -> str:
    first = [repr(name) for name in islice(names, MOST_NAMES_LISTED + 1)]
    return ", ".join(first[:MOST_NAMES_LISTED]) + (", ..." if len(first) > MOST_NAMES_LISTED else "")


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """A sentence about a name that is not among the known ones, with the likeliest intended one."""
    spellings = {candidate.casefold(): candidate for candidate in known}
    if close := get_close_matches(str(name).casefold()[:200], spellings, n=1):
        return f"unknown {what} {name!r}; did you mean {spellings[close[0]]!r}?"
    return f"unknown {what} {name!r}; expected one of {listed(spellings.values()) or 'none'}"
