"""What a change to the tree does to answers that were already given. It sets the starting weights."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from weighup.files.editing.entries import entry
from weighup.files.tree_section import leaves_of
from weighup.progress import CountProgress
from weighup.workbench.committee import Committee, Roll
from weighup.workbench.decision import DecisionFile


class Leaders(NamedTuple):
    """The best fit, for the group if there is one."""

    before: str
    now: str


def is_regrouped(before: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    """Whether the same criteria are gathered in another way, whatever the branches are called."""
    old, new = (leaves_of(entry(content, "criteria")) for content in (before, now))
    return old.keys() == new.keys() and _groups(before) != _groups(now)


def _groups(content: Mapping[str, Any]) -> set[frozenset[str]]:
    members: dict[str, set[str]] = {}
    for name, leaf in leaves_of(entry(content, "criteria")).items():
        for branch in leaf.above:
            members.setdefault(branch, set()).add(name)
    return {frozenset(names) for names in members.values() if len(names) > 1}


def leaders(before: DecisionFile, now: Committee, roll: Roll, progress: CountProgress) -> Leaders:
    return Leaders(_leader(Committee(before, {}), roll, progress), _leader(now, roll, progress))


def _leader(committee: Committee, roll: Roll, progress: CountProgress) -> str:
    group = committee.conclusions(roll, progress).group
    return group.listed.name(group.own_bests[0] if len(roll) == 1 else group.by_mean.best)
