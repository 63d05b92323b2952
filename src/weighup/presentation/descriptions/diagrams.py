"""What can be said of an influence diagram, whoever is asked."""

from collections.abc import Sequence

from weighup.choices import usual_plans
from weighup.decisions.base import Appraisal
from weighup.decisions.diagrams.diagram import Diagram, StrategyAppraisal
from weighup.decisions.diagrams.given import Fact
from weighup.decisions.diagrams.strategies import Strategy
from weighup.language import _
from weighup.presentation.descriptions.base import ProblemDescription
from weighup.presentation.numbers import fixed
from weighup.presentation.patients.happenings import Happenings
from weighup.presentation.patients.outcome_tables import OutcomeTable, StrategyColumn, quoted
from weighup.presentation.patients.plans import PlainPhrasing, in_turn, plain_steps
from weighup.problem import DiagramProblem

LONGEST_PLAN = 400  # characters; more would bury the verdict on a phone


class DiagramDescription(ProblemDescription):
    """Its utilities have names that only their author knows, and so a patient is shown none."""

    problem: DiagramProblem

    @property
    def given(self) -> tuple[Fact, ...]:
        return self.problem.decision.given

    def option_names(self) -> Sequence[str]:
        diagram = self.problem.decision
        if not diagram.first_options:
            return ()
        due = diagram.network.decisions[0]
        if due.says:
            return diagram.first_options
        return [PlainPhrasing(diagram.network).option(due, option) for option in diagram.first_options]

    def given_sentences(self) -> list[str]:
        """One for each finding and each decision already taken, in the diagram's order."""
        diagram = self.problem.decision
        sentences = []
        for fact in diagram.given:
            says = diagram.network.nodes[fact.node].says
            usual = _("{node} is {states}").format(node=fact.node, states=fact.state)
            sentences.append(_sentence(fact).format(fact=says.replace("{}", fact.state) if says else usual))
        return sentences

    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        assert isinstance(appraisal, StrategyAppraisal)
        happenings = Happenings.of(self.problem.decision, usual_plans(self.problem))
        plans = [appraisal.plans[strategy] for strategy in strategies]
        columns = [_plan_column(self.problem.decision, plan, happenings.counts(plan)) for plan in plans]
        captions = [
            _("Out of {total} people like you who make each choice:").format(total=fixed(happenings.total))
        ]
        if happenings.left_out:
            sentence = _("There is no room here for {count} more things that could happen.")
            captions.insert(0, sentence.format(count=happenings.left_out))
        return OutcomeTable(_("What could happen"), captions, happenings.names, columns)


def _sentence(fact: Fact) -> str:
    if fact.is_implied:
        return _("Already decided, since nothing else fits what is known: {fact}.")
    return _("Already decided: {fact}.") if fact.is_decision else _("Already known: {fact}.")


def _plan_column(diagram: Diagram, plan: Strategy, cells: Sequence[str]) -> StrategyColumn:
    now, *later = plain_steps(plan) or [_("no further decision is needed")]
    short_name = diagram.short_name(plan)
    if not later:
        name = short_name if short_name and len(diagram.network.decisions) == 1 else now
        return StrategyColumn(name, quoted(name), cells)
    rest = short_name or in_turn(later)
    if len(rest) > LONGEST_PLAN:
        rest = _("one that depends on what is found along the way, with too many cases to list here")
    return StrategyColumn(now, quoted(now), cells, rest)
