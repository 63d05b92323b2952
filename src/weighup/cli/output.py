"""Writing to the terminal. Users' text is never markup, and never a control code."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from weighup.presentation.blocks import Block, indented

if TYPE_CHECKING:
    from rich.console import Console

CONTROL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDEST = 100  # columns; longer lines of prose are hard to read
LONGEST_FIGURE = 11  # characters; a column with a longer cell is set to the left, as text


def printable(text: str) -> str:
    """With a placeholder for each character that could control a terminal."""
    return CONTROL_CODES.sub("\ufffd", text)


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    made.width = min(made.width, WIDEST) if made.is_terminal else WIDEST
    return made


def print_blocks(blocks: Sequence[Block], screen: "Console | None" = None) -> None:
    from rich import box
    from rich.table import Table

    screen = screen or console()
    for number, block in enumerate(blocks):
        if number == 0:
            screen.print(printable(block.title), style="bold cyan")
        else:
            screen.print(printable(f"\n{block.title}"), style="bold")
        for sentence in block.sentences:
            screen.print(printable(sentence))
        for line in indented(block.outline):
            # What runs over is set further in, so that it does not read as a heading.
            margin = " " * (len(line) - len(line.lstrip()) + 2)
            screen.print(textwrap.fill(printable(line), screen.width, subsequent_indent=margin))
        if block.grid:
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column, heading in enumerate(block.grid.header):
                numeric = column > 0 and all(len(row[column]) <= LONGEST_FIGURE for row in block.grid.rows)
                table.add_column(printable(heading), justify="right" if numeric else "left", overflow="fold")
            for row in block.grid.rows:
                table.add_row(*map(printable, row))
            screen.print(table)


def show(subject: Any, as_json: bool, **more_json: Any) -> None:
    """Anything with `to_dict` and `blocks`."""
    if as_json:
        click.echo(json.dumps(subject.to_dict() | more_json))
    else:
        print_blocks(subject.blocks())


@contextmanager
def working(title: str) -> Iterator[Callable[..., None]]:
    """Shows progress on standard error. Yields a function of the current step, and of how far along it is."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    screen = console(stderr=True)
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as bar:
        task = bar.add_task(title, total=None)

        def report(step: str, done: int | None = None, total: int | None = None) -> None:
            bar.update(
                task,
                description=printable(f"{title}: {step}" if step else title),
                completed=done,
                total=total,
            )

        yield report
