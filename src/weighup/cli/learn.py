"""`weighup learn`."""

from pathlib import Path
from typing import Any

import click

from weighup.cli.options import (
    choice,
    column_option,
    force_option,
    json_option,
    load_problem,
    problem_options,
    say_how_it_was_read,
)
from weighup.cli.output import show, working


@click.command()
@problem_options
@click.argument("people", nargs=-1, required=True)
@click.option("-o", "--output", type=Path, required=True, help="Where to save the prior.")
@click.option(
    "--family",
    type=choice("auto", "independent", "gaussian", "mixture", "skewed", "people"),
    default="auto",
    show_default=True,
    help="The kind of prior.",
)
@click.option("--by", metavar="COLUMN", help="A covariate, such as an age band, that the prior depends on.")
@column_option
@click.option("--people-sheet", metavar="NAME", help="The sheet that holds the people.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Seeds the cross-validation.")
@force_option
@json_option
def learn(
    source: str,
    people: tuple[str, ...],
    output: Path,
    force: bool,
    as_json: bool,
    people_sheet: str | None,
    **options: Any,
) -> None:
    """Fit a prior to earlier people.

    PEOPLE is a table with a row for each person, a table of choices, saved interviews, a folder of them, or
    a study's database.
    """
    from weighup import api
    from weighup.files.outputs import Output, check_output

    sheet: dict[str, Any] = {
        "sheet": people_sheet,
        "encoding": options.get("encoding"),
        "decimal": options.get("decimal"),
    }
    problem = load_problem(source, options, shared=("encoding", "decimal"))
    say_how_it_was_read(problem)
    check_output(output, Output.PRIOR, force)
    with working("Learning") as report:
        prior = api.learn(problem, people, progress=report, **sheet, **options)
    prior.save(output, force=force)
    show(prior, as_json, reading=problem.reading)
