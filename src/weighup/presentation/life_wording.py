"""A time trade-off in words and bars."""

from collections.abc import Mapping

from weighup.decisions.health.states import FULL_HEALTH
from weighup.language import _
from weighup.presentation.durations import duration
from weighup.presentation.numbers import fixed
from weighup.presentation.wording import Bar, CardLine, Wording
from weighup.questions.lives import Lives


def life_wording(question: Lives) -> Wording:
    """A state keeps its pattern when the sides are swapped."""
    patterns = {name: place for place, name in enumerate([FULL_HEALTH, *sorted(question.phrases)])}
    longest = max(question.length(question.a), question.length(question.b))

    def entries(side: Mapping[str, float]) -> tuple[CardLine, ...]:
        found = []
        for name, years in side.items():
            if name in question.burdens:
                found.append(CardLine(name, _times(years), bar=Bar(0, patterns[name])))
            else:
                label = _("Full health") if name == FULL_HEALTH else name
                found.append(CardLine(label, duration(years), bar=Bar(years / longest, patterns[name])))
        return tuple(found)

    meanings = ((name, " ".join(phrases)) for name, phrases in sorted(question.phrases.items()))
    return Wording(
        question.prompt,
        entries(question.a),
        entries(question.b),
        glossary=tuple((name, meaning) for name, meaning in meanings if meaning != name),
        preface=_("These lives are made up. Each is lived in the order shown, and then you die."),
    )


def _times(count: float) -> str:
    return _("Once") if count == 1 else _("{count} times").format(count=fixed(count))
