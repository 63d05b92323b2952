"""How sure a result is, in words."""

from collections.abc import Iterator
from gettext import gettext as _
from gettext import ngettext

from weighup.presentation.numbers import number, share
from weighup.presentation.reasons import reasons_for
from weighup.result import Result


def certainty(result: Result) -> Iterator[str]:
    reasons = reasons_for(result)
    if result.method.settings.goal == "choose" and result.reason != "settled":
        sentence = _("Doubt about your values: the chance that {option} fits you best is {chance}.")
        yield sentence.format(option=reasons.mention(reasons.best), chance=share(result.chance_best))
        for rival in result.close[:3]:
            yield _("For {option} it is {chance}.").format(
                option=reasons.mention(rival), chance=share(result.chances[rival])
            )
    if result.method.settings.goal == "choose" and result.evidence:
        sentence = _(
            "Doubt about the evidence: the figures are estimates. Counting that too, "
            "the chance that {option} is best for you is {chance}. No answer can remove this doubt."
        )
        yield sentence.format(option=result.best, chance=share(result.evidence.chance_best))
    yield stopping(result)
    if result.answered:
        sentence = _("Expected loss: {now}, from {before} before any answers.")
        yield sentence.format(now=number(result.expected_loss, 2), before=number(result.losses[0], 2))
    if "entropy" in result.details:
        yield _("Decision entropy: {bits} bits.").format(bits=f"{result.details['entropy']:.3f}")
    if "entropy_range" in result.details:
        low, high = (f"{bits:.3f}" for bits in result.details["entropy_range"])
        yield _("With the weights known exactly, it would be {low} to {high} bits.").format(
            low=low, high=high
        )
    if result.details.get("sample_too_small"):
        yield too_small()
    if result.details.get("samples_capped"):
        sentence = _("The loss comes from {used} samples, the cap; Chebyshev's bound asks for {needed}.")
        yield sentence.format(
            used=f"{result.details['samples']:,}", needed=f"{result.details['samples_needed']:,}"
        )
    if result.set_aside:
        yield ngettext(
            "{count} earlier answer no longer applies to this problem. It is kept but not used.",
            "{count} earlier answers no longer apply to this problem. They are kept but not used.",
            result.set_aside,
        ).format(count=result.set_aside)


def too_small() -> str:
    return _("There are too many possible outcomes for the sample, so the true entropy is higher.")


def stopping(result: Result) -> str:
    if result.reason == "settled":
        return _("No questions were needed: no answer could change this.")
    count = len(result.exchanges)
    reason = {
        "confident": _("more answers would hardly matter"),
        "max_loss": _("the expected loss reached the level that was set"),
        "max_questions": _("that is the most allowed, though some doubt is left"),
        "no_questions": _("no useful question is left"),
        "inconsistent": _("the answers do not fit together"),
        "relative": _("no answer to any question would lower the entropy enough"),
        "absolute": _("not even exact weights would lower the entropy enough"),
        None: _("the interview is not finished, and more answers could change this"),
    }[result.reason]
    sentence = ngettext(
        "Stopped after {count} question: {reason}.", "Stopped after {count} questions: {reason}.", count
    )
    return sentence.format(count=count, reason=reason)
