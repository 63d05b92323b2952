"""A row for each side of each question, which is the form that programs for choice models read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from weighup.study.export.base import (
    ANSWER_COLUMNS,
    FLAG_COLUMNS,
    INTERVIEW,
    PANEL_COLUMNS,
    PARAMETER,
    STATUS,
    Export,
    panel_cells,
    status_at,
)
from weighup.study.store import Given
from weighup.study.study import Study

LEADING = {
    "person": INTERVIEW,
    "task": "The question's place in the interview, from 1. It is the other export's step, plus 1.",
    "option": "The side: a, which was shown first, or b.",
    "chosen": "1 for the side that was chosen; otherwise 0.",
    "task_id": "Numbers the tasks of the whole file from 1, with no gaps.",
}
TRAILING = {**ANSWER_COLUMNS, **PANEL_COLUMNS, "status": STATUS, **FLAG_COLUMNS}
ONLY_CHOICES = (
    " This file has only choices of a side in first interviews: no check question, recheck, same or skip."
)


class LongExport(Export):
    """A logit needs one chosen side in every task, and no blank level.

    So it has only the first interviews' choices, without check questions, unless `every_answer` is set.
    """

    def __init__(self, study: Study, every_answer: bool = False) -> None:
        super().__init__(study)
        self._every_answer = every_answer
        self.left_out = Counter[str]()  # by kind of answer, among the rows read so far

    def columns(self) -> dict[str, str]:
        study = self._study
        leading = dict(LEADING)
        if not self._every_answer:
            leading["task"] += ONLY_CHOICES
        covariates = [(name, covariate.label) for name, covariate in study.covariates.items()]
        parameters = [(f"parameter_{name}", PARAMETER) for name in study.parameters]
        # Criteria keep their names, since readers find them by those. Stata ignores capitals.
        taken = {name.casefold() for name in self._attributes}

        def free(name: str, prefix: str) -> str:
            while name.casefold() in taken:
                name = prefix + name
            taken.add(name.casefold())
            return name

        columns = {free(name, "weighup_"): meaning for name, meaning in leading.items()}
        columns |= {name: self._meaning(name) for name in self._attributes}
        columns |= {free(name, "weighup_"): meaning for name, meaning in TRAILING.items()}
        columns |= {free(name, "covariate_"): meaning for name, meaning in covariates + parameters}
        return columns

    def rows(self) -> Iterator[Sequence[object]]:
        task_id = 0
        for stored in self._study.store.in_batches():
            panel = panel_cells(stored)
            traits = [*self._flags(stored), *self._covariates(stored)]
            for step, given, shown in self._answers(stored):
                if not self._every_answer and (kind := _unusable_kind(given, shown)):
                    self.left_out[kind] += 1
                    continue
                task_id += 1
                for side in "ab":
                    yield [
                        stored.number,
                        step + 1,
                        side,
                        1 if given.answer == side else 0,
                        task_id,
                        *(shown[side].get(name, each.neutral) for name, each in self._attributes.items()),
                        given.answer,
                        shown.get("check", ""),
                        given.recheck,
                        round(given.seconds, 2),
                        *panel,
                        status_at(stored, given),
                        *traits,
                    ]

    def _meaning(self, name: str) -> str:
        attribute = self._attributes[name]
        return f"The side's {attribute.meaning}. {attribute.absence}{attribute.described}"


def _unusable_kind(given: Given, shown: Mapping[str, Any]) -> str | None:
    if given.recheck:
        return "in rechecks"
    if shown.get("check"):
        return "to check questions"
    return {"same": "about the same", "skip": "skipped"}.get(given.answer)
