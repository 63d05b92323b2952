"""Practice questions. They look like the real ones, and are about a journey, which frightens nobody."""

from weighup.language import _
from weighup.presentation.durations import DAYS, duration
from weighup.presentation.numbers import frequency
from weighup.presentation.wording import Bar, CardLine, Wording
from weighup.questions.gambles import gamble_prompt


def practice_tradeoff(with_risk: bool) -> Wording:
    """A quicker bus against a better one. With a risk it has dots, as the real questions will."""
    time = _("Time on the bus")
    quick, slow = CardLine(time, _("20 minutes"), better=True), CardLine(time, _("30 minutes"))
    if with_risk:
        label = _("No seat is free")
        worse = CardLine(label, frequency(0.3, 100), risk=(30, 100))
        better = CardLine(label, frequency(0.1, 100), better=True, risk=(10, 100))
    else:
        label = _("Seat")
        worse, better = CardLine(label, _("You stand")), CardLine(label, _("You sit"), better=True)
    note = _("Imagine two buses. Everything else is the same.")
    return Wording(_("Which would you rather have?"), (quick, worse), (slow, better), note)


def practice_gamble() -> Wording:
    """A sure walk against a bus that may be late."""
    walk = CardLine(_("You walk, and are home in 30 minutes."), _("for certain"))
    late = CardLine(_("Your bus is late. You are home in an hour."), frequency(0.2, 100), risk=(20, 100))
    on_time = CardLine(_("Your bus is on time. You are home in 15 minutes."), frequency(0.8, 100))
    preface = _("These are made-up chances, not yours.")
    return Wording(gamble_prompt(), (walk,), (late, on_time), chances=True, preface=preface)


def practice_holiday() -> Wording:
    """A short holiday in the sun against a longer one in the rain."""
    sun, rain = (
        CardLine(_("Sun"), duration(5 / DAYS), bar=Bar(0.5, 0)),
        CardLine(_("Rain"), duration(10 / DAYS), bar=Bar(1, 1)),
    )
    preface = _("Imagine two holidays. Each ends where its bar does.")
    return Wording(_("Which would you rather have?"), (sun,), (rain,), preface=preface)
