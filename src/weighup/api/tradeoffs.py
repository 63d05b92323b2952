"""A trade-off in a population."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from weighup.errors import InputError, unknown
from weighup.presentation.blocks import Block, Shown

if TYPE_CHECKING:
    from weighup.populations import table_fit
    from weighup.populations.account import Account
    from weighup.populations.averages import PopulationEstimate
    from weighup.populations.stated_tradeoffs import StatedTradeoff

Found = TypeVar("Found")
EVERYONE = "Everyone"  # as the model names that group; importing it would slow start-up


def of_group(found: Mapping[str, Found], group: str) -> Found:
    if group not in found:
        raise InputError(unknown("group", group, found))
    return found[group]


@dataclass(frozen=True, repr=False)
class Tradeoff(Shown):
    """The level of one criterion that just cancels a change. Beyond the levels studied, it is infinite."""

    _account: "Account"
    _core: "StatedTradeoff"
    _group: str = EVERYONE

    @property
    def start(self) -> float:
        """The level from which the criterion moves."""
        return self._core.start

    @property
    def level(self) -> "PopulationEstimate":
        """The median person's, with its 95% interval."""
        return self._found.median

    @property
    def amount(self) -> "PopulationEstimate":
        """How much worse than the start that risk or cost is, or how much better that benefit."""
        return self._core.amount(self.level)

    @property
    def percentiles(self) -> "dict[int, PopulationEstimate]":
        """The levels that 10, 25, 50, 75 and 90% of people lie below."""
        return {round(100 * share): level for share, level in self._found.percentiles.items()}

    @property
    def beyond(self) -> "PopulationEstimate":
        """The share of people for whom no level that was studied would do."""
        return self._found.beyond

    def of(self, group: str) -> "Tradeoff":
        """The same for one of the population's `groups`."""
        of_group(self._core.groups, group)
        return replace(self, _group=group)

    def to_dict(self) -> dict[str, Any]:
        """Every group's figures. A level beyond those studied is text, such as "more than 5%"."""
        from weighup.presentation.population import cautions, data

        return {"warnings": cautions.cautions(self._account), **data.tradeoff(self._core)}

    def blocks(self) -> list[Block]:
        from weighup.presentation.population import cautions, tradeoffs

        return [*cautions.caution_blocks(self._account), tradeoffs.stated_section(self._core).block()]

    @property
    def _found(self) -> "table_fit.FittedTradeoff":
        return self._core.groups[self._group]
