"""A problem in words."""

from gettext import gettext as _

from weighup.decisions.table import Table
from weighup.presentation.blocks import Block
from weighup.presentation.results import joined
from weighup.problem import Problem


def introduction(problem: Problem) -> list[Block]:
    table = problem.decision
    assert isinstance(table, Table)
    options = _("The options: {options}.").format(options=joined(table.options))
    sentences = [problem.description, options, *problem.notes, problem.about.get("Intended use", "")]
    return [Block(problem.title, [sentence.strip() for sentence in sentences if sentence])]
