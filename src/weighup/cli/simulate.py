"""`weighup simulate`."""

from typing import Any

import click

from weighup.cli.options import (
    choice,
    column_option,
    json_option,
    load_problem,
    problem_options,
    say_how_it_was_read,
    setting_options,
    stated,
)
from weighup.cli.output import show, working


@click.command()
@problem_options
@setting_options
@click.option("--people", type=int, help="How many to interview.  [default: 200, or the whole table]")
@click.option(
    "--answers",
    metavar="STYLE",
    default="erring",
    show_default=True,
    help="How they answer, such as careful.",
)
@click.option(
    "--crowd",
    type=choice("mixed", "straight", "curved", "lopsided", "thresholds"),
    help="What a table's people value.  [default: mixed, or straight with --classic]",
)
@click.option("--from", "table", metavar="TABLE", help="Take the people's values from this table.")
@column_option
@click.option(
    "--folds", type=int, default=5, show_default=True, help="Each fold meets a prior learned from the others."
)
@click.option(
    "--precision/--no-precision",
    default=None,
    help="Say how precise the population's figures will be.  [default: for a study, or the goal measure]",
)
@click.option("--margin", type=float, help="Say how many people this 95% margin needs, such as 0.02.")
@click.option("--effort", type=float, help="How long to fit the population.  [default: until it converges]")
@click.option("--workers", type=int, help="Processes to use.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@json_option
def simulate(source: str, as_json: bool, **options: Any) -> None:
    """Interview simulated people, to see how many questions it takes and how precise a study will be."""
    from weighup import api

    problem = load_problem(source, options)
    say_how_it_was_read(problem)
    with working("Simulating") as report:
        simulation = api.simulate(
            problem,
            progress=lambda done, total: report("", done, total),
            fit_progress=lambda doing, share: report("fitting the population", round(100 * share), 100),
            **stated(options),
        )
    show(simulation, as_json, reading=problem.reading)
