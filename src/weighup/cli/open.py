"""`weighup open`."""

import click

from weighup.cli.options import announce_compiling
from weighup.cli.output import printable


@click.command("open")
@click.argument("name", metavar="[FILE]", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), help="0 picks a free one.  [default: 8741, if it is free]"
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def open_workbench(name: str | None, port: int | None, no_browser: bool) -> None:
    """Do it all in the browser, from a spreadsheet to a decision.

    It works in the current folder, or in that of FILE, which may also be a folder or a bundled example.
    """
    announce_compiling()
    from weighup.workbench.server import opened, warm_up

    found = opened(name, port)
    click.echo(f"Open this link, and keep it to yourself: {found.link}")
    click.echo(printable(f"Everything is saved in {found.bench.folder.root}. Press Ctrl+C to stop."))
    if not no_browser:
        import threading
        import webbrowser

        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(found.link,), daemon=True).start()
    warm_up()
    try:
        found.server.run()
    finally:
        found.bench.close()
