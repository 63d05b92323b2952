"""A group's result in words."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from weighup.groups.average import Average
from weighup.groups.conclusions import Conclusions
from weighup.groups.differences import Difference, Verdict
from weighup.groups.group import Standing
from weighup.language import _
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.given import given_sentences
from weighup.presentation.numbers import fixed, joined, number, rounded_percent, share
from weighup.presentation.questions import worded
from weighup.presentation.reasons import reasons_for
from weighup.presentation.reasons.tables import MOST_REASONS
from weighup.presentation.wording import card_text

MOST_OPTIONS = 8  # in a terminal
MOST_NAMES = 3  # of members whose answers would help


class GroupText:
    """In the current language."""

    def __init__(self, conclusions: Conclusions) -> None:
        self.conclusions = conclusions
        self.group = conclusions.group
        self.reasons = reasons_for(Average.of_group(self.group))

    def label(self, strategy: int) -> str:
        return self.reasons.label(strategy)

    def names(self, places: Sequence[int]) -> str:
        """Of the members at these places."""
        return joined([self.group.members[place].name for place in places])

    def blocks(self) -> list[Block]:
        """For a terminal or a notebook."""
        rest = [self.options(MOST_OPTIONS), self.members(), self.differences(), self.scale(), self.key()]
        return [*self.opening(), *(block for block in rest if block.sentences or block.grid)]

    def opening(self, switches: Sequence[str] = ()) -> list[Block]:
        """The choice, how sure it is, why, the fairest choice, and what to ask next."""
        blocks = [
            Block(_("How sure"), list(self._how_sure())),
            Block(_("Why"), list(self._why())),
            Block(_("Fairest to the worst-off member"), list(self._fairest())),
            Block(_("What would change it"), [*switches, *self._what_would_change_it()]),
        ]
        return [self._headline(), *(block for block in blocks if block.sentences)]

    @cached_property
    def _silent(self) -> list[int]:
        return [place for place, each in enumerate(self.conclusions.stances) if each.verdict == "not asked"]

    def _headline(self) -> Block:
        standing, members = self.group.by_mean, self.group.members
        best = self.label(standing.best)
        if len(self._silent) == len(members):
            title = _("Best on average, before any answers: {options}").format(options=best)
        elif standing.close:
            listed = joined([best, *map(self.label, standing.close)])
            title = _("Too close to call for the group: {options}").format(options=listed)
        else:
            title = _("Best for the group: {option}").format(option=best)
        if np.ptp(self.group.says):
            rule = _("{option} has the highest mean value over the members, each counted by their say.")
        else:
            rule = _("{option} has the highest mean value over the members, who all have an equal say.")
        sentences = [rule.format(option=best)]
        level = self._level_with_best(standing)
        if len(level) > 1:
            sentence = _("{options} are level on average, and the first was drawn by lot.")
            sentences = [sentence.format(options=joined([*map(self.label, level)]))]
        return Block(title, [*sentences, *given_sentences(self.group.problem), *self._cautions()])

    def _level_with_best(self, standing: Standing) -> Sequence[int]:
        """Those whose means differ from the best one's only by rounding."""
        return standing.level(self.group.listed.tie / 1000)

    def _cautions(self) -> Iterator[str]:
        results = [member.result for member in self.group.members]
        cautions = {
            _("No answers yet from {names}, whose values are only assumed."): [
                place for place in self._silent if not results[place].set_aside
            ],
            _("No answer of {names} still counts, so their values are only assumed."): [
                place for place in self._silent if results[place].set_aside
            ],
            _("The answers of {names} look random, so their values are mostly assumed."): [
                place for place, result in enumerate(results) if result.flagged
            ],
            _("Some answers of {names} no longer apply to this version of the problem, and were not used."): [
                place for place, result in enumerate(results) if result.set_aside
            ],
            _("Some answers of {names} go against what the problem states as known, which this keeps to."): [
                place for place, result in enumerate(results) if result.conflicts
            ],
        }
        yield from (text.format(names=self.names(places)) for text, places in cautions.items() if places)
        for places in self.group.alike:
            sentence = _("{names} have the very same answers. Check that none is a copy of another's file.")
            yield sentence.format(names=self.names(places))

    def _how_sure(self) -> Iterator[str]:
        standing = self.group.by_mean
        yield from self._chances(standing, _("The chance that {option} is best for the group is {chance}."))
        yield _(
            "On average, knowing every member's values exactly would add {loss} to the mean value."
        ).format(loss=number(standing.expected_loss, 2))
        if self.reasons.has_uncertain_figures:
            yield _("These chances leave out the doubt about the uncertain figures.")

    def _chances(self, standing: Standing, sentence: str) -> Iterator[str]:
        yield sentence.format(option=self.label(standing.best), chance=share(standing.chances[standing.best]))
        for rival in standing.close:
            chance = share(standing.chances[rival])
            yield _("For {option} it is {chance}.").format(option=self.label(rival), chance=chance)
        likeliest = max([standing.best, *standing.close], key=standing.chances.__getitem__)
        is_likelier = share(standing.chances[likeliest]) != share(standing.chances[standing.best])
        if is_likelier and likeliest not in self._level_with_best(standing):
            sentence = _("{other} is likelier to come first, but {option} does better on average.")
            yield sentence.format(other=self.label(likeliest), option=self.label(standing.best))

    def _why(self) -> Iterator[str]:
        standing, reasons = self.group.by_mean, self.reasons
        if len(standing.order) < 2:
            return
        best = standing.best
        rival = standing.close[0] if standing.close else int(standing.order[1])
        yield _("On average “{option}” is worth {value}, against {other_value} for “{other}”.").format(
            option=self.label(best),
            value=reasons.value(standing.values[best]),
            other=self.label(rival),
            other_value=reasons.value(standing.values[rival]),
        )
        leads = self.conclusions.parts.leads(best, rival)
        for ahead, one, other in ((leads, best, rival), (-leads, rival, best)):
            largest = np.argsort(-ahead)[:MOST_REASONS].tolist()
            yield from reasons.advantages([column for column in largest if ahead[column] > 1e-9], one, other)

    def _fairest(self) -> Iterator[str]:
        group = self.group
        if len(group.members) < 2:
            return
        standing, chosen = group.by_worst_off, group.by_mean.best
        fairest, value = self.label(standing.best), self.reasons.value(standing.values[standing.best])
        if standing.best == chosen:
            sentence = _("{option} also leaves the worst-off member best off, with a value of about {value}.")
            yield sentence.format(option=fairest, value=value)
        else:
            yield _(
                "{option} leaves the worst-off member best off, with a value of about {value}, against "
                "{other_value} under {other}."
            ).format(
                option=fairest,
                value=value,
                other=self.label(chosen),
                other_value=self.reasons.value(standing.values[chosen]),
            )
        yield from self._chances(standing, _("The chance that {option} is the fairest is {chance}."))

    def _what_would_change_it(self) -> Iterator[str]:
        group, helpful = self.group, self.conclusions.helpful
        if helpful:
            first = helpful[0]
            yield _("The next answer of {name} would help most.").format(name=self.names([first.place]))
            wording = worded(first.question, group.members[first.place].belief.decision)
            sentence = _("Their question sets “{one}” against “{other}”.")
            yield sentence.format(one=card_text(wording.a), other=card_text(wording.b))
            if others := [offer.place for offer in helpful[1 : 1 + MOST_NAMES]]:
                yield _("It would also help to ask {names}.").format(names=self.names(others))
        elif self.conclusions.can_ask:
            yield _("No one answer would now do much for the group's choice.")
        else:
            yield _("No member has a question left to answer.")
        if len(group.members) < 2:
            return
        without: dict[int, list[int]] = {}
        for place, stance in enumerate(self.conclusions.stances):
            without.setdefault(stance.best_without, []).append(place)
        if list(without) == [group.by_mean.best]:
            yield _("Leaving out any one member would not change the choice.")
        for strategy, places in without.items():
            if strategy != group.by_mean.best:
                if len(places) == 1:
                    sentence = _("Without {names}, {option} would come first.")
                else:
                    sentence = _("Without any one of {names}, {option} would come first.")
                yield sentence.format(names=self.names(places), option=self.label(strategy))

    def _shown_strategies(self, most: int) -> list[int]:
        """The leaders, with the fairest and its rivals, in the order of their means."""
        by_mean, by_worst_off = self.group.by_mean, self.group.by_worst_off
        needed = {*by_mean.close, by_worst_off.best, *by_worst_off.close}
        return [each for rank, each in enumerate(by_mean.order.tolist()) if rank < most or each in needed]

    def options(self, most: int) -> Block:
        """The leaders' mean and lowest values, with their chances."""
        by_mean, by_worst_off, value = self.group.by_mean, self.group.by_worst_off, self.reasons.value
        shown = self._shown_strategies(most)
        rows = [
            [
                self.label(each),
                value(by_mean.values[each]),
                share(by_mean.chances[each]),
                value(by_worst_off.values[each]),
                share(by_worst_off.chances[each]),
            ]
            for each in shown
        ]
        header = [
            _("Option"),
            _("Mean value"),
            _("Chance of best"),
            _("Lowest value"),
            _("Chance of fairest"),
        ]
        sentences = [
            _(
                "The lowest value is the worst-off member's, on average. It allows for the doubt about every "
                "member, so it can be below each member's own figure."
            )
        ]
        if len(shown) < len(by_mean.order):
            sentence = _("The leading {shown} of {total} are listed.")
            sentences.append(sentence.format(shown=fixed(len(shown)), total=fixed(len(by_mean.order))))
        return Block(_("The options"), sentences, Grid(header, rows))

    def members(self) -> Block:
        """Each one's own best, and what the group's choice costs them."""
        group = self.group
        rows = []
        for place, (member, stance) in enumerate(zip(group.members, self.conclusions.stances, strict=True)):
            is_apart = stance.loss > group.listed.tie
            rows.append(
                [
                    member.name,
                    rounded_percent(group.says[place]),
                    fixed(member.result.answered),
                    self.label(stance.best),
                    self._loss_text(place) if is_apart else _("nothing"),
                    self._stance_text(place),
                ]
            )
        header = [_("Member"), _("Say"), _("Answers"), _("Own best"), _("Gives up"), _("Prefers their own")]
        sentence = _("What a member gives up is how much more their own best is worth to them than {option}.")
        return Block(
            _("The members"), [sentence.format(option=self.label(group.by_mean.best))], Grid(header, rows)
        )

    def _stance_text(self, place: int) -> str:
        stance = self.conclusions.stances[place]
        if stance.verdict == "not asked":
            return _("not asked")
        if self.group.members[place].result.flagged:
            return _("answers look random")
        if stance.verdict == "agree":
            return _("it is the same")
        sentence = _("yes ({chance})") if stance.verdict == "disagree" else _("not clear ({chance})")
        return sentence.format(chance=share(stance.chance_prefers_own))

    def _loss_text(self, place: int) -> str:
        member, stance = self.group.members[place], self.conclusions.stances[place]
        loss = number(stance.loss, 2)
        if stance.verdict == "not asked":
            return _("{loss} (assumed)").format(loss=loss)
        own, chosen = self.group.listed.forms[[stance.best, self.group.by_mean.best]]
        amount = reasons_for(member.result).amount(float((own - chosen) @ member.belief.appraisal.centre))
        return _("{loss} (worth {amount})").format(loss=loss, amount=amount) if amount else loss

    def differences(self) -> Block:
        """Where the members agree and disagree. It is empty if there is nothing to compare."""
        found = {name: each for name, each in self.conclusions.differences.items() if not each.is_stated}
        if len(self.group.members) < 2 or not found:
            return Block("")
        leads: dict[Verdict, str] = {
            "agree": _("They agree about {things}."),
            "unclear": _("Their answers do not show whether they differ about {things}."),
            "not asked": _("Fewer than two were asked about {things}, so any difference there is assumed."),
        }
        sentences = [
            self._disagreement(name, each) for name, each in found.items() if each.verdict == "disagree"
        ]
        sentences = sentences or [_("No answers show a clear disagreement.")]
        for verdict, sentence in leads.items():
            if names := [self.reasons.description(name) for name in found if found[name].verdict == verdict]:
                sentences.append(sentence.format(things=joined(names)))
        return Block(_("Where they differ"), sentences)

    def _disagreement(self, name: str, found: Difference) -> str:
        assert found.highest is not None and found.lowest is not None
        return _("They disagree about {thing}: it is about {high} for {one}, and {low} for {other}.").format(
            thing=self.reasons.description(name),
            high=self.reasons.estimate(name, found.estimates[found.highest].mean),
            one=self.names([found.highest]),
            low=self.reasons.estimate(name, found.estimates[found.lowest].mean),
            other=self.names([found.lowest]),
        )

    def scale(self) -> Block:
        """How the members' values are made comparable."""
        return Block(_("One scale for all"), [self.reasons.shared_scale])

    def key(self, most: int = MOST_OPTIONS, elsewhere: Collection[str] = ()) -> Block:
        """What each strategy does that is named here or `elsewhere`, unless its name says it all."""
        without = [stance.best_without for stance in self.conclusions.stances]
        named = {*map(self.label, [*self._shown_strategies(most), *self.group.own_bests, *without])}
        named.update(elsewhere)
        rows = [[label, rules] for label, rules in self.reasons.rules_by_label().items() if label in named]
        return Block(
            _("The strategies by name"), (), Grid([_("Strategy"), _("What it does")], rows) if rows else None
        )
