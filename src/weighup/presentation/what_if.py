"""A result beside what it would be if some figures were different."""

from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import share
from weighup.presentation.patients.page import PatientPage
from weighup.presentation.reasons import reasons_for
from weighup.result import Result

MOST_ROWS = 5  # the leaders are enough to show what moved


def what_if_blocks(now: Result, changed: Result) -> list[Block]:
    """Both are from the same answers."""
    headline = PatientPage(changed).headline()
    if not changed.has_options or changed.flagged:
        return [headline]
    before, after = reasons_for(now), reasons_for(changed)
    best, was_best = after.name(after.best), before.name(before.best)
    if best == was_best:
        sentences = [f"{best} would still come first."]
    else:
        sentences = [f"{best} would come first, in place of {was_best}."]
    if lost := changed.set_aside - now.set_aside:
        sentences.append(f"Answers that would no longer apply, and are left out of this: {lost}.")
    chances_now = {before.name(each): share(now.chances[each]) for each in now.order.tolist()}
    shown = [
        each
        for rank, each in enumerate(changed.order.tolist())
        if rank < MOST_ROWS or after.name(each) == was_best
    ]
    rows = [
        [after.name(each), chances_now.get(after.name(each), ""), share(changed.chances[each])]
        for each in shown
    ]
    grid = Grid(["Chance of best fit", "Now", "With the change"], rows)
    return [Block(headline.title, [*sentences, *headline.sentences], grid)]
