"""The fields of a table: its cells, options, criteria, branches and statements."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from weighup.errors import InputError
from weighup.files.editing import criteria, options
from weighup.files.editing.criteria import ScaleKind
from weighup.files.editing.entries import Content, entry, listing, with_entry
from weighup.files.faults import Fault
from weighup.files.own_columns import NEEDS_A_RANGE
from weighup.files.reading import folded
from weighup.files.tree_section import entries_of
from weighup.presentation.blocks import Branch
from weighup.presentation.numbers import end_texts, percent
from weighup.problem import Problem
from weighup.workbench.web import new_scales
from weighup.workbench.web.fields import Field, Fields, lines_of
from weighup.workbench.web.pasting import with_block
from weighup.workbench.web.stated_weights import remainder, starting_weights

ROWS_PER_PAGE = 50  # each cell is a field, and thousands make a page slow
CELL = re.compile(r"cell-(\d{1,6})-(\d{1,3})")
OPTION = re.compile(r"(?:remove-)?option-(\d{1,6})")
CORNER = re.compile(r"(?:option|cell)-(\d{1,6})(?:-(\d{1,3}))?")
BRANCH_MARK = "/"
TESTS = {">": "is above", "<": "is below", "=": "is"}


class TableFields(Fields):
    """Those of cells and options are made as they are wanted, since there may be a million."""

    def __init__(self, content: Content, problem: Problem | None) -> None:
        super().__init__(content)
        self.criteria = list(criteria.criteria_of(content).values())
        self.branches = list(criteria.branches_of(content).values())
        self._rows = options.options_of(content)
        self.options = list(self._rows)
        read = problem.decision.model.criteria if problem else ()
        self.read = {criterion.name: criterion for criterion in read}
        for number, leaf in enumerate(self.criteria):
            self._add_criterion(f"criterion-{number}", leaf.name, leaf.section, leaf.above)
            self._actions[f"remove-criterion-{number}"] = partial(criteria.without_criterion, name=leaf.name)
        for number, branch in enumerate(self.branches):
            self._add_branch(f"branch-{number}", branch.name, branch.section)
        self.add_entry("cost", ("cost",))
        self.add_statements("known")
        self.add_statements("deal_breakers")
        self._actions |= {
            "add-option": options.with_option_added,
            "add-criterion": criteria.with_criterion_added,
            "remove-prior": partial(with_entry, path=("prior",), value=None),
        }

    def __getitem__(self, name: str) -> Field:
        if cell := CELL.fullmatch(name):
            row, column = map(int, cell.groups())
            if row < len(self.options) and column < len(self.criteria):
                option, criterion = self.options[row], self.criteria[column].name
                return Field(
                    self.cell(row, column),
                    lambda content, text: options.with_cell(content, option, criterion, text),
                )
        if option_name := self._option(name):
            return Field(
                option_name,
                lambda content, text: options.with_option_renamed(content, option_name, text),
                renames=True,
            )
        return super().__getitem__(name)

    def cell(self, row: int, column: int) -> str:
        return options.cell_text(entry(self._rows[self.options[row]], self.criteria[column].name))

    def ends_of(self, name: str) -> tuple[str, str]:
        """Its worst and best levels as they were read, if they were."""
        return end_texts(self.read[name]) if name in self.read and self.options else ("", "")

    @property
    def cost_choices(self) -> dict[str, str]:
        lower = [
            leaf.name for k, leaf in enumerate(self.criteria) if self[f"criterion-{k}-scale"].value == "lower"
        ]
        return {"": "None"} | {name: name for name in lower}

    @property
    def starting_weights(self) -> dict[str, str]:
        return {name: percent(mean) for name, mean in starting_weights(self.content).items()}

    @property
    def remainder(self) -> tuple[str, list[str]] | None:
        """Of the weight that known shares leave, with the criteria that have it."""
        found = remainder(self.content)
        return found and (percent(found[0]), found[1])

    @property
    def outline(self) -> list[Branch]:
        """Of the tree."""
        entries = list(entries_of(entry(self.content, "criteria")))

        def below(above: tuple[str, ...]) -> list[Branch]:
            return [Branch(each.name, below((*above, each.name))) for each in entries if each.above == above]

        return below(())

    def has_joint_figures(self, row: int, column: int) -> bool:
        """Whether `effects` gives this cell."""
        return (
            entry(self.content, "effects", self.criteria[column].name, "means", self.options[row]) is not None
        )

    def acted(self, action: str, posted: Mapping[str, str]) -> Content:
        if option := self._option(action):
            return options.without_option(self.content, option)
        if action == "paste" and (corner := CORNER.fullmatch(posted.get("-corner", ""))):
            column = 0 if corner[2] is None else int(corner[2]) + 1
            return with_block(self.content, int(corner[1]), column, posted.get("-block", ""))
        if action == "add-written":
            if not (written := posted.get("-written", "").strip()):
                raise InputError("Write what you know first, such as “Price = 40%”.")
            return self._with_new_statement("known", written)
        if action == "add-known":
            first, second = posted.get("-first", ""), posted.get("-second", "")
            if first == second:
                raise InputError("Choose two different things.")
            return self._with_new_statement("known", f"{first} > {second}")
        if action == "add-deal-breaker":
            if not (level := posted.get("-level", "").strip()):
                raise InputError("Give the level that rules an option out.")
            return self._with_new_statement(
                "deal_breakers", f"{posted.get('-criterion')} {posted.get('-test')} {level}"
            )
        return super().acted(action, posted)

    def field_at(self, fault: Fault) -> tuple[str, dict[str, Any]]:
        columns = {folded(leaf.name): number for number, leaf in enumerate(self.criteria)}
        match fault.place:
            case ("options", str(option), *rest) if option in self._rows:
                row = self.options.index(option)
                column = columns.get(folded(rest[0])) if rest else None
                name = f"option-{row}" if column is None else f"cell-{row}-{column}"
                return name, {"page": row // ROWS_PER_PAGE + 1}
            case ("criteria", *path):
                named = [columns[folded(part)] for part in path[::2] if folded(part) in columns]
                name = self._setting_at(f"criterion-{named[-1]}", fault) if named else ""
                return name, {"view": "criteria"}
            case ("set" | "parameters", *_):
                return super().field_at(fault)
            case ("cost", *_):
                return "cost", {"view": "criteria"}
            case ("known" | "deal_breakers", *_):
                return super().field_at(fault)[0], {"view": "rules"}
        return "", {}

    def _setting_at(self, stem: str, fault: Fault) -> str:
        """The one of a criterion's fields that the fault is about."""
        if fault.cause.startswith(NEEDS_A_RANGE):
            return f"{stem}-worst"
        if self[f"{stem}-scale"].value and "worst and best" in fault.cause:
            return f"{stem}-best" if self[f"{stem}-worst"].value else f"{stem}-worst"
        return next(name for name in (f"{stem}-labels", f"{stem}-peak-0", f"{stem}-scale") if name in self)

    def _option(self, name: str) -> str | None:
        found = OPTION.fullmatch(name)
        return self.options[int(found[1])] if found and int(found[1]) < len(self.options) else None

    def _with_new_statement(self, key: str, text: str) -> Content:
        return criteria.with_statement(self.content, key, len(listing(self.content, key)), text)

    def _add_criterion(self, stem: str, name: str, section: Any, above: tuple[str, ...]) -> None:
        read = self.read.get(name)
        scale = criteria.scale_of(section, read.best > read.worst if read else None)
        self.add(
            f"{stem}-name",
            name,
            lambda content, text: new_scales.with_renamed(content, name, text),
            renames=True,
            redraws=new_scales.is_stand_in(name, section),
        )
        self.add(
            f"{stem}-scale",
            scale,
            lambda content, text: new_scales.with_scale(content, name, cast(ScaleKind, text), scale),
            redraws=True,
        )
        self.add(
            f"{stem}-branch",
            f" {BRANCH_MARK} ".join(above),
            lambda content, text: criteria.with_branch(
                content, name, lines_of(text.replace(BRANCH_MARK, "\n"))
            ),
            redraws=True,
        )
        for key in ("unit", "description"):
            self.add(f"{stem}-{key}", entry(section, key), partial(_with_setting, name, key))
        is_risk = read.risk if read else str(entry(section, "risk")).lower() == "true"
        self.add(f"{stem}-risk", "yes" if is_risk else "", partial(_with_risk, name))
        for end in ("worst", "best"):
            self.add(f"{stem}-{end}", entry(section, end), partial(_with_end, name, end, scale))
        if scale in ("labels", "unordered"):
            labels = entry(section, criteria.LISTS[scale])
            written = "\n".join(map(str, labels)) if isinstance(labels, list | dict) else labels
            self.add(
                f"{stem}-labels",
                written,
                lambda content, text: criteria.with_labels(content, name, lines_of(text)),
            )
        if scale == "peak":
            for side, level in enumerate([*listing(section, "peak_between"), "", ""][:2]):
                self.add(f"{stem}-peak-{side}", level, partial(_with_peak, name, side))
        if scale == "values":
            self.add(f"{stem}-values", entry(section, "values"), partial(_with_curve, name))

    def _add_branch(self, stem: str, name: str, section: Any) -> None:
        self.add(
            f"{stem}-name",
            name,
            lambda content, text: criteria.with_renamed(content, name, text),
            renames=True,
            redraws=True,
        )
        self.add(
            f"{stem}-description",
            entry(section, "description"),
            lambda content, text: criteria.with_branch_described(content, name, text),
        )


def _with_setting(name: str, key: str, content: Content, text: str) -> Content:
    return criteria.with_setting(content, name, key, text)


def _with_risk(name: str, content: Content, ticked: str) -> Content:
    """False is stated too, since counted cells make a risk by default."""
    return criteria.with_setting(content, name, "risk", bool(ticked))


def _with_end(name: str, end: str, scale: ScaleKind, content: Content, text: str) -> Content:
    return criteria.with_end(content, name, end, text, scale)


def _with_peak(name: str, side: int, content: Content, text: str) -> Content:
    ends = [*listing(criteria.criteria_of(content)[name].section, "peak_between"), "", ""][:2]
    ends[side] = text
    return criteria.with_setting(content, name, "peak_between", ends)


def _with_curve(name: str, content: Content, text: str) -> Content:
    return criteria.with_setting(content, name, "values", options.typed_cell(text, name) or "{}")
