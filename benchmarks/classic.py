"""How near weighup's `classic` questions are to those of a questioner that knows how people err.

    python benchmarks/classic.py [PEOPLE]

People have straight lines and evenly drawn weights, so the mean true loss after any answers can be worked
out. That is far steadier than each person's own loss. The ideal questioner shares no code with weighup.
"""

import sys
from functools import partial
from itertools import combinations

import joblib
import matching
import numpy as np
from common import random_table, table
from courses import Courses
from scipy import special

import weighup

SIZES = ((8, 5), (12, 7))
SAMPLES, JUDGING_SAMPLES = 4096, 30_000
LOG_RATIOS = np.arange(-2.6, 2.61, 0.2)
PLANNED = 12  # of the best questions, for which lookahead tries every next one
LEAST_LOSS = 0.002
MORE_FOR_MATCHING = 4  # times as many people meet it, since its losses are noisier


def erring(log_ratio):
    """The chance of taking the side that is better by this much."""
    return 0.05 + 0.9 * special.expit(log_ratio / 0.25)


def careful(log_ratio):
    return 1.0 * (log_ratio > 0)


class Case:
    """One person and table, with the exact belief that their answers justify."""

    def __init__(self, size, style, number, samples=JUDGING_SAMPLES):
        self.style, self.random = style, np.random.default_rng([1, number])
        self.content = random_table(*size, seed=number) | {"classic": True}
        self.levels = np.array([list(row.values()) for row in self.content["options"].values()]) / 100
        self.truth = self.random.dirichlet(np.ones(size[1]))
        self.weights = np.random.default_rng([2, samples]).dirichlet(np.ones(size[1]), samples).T
        values = self.levels @ self.weights
        self.regrets = values.max(axis=0) - values
        self.chances = {each: np.ones(samples) for each in (erring, careful)}

    def answer(self, first, second, log_ratio):
        """Whether they prefer `exp(log_ratio)` of the first criterion to 1 of the second."""
        lead = np.log(self.truth[first] / self.truth[second]) + log_ratio
        says_first = self.random.random() < self.style(lead)
        self.learn(first, second, log_ratio, says_first)
        return says_first

    def learn(self, first, second, log_ratio, says_first):
        leads = np.log(self.weights[first] / self.weights[second]) + log_ratio
        for style, chances in self.chances.items():
            chances *= style(leads if says_first else -leads)

    def loss(self, option, styles=None):
        """For people of their style, or of an even mix of these."""
        chances = sum(self.chances[style] for style in styles or [self.style])
        return self.regrets[option] @ chances / max(chances.sum(), 1e-300)


def by_weighup(size, style, number):
    """Rows of the true loss, the stated loss, and the exact one for an even mix of the two styles."""
    case, path = Case(size, style, number), []
    names, options = list(case.content["criteria"]), list(case.content["options"])
    limits = {"max_loss": LEAST_LOSS, "max_questions": matching.length(size[1])}
    interview = weighup.Interview(weighup.from_dict(case.content), seed=number, **limits)
    while True:
        result = interview.result()
        best = options.index(result.best)
        path.append((case.loss(best), result.expected_loss, case.loss(best, [erring, careful])))
        if not (question := interview.ask()):
            return np.array(path)
        shown = question.to_dict()
        gaps = {names.index(name): level - shown["b"][name] for name, level in shown["a"].items()}
        first, second = max(gaps, key=gaps.get), min(gaps, key=gaps.get)
        says_first = case.answer(first, second, np.log(-gaps[first] / gaps[second]))
        interview.answer(question, "a" if says_first else "b")


def doubts(sums):
    """weighup's two, from sums of wins and then of regrets."""
    wins, regrets = np.split(np.maximum(sums, 1e-12), 2, axis=-1)
    total = wins.sum(axis=-1)
    return np.stack(
        [
            special.xlogy(total, total) - special.xlogy(wins, wins).sum(axis=-1),
            (regrets**-2).sum(axis=-1) ** -0.5,
        ]
    )


def best_question(says_first, targets, lookahead):
    """`says_first` is (questions, samples), and `targets` (samples, targets) times each sample's chance."""
    scales = np.array([1, 0.5]) / (doubts(targets.sum(axis=0)) + 1e-9)

    def doubt_after_each(targets):
        with_first = says_first @ targets
        return scales @ (doubts(with_first) + doubts(targets.sum(axis=0) - with_first))

    def doubt_after_two(question):
        with_first = targets * says_first[question][:, None]
        return doubt_after_each(with_first).min() + doubt_after_each(targets - with_first).min()

    order = np.argsort(doubt_after_each(targets))
    return min(order[:PLANNED], key=doubt_after_two) if lookahead else order[0]


def by_ideal(size, style, number, lookahead=False):
    """It knows the style exactly, and can ask any ratio."""
    case, own, path = Case(size, style, number), Case(size, style, number, SAMPLES), []
    questions = [(*pair, ratio) for pair in combinations(range(size[1]), 2) for ratio in LOG_RATIOS]
    logs = np.log(own.weights)
    says_first = np.array([style(logs[i] - logs[j] + ratio) for i, j, ratio in questions], np.float32)
    wins = (own.regrets == 0) * np.sqrt(np.sort(own.regrets, axis=0)[1])
    targets = np.vstack([wins, own.regrets]).T
    while True:
        chances = own.chances[style] / own.chances[style].sum()
        best = (own.regrets @ chances).argmin()
        path.append((case.loss(best), own.loss(best), own.loss(best)))
        if own.loss(best) < 5 * LEAST_LOSS or len(path) > matching.length(size[1]):
            return np.array(path)
        weighted = (targets * chances[:, None]).astype(np.float32)
        question = questions[best_question(says_first, weighted, lookahead)]
        own.learn(*question, case.answer(*question))


def by_matching(size, style, number):
    """The true loss of its last estimate, over several tables."""
    random = np.random.default_rng([3, number])
    truth = random.dirichlet(np.ones(size[1]))

    def says_first(*sides):
        gain, loss = (truth[criterion] * share for criterion, share in sides)
        return random.random() < style(np.log(gain / loss))

    estimate, losses = matching.estimates(size[1], says_first, random)[-1], []
    for _ in range(matching.TABLES):
        levels = np.abs(random.normal(size=size))
        levels /= np.linalg.norm(levels, axis=1, keepdims=True)
        levels = (levels - levels.min(axis=0)) / np.ptp(levels, axis=0)
        losses.append((levels @ truth).max() - levels[(levels @ estimate).argmax()] @ truth)
    return np.mean(losses)


def run(method, size, style, people):
    return joblib.Parallel(-1)(joblib.delayed(method)(size, style, number) for number in range(people))


def compared(people):
    methods = {"weighup": by_weighup, "Ideal": by_ideal, "With lookahead": partial(by_ideal, lookahead=True)}
    for size in SIZES:
        losses = run(by_matching, size, erring, MORE_FOR_MATCHING * people)
        length, loss = matching.length(size[1]), np.mean(losses)
        error = np.std(losses) / np.sqrt(len(losses))
        row = {"Table": "{} × {}".format(*size), "drugis": length, "True loss": f"{loss:.4f} ± {error:.4f}"}
        for label, method in methods.items():
            asked = Courses.of(run(method, size, erring, people)).questions_for(loss)
            row[label] = f"{asked:.2f} ({length / asked:.2f}x)"
        yield row


def overstated(people):
    """After six answers."""
    for style in (erring, careful):
        courses = Courses.of(run(by_weighup, SIZES[0], style, people))
        true, stated, mixed = (
            each[:, 6].mean() for each in (courses.true, courses.predicted, courses.chance)
        )
        yield {
            "People": style.__name__,
            "True loss": f"{true:.4f}",
            "weighup states": f"{stated:.4f}",
            "Exact for an even mix": f"{mixed:.4f}",
        }


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    for section in (compared, overstated):
        print(table(section(count)), end="\n\n", flush=True)
