"""A row for each answer, with its question as it was shown."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache

from weighup.presentation.questions import worded
from weighup.presentation.wording import card_text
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
from weighup.study.study import parsed_question

WORDINGS_KEPT = 2000  # early questions are the same for many people
COLUMNS = {
    "interview": INTERVIEW,
    **PANEL_COLUMNS,
    "status": STATUS,
    "step": "The answer's place in the interview, from 0. An answer that was taken back is gone.",
    "recheck": ANSWER_COLUMNS["recheck"],
    "kind": "The kind of question.",
    "check": ANSWER_COLUMNS["check"],
    "a": "Side A, in words.",
    "b": "Side B, in words.",
    "note": "What was shown beside both sides, such as what happens in every case.",
    "answer": ANSWER_COLUMNS["answer"],
    "seconds": ANSWER_COLUMNS["seconds"],
    "answered": "When, in UTC.",
    **FLAG_COLUMNS,
}


class WideExport(Export):
    """The full record of a study."""

    def columns(self) -> dict[str, str]:
        columns = dict(COLUMNS)
        columns |= {f"covariate: {name}": each.label for name, each in self._study.covariates.items()}
        columns |= {f"parameter: {name}": PARAMETER for name in self._study.parameters}
        for side, name in self._levels():
            attribute = self._attributes[name]
            meaning = f"Side {side.upper()}'s {attribute.meaning}; blank if it was not shown."
            columns[f"{side}: {name}"] = meaning + attribute.described
        return columns

    def rows(self) -> Iterator[Sequence[object]]:
        levels = self._levels()
        in_words = lru_cache(WORDINGS_KEPT)(self._in_words)
        for stored in self._study.store.in_batches():
            person = [stored.number, *panel_cells(stored)]
            traits = [*self._flags(stored), *self._covariates(stored)]
            parameters = tuple((name, stored.covariates.get(name, "")) for name in self._study.parameters)
            for step, given, shown in self._answers(stored):
                yield [
                    *person,
                    status_at(stored, given),
                    step,
                    given.recheck,
                    shown["kind"],
                    shown.get("check", ""),
                    *in_words(given.question, parameters),
                    given.answer,
                    round(given.seconds, 2),
                    datetime.fromtimestamp(given.answered, UTC).isoformat(timespec="seconds"),
                    *traits,
                    *(shown[side].get(name, "") for side, name in levels),
                ]

    def _levels(self) -> list[tuple[str, str]]:
        return [(side, name) for side in "ab" for name in sorted(self._attributes)]

    def _in_words(self, text: str, parameters: tuple[tuple[str, str], ...]) -> tuple[str, str, str]:
        """A risk's denominator follows the respondent's own figures."""
        wording = worded(parsed_question(text), self._study.problem_for(dict(parameters)).decision)
        return card_text(wording.a), card_text(wording.b), wording.shared
