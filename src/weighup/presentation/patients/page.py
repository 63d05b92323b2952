"""Puts a patient's result together. templates/verdict.js does the same for an offline aid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from weighup.choices import Choice
from weighup.numerics import Array
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.certainty import conflict_sentences
from weighup.presentation.changes import answers_title, change_blocks
from weighup.presentation.descriptions import description_of
from weighup.presentation.given import given_sentences
from weighup.presentation.numbers import share
from weighup.presentation.patients.facts import fact_blocks
from weighup.presentation.patients.outcome_tables import OutcomeTable, StrategyColumn
from weighup.presentation.patients.sentences import result_sentences
from weighup.presentation.questions import worded
from weighup.questions.base import Exchange
from weighup.result import Result

MOST_SHOWN = 3  # choices; more columns do not fit a phone
MOST_FOR, MOST_AGAINST = 2, 1  # answers that are given as reasons
LEAST_EFFECT = 0.2  # of a reason, as a share of the largest effect that any answer had


class PatientPage:
    """In the current language. An analyst's summary and a report borrow its blocks."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._description = description_of(result.problem)
        self._goal = result.policy.settings.goal
        self._say = result_sentences()

    def blocks(self) -> list[Block]:
        """The whole page."""
        found = [self.headline(), *change_blocks(self._result), *self.follows(), *self.how_sure()]
        found += [*self.outcomes(), *self.why()]
        return [*found, *fact_blocks(self._result.problem), *self._answers()]

    @property
    def _is_a_choice(self) -> bool:
        return self._goal == "choose" and not self._result.flagged

    @cached_property
    def _close(self) -> list[Choice]:
        return self._result.choices.close if self._goal == "choose" else []

    @cached_property
    def _equal(self) -> list[Choice]:
        """They leave room for one that is too close to call."""
        equal = self._result.choices.equal if self._goal == "choose" else []
        room = MOST_SHOWN - 2 if self._close else MOST_SHOWN - 1
        return list(equal[:room])

    @cached_property
    def _shown(self) -> list[Choice]:
        """The best choice, those equal or close to it, and then the next best."""
        best, *others = self._result.choices.ranked[:MOST_SHOWN]
        return list(dict.fromkeys([best, *self._equal, *self._close, *others]))[:MOST_SHOWN]

    @property
    def _rival(self) -> int:
        """The place among those shown of the first that is not as good, if there is one."""
        return 1 + len(self._equal)

    @cached_property
    def _table(self) -> OutcomeTable:
        strategies = [choice.strategy for choice in self._shown]
        return self._description.outcome_table(self._result.choices.appraisal, strategies)

    @property
    def _named(self) -> list[StrategyColumn]:
        """Those that the headline names."""
        return list(self._table.columns[: self._rival + len(self._close)])

    def headline(self) -> Block:
        """The verdict, and anything that qualifies it."""
        verdict = self._headline()
        return replace(verdict, sentences=[*verdict.sentences, *given_sentences(self._result.problem)])

    def _headline(self) -> Block:
        result, say = self._result, self._say
        notes = list(conflict_sentences(result))
        if result.flagged:
            return Block(say["flagged"], notes or [say["flagged advice"]])
        if not result.settled and (not result.answered or not result.is_finished):
            notes.insert(0, say["unfinished" if result.answered else "no answers"])
        if self._goal == "measure" and not self._description.measured_things():
            return Block(say["thanks"], [say["no result"], *notes])
        if self._goal != "choose":
            is_own = result.follows_answers or (self._goal == "measure" and result.answered)
            if self._goal == "measure" and result.follows_answers:
                favourites = [each.sentence(result.belief) for each in self._description.favourites()]
                notes += filter(None, favourites)
            return Block(say[self._goal if is_own else f"{self._goal} unasked"], notes, self._findings())
        named = self._named
        first, *equal = named[: self._rival]
        notes = [*(say["equal"].format(option=first.mention, other=each.mention) for each in equal), *notes]
        if not all(column.fits_in_a_list for column in named):
            if self._close:
                return Block(say["close, listed"], [*(column.mention for column in named), *notes])
            named = named[:1]
        *some, last = (column.name for column in named)
        options = say["either"].format(some=", ".join(some), last=last) if some else last
        return Block(say[self._verdict()].format(options=options), notes)

    def _verdict(self) -> str:
        result = self._result
        if self._close:
            return "close"
        if result.settled:
            return "settled"
        if not result.answered:
            return "unasked"
        if result.conflicts:
            return "best as stated"
        return "best" if result.is_finished else "best so far"

    def _findings(self) -> Grid:
        result, say = self._result, self._say
        if self._goal == "rank":
            return Grid([say["option"], say["place"]], _with_places(result.ranking))
        if self._goal == "sort":
            rows = [[name, result.categories[name]] for name in result.ranking]
            return Grid([say["option"], say["group"]], rows)
        means = {name: estimate.mean for name, estimate in result.undiluted_estimates.items()}
        things = sorted(self._description.measured_things(), key=lambda thing: -means[thing[0]])
        if not any(change for _, change in things):
            return Grid(
                [say["criterion"], say["place from best"]], _with_places([name for name, _ in things])
            )
        rows = [[name, change, share(means[name])] for name, change in things]
        return Grid([say["criterion"], say["change"], say["weight"]], rows)

    def follows(self) -> Iterator[Block]:
        """The later steps of the choices in the headline."""
        columns = self._named if self._is_a_choice else []
        if lines := _plan_sentences(self._say["plan"], columns):
            yield Block(self._say["follows"], [*lines, self._say["decide later"]])

    def how_sure(self) -> Iterator[Block]:
        """The doubt about values, and then the doubt about the evidence."""
        result, say = self._result, self._say
        if result.flagged or (self._goal == "measure" and not self._description.measured_things()):
            return
        if result.settled:
            lines = [say["no questions"]]
        elif self._goal == "choose":
            lines = list(self._chances())
        else:
            lines = [say["estimate"]] if result.answered else []
        if self._goal == "choose" and result.evidence:
            chance = share(result.evidence.chance_best)
            lines.append(say["evidence"].format(option=self._named[0].mention, chance=chance))
        if lines:
            yield Block(say["how sure"], lines)

    def _chances(self) -> Iterator[str]:
        named, shown = self._named, self._shown
        for place, column in enumerate(named):
            sentence = self._say["other chance" if place else "chance"]
            yield sentence.format(option=column.mention, chance=share(shown[place].chance))
        if self._equal:
            yield self._say["shared chance"]
        if self._close and round(self._close[0].chance, 2) > round(self._result.choices.leading_chance, 2):
            yield self._say["safer"].format(option=named[0].mention, other=named[self._rival].mention)

    def outcomes(self) -> Iterator[Block]:
        """The leading choices side by side."""
        if self._result.flagged or self._goal == "measure" or not self._table.rows:
            return
        table, columns = self._table, self._table.columns
        plans = _plan_sentences(self._say["assumes"], columns)
        rows = list(zip(table.rows, *(column.cells for column in columns), strict=True))
        header = [self._say["criterion"], *(column.name for column in columns)]
        yield Block(table.title, [*plans, *table.captions], Grid(header, rows))

    def why(self) -> Iterator[Block]:
        """The answers that did most to part the first choice from its rival."""
        result, rival = self._result, self._rival
        if not self._is_a_choice or len(self._shown) <= rival or not result.follows_answers:
            return
        forms = result.choices.appraisal.forms
        gap = forms[self._shown[0].strategy] - forms[self._shown[rival].strategy]
        leads = np.array(result.centres) @ gap
        # A check tells how far to trust the other answers, and is no reason itself.
        effects = np.where([each.question.check != "" for each in result.exchanges], 0, np.diff(leads))
        first, second = (self._table.columns[place].mention for place in (0, rival))
        lines = [
            *self._reasons(effects, MOST_FOR, first, second),
            *self._reasons(-effects, MOST_AGAINST, second, first),
        ]
        if lines:
            yield Block(self._say["why"], [*dict.fromkeys(lines), self._say["made up"]])

    def _reasons(self, effects: Array, most: int, option: str, other: str) -> Iterator[str]:
        for place in np.argsort(-effects, kind="stable")[:most]:
            if effects[place] > LEAST_EFFECT * np.abs(effects).max():
                answer = self._answer_text(self._result.exchanges[place])
                yield self._say["counts for"].format(answer=answer, option=option, other=other)

    def _answer_text(self, exchange: Exchange) -> str:
        first, second = worded(exchange.question, self._result.problem.decision).briefly()
        if exchange.answer == "a":
            return self._say["chose"].format(one=first, other=second)
        if exchange.answer == "b":
            return self._say["chose"].format(one=second, other=first)
        if isinstance(exchange.answer, str):
            return self._say[exchange.answer].format(one=first, other=second)
        return f"“{first}” / “{second}”: {exchange.answer}."

    def _answers(self) -> Iterator[Block]:
        result = self._result
        for recheck in range(result.rechecks + 1):
            own = {
                number: exchange
                for number, exchange in enumerate(result.exchanges, 1)
                if exchange.recheck == recheck and exchange.question.contrast(result.problem.decision)
            }
            lines = [self._say["numbered"].format(number=k, answer=self._answer_text(own[k])) for k in own]
            if lines:
                title = answers_title(list(own.values())) if result.rechecks else self._say["answers"]
                yield Block(title, [*lines, self._say["made up"]], is_folded=True)


def _plan_sentences(sentence: str, columns: Sequence[StrategyColumn]) -> list[str]:
    return [sentence.format(option=column.mention, plan=column.plan) for column in columns if column.plan]


def _with_places(names: list[str]) -> list[list[str]]:
    return [[name, str(place)] for place, name in enumerate(names, 1)]
