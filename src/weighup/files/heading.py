"""What every problem file may hold, whatever its kind."""

from typing import Any

from weighup.files.faults import Section


class Heading(Section):
    title: str = "Untitled problem"
    description: str = ""
    about: dict[str, str] = {}
    notes: list[str] = []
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
