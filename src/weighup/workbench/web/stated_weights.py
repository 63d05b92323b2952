"""The weights that a table states, as the editor shows them."""

import re
from contextlib import suppress

from weighup.errors import InputError
from weighup.files.cells import read_number
from weighup.files.editing.criteria import criteria_of
from weighup.files.editing.entries import Content, entry, listing, mapping


def starting_weights(content: Content) -> dict[str, float]:
    """The prior's means, if it states them plainly."""
    with suppress(InputError):
        return {name: read_number(mean) for name, mean in mapping(entry(content, "prior", "mean")).items()}
    return {}


def remainder(content: Content) -> tuple[float, list[str]] | None:
    """If all that is known is some criteria's shares: what is left, and the criteria that it goes to."""
    names = list(criteria_of(content))
    found = [
        re.fullmatch(r"(.+?) *= *(0?\.\d+|\d+(?:\.\d+)?%)", str(text)) for text in listing(content, "known")
    ]
    shares = {each[1]: read_number(each[2]) for each in found if each and each[1] in names}
    others = [name for name in names if name not in shares]
    left = 1 - sum(shares.values())
    if not found or len(shares) < len(found) or not others or left < 0:
        return None
    return left, others
