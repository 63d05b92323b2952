"""A respondent's question in words."""

from weighup.presentation.questions import worded
from weighup.presentation.wording import Wording
from weighup.questions.base import Question
from weighup.study.respondents import Visit


def wording_for(visit: Visit, question: Question) -> Wording:
    """A risk's denominator follows their own figures."""
    return worded(question, visit.study.problem_for(visit.stored.covariates).decision)
