"""The saved answers that no longer count, since the decision has been edited."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from weighup.api.set_aside import set_aside_answers
from weighup.errors import InputError
from weighup.files.limits import MOST_MEMBERS
from weighup.files.records import Record, open_record
from weighup.problem import Problem
from weighup.workbench.committee import Roll
from weighup.workbench.decision import Stamp


def set_aside_by_reason(roll: Roll, problem: Problem) -> Counter[str]:
    """Among everyone's answers."""
    reasons = Counter[str]()
    for path, stamp, _ in roll:
        if record := _answers(path, stamp):
            answers = set_aside_answers(record.in_names_of(problem).exchanges, problem.decision)
            reasons.update(answer["why"] for answer in answers)
    return reasons


@lru_cache(maxsize=MOST_MEMBERS)
def _answers(path: Path, _stamp: Stamp) -> Record | None:
    """Each edit needs them again, so a file is read only when its stamp has changed."""
    try:
        record = open_record(path)
    except InputError:  # the committee's page tells of it
        return None
    return replace(record, document={"criteria": record.document.get("criteria")})  # the rest may be large
