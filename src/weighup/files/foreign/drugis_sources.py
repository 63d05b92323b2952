"""Picks one data source for each criterion of a drugis workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weighup.errors import InputError, listed, unknown
from weighup.files.foreign.drugis_units import DrugisMeasurement
from weighup.files.guesses import Doubt, Guess, Ruling, setting, settled
from weighup.files.reading import Reading, folded


@dataclass(frozen=True)
class DataSource:
    name: str
    settings: Mapping[str, Any]  # with the criterion's own, where old workspaces keep them
    measurements: Sequence[DrugisMeasurement]

    def measures(self, option: str) -> bool:
        return any(each.option in (option, None) for each in self.measurements)


def data_sources(criterion: Mapping[str, Any], entries: Sequence[Mapping[str, Any]]) -> list[DataSource]:
    stated = criterion.get("dataSources") or [{}]
    names = [str(each.get("source") or each.get("id") or "") for each in stated]
    sources = []
    for name, settings in zip(names, stated, strict=True):
        own = [entry for entry in entries if len(stated) == 1 or entry.get("dataSource") == settings["id"]]
        measurements = [measurement for entry in own if (measurement := _measurement(entry))]
        unique_name = name if names.count(name) == 1 else str(settings["id"])
        sources.append(DataSource(unique_name, {**criterion, **settings}, measurements))
    return sources


def _measurement(entry: Mapping[str, Any]) -> DrugisMeasurement | None:
    """As drugis's own analysis does, this prefers a distribution to an effect."""
    performance = entry["performance"]
    distribution = performance if "type" in performance else performance.get("distribution")
    for content in (distribution, performance.get("effect")):
        if content and content["type"] != "empty":
            return DrugisMeasurement(entry.get("alternative"), content, performance)
    return None


class Selection:
    """Studies compare different options, so choosing a data source leaves out the options that it lacks."""

    def __init__(self, options: Mapping[str, str], reading: Reading) -> None:
        self.options = dict(options)  # the title of each that is left, by its id
        self.guesses: list[Guess] = []
        self._reading = reading

    def pick(self, criterion: str, sources: Sequence[DataSource]) -> DataSource:
        where = f"criterion {criterion!r}"
        complete = [source for source in sources if all(map(source.measures, self.options))]
        if criterion not in self._reading.data_sources:
            if len(sources) == 1:
                return sources[0]
            if len(complete) == 1:
                what = f"{criterion!r} is taken from {complete[0].name!r}"
                why = "its other data sources do not measure every option"
                others = [source for source in sources if source is not complete[0]]
                settings = tuple(setting("data_sources", source.name, criterion) for source in others)
                self.guesses.append(Guess(what, where, why, settings))
                return complete[0]
        choices: dict[Ruling, str] = {
            source.name: f"{source.name}, for {listed(self._measured(source).values()) or 'no option'}"
            for source in complete or sources
        }
        question = f"which of its data sources should {criterion!r} be taken from?"
        doubt = Doubt.about("data_sources", "", question, choices, subject=criterion)
        return self._chosen(criterion, str(settled(doubt, self._reading)), sources)

    def _measured(self, source: DataSource) -> dict[str, str]:
        return {key: title for key, title in self.options.items() if source.measures(key)}

    def _chosen(self, criterion: str, name: str, sources: Sequence[DataSource]) -> DataSource:
        where = f"criterion {criterion!r}"
        named = [
            each for each in sources if folded(name) in map(folded, (each.name, each.settings.get("id")))
        ]
        if not named:
            raise InputError(unknown("data source", name, [each.name for each in sources]))
        source = named[0]
        kept = self._measured(source)
        if lacking := [title for key, title in self.options.items() if key not in kept]:
            why = f"the data source {source.name!r} has no measurement of {criterion!r} for {listed(lacking)}"
            if len(kept) < 2:
                raise InputError(f"{why}, which leaves nothing to compare; pick another, or --ignore it")
            overrule = "To change that, pick another with --data-source."
            self.guesses.append(Guess(f"Left out {listed(lacking)}", where, why, overrule))
        self.options = kept
        return source
