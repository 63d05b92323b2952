"""`weighup ask`."""

from pathlib import Path
from typing import Any

import click

from weighup.cli.options import (
    is_saved_interview,
    json_option,
    open_interview,
    problem_options,
    setting_options,
)
from weighup.cli.output import show


@click.command()
@problem_options
@setting_options
@click.option(
    "--save", type=Path, help="Write the interview here after every answer, and resume it if it exists."
)
@json_option
def ask(source: str, save: Path | None, as_json: bool, **options: Any) -> None:
    """Interview a person in the terminal.

    PROBLEM is a file, a bundled example or a saved interview. From a pipe, each line is an answer:
    a, b, same, skip, undo or quit.
    """
    from weighup.cli.terminal import Terminal

    save = save or (Path(source) if is_saved_interview(source) else None)
    interview = open_interview(source, options, save)
    Terminal(interview, save, stderr=as_json).run()
    show(interview.result(), as_json)
