"""What the editor shows of a table, and of a diagram or a health model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from weighup.errors import InputError
from weighup.files.editing.entries import entry
from weighup.presentation.blocks import Block
from weighup.presentation.outlook import model_blocks
from weighup.result import Result
from weighup.workbench.decision import DecisionFile
from weighup.workbench.jobs import WaitingError
from weighup.workbench.web.fields import Fields
from weighup.workbench.web.layout import bench
from weighup.workbench.web.model_fields import ModelFields
from weighup.workbench.web.table_fields import ROWS_PER_PAGE, TableFields

WHAT_IF_ROWS = 12  # the leaders come first, and the rest are a page away


class Added(NamedTuple):
    """Where to find what a button has just added."""

    query: Mapping[str, Any]
    field: str


class Editor(ABC):
    FAULT_VIEW: ClassVar[str | None] = None  # where to mend a problem that reads well, but cannot be asked
    SOLVES: ClassVar[bool] = False  # whether a view may be waiting for a job

    fields: Fields

    @property
    @abstractmethod
    def views(self) -> dict[str, str]:
        """Each one's name and title. The first is the usual one."""

    @abstractmethod
    def contents(self, view: str, query: Mapping[str, Any]) -> dict[str, Any]:
        """What that view's template needs, beside the fields."""

    @property
    def has_utilities(self) -> bool:
        """Whether there are any to ask about, or to make askable."""
        return False

    def added_by(self, action: str) -> Added | None:
        """None if that button adds nothing."""
        return None

    def what_if_rows(self, result: Result, query: Mapping[str, Any]) -> dict[str, Any]:
        """The options whose figures can be tried out on the result's page."""
        return {"rows": None, "find": ""}


class TableEditor(Editor):
    FAULT_VIEW = "criteria"

    fields: TableFields

    def __init__(self, decision: DecisionFile) -> None:
        self.fields = TableFields(decision.content, decision.draft.problem)

    @property
    def views(self) -> dict[str, str]:
        return {"options": "Options", "criteria": "Criteria", "rules": "What you know"}

    def contents(self, view: str, query: Mapping[str, Any]) -> dict[str, Any]:
        return self._paged(range(len(self.fields.options)), query, ROWS_PER_PAGE)

    def added_by(self, action: str) -> Added | None:
        if action == "add-option":
            last = len(self.fields.options) - 1
            return Added({"page": last // ROWS_PER_PAGE + 1, "find": ""}, f"option-{last}")
        if action == "add-criterion":
            return Added({}, f"criterion-{len(self.fields.criteria) - 1}-name")
        return None

    def what_if_rows(self, result: Result, query: Mapping[str, Any]) -> dict[str, Any]:
        options = self.fields.options
        places = {option: place for place, option in enumerate(result.ranking)}
        order = sorted(range(len(options)), key=lambda row: places.get(options[row], len(places)))
        return self._paged(order, query, WHAT_IF_ROWS)

    def _paged(self, order: Iterable[int], query: Mapping[str, Any], size: int) -> dict[str, Any]:
        """The rows in view, among the options that fit what is being looked for."""
        sought = str(query.get("find", "")).casefold()
        rows = [row for row in order if sought in self.fields.options[row].casefold()]
        pages = max(math.ceil(len(rows) / size), 1)
        written = str(query.get("page", 1))
        number = min(max(int(written[:6]), 1), pages) if written.isdecimal() else 1
        return {
            "rows": rows[(number - 1) * size : number * size],
            "page": number,
            "pages": pages,
            "find": query.get("find", ""),
        }


class ModelEditor(Editor):
    SOLVES = True

    fields: ModelFields

    def __init__(self, decision: DecisionFile) -> None:
        self._decision = decision
        self.fields = ModelFields(decision.content, decision.draft.problem)

    @property
    def views(self) -> dict[str, str]:
        views = {"model": "Model", "utilities": "What to ask about"}
        # A health state's description is its wording.
        return views | {"wording": "Wording"} if self.fields.nodes else views

    def contents(self, view: str, query: Mapping[str, Any]) -> dict[str, Any]:
        blocks = self._blocks() if view == "model" else []
        return {"blocks": blocks, "is_solving": blocks is None}

    @property
    def has_utilities(self) -> bool:
        return bool(self.fields.cells or self.fields.utilities)

    def _blocks(self) -> list[Block] | None:
        """None while it is being solved."""
        try:
            problem = self._decision.problem
            return bench().jobs.result(
                ("model", problem), "Solving the model", lambda _: model_blocks(problem)
            )
        except WaitingError:
            return None
        except InputError:  # the outlook tells of it
            return []


def editor_of(decision: DecisionFile) -> Editor:
    """By its file's sections, since a file with faults has no problem yet."""
    keys = ("nodes", "utilities", "states", "years")
    is_model = any(entry(decision.content, key) is not None for key in keys)
    return ModelEditor(decision) if is_model else TableEditor(decision)
