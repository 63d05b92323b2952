"""A problem that is an influence diagram."""

from dataclasses import dataclass
from typing import ClassVar

from weighup.decisions.diagrams.diagram import Diagram
from weighup.problem.outcomes import OutcomeProblem


@dataclass(frozen=True, eq=False, kw_only=True)
class DiagramProblem(OutcomeProblem):
    NOUN = "diagram"
    METHODS: ClassVar[tuple[str, ...]] = ("auto", "chajewska")

    decision: Diagram

    @property
    def usual_questions(self) -> tuple[str, ...]:
        return ("plain_gamble",)
