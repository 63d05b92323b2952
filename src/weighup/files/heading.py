"""What every problem file may hold, whatever its kind."""

from typing import Any

from pydantic import Field

from weighup.files.faults import Section

LONGEST_VERSION = 100  # characters; it is stored with every answer


class Heading(Section):
    title: str = "Untitled problem"
    version: str | None = Field(None, max_length=LONGEST_VERSION)  # the author's own name for it
    description: str = ""
    about: dict[str, str] = {}
    notes: list[str] = []
    ignored: list[str] = []  # a sheet's columns and options, for a saved interview to leave out again
    classic: bool = False
    prior: Any = None
    study: Any = None
    set: dict[str, str] = {}

    def common(self) -> dict[str, Any]:
        """The fields of a Problem that these give."""
        return {
            "classic": self.classic,
            "title": self.title,
            "description": self.description.strip(),
            "about": self.about,
        }
