"""Every sentence of a patient's result, with blanks. An offline aid gets them as they are, to fill in."""

from weighup.language import _


def result_sentences() -> dict[str, str]:
    """In the current language, by the keys that Python and the script both use."""
    return {
        "best": _("Best fit with your answers: {options}"),
        "best so far": _("Best fit so far: {options}"),
        "best as stated": _("Best fit with what was stated: {options}"),
        "settled": _("Best fit: {options}"),
        "unasked": _("Best on average, before any answers: {options}"),
        "close": _("Too close to call: {options}"),
        "close, listed": _("Too close to call between these"),
        "equal": _(
            "{other} is just as good as {option}: with the plans that fit best, the two come to the same."
        ),
        "shared chance": _("Where two choices are equally good, that counts for both."),
        "thanks": _("Thank you"),
        "no result": _("These questions measure what matters to you, and do not pick an option."),
        "conflict": _(
            "Your answers go against “{statement}”, which was stated beforehand. This result keeps to "
            "that statement, so it may not fit you. The questions concerned: {numbers}."
        ),
        "either": _("{some} or {last}"),
        "rank": _("The order that fits your answers"),
        "rank unasked": _("The order"),
        "sort": _("The groups that fit your answers"),
        "sort unasked": _("The groups"),
        "measure": _("What matters to you"),
        "measure unasked": _("What is assumed, before any answers"),
        "flagged": _("No clear result"),
        "flagged advice": _(
            "Some of your answers point in different directions, so they do not show what fits you. You "
            "may like to talk the questions through with someone."
        ),
        "unfinished": _("The questions are not finished, and more answers could change this."),
        "no answers": _(
            "No answer has been used, so this is only what is assumed about anyone. It may not fit you."
        ),
        "no questions": _("No questions were needed: no answer could change this."),
        "estimate": _(
            "This is an estimate from your answers. Things that are close together could be the other way "
            "round."
        ),
        "follows": _("What follows"),
        "plan": _("With {option}, the plan that fits best is: {plan}."),
        "assumes": _("The figures for {option} are for this plan: {plan}."),
        "decide later": _("Later steps can be decided when the time comes."),
        "how sure": _("How sure"),
        "chance": _("The chance that {option} fits you best is {chance}."),
        "other chance": _("For {option} it is {chance}."),
        "safer": _(
            "Even so, {option} comes first. If it is the wrong choice for you, you lose less than if "
            "{other} is."
        ),
        "evidence": _(
            "The figures themselves are estimates. Allowing for that, the chance that {option} is best for "
            "you is {chance}. No answer can remove this doubt."
        ),
        "why": _("Why"),
        "counts for": _("{answer} That points to {option} more than to {other}."),
        "chose": _("You chose “{one}” over “{other}”."),
        "same": _("You found “{one}” and “{other}” about the same."),
        "skip": _("You skipped this question."),
        "made up": _("The figures in the questions were made up, to find out what matters to you."),
        "answers": _("Your answers"),
        "numbered": _("{number}. {answer}"),
        "option": _("Option"),
        "place": _("Place"),
        "place from best": _("Place, from best to worst for you"),
        "group": _("Group"),
        "criterion": _("What"),
        "change": _("Change"),
        "weight": _("How much it counts"),
    }
