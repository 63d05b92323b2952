"""`weighup group`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from weighup.cli.options import (
    READING,
    announce_compiling,
    force_option,
    group_options,
    is_saved_interview,
    json_option,
    load_problem,
    reading_options,
    stated,
)
from weighup.cli.output import printable, show, working
from weighup.errors import InputError

if TYPE_CHECKING:
    from weighup.api import Problem


@click.command()
@click.argument("interviews", metavar="INTERVIEW...", nargs=-1, required=True)
@group_options
@click.option(
    "--problem", help="The problem as it stands now, if it has changed since some of them answered."
)
@reading_options
@click.option("-o", "--output", type=Path, help="Also write a report: a page, or an .xlsx workbook.")
@click.option(
    "--tables",
    type=Path,
    metavar="FOLDER|FILE.xlsx",
    help="Also write the numbers, as CSV files or one workbook.",
)
@click.option("--language", default="en", show_default=True, help="Of the report: en, de, or a .po file.")
@force_option
@json_option
def group(
    interviews: tuple[str, ...],
    say: dict[str, float],
    waiting: tuple[str, ...],
    problem: str | None,
    output: Path | None,
    tables: Path | None,
    language: str,
    force: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find one choice for several people.

    Each INTERVIEW is a saved interview, or a folder of them. To ask a member only what matters to the
    group, run: weighup ask PROBLEM --save FILE --group FOLDER
    """
    announce_compiling()
    from weighup import api
    from weighup.api.pages import check_report_page, check_report_tables

    if output:
        check_report_page(output, force)
    if tables:
        check_report_tables(tables, force)
    given, parameters = options["given"], options["parameters"]
    revised = _revised(problem, options)
    with working("Going through the answers") as report:
        found = api.group(
            interviews,
            problem=revised,
            say=say,
            waiting=waiting,
            given=given,
            parameters=parameters,
            progress=lambda done, total: report("", done, total),
        )
    if output or tables:
        with working("Writing the report"):
            made = api.report(found, language=language)
            if tables:
                made.save_tables(tables, force=force)
            if output:
                made.save(output, force=force)
        written = " and ".join(str(path) for path in (output, tables) if path)
        click.echo(printable(f"Wrote {written}."), err=True)
    show(found, as_json)


def _revised(source: str | None, options: dict[str, Any]) -> "Problem | str | None":
    """Findings are entered beside the saved ones, and so not here."""
    options["given"] = None
    if source and not is_saved_interview(source):
        options["parameters"] = {name: value for name, value in options["parameters"].items() if value}
        return load_problem(source, options)
    options["parameters"] = None
    if stated({name: options[name] for name in READING}):
        raise InputError(
            "saved interviews hold their own problem; to change it, name its file with --problem"
        )
    return source
