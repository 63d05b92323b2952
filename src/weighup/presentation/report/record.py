"""The record of an interview: who answered what, when and why, and about which problem."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from importlib.metadata import version
from typing import Any

from babel.dates import format_time

from weighup.decisions.base import Decision
from weighup.files.versions import version_of
from weighup.language import _, current
from weighup.presentation.blocks import Grid
from weighup.presentation.numbers import long_date, number, span
from weighup.presentation.questions import worded
from weighup.presentation.report.sections import ReportSection, as_columns
from weighup.presentation.wording import card_text
from weighup.questions.base import Answer, Exchange, Question
from weighup.result import Result


def record_section(result: Result, name: str) -> ReportSection:
    """Who answered and when, and the problem's version. The name may be empty."""
    exchanges, now = result.exchanges, version_of(result.problem)
    rows: list[tuple[str, str | int]] = []
    if exchanges or name:
        rows.append((_("Answered by"), name or _("not recorded")))
    if exchanges:
        rows.append((_("First answer"), when_text(exchanges[0])))
        rows.append((_("Last answer"), when_text(exchanges[-1])))
    rows.append((_("Questions asked"), len(exchanges)))
    rows.append((_("Problem"), result.problem.title))
    rows.append((_("Version of the problem"), str(now)))
    sentences = [
        _("The version's code is worked out from the problem's content, and changes with any figure.")
    ]
    others = [each.version for each in exchanges if each.version and each.version.digest != now.digest]
    if others:
        sentence = _("Some answers were given about another version, which is named beside each: {versions}.")
        sentences.append(sentence.format(versions=", ".join(dict.fromkeys(map(str, others)))))
    return ReportSection(_("The record"), sentences, as_columns([_("Item"), _("Entry")], rows))


def when_text(exchange: Exchange) -> str:
    """The day of an answer, with the time and its zone if those are known."""
    if exchange.moment:
        return f"{long_date(exchange.moment.date())}, {_time_text(exchange.moment)}"
    return long_date(exchange.day) if exchange.day else _("not recorded")


def _time_text(moment: datetime) -> str:
    return format_time(moment.timetz(), "HH:mm ZZZZ", locale=current.get().locale)


def answers_section(result: Result, title: str = "") -> ReportSection:
    """Every question as it was shown, with its answer and any reason. No row is ever left out."""
    exchanges, decision = result.exchanges, result.problem.decision
    header = [_("Question"), "A", "B", _("Answer")]
    rows = [
        [place, *_sides(exchange.question, decision), answer]
        for place, (exchange, answer) in enumerate(zip(exchanges, _answer_texts(result), strict=True), 1)
    ]
    columns = as_columns(header, rows)
    recorded: dict[str, list[Any]] = {
        _("Reason"): [each.reason for each in exchanges],
        _("Date"): [each.day.isoformat() if each.day else "" for each in exchanges],
        _("Time"): [each.moment.timetz().isoformat("seconds") if each.moment else "" for each in exchanges],
        _("Version of the problem"): [str(each.version or "") for each in exchanges],
        _("When"): [_stretch(each) if result.rechecks else "" for each in exchanges],
    }
    columns |= {heading: column for heading, column in recorded.items() if any(column)}
    shown = [list(map(str, row)) for row in rows]
    extras = {
        _("Reason"): recorded[_("Reason")],
        _("When"): [_occasion(each, result) for each in exchanges],
    }
    for heading, column in extras.items():
        if any(column):
            header.append(heading)
            shown = [[*row, cell] for row, cell in zip(shown, column, strict=True)]
    grid = Grid([_("No."), *header[1:]], shown)
    return ReportSection(title or _("Questions and answers"), (), columns, grid=grid)


def _stretch(exchange: Exchange) -> str:
    return _("Recheck {number}").format(number=exchange.recheck) if exchange.recheck else _("First interview")


def _occasion(exchange: Exchange, result: Result) -> str:
    parts = [when_text(exchange)] if exchange.day else []
    if result.rechecks:
        parts.append(_stretch(exchange))
    if exchange.version and exchange.version.digest != version_of(result.problem).digest:
        parts.append(_("version {version}").format(version=exchange.version))
    return "; ".join(parts)


def _sides(question: Question, decision: Decision) -> list[str]:
    if not question.contrast(decision):
        shown = question.to_dict()
        return [_stored_side(shown[side]) for side in "ab"]
    wording = worded(question, decision)
    sides = [card_text(wording.a), card_text(wording.b)]
    return [f"{side}. {wording.shared}" for side in sides] if wording.chances and wording.shared else sides


def _stored_side(side: Any) -> str:
    """Of a question that no longer fits the problem, which therefore cannot word it."""
    if not isinstance(side, dict):
        return str(side)
    return "; ".join(f"{name}: {_plain(level)}" for name, level in side.items())


def _plain(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)


def _answer_texts(result: Result) -> Iterator[str]:
    decision = result.problem.decision
    conflicting = {place for conflict in result.conflicts for place in conflict.answers}
    holding = result.policy.holding(result.belief, result.exchanges)
    checks = {"dominated": _("a dominated check"), "repeat": _("a repeat check")}
    for place, (exchange, held) in enumerate(zip(result.exchanges, holding, strict=True), 1):
        question = exchange.question
        remarks = []
        if not question.contrast(decision):
            remarks.append(_("set aside: {why}").format(why=question.misfit(decision)))
        else:
            if question.check:
                remarks.append(checks[question.check])
            if place in conflicting:
                remarks.append(_("conflicts with what is known"))
            if held != exchange:
                remarks.append(_("from before a likely change"))
        yield " ".join([_answer_text(exchange.answer), *(f"({remark})" for remark in remarks)])


def _answer_text(answer: Answer) -> str:
    if isinstance(answer, str):
        return {"a": "A", "b": "B", "same": _("About the same"), "skip": _("Skipped")}[answer]
    ratio = span(*map(number, answer)) if isinstance(answer, tuple | list) else number(answer)
    return _("B is worth {ratio} of A").format(ratio=ratio)


def settings_section(result: Result) -> ReportSection:
    """All that it takes, beside the problem and the answers, to get this result again."""
    problem, settings = result.problem, result.policy.settings
    always = {"goal": _("goal"), "method": _("method"), "seed": _("seed")}
    rows: list[tuple[str, object]] = [
        (always.get(name, name), value)
        for name, value in asdict(settings).items()
        if name in always or value != getattr(type(settings), name)
    ]
    rows.append((_("model"), _("classic") if problem.classic else _("default")))
    rows.append((_("prior"), _prior_text(result)))
    rows += [(name, parameter.value) for name, parameter in problem.parameters.items()]
    known = enumerate(problem.document.get("known") or [], 1)
    rows += [(_("known {number}").format(number=place), text) for place, text in known]
    rows += [("weighup", version("weighup")), *problem.about.items()]
    header = [_("Setting"), _("Value")]
    exported = [(name, value if type(value) in (int, float) else str(value)) for name, value in rows]
    grid = Grid(header, [[name, _plain(value)] for name, value in rows])
    return ReportSection(_("Settings and sources"), problem.notes, as_columns(header, exported), grid=grid)


def _prior_text(result: Result) -> str:
    problem = result.problem
    if problem.prior:
        return _("learned") if "format" in (problem.document.get("prior") or {}) else _("stated")
    return _("uniform") if problem.classic else _("broad")
