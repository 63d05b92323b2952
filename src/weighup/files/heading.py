"""What every problem file may hold, whatever its kind."""

from typing import Any

from weighup.files.faults import Section


class Heading(Section):
    title: str = "Untitled problem"
    description: str = ""
    about: dict[str, str] = {}
    notes: list[str] = []
    prior: Any = None
    study: Any = None
    set: dict[str, str] = {}

    def texts(self) -> dict[str, Any]:
        return {"title": self.title, "description": self.description.strip(), "about": self.about}
