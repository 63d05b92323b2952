"""Options that several commands share."""

import re
import shlex
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from weighup.cli.output import console, print_blocks, printable, working
from weighup.errors import InputError
from weighup.guesses import Setting

if TYPE_CHECKING:
    from weighup.api import Interview, Problem
    from weighup.files.guesses import Doubt

Command = TypeVar("Command", bound=Callable[..., Any])

# The last = that is no part of >= or <=, which names and values both hold: "Grade >=3=5%", "Age=>=65".
PAIR = re.compile(r"(.*)(?<![<>])=(.*)", re.DOTALL)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not this command's own output."
)


def split_pair(text: str) -> tuple[str, str]:
    """The name and the value in NAME=VALUE."""
    match = PAIR.fullmatch(text)
    name, value = match.groups() if match else text.rsplit("=", 1)
    return name.strip(), value.strip()


def pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    """The callback of an option that takes NAME=VALUE, and may be repeated."""
    if wrong := [text for text in texts if "=" not in text]:
        raise click.BadParameter(f"expected {option.metavar}, found {wrong[0]!r}")
    return dict(map(split_pair, texts))


def pairs_option(flag: str, name: str, metavar: str, meaning: str) -> Callable[[Any], Any]:
    return click.option(flag, name, metavar=metavar, multiple=True, callback=pairs, help=meaning)


column_option = pairs_option(
    "--column", "columns", "NAME=HEADING", "The column that holds this weight or utility; repeatable."
)
sheet_options = together(
    click.option("--sheet", metavar="NAME", help="The sheet that holds the table."),
    click.option("--cells", metavar="RANGE", help="The cells that hold the table, such as B3:F20."),
    click.option(
        "--header", type=click.IntRange(0), metavar="ROW", help="The row of headings, or 0 for none."
    ),
    click.option("--transpose/--no-transpose", default=None, help="Whether the options are in columns."),
    click.option("--years/--no-years", default=None, help="Whether the cells are years in health states."),
    click.option("--hidden", is_flag=True, default=None, help="Read hidden rows and columns too."),
    pairs_option(
        "--row", "rows", "ROW=ROLE", "A row is an option, weights, direction, unit, worst, best or to ignore."
    ),
    pairs_option(
        "--read",
        "read",
        "COLUMN=WAY",
        "A column holds names, a criterion, unordered labels, counts or scores; "
        "or with --years a state, a burden, the draw, the strategy or a subgroup.",
    ),
    pairs_option("--labels", "labels", "COLUMN=A,B,C", "A column's labels, from worst to best."),
    click.option(
        "--weights", type=choice("known", "prior", "ignore"), help="What to make of a row of weights."
    ),
    click.option(
        "--scale", type=choice("ranges", "shared", "points"), help="The scale that those weights are for."
    ),
    click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark, where a file does not show it."
    ),
)
reading_options = together(
    click.option("--prior", type=Path, help="A prior saved by learn."),
    pairs_option("--set", "parameters", "NAME=VALUE", "A parameter, such as age=38; repeatable."),
    pairs_option("--given", "given", "NODE=STATE", "A finding, or a decision already taken; repeatable."),
    click.option(
        "--classic",
        is_flag=True,
        default=None,
        help="Take lines as straight, and the ranges and the prior as certain.",
    ),
    click.option(
        "--minimize", metavar="NAME", multiple=True, help="Lower is better in this column; repeatable."
    ),
    click.option(
        "--maximize", metavar="NAME", multiple=True, help="Higher is better in this column; repeatable."
    ),
    click.option("--ignore", metavar="NAME", multiple=True, help="Leave this column out; repeatable."),
    click.option(
        "--cost", metavar="NAME", help="The criterion to set the benefit of all the others against."
    ),
    click.option(
        "--tree/--no-tree", default=None, help="Whether upper headings, or drugis's groups, are branches."
    ),
    click.option(
        "--missing", type=choice("uncertain"), help="Take an empty cell to be like its column's others."
    ),
    sheet_options,
    pairs_option(
        "--data-source", "data_sources", "CRITERION=SOURCE", "For a drugis criterion that has several."
    ),
    click.option("--recall", type=choice("perfect"), help="What a diagram's decisions remember."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250."),
)
problem_options = together(click.argument("source", metavar="PROBLEM"), reading_options)
READING = tuple(str(option.name) for option in reading_options(click.Command("reading")).params)


def _says(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, float]:
    return {
        name: click.FLOAT(amount, option, context) for name, amount in pairs(context, option, texts).items()
    }


group_options = together(
    click.option(
        "--say",
        metavar="NAME=NUMBER",
        multiple=True,
        callback=_says,
        help="A member's say, where each other member has 1; repeatable.",
    ),
    click.option("--waiting", metavar="NAME", multiple=True, help="A member who has not begun; repeatable."),
)

setting_options = together(
    click.option(
        "--goal",
        type=choice("choose", "rank", "sort", "measure"),
        help="What to be sure about.  [default: choose, or measure with no options]",
    ),
    click.option(
        "--method",
        type=choice("auto", "chajewska", "valkenhoef"),
        help="How to pick questions.  [default: auto]",
    ),
    click.option("--max-loss", type=float, help="Stop once the expected loss is this low."),
    click.option("--max-questions", type=int, help="Ask at most this many.  [default: 25]"),
    click.option("--seed", type=int, help="The same seed and answers give the same questions.  [default: 0]"),
    click.option("--questions", metavar="KIND", multiple=True, help="A kind of question to ask; repeatable."),
    click.option("--checks/--no-checks", default=None, help="Add check questions, to notice random answers."),
    click.option(
        "--answer-weights", type=choice("equal", "probability"), help="valkenhoef: how answers count."
    ),
    click.option("--stopping", type=choice("relative", "absolute"), help="valkenhoef: the stopping rule."),
    click.option("--epsilon", type=float, help="valkenhoef: stop below this gain, in bits.  [default: 0.01]"),
    click.option("--quantile", type=float, help="valkenhoef: this quantile of entropies, not the least."),
    click.option(
        "--points", type=choice("sample", "central"), help="valkenhoef: weights for the absolute rule."
    ),
)


def stated(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user gave."""
    return {name: value for name, value in options.items() if value not in (None, (), {})}


@cache
def announce_compiling() -> None:
    """From now on, says so if the numeric code has to be compiled."""
    from numba.core import event

    from weighup.cli.compiling import Notice

    event.register("numba:compile", Notice())


def load_problem(source: str, options: dict[str, Any], **more: Any) -> "Problem":
    """Takes the options about reading the problem out of `options`."""
    announce_compiling()
    from weighup.api import load
    from weighup.files.faults import Refusal

    reading = stated({name: options.pop(name) for name in READING})
    is_converting = click.get_current_context().info_name == "convert"
    answered: list[Setting] = []

    def ask(doubt: "Doubt") -> str | bool:
        ruling = _ask(doubt)
        answered.append(doubt.settings[list(doubt.choices).index(ruling)])
        return ruling

    try:
        problem = load(source, **reading, **more, ask=ask if _is_at_a_terminal() else None)
    except Refusal as refusal:
        lacks_directions = any(fix.name == "minimize" for fault in refusal.faults for fix in fault.fixes)
        if is_converting or not lacks_directions:
            raise
        advice = _how_to_keep(source, "those options", has_others=bool(reading))
        raise InputError(f"{refusal}\n{advice}") from None
    if answered and not is_converting:
        advice = _how_to_keep(source, " ".join(map(str, answered)), has_others=bool(reading))
        click.echo(printable(advice), err=True)
    return problem


def _is_at_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _how_to_keep(source: str, settings: str, has_others: bool) -> str:
    """What was said about a file lasts only for one command."""
    if has_others:
        settings += " and what you already said about the file"
    path = Path(source)
    output = path.with_suffix(".yaml")
    if output.exists():
        output = path.with_name(f"{path.stem}-converted.yaml")
    command = f"weighup convert {shlex.quote(source)} -o {shlex.quote(str(output))}"
    return (
        f"To say it only once, run `{command}` with {settings}, and use that file from then on. "
        f"Or if you have answered with `ask --save FILE`, give any command that FILE in place of {source}."
    )


def _ask(doubt: "Doubt") -> str | bool:
    question = f"{doubt.where}: {doubt.question}" if str(doubt.where) else doubt.question
    lines = [f"  [{number}] {meaning}" for number, meaning in enumerate(doubt.choices.values(), 1)]
    click.echo(printable("\n".join([question[:1].upper() + question[1:], *lines])), err=True)
    number = click.prompt("Choose", type=click.IntRange(1, len(lines)), err=True)
    return list(doubt.choices)[int(number) - 1]


def say_how_it_was_read(problem: "Problem") -> None:
    """For a command whose own output does not. It goes to standard error, to leave that output as it is."""
    from weighup.api.problems import core_problem
    from weighup.presentation.problems import reading_blocks

    print_blocks(reading_blocks(core_problem(problem)), console(stderr=True))


def is_saved_interview(source: str | Path) -> bool:
    from weighup.files.storage import stored_format

    return stored_format(Path(source)) == "weighup interview"


def open_interview(source: str, options: dict[str, Any], saved: Path | None = None) -> "Interview":
    """`source` is a problem or a saved interview. The answers in `saved` are carried over."""
    announce_compiling()
    from weighup.api import Interview

    if not saved and not is_saved_interview(source):
        return Interview(load_problem(source, options, earlier_ignored=()), **stated(options))
    # A new finding may make sense only beside the saved ones, so it is not entered until they are.
    given = options["given"]
    parameters = options["parameters"]
    options["given"] = None
    problem = None
    if is_saved_interview(source):
        options["parameters"] = None
        if stated({name: options.pop(name) for name in READING}):
            raise InputError(
                f"{source}: holds its own problem; to change it, run ask PROBLEM --save {source}"
            )
    else:
        options["parameters"] = {name: value for name, value in parameters.items() if value}
        problem = load_problem(source, options, **_reading_in(saved))
    with working("Going through the answers so far"):
        interview = Interview.resume(
            saved or source, problem, given=given, parameters=parameters, **stated(options)
        )
    for sentence in interview.carried_over:
        click.echo(printable(sentence), err=True)
    return interview


def _reading_in(saved: Path | None) -> dict[str, Any]:
    """So that a sheet's directions, and what to ignore in it, need not be given again."""
    from weighup.files.editing.entries import listing
    from weighup.files.records import open_record
    from weighup.files.tree_section import leaves_of

    document = open_record(saved).document if saved else {}
    return {
        "earlier": {name: leaf.section for name, leaf in leaves_of(document.get("criteria")).items()},
        "earlier_ignored": list(map(str, listing(document, "ignored"))),
    }
