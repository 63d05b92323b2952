"""Looks for the shortest list of rules that says a policy.

Finding it is NP-hard, so this is a beam search. It tries lists in order of length, and carries on with only
the most promising few of each length. Where no list has to be left out, the result is the shortest there is.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from weighup.decisions.diagrams.rules import Rule, Situations, Test, Tests, length, pruned
from weighup.numerics import Array

FEW_SITUATIONS = 16  # searching these takes milliseconds
WIDE_BEAM, NARROW_BEAM = 64, 12  # the search's time grows with the width, so only a small one is wide
MOST_CONDITIONS = 8192  # each is tried at every step of the search
FEWEST_CONDITIONS = 256  # a search that can afford fewer is not worth starting
MOST_WORK = 2 * 10**9  # conditions × situations × options × length
MOST_STATES_COMBINED = 4  # in every way; more are tested alone, or as a run from one end


class _Start(NamedTuple):
    """The first rules of a list."""

    rules: tuple[Rule, ...]
    left: Array  # (situations,): whether none of them fits


class _Extensions(NamedTuple):
    """Ways to add one rule to a start, which all give one length."""

    start: _Start
    conditions: Array
    options: Array
    work_left: Array  # an estimate, by which they are ranked


def shortest_rules(situations: Situations, known: Sequence[Rule]) -> list[Rule]:
    """The known list, unless a shorter one is found. Each rule has one option."""
    options = np.flatnonzero(situations.good.any(axis=0))
    affordable = MOST_WORK // (len(situations) * len(options) * length(known))
    # One test and two actions is the least that tells two situations apart.
    if length(known) <= 3 or affordable < FEWEST_CONDITIONS:
        return list(known)
    conditions = _conditions(situations, min(affordable, MOST_CONDITIONS))
    conditions += [rule.tests for rule in known if rule.tests]  # so that a list can always be finished
    found = _RuleSearch(situations, conditions, options).shorter_than(length(known))
    return pruned(found, situations) if found else list(known)


def _tests(situations: Situations) -> Iterator[Test]:
    for node, column in situations.states.items():
        states = tuple(np.unique(column).tolist())
        if len(states) <= MOST_STATES_COMBINED:
            sets = [some for size in range(1, len(states)) for some in combinations(states, size)]
        else:
            sets = [(state,) for state in states]
            sets += [run for cut in range(1, len(states)) for run in (states[:cut], states[cut:])]
        yield from ((node, some) for some in sets)


def _conditions(situations: Situations, most: int) -> list[Tests]:
    """The shortest way to pick out each set of situations, from those with the fewest tests on."""
    tests = sorted(_tests(situations), key=lambda test: len(test[1]))
    # A set of situations is the bits of a whole number.
    passing = {test: int.from_bytes(np.packbits(situations.fitting((test,))).tobytes()) for test in tests}
    everything = int.from_bytes(np.packbits(situations.fitting(())).tobytes())
    found: dict[int, Tests] = {everything: ()}
    waiting = [everything]
    for members in waiting:
        for test, passes in passing.items():
            narrower = members & passes
            if narrower and narrower not in found and test[0] not in dict(found[members]):
                found[narrower] = (*found[members], test)
                waiting.append(narrower)
        if len(found) > most:
            break
    nodes = list(situations.states)
    conditions = [each for each in found.values() if each][:most]
    return [tuple(sorted(each, key=lambda test: nodes.index(test[0]))) for each in conditions]


class _RuleSearch:
    def __init__(self, situations: Situations, conditions: Sequence[Tests], options: Array) -> None:
        self._conditions, self._options = conditions, options
        passing = {test: situations.fitting((test,)) for test in set().union(*conditions)}
        self._fits = np.array([np.all([passing[test] for test in tests], axis=0) for tests in conditions])
        self._counter = self._fits.astype(np.float32)  # a product with it counts, exactly
        self._lengths = np.array([len(tests) + 1 for tests in conditions])
        self._bad = ~situations.good[:, options]
        self._width = WIDE_BEAM if len(situations) <= FEW_SITUATIONS else NARROW_BEAM
        self._waiting: dict[int, list[_Extensions]] = defaultdict(list)  # by length
        self._seen: set[bytes] = set()

    def shorter_than(self, limit: int) -> list[Rule] | None:
        self._extend([_Start((), np.ones(len(self._bad), dtype=bool))], 0)
        for so_far in range(2, limit - 1):
            starts = self._most_promising(self._waiting.pop(so_far, []))
            for start in starts:
                if (suits_rest := ~self._bad[start.left].any(axis=0)).any():
                    return [*start.rules, Rule((), (int(self._options[suits_rest.argmax()]),))]
            if starts:
                self._extend(starts, so_far)
        return None

    def _extend(self, starts: Sequence[_Start], so_far: int) -> None:
        # (starts, options, situations): those that are left, and that the option does not suit
        unsuited = np.array([self._bad.T & start.left for start in starts], dtype=np.float32)
        caught = unsuited.reshape(-1, len(self._bad)) @ self._counter.T
        caught = caught.reshape(len(starts), len(self._options), -1)
        for start, totals, counts in zip(starts, unsuited.sum(axis=2), caught, strict=True):
            # A rule is right if its option suits all that it catches, and useful if another does not.
            conditions = np.flatnonzero((counts.min(axis=0) == 0) & counts.any(axis=0))
            counts = counts[:, conditions]
            remaining = totals[:, None] - counts
            # The root favours lists that leave nearly one option, since "otherwise" can then finish them.
            work_left = np.sqrt(remaining).sum(axis=0) * remaining.all(axis=0)
            options, lengths = self._options[counts.argmin(axis=0)], self._lengths[conditions]
            for added in np.unique(lengths).tolist():
                own = lengths == added
                extensions = _Extensions(start, conditions[own], options[own], work_left[own])
                self._waiting[so_far + added].append(extensions)

    def _most_promising(self, groups: Sequence[_Extensions]) -> list[_Start]:
        """Of those that leave the same situations, only the shortest counts."""
        if not groups:
            return []
        owners = np.repeat(np.arange(len(groups)), [len(group.conditions) for group in groups])
        conditions = np.concatenate([group.conditions for group in groups])
        options = np.concatenate([group.options for group in groups])
        starts: list[_Start] = []
        for place in np.argsort(np.concatenate([group.work_left for group in groups]), kind="stable"):
            start, condition = groups[owners[place]].start, conditions[place]
            left = start.left & ~self._fits[condition]
            if left.tobytes() not in self._seen:
                self._seen.add(left.tobytes())
                rule = Rule(self._conditions[condition], (int(options[place]),))
                starts.append(_Start((*start.rules, rule), left))
                if len(starts) == self._width:
                    break
        return starts
