"""Notes a renamed criterion's first name in the file, so that saved answers about it still count."""

from weighup.files.editing.criteria import criteria_of, with_setting
from weighup.files.editing.entries import Content, entry


def with_first_names(content: Content, old_names: dict[str, str], has_answers: bool) -> Content:
    """`old_names` maps each new name to the one that it has just replaced."""
    for name, old in old_names.items():
        leaf = criteria_of(content).get(name)
        if leaf is None:
            continue
        noted = entry(leaf.section, "formerly")
        if noted or has_answers:
            first = noted or old
            content = with_setting(content, name, "formerly", None if first == name else first)
    return content
