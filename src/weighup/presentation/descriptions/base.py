"""What can be said of any kind of problem, whoever is asked."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from weighup.decisions.base import Appraisal
from weighup.decisions.diagrams.given import Fact
from weighup.presentation.blocks import Grid
from weighup.presentation.patients.favourites import Favourite
from weighup.presentation.patients.outcome_tables import OutcomeTable
from weighup.problem import Problem


class ProblemDescription(ABC):
    """Each default is for a kind of problem that has no such thing."""

    COUNTS_QALYS: ClassVar[bool] = False

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def understood(self) -> tuple[list[str], Grid | None]:
        """Sentences about its options, and a table of what they are judged on."""
        return [], None

    def option_names(self) -> Sequence[str]:
        """What there is to choose between now, as a patient's result will name it."""
        return self.problem.decision.first_options

    def advice_on_risks(self) -> list[str]:
        """For an author, about figures that patients will not see as dots."""
        return []

    @property
    def is_fixed(self) -> bool:
        """Whether it has no unknown, so that solving it says all that there is to say."""
        return not self.problem.decision.model.names

    @property
    def given(self) -> tuple[Fact, ...]:
        """The findings, and the decisions already taken."""
        return ()

    def given_sentences(self) -> list[str]:
        """One for each fact that is given."""
        return []

    @property
    def ruled_out(self) -> Mapping[str, str]:
        """Each option that a deal-breaker removed, and that deal-breaker."""
        return {}

    def dominated(self) -> Mapping[str, str] | None:
        """Each dominated option, and one that dominates it. None where that is not looked for."""
        return None

    @property
    def category_names(self) -> Sequence[str] | None:
        """Those that its options are sorted into."""
        return None

    def measured_things(self) -> list[tuple[str, str]]:
        """The estimates whose names a patient knows, each with any change that it stands for."""
        return []

    def favourites(self) -> list[Favourite]:
        """What a measuring interview can say in plain words."""
        return []

    @abstractmethod
    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        """With a column for each of these strategies. A column is the same whichever others are asked for."""
