"""`weighup ask`."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from weighup.cli.options import (
    force_option,
    group_options,
    is_saved_interview,
    json_option,
    open_interview,
    problem_options,
    setting_options,
)
from weighup.cli.output import show, working
from weighup.errors import InputError

if TYPE_CHECKING:
    from weighup.api import Interview

NOTHING_TO_ASK = (
    "\nEvery utility here is a fixed number, so this result follows the file's values and not your own. "
    "To be asked, run `weighup open` and choose what to ask about, "
    "or list `elicit` or `states` in a problem file."
)


@click.command()
@problem_options
@setting_options
@click.option(
    "--save", type=Path, help="Write the interview here after every answer, and resume it if it exists."
)
@click.option("--name", help="Who is answering, for the record. A saved interview keeps its name.")
@click.option(
    "--recheck",
    is_flag=True,
    help="Ask a few questions to see whether the person has changed since the saved answers.",
)
@click.option(
    "--group",
    "others",
    type=Path,
    metavar="INTERVIEW",
    multiple=True,
    help="Ask only what matters to a group's choice, given these interviews or folders; repeatable.",
)
@group_options
@force_option
@json_option
def ask(
    source: str,
    save: Path | None,
    recheck: bool,
    others: tuple[Path, ...],
    say: dict[str, float],
    waiting: tuple[str, ...],
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Interview a person in the terminal.

    PROBLEM is a file, a bundled example or a saved interview. From a pipe, each line is an answer:
    a, b, same, skip, undo or quit. A reason may follow, as in "a # it is cheaper".
    """
    from weighup.cli.terminal import Terminal
    from weighup.files.outputs import Output, check_output
    from weighup.files.saving import reserved

    save = save or (Path(source) if is_saved_interview(source) else None)
    if recheck and not (save and (is_saved_interview(save) or is_saved_interview(source))):
        cause = f"{save}: is not a saved interview" if save else "no saved interview was given"
        raise InputError(f"{cause}; --recheck needs the file that holds the earlier answers, as --save FILE")
    is_for_group = bool(others or waiting or say)
    if is_for_group and (recheck or not save):
        raise InputError(
            "a group's member needs a file to keep their answers, as --save FILE, and no --recheck"
        )
    with ExitStack() as stack:
        if save:
            # For the whole interview, so that a second window is turned away before anyone answers in it.
            stack.enter_context(reserved(check_output(save, Output.INTERVIEW, force)))
        saved = save if save and is_saved_interview(save) else None
        interview = open_interview(source, options, saved)
        if recheck:
            try:
                interview.recheck()
            except InputError as error:
                raise InputError(f"{saved or source}: {error}") from None
        if save and is_for_group:
            interview = _for_group(interview, save, others, say, waiting)
        if save:
            interview.save(save, force=force)
        Terminal(interview, save, stderr=as_json).run()
    show(interview.result(), as_json)
    if not interview.problem.unknowns:
        click.echo(NOTHING_TO_ASK, err=True)


def _for_group(
    interview: "Interview",
    save: Path,
    others: Sequence[Path],
    say: Mapping[str, float],
    waiting: Sequence[str],
) -> "Interview":
    """The member's own file may be among the others, as when they share a folder."""
    from weighup.api.groups import member_interview

    with working("Going through the group's answers") as report:
        return member_interview(
            interview, save, others, say, waiting, lambda done, total: report("", done, total)
        )
