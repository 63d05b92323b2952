"""A problem with criteria and no options, as in a preference study."""

from dataclasses import dataclass

from weighup.errors import InputError, listed
from weighup.problem.tables import TableProblem


@dataclass(frozen=True, eq=False, kw_only=True)
class CriteriaProblem(TableProblem):
    """Its table has no rows. There is nothing to choose, so it only measures what matters to people."""

    NOUN = "problem with no options"
    GOALS = ("measure",)
    METHODS = ("auto",)

    def check_can_ask(self) -> None:
        criteria = self.decision.criteria
        if rangeless := [criterion.name for criterion in criteria if criterion.floats]:
            raise InputError(
                f"{self.title!r} has no options to give a range to {listed(rangeless)}, so no question can "
                "be asked; add 'levels', such as 'levels: [30, 20, 10]', or 'worst' and 'best'"
            )
        if len(criteria) < 2:
            raise InputError(f"{self.title!r} has one criterion, and a trade-off needs two; add another")
