"""Reports and decision aids."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weighup.api.groups import Group
from weighup.api.interviews import Interview
from weighup.api.priors import Prior
from weighup.api.problems import Problem, core_problem
from weighup.api.simulations import Simulation
from weighup.errors import InputError
from weighup.files import records
from weighup.files.offers import variants
from weighup.files.outputs import (
    WORKBOOK_COMMENT,
    Output,
    check_output,
    check_output_folder,
    make_output_folder,
    names_workbook,
    write_output,
)
from weighup.files.simulations import open_simulation
from weighup.files.spreadsheet_output import as_csv
from weighup.files.storage import stored_format
from weighup.files.translations import open_language
from weighup.files.workbook_output import as_workbook
from weighup.language import speaking
from weighup.methods import settings_for
from weighup.presentation.blocks import Block, Shown
from weighup.simulation import summary

if TYPE_CHECKING:
    from weighup.presentation.report.page import Page


@dataclass(frozen=True, repr=False)
class Report(Shown):
    _page: "Page"

    def blocks(self) -> list[Block]:
        return self._page.blocks()

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """One page that needs nothing from elsewhere, or a workbook if the name ends in .xlsx.

        Unless forced, it replaces only a report.
        """
        if names_workbook(path):
            self.save_tables(path, force=force)
        else:
            write_output(check_output(path, Output.REPORT, force), self._page.html(), Output.REPORT, force)

    def to_frames(self) -> dict[str, Any]:
        """Each section's numbers as a pandas DataFrame, by title."""
        import pandas

        return {title: pandas.DataFrame(columns) for title, columns in self._page.tables().items()}

    def save_tables(self, folder: str | Path, *, force: bool = False) -> None:
        """Each section's numbers: as one workbook if the name ends in .xlsx, or as CSV files in a folder.

        If one file may not be written, none is.
        """
        place = check_report_tables(folder, force)
        if names_workbook(place):
            write_output(place, workbook_of(self._page), Output.REPORT_WORKBOOK, force)
            return
        make_output_folder(place)
        tables = {
            check_output(place / _file_name(title), Output.REPORT_TABLE, force): columns
            for title, columns in self._page.tables().items()
        }
        for path, columns in tables.items():
            text = as_csv(list(columns), zip(*columns.values(), strict=True))
            write_output(path, text, Output.REPORT_TABLE, force)


def workbook_of(page: "Page") -> bytes:
    """A report's words and numbers, as an .xlsx file holds them."""
    return as_workbook({title: _rows(columns) for title, columns in page.sheets().items()}, WORKBOOK_COMMENT)


def check_report_page(path: str | Path, force: bool) -> Path:
    """Raises InputError unless `Report.save` may write there."""
    return check_output(path, Output.REPORT_WORKBOOK if names_workbook(path) else Output.REPORT, force)


def check_report_tables(path: str | Path, force: bool) -> Path:
    """Raises InputError unless `Report.save_tables` may write there."""
    return check_report_page(path, force) if names_workbook(path) else check_output_folder(path)


def _rows(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()) + ".csv"


def report(subject: Interview | Group | Simulation | Problem | str | Path, *, language: str = "en") -> Report:
    """On a problem, an interview or a simulation, or a file that holds one; or on a group.

    The language is "en", "de" or the path of a .po file.
    """
    translation = open_language(language)
    make_page = _page_maker(subject)  # what it reads is not translated
    with speaking(translation):
        return Report(make_page())


def _page_maker(subject: Interview | Group | Simulation | Problem | str | Path) -> Callable[[], "Page"]:
    from weighup.presentation.group.page import group_page
    from weighup.presentation.report.interviews import interview_page
    from weighup.presentation.report.simulations import simulation_page

    if isinstance(subject, Group):
        return partial(group_page, subject._conclusions)
    if isinstance(subject, Simulation):
        return partial(simulation_page, subject.to_dict())
    if isinstance(subject, str | Path):
        kind = stored_format(Path(subject))
        if kind == summary.FORMAT:
            return partial(simulation_page, dict(open_simulation(Path(subject))))
        if kind == records.FORMAT:
            subject = Interview.resume(subject)
    interview = subject if isinstance(subject, Interview) else Interview(subject)
    return partial(interview_page, interview._core.stage, interview.name)


def publish(
    problem: Problem | str | Path,
    path: str | Path,
    *,
    prior: Prior | str | Path | None = None,
    offer: Mapping[str, Sequence[object]] | None = None,
    language: str = "en",
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Any,
) -> dict[str, Any]:
    """Writes a decision aid, and says what it holds. Other keywords are settings."""
    from weighup.presentation.aid.advice import advice_for, advice_on_offers
    from weighup.presentation.aid.page import build_aid

    _check_offer(offer or {})
    subject = core_problem(problem, prior)
    problems, offers = variants(subject, offer or {})
    translation = open_language(language)
    check_output(path, Output.AID, force)
    aid = build_aid(problems, offers, settings_for(problems[0], settings), translation, progress)
    write_output(path, aid.html, Output.AID, force)
    samples = min(len(kit.belief.weights) for kit in aid.kits)
    return {
        "bytes": len(aid.html.encode(errors="replace")),
        "questions": len(aid.questions),
        "samples": samples,
        "advice": [*advice_on_offers(subject, offer or {}), *advice_for(aid.kits[0].problem)],
    }


def _check_offer(offer: object) -> None:
    """A text would be taken for a list of its letters."""
    if not isinstance(offer, Mapping) or any(
        isinstance(values, str) or not isinstance(values, Iterable) for values in offer.values()
    ):
        raise InputError(f"offer is {offer!r:.60}; expected a dict from each parameter to a list of values")
