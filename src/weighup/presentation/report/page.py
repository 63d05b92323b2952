"""A report as one page, and as tables of numbers, whatever it is about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from weighup.language import Language, _, current, speaking
from weighup.presentation.blocks import Block
from weighup.presentation.html import render
from weighup.presentation.report.sections import Columns, ReportSection, as_columns, distinct
from weighup.presentation.report.wide_tables import has_long_names, parts_that_fit, wrapping


@dataclass(frozen=True)
class Page:
    """It keeps the language that was current when it was made, since figures are drawn later."""

    title: str
    lead: Sequence[Block]  # before the contents; the first is the headline
    sections: Sequence[ReportSection]
    language: Language = field(default_factory=current.get)

    def blocks(self) -> list[Block]:
        """For a terminal, a notebook or another page."""
        with speaking(self.language):
            return [*self.lead, *(section.block() for section in self.sections)]

    def html(self, progress: Callable[[int, int], None] = lambda done, total: None) -> str:
        """The lead, a list of contents, and the sections. `progress` is told how many of those are drawn."""
        with speaking(self.language):
            blocks: list[Block] = []
            for section in self.sections:
                progress(len(blocks), len(self.sections))
                blocks.append(section.block())
            return render(
                "report.html",
                title=self.title,
                lead=self.lead,
                sections=blocks,
                parts_that_fit=parts_that_fit,
                has_long_names=has_long_names,
                wrapping=wrapping,
            )

    def tables(self) -> dict[str, Columns]:
        """Each section's numbers, by its title."""
        found: dict[str, Columns] = {}
        for section in self.sections:
            if section.columns:
                columns = {heading: list(cells) for heading, cells in section.columns.items()}
                found[distinct(section.title, found)] = columns
        return found

    def sheets(self) -> dict[str, Columns]:
        """For a workbook: what the report says in words, and then its tables."""
        tables = self.tables()
        with speaking(self.language):
            headline, *rest = self.lead
            rows = [(self.title, text) for text in (headline.title, *headline.sentences)]
            rows += [(block.title, text) for block in rest for text in block.sentences]
            rows += [(section.title, text) for section in self.sections for text in section.sentences]
            return {distinct(_("Summary"), tables): as_columns([_("Section"), _("Text")], rows), **tables}
