"""A gamble in words. Whatever its outcomes share is said once."""

from collections.abc import Mapping, Sequence

import numpy as np

from weighup.decisions.health.states import DEAD, FULL_HEALTH, is_about_health
from weighup.decisions.outcomes import BEST, WORST, OutcomeDecision, sentences
from weighup.language import _
from weighup.presentation.numbers import frequency
from weighup.presentation.wording import CardLine, Wording
from weighup.questions.base import same_words
from weighup.questions.denominators import least_total
from weighup.questions.gambles import Gamble

Phrases = Mapping[str, Sequence[str]]  # of each outcome

SMALL_RISK = 0.01  # a problem that has one needs thousandths often, and so uses them throughout


def gamble_wording(question: Gamble, decision: OutcomeDecision) -> Wording:
    """With the author's short names, where they apply."""
    whole = {name: _as_shown(name, phrases, decision) for name, phrases in question.phrases.items()}
    if is_about_health(decision):
        anchors = {FULL_HEALTH: [_("You are in full health.")], DEAD: [_("You die now.")]}
        whole = {name: anchors.get(name, phrases) for name, phrases in whole.items()}
    shared, phrases = _factored(whole)
    usual_total = 1000 if decision.least_risk < SMALL_RISK else 100
    out_of = max(usual_total, least_total(np.array([*question.a.values(), *question.b.values()])))
    otherwise = ""
    if question.has_two_risks:
        a, b = _risk(question.a, question.b, phrases, out_of), _risk(question.b, question.a, phrases, out_of)
        usual = sentences(phrases[next(iter(question.a))])
        otherwise = _("Otherwise, in both: {facts}").format(facts=usual)
    else:
        a, b = _side(question.a, phrases, out_of), _side(question.b, phrases, out_of)
    outside = [row for row in (BEST, WORST) if _is_from_outside(row, question, decision)]
    if is_about_health(decision):
        note = _("Each state of health lasts for the rest of your life.")
    else:
        note = _("In both: {facts}").format(facts=sentences(shared)) if shared else ""
    return Wording(
        question.prompt,
        a,
        b,
        note=note,
        chances=True,
        preface=_preface(outside),
        warns=WORST in outside,
        otherwise=otherwise,
    )


def _as_shown(name: str, phrases: Sequence[str], decision: OutcomeDecision) -> Sequence[str]:
    """An outcome that has since changed its meaning keeps the words that it was asked in."""
    if name in decision.index:
        outcome = decision.outcomes[decision.index[name]]
        if same_words(phrases, outcome.phrases):
            return outcome.shown
    return phrases


def _factored(phrases: Phrases) -> tuple[list[str], Phrases]:
    """What all these outcomes share, and the rest of each. None is left with nothing to say."""
    first, *others = phrases.values()
    shared = [phrase for phrase in first if all(phrase in other for other in others)]
    rest = {name: [phrase for phrase in own if phrase not in shared] for name, own in phrases.items()}
    return (shared, rest) if all(rest.values()) else ([], phrases)


def _chance_entry(phrases: Sequence[str], chance: float, out_of: int, stressed: str = "") -> CardLine:
    dots = round(chance * out_of), out_of
    return CardLine(sentences(phrases), frequency(chance, out_of), risk=dots, stressed=stressed)


def _risk(
    side: Mapping[str, float], other_side: Mapping[str, float], phrases: Phrases, out_of: int
) -> tuple[CardLine, ...]:
    event, other_event = list(side)[1], list(other_side)[1]
    own = [phrase for phrase in phrases[event] if phrase not in phrases[other_event]]
    looks_alike = len(own) < len(phrases[event])
    return (_chance_entry(phrases[event], side[event], out_of, sentences(own) if looks_alike else ""),)


def _side(side: Mapping[str, float], phrases: Phrases, out_of: int) -> tuple[CardLine, ...]:
    if len(side) == 1:
        return (CardLine(sentences(phrases[next(iter(side))]), _("for certain")),)
    certain, rest = _factored({name: phrases[name] for name in side})
    # The dots go to the rarer outcome, whether or not anyone would call it the worse.
    usual, rarer = sorted(side, key=lambda name: -side[name])
    entries = (
        _chance_entry(rest[rarer], side[rarer], out_of),
        CardLine(sentences(rest[usual]), frequency(side[usual], out_of)),
    )
    return (CardLine(sentences(certain), _("for certain")), *entries) if certain else entries


def _is_from_outside(row: int, question: Gamble, decision: OutcomeDecision) -> bool:
    if row >= len(decision.outcomes):
        return False
    return not decision.outcomes[row].scope and decision.outcomes[row].name in question.phrases


def _preface(outside: Sequence[int]) -> str:
    if WORST in outside:
        return _(
            "This question has an extreme outcome in it, only as a yardstick. "
            "Its chances are made up, and say nothing about your own risk."
        )
    if BEST in outside:
        return _("This question has an ideal outcome in it, only as a yardstick. Its chances are made up.")
    return _("These are made-up chances, not yours.")
