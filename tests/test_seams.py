"""The layers above `problem` ask which kind of problem or question they have in a few places only."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import weighup

SOURCE = Path(weighup.__file__).parent
PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
RANKS = PROJECT["tool"]["importlinter"]["contracts"][0]["layers"]
LAYERS = [layer.strip() for rank in RANKS[: RANKS.index("problem")] for layer in rank.split("|")]

PROBLEM_KIND = re.compile(
    r"Table|Diagram|Years|OutcomeDecision|PartWorths|OutcomeUtilities|Smaa|ListedStandings|Solved\w+"
    r"|\w+(Problem|Fit|Appraisal|Overview|Findings|Reasons|Description|Parts|FitView|Kit|Breakdown|Person)"
    r"|(Table|Model)(Fields|Editor)"
    r"|NOUN|ESTIMATES"
)
QUESTION_KIND = re.compile("Comparison|Gamble|Lives")

# Each picks what a kind of problem gets from one family. Add a method to that family, not a line here.
PICK_BY_PROBLEM = {
    "analysis/overview.py",
    "choices.py",
    "populations/kinds.py",
    "findings/__init__.py",
    "findings/solutions/__init__.py",
    "groups/breakdown.py",
    "groups/scale.py",
    "simulation/people/__init__.py",
    "simulation/truths.py",
    "presentation/aid/kinds.py",
    "presentation/descriptions/__init__.py",
    "presentation/population/kinds.py",
    "presentation/reasons/__init__.py",
    "presentation/report/kinds.py",
    "presentation/solutions.py",
    "presentation/standings.py",
}
# Each reads or digests sections that only one kind of problem file has.
READ_BY_PROBLEM = {"files/priors.py", "files/standing_ranges.py", "files/versions.py"}
# Each refuses a request that makes sense for one kind alone, such as a diagram's part-worths.
REFUSE_BY_PROBLEM = {"api/populations.py", "files/populations.py", "populations/account.py"}
# Each does more for one form. A form that it does not know gets the plain treatment.
PICK_BY_QUESTION = {
    "files/records.py",
    "files/renames.py",
    "policies/auto/refusals.py",
    "presentation/aid/pool.py",
    "presentation/questions.py",
}


def asked_by(node):
    """The expressions that this piece of code tells kinds apart by."""
    match node:
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass"), args=[_, kinds]):
            return [kinds]
        case ast.Call(func=ast.Attribute(attr="register"), args=[kind, *_]):
            return [kind]
        case ast.FunctionDef() if any(
            ast.unparse(each).endswith(".register") for each in node.decorator_list
        ):
            return [node.args.args[0].annotation]
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.Match():
            return [node.subject]
        case ast.MatchClass():
            return [node.cls]
    return []


def names_in(expression):
    for node in ast.walk(expression):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr


def branches(code, kind):
    """Their line numbers. An assertion only narrows a type, and is no branch."""
    tree = ast.parse(code)
    asserted = {inner for node in ast.walk(tree) if isinstance(node, ast.Assert) for inner in ast.walk(node)}
    return [
        node.lineno
        for node in ast.walk(tree)
        if node not in asserted
        and any(kind.fullmatch(name) for each in asked_by(node) for name in names_in(each))
    ]


@pytest.mark.parametrize(
    ("kind", "allowed"),
    [
        (PROBLEM_KIND, PICK_BY_PROBLEM | READ_BY_PROBLEM | REFUSE_BY_PROBLEM),
        (QUESTION_KIND, PICK_BY_QUESTION),
    ],
    ids=["problem", "question"],
)
def test_only_the_named_modules_ask_for_the_kind(kind, allowed):
    asking = {
        path.relative_to(SOURCE).as_posix(): lines
        for path in SOURCE.rglob("*.py")
        if path.relative_to(SOURCE).parts[0].removesuffix(".py") in LAYERS
        and (lines := branches(path.read_text(encoding="utf-8"), kind))
    }
    assert {name: lines for name, lines in asking.items() if name not in allowed} == {}
    assert set(asking) == allowed, "a module that no longer asks should leave the list"


@pytest.mark.parametrize(
    "code",
    [
        "rows = 3 if isinstance(problem, TableProblem) else 0",
        "is_solved = isinstance(decision, Diagram | years.Years)",
        "is_table = type(fit) is TableFit",
        "is_table = problem.NOUN == 'table'",
        "is_table = fit.ESTIMATES != 'utilities'",
        "match reasons:\n    case DiagramReasons(): pass",
        "shown.register(Table, shown_table)",
        "@shown.register\ndef shown_table(table: Table): pass",
    ],
)
def test_each_way_of_asking_is_found(code):
    assert branches(code, PROBLEM_KIND)


def test_narrowing_a_type_or_naming_a_kind_is_no_branch():
    assert not branches("assert isinstance(table, Table)\nprint(problem.NOUN)", PROBLEM_KIND)
