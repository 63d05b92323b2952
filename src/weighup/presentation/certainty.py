"""How sure a result is, in words."""

from collections.abc import Iterator

from weighup.language import _
from weighup.presentation.numbers import fixed, number, share
from weighup.presentation.reasons import reasons_for
from weighup.result import Result


def too_small() -> str:
    """A warning about an entropy."""
    return _("There are too many possible outcomes for the sample, so the true entropy is higher.")


def _why_it_stopped(reason: str | None) -> str:
    return {
        "confident": _("more answers would hardly matter"),
        "group": _("more answers would hardly matter to the group's choice"),
        "confirmed": _("they agree with the earlier answers"),
        "max_loss": _("the expected loss reached the level that was set"),
        "max_questions": _("that is the most allowed, though some doubt is left"),
        "no_questions": _("no useful question is left"),
        "inconsistent": _("the answers do not fit together"),
        "relative": _("no answer to any question would lower the entropy enough"),
        "absolute": _("not even exact weights would lower the entropy enough"),
        None: _("the interview is not finished, and more answers could change this"),
    }[reason]


def conflict_sentences(result: Result) -> Iterator[str]:
    """One for each set of answers that goes against a statement, or against each other."""
    for statement, answers in result.conflicts:
        if statement:
            sentence = _(
                "Your answers go against “{statement}”, which was stated beforehand. This result keeps to "
                "that statement, so it may not fit you. The questions concerned: {numbers}."
            )
        else:
            sentence = _(
                "Your answers cannot all be true, so some were not used. The questions concerned: {numbers}."
            )
        yield sentence.format(statement=statement, numbers=", ".join(map(str, answers)))


def stakes(result: Result) -> Iterator[str]:
    """What the doubt about a choice could cost, in a criterion's own units."""
    if result.settled or result.policy.settings.goal != "choose":
        return
    reasons = reasons_for(result)
    if result.choices.close:
        if amount := reasons.amount(result.shortlist_of_choices.loss.at_stake):
            sentence = _("Whichever of them you take, on average you give up no more than {amount}.")
            yield sentence.format(amount=amount)
    elif amount := reasons.amount(result.policy.goal.loss(result.belief).at_stake):
        sentence = _("On average, the doubt about your values costs about as much as {amount}.")
        yield sentence.format(amount=amount)


def particulars(result: Result) -> Iterator[str]:
    """What an analyst wants to know of the stop, the loss and the entropy."""
    details = result.details
    is_a_choice = result.policy.settings.goal == "choose"
    if not result.settled and (result.exchanges or result.reason):
        yield stopping(result)
    if result.answered:
        # For a choice, the sentences before these have said what the loss is worth.
        loss = number(result.expected_loss, 2) if is_a_choice else loss_text(result)
        sentence = _("Expected loss: {loss}, from {first} before any answers.")
        yield sentence.format(loss=loss, first=number(result.losses[0], 2))
    if is_a_choice and result.choices.close:
        shortlist = result.shortlist_of_choices
        chance, loss = share(shortlist.chance), number(shortlist.loss.stated, 2)
        yield _(
            "The shortlist holds the best fit with a chance of {chance}. "
            "Within it, the expected loss is at most {loss}."
        ).format(chance=chance, loss=loss)
    if "entropy" in details:
        yield _("Decision entropy: {bits} bits.").format(bits=fixed(details["entropy"], 3))
    if "entropy_range" in details:
        low, high = (fixed(bits, 3) for bits in details["entropy_range"])
        yield _("With the weights known exactly, it would be {low} to {high} bits.").format(
            low=low, high=high
        )
    if details.get("sample_too_small"):
        yield too_small()
    if details.get("samples_capped"):
        sentence = _("The loss comes from {samples} samples, the cap; Chebyshev's bound asks for {needed}.")
        yield sentence.format(samples=fixed(details["samples"]), needed=fixed(details["samples_needed"]))
    if result.set_aside:
        sentence = _(
            "Earlier answers that no longer apply to this problem, and are kept but not used: {count}."
        )
        yield sentence.format(count=result.set_aside)


def loss_text(result: Result) -> str:
    """The expected loss, and what that is in a criterion's own units."""
    goal = result.policy.goal
    amount = reasons_for(result).amount(goal.loss(result.belief).at_stake) if goal.IN_VALUE else None
    loss = number(result.expected_loss, 2)
    return _("{loss} (worth {amount})").format(loss=loss, amount=amount) if amount else loss


def stopping(result: Result) -> str:
    """After how many questions it stopped, and why."""
    if result.settled:
        return _("No questions are needed: no answer could change this.")
    decision = result.problem.decision
    own = [each for each in result.exchanges if each.recheck == result.rechecks]
    count = sum(each.answer == "skip" or not each.question.misfit(decision) for each in own)
    questions = _("1 question") if count == 1 else _("{count} questions").format(count=count)
    if result.rechecks:
        sentence = _("The recheck stopped after {questions}: {reason}.")
    else:
        sentence = _("Stopped after {questions}: {reason}.")
    return sentence.format(questions=questions, reason=_why_it_stopped(result.reason))
