"""BoTorch's preference learning, as a peer: a PairwiseGP over whole options, with pairs picked by EUBO.

Its model is refitted after each answer, and every pair of the table's options is scored.
"""

import time
import warnings
from itertools import combinations

import numpy as np
from courses import met

from weighup.simulation.answering import Stakes

QUESTIONS = 14


def steps(places, says_first, questions=QUESTIONS):
    """After each answer, yields the options' mean values and the seconds taken to find the next pair."""
    import torch
    from botorch.acquisition.preference import AnalyticExpectedUtilityOfBestOption
    from botorch.fit import fit_gpytorch_mll
    from botorch.models.pairwise_gp import PairwiseGP, PairwiseLaplaceMarginalLogLikelihood

    torch.set_num_threads(1)
    torch.manual_seed(0)
    points, pairs = torch.tensor(places), np.array(list(combinations(range(len(places)), 2)))
    pair, comparisons = pairs[0], []
    for _ in range(questions):
        comparisons.append(pair if says_first(*pair) else pair[::-1])
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            model = PairwiseGP(points, torch.tensor(np.array(comparisons)))
            fit_gpytorch_mll(PairwiseLaplaceMarginalLogLikelihood(model.likelihood, model))
            with torch.no_grad():
                pair = pairs[AnalyticExpectedUtilityOfBestOption(model)(points[pairs]).argmax()]
                seconds = time.perf_counter() - start
                means = model.posterior(points).mean.numpy().ravel()
        yield means, seconds


def compared(crowd, style, number):
    """A path as `courses.run` takes it. With no answers, it has no favourite."""
    _, person, manner, random = met(crowd, style, number)
    places = person.table.partial_values
    worths = person.worths(places) * person.estimates
    regrets = worths.sum(axis=1).max() - worths.sum(axis=1)

    def says_first(first, second):
        gaps = worths[first] - worths[second]
        return (
            manner.answer("options", Stakes(gaps.clip(0).sum(), -gaps.clip(max=0).sum(), 1.0), random) == "a"
        )

    losses = [regrets.mean(), *(regrets[means.argmax()] for means, _ in steps(places, says_first))]
    return np.repeat(np.array(losses)[:, None], 3, axis=1)
