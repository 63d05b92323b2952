"""What patients would miss in an aid or a study, and its author may not notice."""

from collections.abc import Collection

from weighup.presentation.descriptions import description_of
from weighup.problem import Problem


def advice_on_offers(problem: Problem, offered: Collection[str] = ()) -> list[str]:
    """On each parameter whose `offer` has no effect. Those `offered` in another way are asked for anyway."""
    fixed = problem.document.get("set") or {}
    return [
        f"Nobody will be asked for {name}, although it has an offer, since it is set to {fixed[name]}. "
        "To ask for it, take it out of `set` and --set."
        for name, parameter in problem.parameters.items()
        if parameter.offer and name in fixed and name not in offered
    ]


def advice_for(problem: Problem) -> list[str]:
    """For the author of an aid."""
    advice = description_of(problem).advice_on_risks()
    if not problem.about:
        advice.append("The aid names no sources, date, funding or intended use. State them under `about`.")
    return advice
