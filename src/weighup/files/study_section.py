"""The `study` section of a problem file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from weighup.errors import InputError, unknown
from weighup.files.faults import Faults, Section
from weighup.methods import settings_for, settings_from
from weighup.policies.settings import Settings
from weighup.problem import Problem

PANEL_BLANK = "{panel_id}"


class CovariateSection(Section):
    ask: str | None = None
    choices: list[str] = Field([], max_length=100)
    from_link: str | None = None


class ExitsSection(Section):
    complete: str | None = None
    no_consent: str | None = None
    failed_checks: str | None = None
    stopped: str | None = None


class ChecksSection(Section):
    questions: bool = True
    fastest_seconds: float = Field(1.5, ge=0)
    one_side: bool = True
    most_skipped: float = Field(0.5, ge=0, le=1)


class StudySection(Section):
    goal: str = "measure"
    max_questions: int | None = None
    max_loss: float | None = None
    consent: str = ""
    language: str = "en"
    show_result: bool = True
    panel_id: str | None = None
    exits: Any = None
    covariates: dict[str, Any] = Field({}, max_length=20)
    checks: Any = None
    new_per_minute: int = Field(3000, ge=1)


@dataclass(frozen=True)
class CovariateQuestion:
    label: str
    choices: Mapping[str, str] = field(default_factory=dict)  # label: value
    from_link: str | None = None

    def as_chosen(self, value: str) -> str:
        """The choice that a stored value stands for, such as "Under 30" for 26."""
        return " or ".join(label for label, own in self.choices.items() if own == value) or value


@dataclass(frozen=True)
class Plan:
    """How a study is run."""

    section: StudySection
    settings: Mapping[str, Any]
    exits: ExitsSection
    checks: ChecksSection
    covariates: Mapping[str, CovariateQuestion]

    def settings_on(self, problem: Problem, stated: Mapping[str, Any]) -> Settings:
        """Those that it is served with. `stated` ones come before the problem file's."""
        stated = {name: value for name, value in stated.items() if value is not None}
        checks = self.checks.questions and stated.get("method", "auto") == "auto"
        return settings_for(problem, {**self.settings, "checks": checks, **stated})


def read_plan(data: Any, faults: Faults) -> Plan:
    """A problem served with no `study` section is a decision aid, so it keeps its usual goal."""
    section = faults.section(StudySection, data, "study")
    exits = section and faults.section(ExitsSection, section.exits, "study", "exits")
    checks = section and faults.section(ChecksSection, section.checks, "study", "checks")
    faults.raise_any()
    assert section and exits and checks
    settings = section.model_dump(include={"goal", "max_questions", "max_loss"}, exclude_none=True)
    if data is None:
        del settings["goal"]
    with faults.at("study"):
        settings_from(settings)
    for name, link in exits.model_dump(exclude_none=True).items():
        with faults.at("study", "exits", name):
            if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[!-~]*|\?[!-~]*)?", link, re.ASCII):
                raise InputError(
                    f"expected a web address that starts with https://, with no spaces, found {link!r}"
                )
            for blank in re.findall(r"\{[^}]*\}", link):
                if blank != PANEL_BLANK or not section.panel_id:
                    cause = unknown("blank", blank, [PANEL_BLANK])
                    raise InputError(f"{cause} It needs 'panel_id' in the study.")
    covariates = {}
    for name, content in section.covariates.items():
        if found := faults.section(CovariateSection, content, "study", "covariates", name):
            if bool(found.ask) == bool(found.from_link) or (found.ask and not found.choices):
                faults.add(
                    ("study", "covariates", name), "expected either 'ask' with 'choices', or 'from_link'"
                )
            covariates[name] = CovariateQuestion(
                found.ask or name, {choice: choice for choice in found.choices}, found.from_link
            )
    faults.raise_any()
    return Plan(section, settings, exits, checks, covariates)
