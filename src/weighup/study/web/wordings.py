"""A respondent's question in words."""

from weighup.presentation.questions import worded
from weighup.presentation.wording import Wording
from weighup.questions.base import Question
from weighup.study.respondents import Visit
from weighup.study.study import question_from


def wording_for(visit: Visit, question: Question) -> Wording:
    """A risk's denominator follows their own figures, and what is new since their last answer is marked."""
    decision = visit.study.problem_for(visit.stored.covariates).decision
    wording = worded(question, decision)
    # What another link was asked is not this visitor's to compare with.
    if not visit.stored.latest or visit.is_newcomer:
        return wording
    return wording.after(worded(question_from(visit.stored.latest[-1].question), decision))
