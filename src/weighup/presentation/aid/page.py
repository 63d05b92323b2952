"""The decision aid as one page."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from weighup.errors import InputError
from weighup.interview import Stage
from weighup.language import Language, speaking
from weighup.numerics import random_for
from weighup.policies.settings import Settings
from weighup.presentation.aid.tree import Tree
from weighup.presentation.html import part, render
from weighup.presentation.problems import option_names
from weighup.presentation.questions import practice_question, worded
from weighup.presentation.results import summary
from weighup.problem import DiagramProblem, Problem, TableProblem
from weighup.questions.comparisons import RATING_KINDS

MOST_BYTES = 4_700_000  # of the trees, which leaves room for the rest within 5 MB
SECONDS = {TableProblem: 50.0, DiagramProblem: 150.0}
CHECKING_SHARE = 0.15  # of the time, for measuring what pruning costs
MOST_RUNS = 600


@dataclass(frozen=True)
class Aid:
    html: str
    questions: int
    added_loss: float  # as a share of a live interview's
    added_loss_error: float


class Pages:
    """Pieces of HTML, with each distinct line stored once."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.pages: dict[tuple[int, ...], int] = {}
        self.bytes = 0

    def add(self, html: str) -> int:
        lines = [line for line in html.split("\n") if line]
        # In JSON within a page, each angle bracket takes six bytes, and other odd characters up to twelve.
        self.bytes += sum(len(htmlsafe_json_dumps(line)) + 1 for line in set(lines) if line not in self.lines)
        page = tuple(self.lines.setdefault(line, len(self.lines)) for line in lines)
        self.bytes += len(str(page)) * (page not in self.pages)
        return self.pages.setdefault(page, len(self.pages))


def _grown(
    problem: Problem, settings: Settings, language: Language, seconds: float, most_bytes: int
) -> tuple[Pages, list[list[int]], Any]:
    from threadpoolctl import threadpool_limits

    pages, start = Pages(), time.monotonic()
    nodes: list[list[int]] = []

    def visit(stage: Stage) -> None:
        nodes.append(
            [pages.add(part("blocks", summary(stage.result(), technical=False))), round(100 * stage.headway)]
        )

    with speaking(language), threadpool_limits(1):
        tree, questions = Tree(Stage.first(problem, settings), visit), 0
        # Questions are worded afterwards, so room is kept for each.
        while (
            tree.grow()
            and (questions := questions + 1)
            and time.monotonic() - start < (1 - CHECKING_SHARE) * seconds
        ):
            if pages.bytes + 12 * len(nodes) + 450 * questions > most_bytes:
                break
        for entry, node in zip(nodes, tree.nodes, strict=True):
            if node.question:
                entry += [
                    pages.add(part("question", worded(node.question, problem.decision))),
                    *node.children,
                ]
        runs: list[tuple[float, float]] = []
        random = random_for(settings.seed, 0, "aid")
        while len(runs) < 10 or (
            len(runs) < min(MOST_RUNS, 10 * questions) and time.monotonic() - start < seconds
        ):
            runs.append(tree.losses(random))
    return pages, nodes, np.array(runs)


def build_aid(
    problems: Sequence[Problem],
    offers: Mapping[str, Sequence[str]],
    settings: Settings,
    language: Language,
    seconds: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Aid:
    """`problems` has one for each combination of the offers' choices, the last offer varying fastest."""
    import joblib

    if set(settings.questions) & set(RATING_KINDS):
        raise InputError("a decision aid asks only for choices, not for swing ratings")
    first = Stage.first(problems[0], settings)
    workers = min(joblib.cpu_count(), len(problems))
    each = (SECONDS[type(problems[0])] if seconds is None else seconds) / -(-len(problems) // workers)
    tasks = [
        joblib.delayed(_grown)(problem, settings, language, each, MOST_BYTES // len(problems))
        for problem in problems
    ]
    pages, trees, losses = Pages(), [], []
    for own, nodes, runs in joblib.Parallel(workers, return_as="generator", max_nbytes=None)(tasks):
        lines = list(own.lines)
        renumbered = [pages.add("\n".join(lines[line] for line in page)) for page in own.pages]
        trees.append(
            [
                [renumbered[value] if place in (0, 2) else value for place, value in enumerate(node)]
                for node in nodes
            ]
        )
        losses.append(runs)
        progress(len(trees), len(problems))
    data = htmlsafe_json_dumps(
        {"lines": list(pages.lines), "pages": list(pages.pages), "trees": trees}, separators=(",", ":")
    )
    with speaking(language):
        problem, practice = problems[0], practice_question(first)
        html = render(
            "aid.html",
            title=problem.title,
            problem=problem,
            options=option_names(problem),
            offers=offers.items(),
            practice=practice,
            trees=data,
        )
    runs = np.vstack(losses)
    live = runs[:, 1].mean() + 1e-300
    added = (runs[:, 0] - runs[:, 1]) / live
    return Aid(
        html,
        sum(len(node) > 2 for tree in trees for node in tree),
        float(added.mean()),
        float(1.96 * added.std() / np.sqrt(len(added))),
    )
