import numpy as np
import pytest
from support import core, scores, undominated

from weighup.interview import Stage
from weighup.methods import settings_from
from weighup.presentation.aid.tree import Tree
from weighup.questions.base import CHOICES, Exchange


def grown(problem, **settings):
    """A tree, and for its first merges the result of the person's own answers and the one shown."""
    first = Stage.first(core(problem), settings_from(settings))
    tree = Tree(first, lambda stage: None)
    for _ in range(300):
        tree.grow()
    merges = [
        (path, tree.nodes[child].exchanges)
        for node in tree.nodes
        for answer, child in zip(CHOICES, node.children, strict=False)
        if (path := (*node.exchanges, Exchange(node.question, answer))) != tree.nodes[child].exchanges
    ]
    assert len(merges) > 8
    return tree, [[first.replayed(path).result() for path in paths] for paths in merges[:40]]


def test_merged_branches_keep_their_verdict_and_their_share_of_people():
    tree, merges = grown("thrombosis")
    for own, shown in merges:
        assert (own.best, own.too_close_to_call) == (shown.best, shown.too_close_to_call)
        assert own.chance_best == pytest.approx(shown.chance_best, abs=0.15)
    assert sum(node.reach for node in tree.nodes if not node.children) == pytest.approx(1, abs=0.005)


def test_merged_branches_keep_a_whole_ranking():
    _, merges = grown(scores(undominated(6, 3, np.random.default_rng(0))), goal="rank")
    assert all(own.ranking == shown.ranking for own, shown in merges)
