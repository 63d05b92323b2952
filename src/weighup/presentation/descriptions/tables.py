"""What can be said of a table, whoever is asked."""

from collections.abc import Mapping, Sequence

from weighup.analysis.dominance import dominated
from weighup.decisions.base import Appraisal
from weighup.decisions.measurements import Counts
from weighup.errors import listed
from weighup.language import _
from weighup.presentation.blocks import Grid
from weighup.presentation.cells import cell_texts
from weighup.presentation.descriptions.base import ProblemDescription
from weighup.presentation.levels import direction_text, levels_grid, levels_text, with_branches
from weighup.presentation.numbers import end_cells, joined, swing_text
from weighup.presentation.patients.favourites import Favourite
from weighup.presentation.patients.outcome_tables import OutcomeTable, StrategyColumn
from weighup.presentation.wording import ICON_ROWS
from weighup.problem import TableProblem
from weighup.questions.denominators import risk_totals
from weighup.values.criteria import Form

MOST_DOTS = max(ICON_ROWS)
MOST_OPTIONS_ALIKE = 200  # up to this many share each criterion's denominator, whichever are shown


class TableDescription(ProblemDescription):
    problem: TableProblem

    def understood(self) -> tuple[list[str], Grid | None]:
        table = self.problem.decision
        rows = [
            [each.name, direction_text(each) if each.ordered else "", *end_cells(each)]
            for each in table.criteria
        ]
        sentences = [f"The options: {joined(table.options)}."]
        sentences += [
            f"Questions show {each.name} only at {levels_text(each)}."
            for each in table.criteria
            if each.levels
        ]
        return sentences, with_branches(table, Grid(["Criterion", "Better", "Worst", "Best"], rows))

    def advice_on_risks(self) -> list[str]:
        table = self.problem.decision
        advice = []
        # Only the author knows: 12% may be a chance, a discount or a relative reduction.
        if unmarked := [each.name for each in table.criteria if each.may_be_risk]:
            advice.append(
                f"Percentages are shown for {listed(unmarked)}. If one is the chance of something, good or "
                'bad, add `risk: true` to its criterion: patients then see "3 in 100" with dots. '
                "If it is not, add `risk: false`."
            )
        if len(table.criteria) > 1:
            totals = risk_totals(table, "tradeoff")
            if fine := [name for name, total in totals.items() if total > MOST_DOTS]:
                advice.append(
                    f"Questions show {listed(fine)} out of more than {MOST_DOTS:,} people, which is too many "
                    "for dots. If finer levels do not matter, give each small risk `step: 0.1%`."
                )
        return advice

    @property
    def is_fixed(self) -> bool:
        return False

    @property
    def ruled_out(self) -> Mapping[str, str]:
        return self.problem.decision.ruled_out

    def dominated(self) -> Mapping[str, str]:
        table = self.problem.decision
        return {table.options[worse]: table.options[better] for worse, better in dominated(table).items()}

    @property
    def category_names(self) -> Sequence[str] | None:
        categories = self.problem.decision.categories
        return categories.names if categories else None

    def measured_things(self) -> list[tuple[str, str]]:
        return [(steps.criterion.name, swing_text(steps)) for steps in self.problem.decision.model.steps]

    def favourites(self) -> list[Favourite]:
        """Among the criteria, and then among the labels of each that has no order."""
        if len(self.problem.decision.criteria) < 2:
            return []
        model = self.problem.decision.model
        weightiest = _("Of the changes below, the one in “{name}” probably matters most to you.")
        unclear = _("Your answers do not show clearly which of the changes below matters most to you.")
        found = []
        if not self.problem.statements:  # what its author stated must not pass for the person's own
            sentences = [weightiest.format(name=name) for name in model.names]
            found.append(Favourite(list(range(len(model.names))), sentences, unclear))
        liked = _("{criterion}: you probably like {level} best.")
        for criterion, rows in zip(model.criteria, model.landmark_rows, strict=True):
            if criterion.form is Form.UNORDERED:
                sentences = [
                    liked.format(criterion=criterion.name, level=label) for label in criterion.labels
                ]
                found.append(Favourite(list(rows), sentences))
        return found

    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        table = self.problem.decision
        alike = range(len(table.options)) if len(table.options) <= MOST_OPTIONS_ALIKE else strategies
        criteria = [
            (steps, [cells[option] for option in alike])
            for steps, cells in zip(table.model.steps, table.columns, strict=True)
        ]
        # Risks share one denominator, with each other and with the questions.
        own_totals = [cell_texts(steps, cells)[1] for steps, cells in criteria if steps.criterion.risk]
        total = max([*own_totals, *risk_totals(table, self.problem.usual_questions[0]).values()], default=100)
        rows = []
        for steps, cells in criteria:
            texts, _total = cell_texts(steps, cells, [1 / total] if steps.criterion.risk else [])
            rows.append(dict(zip(alike, texts, strict=True)))
        columns = [
            StrategyColumn(table.options[k], table.options[k], [row[k] for row in rows]) for k in strategies
        ]
        captions = []
        if any(isinstance(cell, Counts) for _steps, cells in criteria for cell in cells):
            captions.append(_("Some figures were counted in a group of people. Small groups count for less."))
        return OutcomeTable(_("Side by side"), captions, table.unknowns, columns)


class CriteriaDescription(TableDescription):
    """Of a table with no options."""

    def understood(self) -> tuple[list[str], Grid | None]:
        sentence = "There are no options: the questions measure what matters to you."
        return [sentence], levels_grid(self.problem.decision)

    def dominated(self) -> Mapping[str, str]:
        return {}

    def outcome_table(self, appraisal: Appraisal, strategies: Sequence[int]) -> OutcomeTable:
        return OutcomeTable("", (), (), ())
