import numpy as np
import pytest
from support import core, revised

import weighup


def some_questions(problem, count=1500):
    catalogue = core(problem).catalogue("tradeoff")
    pairs = np.random.default_rng(0).integers(len(catalogue.owners), size=(count, 2))
    return [(pair, catalogue.question(pair)) for pair in pairs[catalogue.allowed(pairs)]]


def test_what_is_scored_is_what_is_shown():
    problem = core("laptop")
    samples, catalogue = problem.draw(5, np.random.default_rng(0)), problem.catalogue("tradeoff")
    heights = catalogue.heights(samples)
    for pair, question in some_questions("laptop", 300):
        gain, loss = heights[catalogue.ends[pair]] - heights[catalogue.starts[pair]]
        gaps = [
            sum(share * samples[row] for row, share in gap.items())
            for gap in question.contrast(problem.decision).gaps
        ]
        assert len(gaps) == 2 and np.allclose(sorted(gaps, key=sum), [-loss, gain], atol=1e-5)


@pytest.mark.parametrize(("worst", "best"), [(0, 3e-9), (7.3e14, 1.1e12), (-0.37, 0.91), (0.2, 0.3)])
def test_levels_are_round_and_within_the_range(worst, best):
    problem = weighup.from_arrays([[worst, 1], [best, 0]], worst=[worst, 0], best=[best, 1])
    shown = {
        side["criterion 1"] for _, question in some_questions(problem) for side in (question.a, question.b)
    }
    assert len(shown) >= 7 and min(worst, best) <= min(shown) and max(shown) <= max(worst, best)
    assert all(float(f"{level:.3g}") == level for level in shown)


def test_a_span_need_not_start_at_the_worst_level():
    worse = {max(q.a["Price"], q.b["Price"]) for _, q in some_questions("laptop") if "Price" in q.a}
    assert len(worse) > 6


def test_only_multiples_of_a_stated_step_are_shown():
    shown = {q.a["Storage"] for _, q in some_questions("laptop") if "Storage" in q.a}
    assert len(shown) > 5 and not any(level % 250 for level in shown)


def test_impossible_combinations_are_never_shown():
    def offending(problem):
        sides = [side for _, question in some_questions(problem, 4000) for side in (question.a, question.b)]
        return [side for side in sides if side.get("Price", 9999) < 900 and side.get("Weight", 0) > 2]

    assert offending("laptop") and not offending(revised("laptop", impossible=["Price < 900 and Weight > 2"]))


def test_it_ends_when_every_question_is_impossible():
    problem = weighup.from_arrays(np.eye(2), worst=0, best=1, impossible=["criterion 1 >= 0"])
    assert weighup.Interview(problem).result().reason == "no_questions"
