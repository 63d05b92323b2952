"""`weighup report`."""

from pathlib import Path
from typing import Any

import click

from weighup.cli.options import (
    force_option,
    open_interview,
    problem_options,
    say_how_it_was_read,
    setting_options,
    stated,
)
from weighup.cli.output import printable, working
from weighup.errors import InputError


@click.command()
@problem_options
@setting_options
@click.option("-o", "--output", type=Path, required=True, help="The page to write, or an .xlsx workbook.")
@click.option(
    "--tables",
    "--csv",
    type=Path,
    metavar="FOLDER|FILE.xlsx",
    help="Also write the numbers, as CSV files or as one workbook.",
)
@click.option("--language", default="en", show_default=True, help="en, de, or a .po file.")
@force_option
def report(
    source: str, output: Path, tables: Path | None, language: str, force: bool, **options: Any
) -> None:
    """Write one page that explains a result.

    PROBLEM may also be a saved interview, or the output of simulate --json.
    """
    from weighup import api
    from weighup.api.pages import check_report_page, check_report_tables
    from weighup.files.storage import stored_format
    from weighup.simulation.summary import FORMAT

    check_report_page(output, force)
    if tables:
        check_report_tables(tables, force)
    is_simulation = stored_format(Path(source)) == FORMAT
    if is_simulation and stated(options):
        raise InputError(
            f"{source}: holds a finished simulation, which options about the problem or its settings "
            "cannot change; give them to simulate"
        )
    subject = source if is_simulation else open_interview(source, options)
    if isinstance(subject, api.Interview):
        say_how_it_was_read(subject.problem)
    with working("Writing the report"):
        made = api.report(subject, language=language)
        # Which tables there are is known only now, and if one is refused, no page is written either.
        if tables:
            made.save_tables(tables, force=force)
        made.save(output, force=force)
    click.echo(printable(f"Wrote {output} and {tables}." if tables else f"Wrote {output}."))
