"""`weighup serve` and `weighup export`."""

import signal
from pathlib import Path
from typing import Any

import click

from weighup.cli.options import (
    announce_compiling,
    force_option,
    load_problem,
    problem_options,
    say_how_it_was_read,
    setting_options,
    stated,
)
from weighup.cli.output import printable
from weighup.errors import InputError
from weighup.files.paths import checked_path


def _checked_address(context: click.Context, option: click.Parameter, address: str) -> str:
    if "://" not in address:
        checked_path(address)
    return address


database_option = click.option(
    "--database",
    default="study.db",
    show_default=True,
    metavar="PATH_OR_URL",
    callback=_checked_address,
    envvar="WEIGHUP_DATABASE",
    help="An SQLite file, or postgresql://...",
)


@click.command()
@problem_options
@setting_options
@database_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--behind-proxy", is_flag=True, help="Trust X-Forwarded-Proto and X-Forwarded-Host.")
def serve(source: str, database: str, port: int, host: str, behind_proxy: bool, **options: Any) -> None:
    """Run web interviews."""
    from weighup.api.problems import Problem, core_problem
    from weighup.files.faults import Faults
    from weighup.files.study_section import read_plan
    from weighup.files.translations import open_language
    from weighup.presentation.aid.advice import advice_on_offers
    from weighup.presentation.descriptions import description_of
    from weighup.study.study import Study
    from weighup.study.web.pacing import run_paced
    from weighup.study.web.server import listening

    problem = core_problem(load_problem(source, options, holds_ranges=False))
    section = read_plan(problem.document.get("study"), Faults(source)).section
    language = open_language(section.language, Path(source).parent)
    study = Study.start(database, problem, stated(options))
    say_how_it_was_read(Problem(study.problem))
    for advice in (*advice_on_offers(study.problem), *description_of(study.problem).advice_on_risks()):
        click.echo(printable(advice), err=True)
    server = listening(study, language, host, port, behind_proxy)
    bound = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    root = f"http://[{host}]:{bound}" if ":" in host else f"http://{host}:{bound}"
    query = f"?{section.panel_id}=ID (with each person's own id for ID)" if section.panel_id else ""
    click.echo(printable(f"Respondents: {root}/{query}"))
    click.echo(f"Owner, keep this one private: {root}/admin?key={study.store.heading().owner_key}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a service manager stops it as cleanly
    run_paced(server)


@click.command()
@database_option
@click.option(
    "-o", "--output", type=Path, required=True, help="The CSV file to write. Its codebook goes beside it."
)
@click.option("--long", is_flag=True, help="A row for each side of each choice, for apollo, logitr or Stata.")
@click.option(
    "--every-answer", is_flag=True, help="With --long, keep same, skip, check questions and rechecks."
)
@force_option
def export(database: str, output: Path, long: bool, every_answer: bool, force: bool) -> None:
    """Write a study's answers as CSV, with a codebook."""
    if every_answer and not long:
        raise click.UsageError("--every-answer needs --long. Without --long, every answer is written anyway.")
    announce_compiling()
    from sqlalchemy.exc import SQLAlchemyError

    from weighup.files.outputs import Output, check_output, write_output
    from weighup.study.database import cause_of, name_of
    from weighup.study.export import LongExport, WideExport
    from weighup.study.study import Study

    check_output(output, Output.EXPORT, force)
    codebook = check_output(output.with_name(f"{output.stem}.codebook.csv"), Output.CODEBOOK, force)
    study = Study.open(database)
    try:
        table = LongExport(study, every_answer) if long else WideExport(study)
        write_output(output, table.pieces(), Output.EXPORT, force, private=True)
    except SQLAlchemyError as error:
        cause = f"cannot be read to its end, so nothing was written: {cause_of(error)}"
        raise InputError(f"{name_of(database)}: {cause}") from None
    write_output(codebook, table.codebook(), Output.CODEBOOK, force, private=True)
    click.echo(printable(f"Wrote {output} and {codebook}."))
    if isinstance(table, LongExport) and table.left_out:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in table.left_out.most_common())
        click.echo(f"Answers left out: {kinds}. --every-answer keeps them.")
