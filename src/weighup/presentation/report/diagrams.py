"""The sections of a report that are about an influence diagram."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weighup.analysis.explanation import outcome_chances
from weighup.analysis.sensitivity import switching_utilities
from weighup.beliefs.belief import Belief
from weighup.choices import usual_plans
from weighup.decisions.diagrams.diagram import StrategyAppraisal
from weighup.decisions.diagrams.strategies import Strategy
from weighup.groups.average import mixed_belief
from weighup.groups.group import Group
from weighup.language import _
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.descriptions import description_of
from weighup.presentation.numbers import joined, rough_frequency, share
from weighup.presentation.patients.happenings import Happenings
from weighup.presentation.patients.sentences import result_sentences
from weighup.presentation.reasons import DiagramReasons
from weighup.presentation.report.diagram_evidence import evidence_section
from weighup.presentation.report.diagram_graph import graph_block, graph_section
from weighup.presentation.report.parts import ReportParts
from weighup.presentation.report.sections import MOST_ROWS, ReportSection, as_columns
from weighup.presentation.report.utility_switches import (
    SwitchingUtility,
    UtilityRange,
    utility_switch_section,
)
from weighup.problem import DiagramProblem

LEADERS = 3  # strategies side by side; their names are long
MOST_DIFFERENCES = 2  # outcomes named in one sentence; each can be a sentence itself


class DiagramParts(ReportParts):
    reasons: DiagramReasons

    def advantages(self) -> Iterator[str]:
        return _advantages(self.reasons)

    def values_notes(self) -> list[str]:
        return [_("A strategy that is seldom or never best may be left out.")]

    def after_values(self) -> Iterator[ReportSection]:
        if not self.reasons.result.flagged:
            yield from _first_steps_section(self.reasons)
        yield from _strategy_key(self.reasons)

    def described(self) -> Iterator[ReportSection]:
        diagram, result = self.reasons.diagram, self.reasons.result
        if not result.flagged:
            yield from _side_by_side(self.reasons)
        yield graph_section(result.problem)
        if not result.flagged:
            yield _strategy_section(self.reasons)
        if any(outcome.cells is not None for outcome in diagram.outcomes):
            yield _outcomes(self.reasons)

    def model_blocks(self) -> list[Block]:
        is_asked = bool(self.reasons.diagram.elicited)
        title = "The best strategy, before any answers" if is_asked else "The best strategy"
        strategy = replace(_strategy_section(self.reasons).block(), title=title)
        return [strategy, graph_block(self.reasons.result.problem)]

    def sensitivity(self) -> Iterator[ReportSection]:
        yield from _switching_points(self.reasons, self.reasons.result.belief)
        if self.reasons.diagram.uncertainty:
            yield evidence_section(self.reasons)

    def group_switches(self, group: Group) -> Iterator[ReportSection]:
        return _switching_points(self.reasons, mixed_belief(group))

    def regret_bounds(self) -> tuple[str, dict[str, float]]:
        return _("in QALYs") if self.reasons.counts_qalys else _("in the diagram's units"), {}


def _strategy_section(reasons: DiagramReasons) -> ReportSection:
    """The best one, decision by decision."""
    sentence = _("What “{option}” does at each decision.").format(option=reasons.label(reasons.best))
    return ReportSection(_("The strategy"), [sentence], outline=reasons.outline(reasons.best))


def _side_by_side(reasons: DiagramReasons) -> Iterator[ReportSection]:
    """The best strategy for each of the leading first steps, as a patient's page has them."""
    choices = reasons.result.choices
    assert isinstance(choices.appraisal, StrategyAppraisal)
    leading = [choices.ranked[0], *choices.equal, *choices.close, *choices.ranked]
    strategies = list(dict.fromkeys(choice.strategy for choice in leading))[:LEADERS]
    table = description_of(reasons.result.problem).outcome_table(choices.appraisal, strategies)
    if not table.rows:
        return
    plans = [choices.appraisal.plans[strategy] for strategy in strategies]
    header = [_("What"), *map(reasons.labels.of, plans)]
    grid = Grid(header, list(zip(table.rows, *(column.cells for column in table.columns), strict=True)))
    chances = [[event.name, *map(event.chance, plans)] for event in reasons.diagram.events]
    sentences = [*_leading(len(strategies), len(choices.ranked)), *table.captions]
    yield ReportSection(table.title, sentences, as_columns(header, chances) if chances else None, grid=grid)


def _leading(shown: int, total: int) -> list[str]:
    if total <= shown:
        return []
    return [_("The table has the leading {shown} of {count} options.").format(shown=shown, count=total)]


def _outcomes(reasons: DiagramReasons) -> ReportSection:
    diagram, result = reasons.diagram, reasons.result
    others = [each for each in np.argsort(-result.chances).tolist() if each != reasons.best]
    leaders = [reasons.best, *others][:LEADERS]
    chances = np.array([outcome_chances(diagram, reasons.plans[strategy]) for strategy in leaders])
    rows = [row for row in np.argsort(-chances.max(axis=0)) if chances[:, row].any()]
    out_of = _denominator(chances)
    columns = as_columns(
        [_("Outcome"), *map(reasons.label, leaders)],
        [[diagram.outcomes[row].text, *chances[:, row].tolist()] for row in rows],
    )
    sentences = _leading(len(leaders), len(result.order))
    return ReportSection(
        _("The chance of each outcome"),
        sentences,
        columns,
        written=lambda chance: rough_frequency(chance, out_of),
    )


def _denominator(chances: Array) -> int:
    least = chances[chances > 0].min(initial=1)
    return int(10 ** np.clip(np.ceil(-np.log10(least)), 2, 4))


def _strategy_key(reasons: DiagramReasons) -> Iterator[ReportSection]:
    """What each strategy does that has been named so far, unless its name says it all."""
    if rival := _rival(reasons):
        reasons.labels.add(rival.plan)  # the opening names it
    if rows := list(reasons.rules_by_label().items()):
        header = [_("Strategy"), _("What it does")]
        sentence = _("Each strategy has this name throughout the report.")
        yield ReportSection(
            _("The strategies by name"), [sentence], as_columns(header, rows), grid=Grid(header, rows)
        )


def _first_steps_section(reasons: DiagramReasons) -> Iterator[ReportSection]:
    """The chances that the opening gives, where they are not those of single strategies."""
    choices = reasons.result.choices
    assert isinstance(choices.appraisal, StrategyAppraisal)
    if len(choices.ranked) == len(choices.appraisal.plans):
        return
    shown = choices.ranked[:MOST_ROWS]
    table = description_of(reasons.result.problem).outcome_table(
        choices.appraisal, [choice.strategy for choice in shown]
    )
    rows = [
        (column.name, choice.chance, reasons.labels.of(choices.appraisal.plans[choice.strategy]))
        for column, choice in zip(table.columns, shown, strict=True)
    ]
    sentences = [_("The chance of a first step is that of all the strategies that begin with it.")]
    if sum(each.chance for each in shown) > 1.01:  # more than rounding would explain
        sentences.append(result_sentences()["shared chance"])
    sentences += _leading(len(shown), len(choices.ranked))
    header = [_("First step"), _("Chance of best fit"), _("Its best strategy")]
    yield ReportSection(_("First steps"), sentences, as_columns(header, rows), written=share)


class _Rival(NamedTuple):
    plan: Strategy
    value: float


def _rival(reasons: DiagramReasons) -> _Rival | None:
    """The headline names a first step, so its rival begins differently, if any strategy does."""
    result, choices = reasons.result, reasons.result.choices
    assert isinstance(choices.appraisal, StrategyAppraisal)
    if others := choices.close or choices.rest or choices.equal:
        strategy = others[0].strategy
        return _Rival(choices.appraisal.plans[strategy], float(choices.appraisal.means[strategy]))
    if reasons.rival is None:
        return None
    return _Rival(reasons.plans[reasons.rival], float(result.means[reasons.rival]))


def _advantages(reasons: DiagramReasons) -> Iterator[str]:
    rival = _rival(reasons)
    if rival is None:
        yield from reasons.lead()
        return
    yield reasons.lead_over(reasons.labels.of(rival.plan), rival.value)
    happenings = Happenings.of(reasons.diagram, usual_plans(_problem(reasons)))
    plans = [reasons.plans[reasons.best], rival.plan]
    chances = {event.name: [event.chance(plan) for plan in plans] for event in happenings.events}
    gaps = {name: abs(one - other) for name, (one, other) in chances.items()}
    differences = []
    for name in sorted(gaps, key=gaps.__getitem__, reverse=True)[:MOST_DIFFERENCES]:
        one, other = (rough_frequency(chance, happenings.total) for chance in chances[name])
        if one != other:
            quoted = _("“{name}”").format(name=name.removesuffix("."))
            differences.append(_("{name} ({one} against {other})").format(name=quoted, one=one, other=other))
    if differences:
        yield _("They differ most in the chance of {outcomes}.").format(outcomes=joined(differences))


def _problem(reasons: DiagramReasons) -> DiagramProblem:
    assert isinstance(reasons.result.problem, DiagramProblem)
    return reasons.result.problem


def _switching_points(reasons: DiagramReasons, belief: Belief) -> Iterator[ReportSection]:
    """How far each of this belief's mean utilities can move."""
    problem = _problem(reasons)
    unknowns = problem.decision.elicited
    ranges = []
    for place, unknown in enumerate(unknowns[:MOST_ROWS]):
        below, above = (
            SwitchingUtility(switch.utility, reasons.labels.of(switch.plan)) if switch else None
            for switch in switching_utilities(problem, belief, place)
        )
        least, most = problem.allowed.limits[:, place].tolist()
        ranges.append(UtilityRange(unknown.name, float(belief.mean[place]), least, most, below, above))
    if ranges:
        yield utility_switch_section(reasons, ranges, (_("Utility"), _("Mean")), len(unknowns) - len(ranges))
