"""A short problem file laid over the file that it is `from`."""

from collections.abc import Mapping
from typing import Any

from weighup.errors import InputError, unknown
from weighup.files.diagram_file.nodes import names_in
from weighup.files.diagram_file.rows import uncovered
from weighup.files.editing.utilities import states_of
from weighup.files.faults import Faults
from weighup.files.reading import SCALE_KEYS, Source, folded
from weighup.files.tree_section import check_tree, entries_of, leaves_of, nested, parts_key

MERGED_BY_NAME = (
    "criteria",
    "options",
    "nodes",
    "utilities",
    "parameters",
    "elicit",
    "states",
    "burdens",
    "years",
    "given",
)


def overlaid(base: Source, own: Mapping[str, Any], faults: Faults) -> dict[str, Any]:
    document = dict(base.document)
    for key, content in own.items():
        if (
            key not in MERGED_BY_NAME
            or not isinstance(content, dict)
            or not isinstance(document.get(key), dict)
        ):
            document[key] = content
            continue
        if key == "criteria":
            document[key] = _overlaid_criteria(base, with_parts_named(content), faults)
            continue
        document[key] = entries = dict(document[key])
        spellings = _spellings(entries, base)
        for name, changes in content.items():
            with faults.at(key, name):
                target = name if name in entries else spellings.get(folded(name), name)
                entries[target] = _merged(key, entries.get(target), changes, document)
    faults.raise_any()
    return document


def with_parts_named(criteria: Any) -> Any:
    """Here `parts` may be a list of names, since the other file describes them."""
    if not isinstance(criteria, dict):
        return criteria
    named = dict(criteria)
    for name, section in criteria.items():
        if key := parts_key(section):
            parts = section[key]
            if isinstance(parts, list) and all(isinstance(part, str | int) for part in parts):
                parts = dict.fromkeys(map(str, parts))
            named[name] = section | {key: with_parts_named(parts)}
    return named


def _spellings(entries: Mapping[str, Any], base: Source) -> dict[str, str]:
    spellings = {folded(name): name for name in entries}
    return spellings | {folded(alias): name for alias, name in base.aliases.items() if name in entries}


def _overlaid_criteria(base: Source, own: Mapping[str, Any], faults: Faults) -> dict[str, Any]:
    """A criterion that is named within a branch moves there. Any other stays where it is."""
    inherited = base.document["criteria"]
    check_tree(inherited, Faults(base.name, base.locate))
    check_tree(own, faults)
    sections = {name: leaf.section for name, leaf in leaves_of(inherited).items()}
    above = {name: leaf.above for name, leaf in leaves_of(inherited).items()}
    spellings = _spellings(sections, base)
    branches: dict[str, dict[str, Any]] = {}  # their keys other than parts
    for entry in (*entries_of(inherited), *entries_of(own)):
        if parts := parts_key(entry.section):
            keys = {key: value for key, value in entry.section.items() if key != parts}
            branches[entry.name] = branches.get(entry.name, {}) | keys
            if entry.name in sections:
                faults.add(entry.place, f"is a criterion in {base.name}; give the branch another name")
    for leaf in leaves_of(own).values():
        target = leaf.name if leaf.name in sections else spellings.get(folded(leaf.name))
        if leaf.name in branches and isinstance(leaf.section, dict) and not leaf.above:
            branches[leaf.name] |= leaf.section
        elif target is None:
            faults.add(leaf.place, unknown(f"criterion in {base.name}:", leaf.name, sections))
        else:
            sections[target] = _merged("criteria", sections[target], leaf.section, base.document)
            above[target] = leaf.above or above[target]
    faults.raise_any()
    return nested(sections, above, branches)


def _merged(key: str, old: Any, new: Any, document: Mapping[str, Any]) -> Any:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return old if new is None else new
    if key == "criteria" and SCALE_KEYS & new.keys():
        old = {name: value for name, value in old.items() if name not in SCALE_KEYS}
    if key == "utilities" and {"given", "is"} & new.keys():
        return new
    merged = old | new
    for listing in ("states", "decision"):
        if isinstance(old.get(listing), list) and isinstance(phrases := new.get(listing), dict):
            if strange := [state for state in phrases if state not in old[listing]]:
                raise InputError(unknown("state", strange[0], old[listing]))
            merged[listing] = {state: phrases.get(state) for state in old[listing]}
    if key not in ("nodes", "utilities") or "given" not in old or "given" in new:
        return merged
    for table in ("values", "chance"):
        if isinstance(old.get(table), dict) and isinstance(new.get(table), dict):
            parents = {name: states_of(dict(document), name) for name in names_in(old["given"])}
            merged[table] = new[table] | uncovered(old[table], new[table], parents)
    return merged
