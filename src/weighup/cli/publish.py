"""`weighup publish`."""

import json
from pathlib import Path
from typing import Any

import click

from weighup.cli.options import (
    force_option,
    json_option,
    load_problem,
    pairs_option,
    problem_options,
    say_how_it_was_read,
    setting_options,
    stated,
)
from weighup.cli.output import printable, working


@click.command()
@problem_options
@setting_options
@click.option("-o", "--output", type=Path, required=True, help="The page to write.")
@pairs_option("--offer", "offer", "NAME=A,B", "Let the patient pick this parameter.")
@click.option("--language", default="en", show_default=True, help="en, de, or a .po file.")
@force_option
@json_option
def publish(source: str, output: Path, offer: dict[str, str], as_json: bool, **options: Any) -> None:
    """Write a decision aid as one file that works offline."""
    from weighup import api

    problem = load_problem(source, options)
    offers = {name: values.split(",") for name, values in offer.items()}
    say_how_it_was_read(problem)
    with working("Working out the questions") as report:
        found = api.publish(
            problem,
            output,
            offer=offers,
            progress=lambda done, total: report("", done, total),
            **stated(options),
        )
    sentence = (
        f"Wrote {output}: {found['bytes'] / 1e6:.1f} MB, with {found['questions']:,} questions to pick from."
    )
    click.echo(json.dumps(found | {"reading": problem.reading}) if as_json else printable(sentence))
    for advice in found["advice"]:  # last, where it is seen
        click.echo(printable(advice), err=True)
