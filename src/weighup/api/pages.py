"""Reports and decision aids."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from weighup.api.interviews import Interview
from weighup.api.priors import Prior
from weighup.api.problems import Problem, core_problem
from weighup.api.simulations import Simulation
from weighup.errors import InputError
from weighup.files import records
from weighup.files.offers import variants
from weighup.files.simulations import open_simulation
from weighup.files.spreadsheet_output import as_csv
from weighup.files.storage import stored_format, write_atomically
from weighup.files.translations import open_language
from weighup.methods import settings_from
from weighup.presentation.blocks import Block, Shown
from weighup.simulation import summary

if TYPE_CHECKING:
    from weighup.presentation.report.page import Page


@dataclass(frozen=True, repr=False)
class Report(Shown):
    _page: "Page"

    def blocks(self) -> list[Block]:
        return self._page.blocks()

    def save(self, path: str | Path) -> None:
        """One page that needs nothing from elsewhere."""
        write_atomically(Path(path), self._page.html())

    def to_frames(self) -> dict[str, Any]:
        """Each section's numbers as a pandas DataFrame, by title."""
        import pandas

        return {title: pandas.DataFrame(columns) for title, columns in self._page.tables().items()}

    def save_tables(self, folder: str | Path) -> None:
        """A CSV file for each section's numbers."""
        try:
            Path(folder).mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
        for title, columns in self._page.tables().items():
            path = Path(folder, re.sub(r"\W+", "-", title.lower()) + ".csv")
            write_atomically(path, as_csv(list(columns), zip(*columns.values(), strict=True)))


def report(subject: Interview | Simulation | Problem | str | Path) -> Report:
    """On a problem, an interview or a simulation, or a file that holds one."""
    from weighup.presentation.report.page import interview_page, simulation_page

    if isinstance(subject, str | Path):
        kind = stored_format(Path(subject))
        if kind == summary.FORMAT:
            return Report(simulation_page(open_simulation(Path(subject))))
        subject = Interview.resume(subject) if kind == records.FORMAT else subject
    if isinstance(subject, Simulation):
        return Report(simulation_page(subject.to_dict()))
    return Report(
        interview_page((subject if isinstance(subject, Interview) else Interview(subject))._core.stage)
    )


def publish(
    problem: Problem | str | Path,
    path: str | Path,
    *,
    prior: Prior | str | Path | None = None,
    offer: Mapping[str, Sequence[object]] | None = None,
    language: str = "en",
    seconds: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **settings: Any,
) -> dict[str, Any]:
    """Writes a decision aid, and returns its size and the loss that it adds. Other keywords are settings."""
    from weighup.presentation.aid.page import build_aid

    problems, offers = variants(core_problem(problem, prior), offer or {})
    aid = build_aid(problems, offers, settings_from(settings), open_language(language), seconds, progress)
    write_atomically(Path(path), aid.html)
    figures = {name: getattr(aid, name) for name in ("questions", "added_loss", "added_loss_error")}
    return {"bytes": len(aid.html.encode(errors="replace")), **figures}
