"""`weighup population`."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from weighup.cli.options import (
    force_option,
    json_option,
    load_problem,
    pairs,
    pairs_option,
    problem_options,
    split_pair,
)
from weighup.cli.output import print_blocks, printable, show, working
from weighup.errors import InputError

if TYPE_CHECKING:
    from weighup.api import Population, Problem

# Each option that measures a change, and the method that answers it.
MEASURES = {
    "max_risk": "max_acceptable_risk",
    "min_benefit": "min_required_benefit",
    "pay": "willingness_to_pay",
}
OUTPUTS = ("output", "tables", "save_prior")


def measure_option(flag: str, meaning: str) -> Callable[[Any], Any]:
    return click.option(flag, metavar="NAME[=START]", multiple=True, help=f"{meaning}; repeatable.")


def _change(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    change = pairs(context, option, texts)
    if len(set(map(str.casefold, change))) < len(texts):
        raise click.BadParameter("a criterion comes twice, but together these options make one change")
    return change


@click.command()
@problem_options
@click.argument("data", nargs=-1, required=True)
@click.option("--by", metavar="COLUMN", multiple=True, help="A covariate, such as an age band; repeatable.")
@pairs_option("--column", "columns", "NAME=HEADING", "The column of a role, criterion or covariate.")
@click.option("--data-sheet", metavar="NAME", help="The sheet that holds the choices.")
@click.option("--classes", type=click.IntRange(1), help="How many classes.  [default: the answers choose]")
@click.option("--effort", type=float, help="How long to fit.  [default: 1, doubled until it converges]")
@click.option("--seed", type=click.IntRange(0), default=0, help="The same seed gives the same figures.")
@click.option(
    "--change",
    metavar="'NAME=A to B'",
    multiple=True,
    callback=_change,
    help="Part of a change to measure; repeatable.",
)
@measure_option("--max-risk", "The maximum acceptable level of this risk, for the change")
@measure_option("--min-benefit", "The minimum required level of this benefit, for the change")
@measure_option("--pay", "The willingness to pay in this cost, for the change")
@click.option("--profiles", type=Path, metavar="FILE", help="Profiles whose shares to give.")
@click.option("--with-options", is_flag=True, help="The problem's own options compete with the profiles.")
@click.option("--validate/--no-validate", default=None, help="Predict held-out answers.  [default: with -o]")
@click.option("-o", "--output", type=Path, help="The page to write.")
@click.option("--tables", type=Path, metavar="FOLDER|FILE.xlsx", help="Where to write the tables.")
@click.option("--save-prior", type=Path, metavar="FILE", help="Where to save the population as a prior.")
@click.option("--prior-by", metavar="COLUMN", help="The covariate that the saved prior depends on.")
@force_option
@json_option
def population(source: str, data: tuple[str, ...], force: bool, as_json: bool, **options: Any) -> None:
    """Report what a population values.

    DATA is a table of choices, saved interviews, a folder of them, or a study's database.
    """
    sheet = {"sheet": options["data_sheet"], "encoding": options["encoding"], "decimal": options["decimal"]}
    problem = load_problem(source, options, shared=("encoding", "decimal"))
    _check_questions(problem, options)
    _check_outputs(options, force)
    fitted = _with_questions(_fitted(problem, data, options, sheet), problem, options)
    if options["validate"] or (options["validate"] is None and options["output"]):
        with working("Predicting held-out answers") as report:
            fitted.validation(lambda doing, done: report(doing, done, 1))
    with working("Working out the figures"):
        written = _write(fitted, options, force)
        blocks = None if as_json else fitted.blocks()
    if blocks:
        print_blocks(blocks)
    else:
        show(fitted, as_json)
    for path in written:
        click.echo(printable(f"Wrote {path}."), err=True)
    # The top of a long report has scrolled away by now, and that of JSON is not read.
    for warning in fitted.warnings:
        click.echo(printable(f"Warning: {warning}"), err=True)


def _fitted(
    problem: "Problem", data: tuple[str, ...], options: Mapping[str, Any], sheet: Mapping[str, Any]
) -> "Population":
    from weighup import api

    by = list(options["by"])
    if options["prior_by"]:
        by.append(options["prior_by"])
    with working("Fitting") as report, warnings.catch_warnings(action="ignore", category=api.FitWarning):
        return api.population(
            problem,
            data,
            by=by,
            classes=options["classes"],
            effort="auto" if options["effort"] is None else options["effort"],
            columns=options["columns"],
            seed=options["seed"],
            progress=lambda doing, done: report(doing, done, 1),
            **sheet,
        )


def _measured(problem_names: tuple[str, ...], text: str) -> tuple[str, str | None]:
    """A criterion's name, and the level that it starts from if one is given."""
    if text in problem_names or "=" not in text:
        return text, None
    return split_pair(text)


def _check_questions(problem: "Problem", options: Mapping[str, Any]) -> None:
    """All that can be checked before the fit, which may take minutes."""
    from weighup.api.problems import core_problem
    from weighup.files.changes import number_of, read_pair
    from weighup.files.profiles import written_profiles

    measuring = [_measured(problem.unknowns, text)[0] for option in MEASURES for text in options[option]]
    if bool(measuring) != bool(options["change"]):
        raise InputError("a trade-off needs both --change and one of --max-risk, --min-benefit and --pay")
    for option, needed in (("with_options", "profiles"), ("prior_by", "save_prior")):
        if options[option] and not options[needed]:
            raise InputError(f"--{option} applies only with --{needed}".replace("_", "-"))
    criteria = core_problem(problem).decision.model.criteria
    if not criteria and (measuring or options["profiles"]):
        raise InputError(
            f"{problem.title!r} has utilities and no criteria, so it has no trade-offs or profiles"
        )
    for name in measuring:
        number_of(name, criteria)
    for name, text in options["change"].items():
        criterion = criteria[number_of(name, criteria)]
        if not criterion.floats:  # or else only the data give its scale
            read_pair(text, criterion)
    if options["profiles"]:
        written_profiles(options["profiles"], criteria)


def _check_outputs(options: Mapping[str, Any], force: bool) -> None:
    from weighup.api.populations import check_tables_output
    from weighup.files.outputs import Output, check_output

    paths = [options[name].resolve() for name in OUTPUTS if options[name]]
    if len(set(paths)) < len(paths):
        raise InputError("--output, --tables and --save-prior each need a name of their own")
    if options["output"]:
        check_output(options["output"], Output.REPORT, force)
    if options["tables"]:
        check_tables_output(options["tables"], force)
    if options["save_prior"]:
        check_output(options["save_prior"], Output.PRIOR, force)


def _with_questions(fitted: "Population", problem: "Problem", options: Mapping[str, Any]) -> "Population":
    tradeoffs = []
    for option, method in MEASURES.items():
        for text in options[option]:
            name, start = _measured(problem.unknowns, text)
            tradeoffs.append(getattr(fitted, method)(name, options["change"], start=start))
    return fitted.including(*tradeoffs, profiles=options["profiles"], with_options=options["with_options"])


def _write(fitted: "Population", options: Mapping[str, Any], force: bool) -> list[Path]:
    if options["tables"]:
        fitted.save_tables(options["tables"], force=force)
    if options["save_prior"]:
        fitted.prior(options["prior_by"]).save(options["save_prior"], force=force)
    if options["output"]:
        fitted.save(options["output"], validate=False, force=force)
    return [options[name] for name in OUTPUTS if options[name]]
