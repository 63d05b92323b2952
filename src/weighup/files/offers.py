"""The parameters that a patient picks for themselves, such as an age band."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from weighup.errors import InputError
from weighup.files.faults import Faults
from weighup.files.problems import build_problem
from weighup.problem import Problem

MOST_VARIANTS = 24  # an aid carries each one's figures, and must stay small


def with_parameters(problem: Problem, values: Mapping[str, str]) -> Problem:
    """The problem read again, with these `set` too."""
    if not values:
        return problem
    return build_problem(
        {**problem.document, "set": {**(problem.document.get("set") or {}), **values}}, Faults(problem.title)
    )


def open_offers(problem: Problem) -> dict[str, dict[str, str]]:
    """Each choice's label and value, for the parameters that the author offers and nobody has set."""
    fixed = problem.document.get("set") or {}
    return {
        name: dict(each.offer)
        for name, each in problem.parameters.items()
        if each.offer and name not in fixed
    }


def variants(
    problem: Problem, stated: Mapping[str, Sequence[object]]
) -> tuple[list[Problem], dict[str, list[str]]]:
    """The problem for each combination of choices, and each parameter's label with its choices' labels."""
    offers = open_offers(problem)
    offers |= {name: {str(value): str(value) for value in values} for name, values in stated.items()}
    if not 0 < math.prod(map(len, offers.values())) <= MOST_VARIANTS:
        raise InputError(f"the choices to offer must make 1 to {MOST_VARIANTS} combinations")
    combinations = product(*(choices.values() for choices in offers.values()))
    problems = [with_parameters(problem, dict(zip(offers, values, strict=True))) for values in combinations]
    described = {name: parameter.description for name, parameter in problem.parameters.items()}
    return problems, {described.get(name) or name: list(choices) for name, choices in offers.items()}
