"""A problem, a solved diagram and a learned prior, in words."""

import numpy as np

from weighup.beliefs.learning import Learned
from weighup.decisions.diagrams.diagram import Diagram
from weighup.decisions.table import Table
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import end_texts, joined, number, span
from weighup.problem import Problem

MOST_LISTED = 30


def introduction(problem: Problem) -> list[Block]:
    """What was understood."""
    sentences, table, grid = [problem.description], problem.decision, None
    if isinstance(table, Table):
        sentences.append(f"The options: {joined(table.options)}.")
        rows = [[criterion.name, *end_texts(criterion)] for criterion in table.criteria]
        grid = Grid(["Criterion", "Worst", "Best"], rows)
    for name, parameter in problem.parameters.items():
        value = parameter.value if isinstance(parameter.value, str) else number(parameter.value)
        sentences.append(f"{parameter.description or name}: {value}.")
    sentences += [*problem.notes, problem.about.get("Intended use", "")]
    return [Block(problem.title, [sentence.strip() for sentence in sentences if sentence], grid)]


def option_names(problem: Problem) -> list[str]:
    """A table's options, or those of a diagram's first decision."""
    decision = problem.decision
    if isinstance(decision, Diagram):
        return [state for node in decision.network.decisions[:1] for state in node.states]
    assert isinstance(decision, Table)
    more = len(decision.options) - MOST_LISTED
    return [*decision.options[:MOST_LISTED], *[_("{count} more").format(count=more)] * (more > 0)]


def solution_blocks(problem: Problem, clauses: list[str], value: float) -> list[Block]:
    title = "The best strategy at the mean utilities" if problem.decision.unknowns else "The best strategy"
    return [
        *introduction(problem),
        Block(title, clauses),
        Block("Expected utility", [number(value, 3 if problem.decision.unknowns else 8)]),
    ]


def learned_blocks(learned: Learned, people: Array) -> list[Block]:
    """`people` is (unknowns, samples), drawn from the prior."""
    prior, shape = learned.prior, learned.shape
    family = "a smoothed table of people" if shape.bandwidth else "skewed" if shape.skewed else "Gaussian"
    within = "independent" if shape.shrinkage == 1 else "correlated"
    facts = [
        f"Family: {family}. Groups: {shape.groups}, {within} within each.",
        f"A broad share of {prior.broad:.0%} allows for people unlike these.",
    ]
    if prior.covariate:
        facts.append(f"It depends on {prior.covariate}: {joined(list(prior.bands))}. Choose with --set.")
    rows = [
        [name, number(row.mean(), 3), span(*(number(end, 3) for end in np.quantile(row, [0.05, 0.95])))]
        for name, row in zip(prior.names[:40], people.astype(float), strict=False)
    ]
    grid = Grid([prior.over.capitalize(), "Mean", "9 people in 10"], rows)
    return [Block(f"A prior learned from {learned.people:,} people", facts, grid)]
