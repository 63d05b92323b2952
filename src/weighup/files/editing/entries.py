"""Small changes to a mapping that leave the mapping itself, and its order, as they were."""

from collections.abc import Collection
from typing import Any

from weighup.errors import InputError
from weighup.files.reading import folded

Content = dict[str, Any]  # of a problem file, or of one of its sections
LONGEST_NAME = 200  # characters; a longer one is a description, or was pasted by mistake


def mapping(value: Any) -> Content:
    """A section that is missing, or is no mapping, has no entries."""
    return value if isinstance(value, dict) else {}


def key_for(entries: Any, name: str) -> str:
    """As the mapping spells it, since readers take keys in any letter case."""
    if name in mapping(entries):
        return name
    return next((key for key in mapping(entries) if folded(key) == folded(name)), name)


def entry(entries: Any, *path: str) -> Any:
    """None if there is none."""
    for name in path:
        entries = mapping(entries).get(key_for(entries, name))
    return entries


def listing(entries: Any, name: str) -> list[Any]:
    found = entry(entries, name)
    return found if isinstance(found, list) else []


def with_entry(entries: Any, path: tuple[str, ...], value: Any) -> Content:
    """An empty value takes the entry out, and so any section that it alone was in."""
    key = key_for(entries, path[0])
    if path[1:]:
        value = with_entry(mapping(entries).get(key), path[1:], value)
    if value in (None, "", [], {}):
        return {name: item for name, item in mapping(entries).items() if name != key}
    return {**mapping(entries), key: value}


def with_key_renamed(entries: Any, old: str, new: str) -> Content:
    key = key_for(entries, old)
    return {new if name == key else name: item for name, item in mapping(entries).items()}


def checked_new_name(name: str, taken: Collection[str], noun: str, old: str = "") -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"{noun} needs a name, of up to {LONGEST_NAME} characters.")
    if any(folded(name) == folded(other) for other in taken if other != old):
        raise InputError(f"The name “{name}” is in use already.")
    return name


def free_name(stem: str, taken: Collection[str], first: int) -> str:
    """Such as "Option 4"."""
    used = set(map(folded, taken))
    return next(
        f"{stem} {k}" for k in range(first, first + len(used) + 1) if folded(f"{stem} {k}") not in used
    )
