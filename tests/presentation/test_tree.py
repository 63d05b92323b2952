import pytest
from support import core

from weighup.interview import Stage
from weighup.methods.settings import Settings
from weighup.presentation.aid.tree import Tree
from weighup.questions.base import CHOICES, Exchange


def test_merged_branches_keep_their_verdict_and_their_share_of_people():
    first = Stage.first(core("thrombosis"), Settings())
    tree = Tree(first, lambda stage: None)
    for _ in range(200):
        tree.grow()
    merges = [
        (path, tree.nodes[child].exchanges)
        for node in tree.nodes
        for answer, child in zip(CHOICES, node.children, strict=False)
        if (path := (*node.exchanges, Exchange(node.question, answer))) != tree.nodes[child].exchanges
    ]
    assert len(merges) > 20
    for paths in merges[:40]:
        own, shown = (first.replayed(path).result() for path in paths)
        assert (own.best, own.too_close_to_call) == (shown.best, shown.too_close_to_call)
        assert own.chance_best == pytest.approx(shown.chance_best, abs=0.15)
    assert sum(node.reach for node in tree.nodes if not node.children) == pytest.approx(1, abs=0.005)
