"""`weighup convert`."""

from pathlib import Path
from typing import Any

import click

from weighup.cli.options import check_output, load_problem, problem_options
from weighup.cli.output import print_blocks, printable
from weighup.errors import InputError


@click.command()
@problem_options
@click.option("-o", "--output", type=Path, required=True, help="The problem file to write.")
@click.option("--force", is_flag=True, help="Replace the output if it exists.")
def convert(source: str, output: Path, force: bool, **options: Any) -> None:
    """Turn any supported file into a problem file to edit."""
    check_output(output, source)
    if output.exists() and not force:
        raise InputError(
            f"{output}: exists already, and may hold your edits; name another file or add --force"
        )
    problem = load_problem(source, options)
    problem.save(output)
    print_blocks(problem.blocks())
    click.echo(printable(f"\nWrote {output}."))
