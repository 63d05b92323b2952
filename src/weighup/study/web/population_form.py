"""The trade-off and the profiles that the owner has typed into the Population page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weighup.errors import InputError, unknown
from weighup.populations.stated_tradeoffs import TradeoffMeasure
from weighup.values.criteria import Criterion

MEASURES = [measure.value for measure in TradeoffMeasure]
MOST_PROFILES = 12  # each is a row of fields on one page
BLANK_PROFILES = 2  # spare rows, so that more can be added without JavaScript


@dataclass(frozen=True)
class PopulationForm:
    """Fields are named by number, since a criterion's name can be any text."""

    criteria: Sequence[Criterion]
    fields: Mapping[str, str]

    def typed(self, field: str) -> str:
        return self.fields.get(field, "").strip()

    @property
    def profile_rows(self) -> range:
        """Those that are filled in, and some blank ones."""
        last = max((row for row in range(MOST_PROFILES) if any(self._levels(row).values())), default=-1)
        return range(min(last + 1 + BLANK_PROFILES, MOST_PROFILES))

    def stated(self) -> dict[str, Any]:
        """As the fit's process takes them."""
        return {
            "tradeoff": self._tradeoff(),
            "profiles": self._profiles(),
            "with_options": bool(self.typed("with_options")),
        }

    def _tradeoff(self) -> dict[str, Any] | None:
        change = {}
        for number, criterion in enumerate(self.criteria):
            ends = self.typed(f"from{number}"), self.typed(f"to{number}")
            if all(ends):
                change[criterion.name] = ends
            elif any(ends):
                raise InputError(f"{criterion.name!r} needs both the level before and the level after")
        if not change:
            return None
        measure = self.typed("measure")
        if measure not in MEASURES:
            raise InputError(unknown("trade-off", measure, MEASURES))
        return {
            "measure": measure,
            "name": self.typed("in"),
            "change": change,
            "start": self.typed("start") or None,
        }

    def _profiles(self) -> dict[str, dict[str, str]]:
        profiles = {}
        for row in range(MOST_PROFILES):
            name = self.typed(f"name{row}") or f"Profile {row + 1}"
            if not any((levels := self._levels(row)).values()):
                continue
            if name in profiles:
                raise InputError(f"two profiles are called {name!r}")
            profiles[name] = levels
        return profiles

    def _levels(self, row: int) -> dict[str, str]:
        return {each.name: self.typed(f"level{row}-{number}") for number, each in enumerate(self.criteria)}
