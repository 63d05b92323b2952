"""What patients would miss in an aid or a study, and its author may not notice."""

from weighup.presentation.descriptions import description_of
from weighup.problem import Problem


def advice_for(problem: Problem) -> list[str]:
    """For the author of an aid."""
    advice = description_of(problem).advice_on_risks()
    if not problem.about:
        advice.append("The aid names no sources, date, funding or intended use. State them under `about`.")
    return advice
