"""How precise a population's figures are, found by fitting its model to simulated people's raw answers."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING

from weighup.beliefs.learning import FEWEST_PEOPLE
from weighup.errors import InputError
from weighup.policies.settings import Settings
from weighup.problem import Problem
from weighup.questions.comparisons import RATING_KINDS
from weighup.simulation.experiment import MOST_PEOPLE, Course
from weighup.simulation.summary import Figure, FigureKind, FigureSet, Margins, Needed, Precision
from weighup.values.criteria import Criterion, Level

if TYPE_CHECKING:
    from weighup.simulation.truths import FitAgainstTruth

MOST_FITTED = 5000  # people; the margins for more are scaled from theirs
OTHER_SIZES = (30, 100, 300, 1000)  # of usual studies, to set beside the one asked about
ROUND_MARGINS = [float(f"{digit}e{power}") for power in range(-9, 13) for digit in (1, 2, 5)]
WIDEST_FOR_A_SHARE = 0.5  # a margin that spans 0 to 1 already


@dataclass(frozen=True)
class Request:
    """What to find out about a study of some people."""

    people: int
    margin: float | None  # that is wanted
    effort: float | None  # with none, the fit runs on until it converges

    def check(self, problem: Problem) -> None:
        """Before any interview, so that a slip does not waste them."""
        from weighup.populations.fit import check_effort

        if self.effort is not None:
            check_effort(self.effort)
        # Utilities are in the problem's own units, but the figures about criteria are all shares.
        limit = 1 if problem.decision.model.criteria else math.inf
        if self.margin is not None and not (isinstance(self.margin, Real) and 0 < self.margin < limit):
            reach = "above 0" if limit == math.inf else "between 0 and 1"
            raise InputError(f"margin is {self.margin!r}; expected a number {reach}, such as 0.05")


def check_can_fit(settings: Settings, people: int) -> None:
    """Raises an InputError if no population could be fitted to these interviews."""
    if set(settings.questions) & set(RATING_KINDS):
        raise InputError("a population is fitted to choices, not to swing ratings")
    if people < FEWEST_PEOPLE:
        raise InputError(f"a population needs at least {FEWEST_PEOPLE} people, not {people}")


def margins_at(people: int, margin: float, fitted: int) -> tuple[float, float]:
    """The narrowest and the widest to expect of `people`, from a margin that `fitted` people gave.

    One end scales as Student's interval for a mean does, by the square root. But a small study leans on the
    model's prior, so more people gain less than that, and the other end scales by the cube root.
    """
    by_square_root = margin * _student_margin(people) / _student_margin(fitted)
    by_cube_root = by_square_root * (people / fitted) ** (1 / 2 - 1 / 3)
    return min(by_square_root, by_cube_root), max(by_square_root, by_cube_root)


def people_for(wanted: float, margin: float, fitted: int) -> Needed:
    """The fewest and the most that the wanted margin may take."""
    return {
        "margin": wanted,
        "fewest": _first_size(lambda people: min(margins_at(people, margin, fitted)) <= wanted),
        "most": _first_size(lambda people: max(margins_at(people, margin, fitted)) <= wanted),
    }


def _first_size(is_enough: Callable[[int], bool]) -> int | None:
    sizes = range(FEWEST_PEOPLE, MOST_PEOPLE + 1)
    place = bisect_left(sizes, True, key=is_enough)
    return sizes[place] if place < len(sizes) else None


def _student_margin(people: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(people - 1, 0.975) / math.sqrt(people))


def precision_of(
    problem: Problem,
    courses: Sequence[Course],
    request: Request,
    seed: int,
    level_text: Callable[[Criterion, Level], str],
    progress: Callable[[str, float], None],
) -> Precision:
    """From the courses that kept a record."""
    from weighup.populations.account import fitted
    from weighup.populations.fitting import interview_panel
    from weighup.populations.interview_tasks import Respondent
    from weighup.simulation.truths import against_truths

    people = [
        Respondent(problem, course.record.choices, str(number), {}, course.flagged)
        for number, course in enumerate(courses)
        if course.record
    ]
    fit = fitted(interview_panel(problem, people), None, request.effort, seed, progress).fit
    sizes = sorted({*OTHER_SIZES, request.people})
    found = against_truths(fit, [course.record.truth for course in courses if course.record], level_text)
    return {
        "people": request.people,
        "fitted": len(people),
        "converged": fit.convergence.has_converged,
        "sizes": sizes,
        "sets": [
            _figure_set(kind, rows, len(people), sizes, request) for kind, rows in found.items() if rows
        ],
    }


def _figure_set(
    kind: FigureKind, rows: Sequence["FitAgainstTruth"], fitted: int, sizes: Sequence[int], request: Request
) -> FigureSet:
    widest = max(row.margin for row in rows)
    limit = math.inf if kind == "utilities" else WIDEST_FOR_A_SHARE
    if request.margin is not None and (kind == "utilities" or request.margin < 1):
        wanted = [float(request.margin)]
    else:
        wanted = _round_margins_near(max(margins_at(request.people, widest, fitted)))
    by_size = [margins_at(size, widest, fitted) for size in sizes]
    return {
        "kind": kind,
        "figures": [
            Figure(
                name=row.name,
                level=row.level,
                estimate=row.estimate.value,
                low=row.estimate.low,
                high=row.estimate.high,
                truth=row.truth,
                margin=max(margins_at(request.people, row.margin, fitted)),
            )
            for row in rows
        ],
        "margins": [Margins(narrowest=min(low, limit), widest=min(high, limit)) for low, high in by_size],
        "needed": [people_for(margin, widest, fitted) for margin in wanted],
    }


def _round_margins_near(margin: float) -> list[float]:
    """The next wider one, and the next two narrower."""
    if not margin:
        return []
    wider = [each for each in ROUND_MARGINS if each >= margin]
    narrower = [each for each in ROUND_MARGINS if each < margin]
    return sorted(wider[:1] + narrower[-2:], reverse=True)
