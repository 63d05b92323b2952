"""The interview in a terminal, or through a pipe."""

import sys
from pathlib import Path

import click
from rich import box
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from weighup.api import Interview, Question
from weighup.api.set_aside import set_aside_blocks
from weighup.cli.output import console, print_blocks, printable
from weighup.decisions.measurements import Uniform
from weighup.errors import InputError
from weighup.files.cells import read_cell
from weighup.interview import Stage
from weighup.presentation.numbers import long_date
from weighup.presentation.questions import worded_in_turn
from weighup.presentation.wording import CardLine, Wording
from weighup.questions.base import LONGEST_REASON, Answer, checked_reason

KEYS = {"a": "a", "b": "b", "s": "same", "=": "same", "k": "skip", "u": "undo", "q": "quit"}
SYNONYMS = {"back": "undo", "stop": "quit"}
BAR = 20  # characters in the progress bar
LIFE = 40  # characters in the longer of two lives
PATTERNS = "█▒░"
ONCE = "◆"  # marks a burden, which takes no time
CHANGED = "*"  # a colour would be lost in a pipe
INTERRUPTED = 130  # 128 + SIGINT, as shells report it
REASON_KEY = "r"
REASON_MARK = "#"
LONGEST_LINE = 10_000  # bytes


class Terminal:
    def __init__(self, interview: Interview, save: Path | None, stderr: bool) -> None:
        self._interview = interview
        self._path = save
        self._screen = console(stderr)
        self._live = sys.stdin is not None and sys.stdin.isatty()
        self._lines_read = 0

    @property
    def _stage(self) -> Stage:
        return self._interview._core.stage

    def run(self) -> None:
        """Asks until the interview is over, or the person stops."""
        print_blocks(self._interview.problem.blocks(), self._screen)
        if self._interview.answers:
            self._screen.print(printable(f"\n{self._resuming()}"))
        for block in set_aside_blocks(self._interview.result().set_aside_answers):
            self._screen.print()
            print_blocks([block], self._screen)
        try:
            while question := self._interview.ask() or self._second_thoughts():
                if not self._turn(question):
                    break
                self._save()
        except KeyboardInterrupt:
            self._close_recheck()
            if self._path:
                advice = f"Your answers are in {self._path}; run the same command to go on."
            else:
                advice = "Use --save FILE to keep answers."
            self._screen.print(printable(f"\nStopped. {advice}"))
            sys.exit(INTERRUPTED)
        self._close_recheck()
        self._screen.print()

    def _close_recheck(self) -> None:
        """One that was left at its first question is called off."""
        stage = self._stage
        if not stage.recheck_is_unanswered:
            return
        self._screen.print("\nThe recheck has no answers, so the result comes from the earlier ones.")
        if stage.begun_at == len(stage.exchanges):
            self._interview.undo()
            self._save()

    def _resuming(self) -> str:
        stage = self._stage
        is_finished = not self._interview.ask()
        if stage.earlier and not is_finished:
            day = stage.earlier.last_day
            when = f", of {long_date(day)}" if day else ""
            return (
                f"Rechecking the answers in {self._path}{when}. "
                "Answer as you feel now, and do not try to remember what you said."
            )
        whose = f" for {self._interview.name}" if self._interview.name else ""
        text = f"Resuming {self._path}{whose}, with {len(stage.exchanges)} answered so far."
        if is_finished and self._interview._core.settings.method == "auto":
            text += " It is finished; add --recheck to see whether anything has changed."
        return text

    def _second_thoughts(self) -> Question | None:
        """The last answer ends the interview, so without this it alone could not be taken back."""
        if not (self._live and self._stage.counted):
            return None
        self._screen.print("\nThat is all. Press u to undo the last answer, or any other key for the result.")
        if _meaning(self._typed(whole_line=False)) != "undo":
            return None
        self._interview.undo()
        self._save()
        return self._interview.ask()

    def _save(self) -> None:
        if self._path:
            self._interview.save(self._path)

    def _turn(self, question: Question) -> bool:
        """False if the person has stopped."""
        wording = worded_in_turn(question._core, self._stage)
        self._draw(wording)
        reason = ""
        while True:
            try:
                typed, _, remark = self._typed(wording.rating).partition(REASON_MARK)
                reply = _meaning(typed)
                if reply == "quit":
                    return False
                if self._live and reply == REASON_KEY:
                    reason = self._ask_reason()
                    continue
                is_stray_key = self._live and not wording.rating and reply not in KEYS.values()
                if is_stray_key or not (reply or remark):
                    continue
                self._act_on(reply, question, checked_reason(remark) or reason)
                return True
            except InputError as error:
                if not self._live:
                    raise InputError(f"standard input, line {self._lines_read}: {error}") from None
                self._screen.print(printable(f"{error}\nTry again."), style="yellow")

    def _act_on(self, reply: str, question: Question, reason: str) -> None:
        echo = f"> {reply}"
        if reply == "undo":
            self._interview.undo()
        else:
            answer = _rating(reply) if question.wording.rating and reply != "skip" else reply
            self._interview.answer(question, answer, reason=reason)
            if reason:
                echo += f"  {REASON_MARK} {reason}"
        self._screen.print(printable(echo), style="bold")

    def _ask_reason(self) -> str:
        self._screen.print("Type your reason and Enter:", style="cyan")
        reason = checked_reason(self._line())
        self._screen.print("Now give your answer.", style="cyan")
        return reason

    def _typed(self, whole_line: bool) -> str:
        """The end of input is "quit"."""
        if whole_line or not self._live:
            return self._line() or "quit"
        try:
            return click.getchar()
        except EOFError:
            return "quit"

    def _line(self) -> str:
        """Empty at the end of input."""
        self._lines_read += 1
        line = sys.stdin.buffer.readline(LONGEST_LINE) if sys.stdin else b""
        if len(line) == LONGEST_LINE:
            raise InputError(f"the line is too long; a reason may have {LONGEST_REASON} characters")
        return line.decode("utf-8-sig", errors="replace")

    def _draw(self, wording: Wording) -> None:
        done = round(BAR * self._interview.progress)
        stage = self._stage
        number = len(stage.exchanges) - stage.begun_at + 1
        heading = Text(f"\n{'Recheck question' if stage.rechecks else 'Question'} {number}  ", style="bold")
        self._screen.print(heading + Text("█" * done, "cyan") + Text("░" * (BAR - done), "dim"))
        self._screen.print(printable(wording.prompt))
        if wording.has_news:
            self._screen.print(f"As before, with changes marked {CHANGED}")
        if wording.preface:
            self._screen.print(printable(wording.preface), style="yellow" if wording.warns else "")
        if wording.note:
            self._screen.print(printable(wording.note))
        self._screen.print(_lives(wording) if wording.has_bars else _cards(wording))
        if wording.otherwise:
            self._screen.print(printable(wording.otherwise))
        for term, meaning in wording.glossary:
            self._screen.print(printable(f"{term}: {meaning}"), style="" if wording.has_bars else "dim")
        answers = "type your answer and Enter" if wording.rating else "[a] A   [b] B   [s] about the same"
        self._screen.print(f"{answers}   [k] skip   [u] undo   [q] stop now", style="cyan")
        if self._live:
            self._screen.print(f"[{REASON_KEY}] give a reason first, if you wish", style="cyan")
        else:
            self._screen.print(f"To give a reason, put it after the answer and a {REASON_MARK}", style="cyan")


def _meaning(typed: str) -> str:
    word = typed.strip().lower()
    return (KEYS | SYNONYMS).get(word, word)


def _cards(wording: Wording) -> Table:
    cards = Table.grid(expand=True, padding=(0, 1))
    for _ in "AB":
        cards.add_column(ratio=1)
    rows = _outcome_rows if wording.chances else _criterion_rows
    cards.add_row(_card("A", rows(wording.a)), _card("B", rows(wording.b)))
    return cards


def _lives(wording: Wording) -> Table:
    """One above the other, so that their lengths compare."""
    cards = Table.grid(expand=True)
    for letter, entries in (("A", wording.a), ("B", wording.b)):
        rows = Table.grid(expand=True)
        rows.add_column(overflow="fold")
        bar = ""
        keys = []
        for entry in entries:
            assert entry.bar
            mark = PATTERNS[entry.bar.pattern] if entry.bar.length else ONCE
            bar += mark * max(1, round(LIFE * entry.bar.length))
            keys.append(Text.assemble(f"{mark} {printable(entry.label)}: ", (_figure(entry), "bold")))
        for line in (Text(bar, "cyan"), *keys):
            rows.add_row(line)
        cards.add_row(_card(letter, rows))
    return cards


def _figure(entry: CardLine) -> str:
    return printable(entry.text) + (CHANGED if entry.is_new else "")


def _card(letter: str, rows: Table) -> Panel:
    return Panel(rows, title=Text(letter, "bold"), box=box.ROUNDED)


def _outcome_rows(entries: tuple[CardLine, ...]) -> Table:
    rows = Table.grid(expand=True)
    rows.add_column(overflow="fold")
    for entry in entries:
        label = Text(printable(entry.label))
        if entry.stressed:
            label.highlight_words([printable(entry.stressed)], "underline")
        rows.add_row(Text.assemble((f"{_figure(entry)}: ", "bold"), label))
    return rows


def _criterion_rows(entries: tuple[CardLine, ...]) -> Table:
    rows = Table.grid(expand=True, padding=(0, 1))
    rows.add_column(overflow="fold")
    rows.add_column(
        justify="right", overflow="fold", min_width=min(20, max(len(_figure(each)) for each in entries) + 2)
    )
    for entry in entries:
        mark, style = ("✓ ", "bold green") if entry.better else ("", "bold")
        rows.add_row(printable(entry.label), Text(mark + _figure(entry), style))
    return rows


def _rating(reply: str) -> Answer:
    cell = read_cell(reply).cell
    if isinstance(cell, Uniform):
        return cell.interval
    if not isinstance(cell, float):
        raise InputError(f"expected a number such as 0.5, or a range such as 0.4 to 0.6, found {reply!r}")
    return cell
