"""Quality checks. They flag an interview, and never drop it."""

import json
from dataclasses import asdict, dataclass
from statistics import median

from weighup.study.store import Given, Stored, Summary
from weighup.study.study import Study, question_from

FEWEST_FOR_SPEED, FEWEST_FOR_ONE_SIDE = 3, 8  # answers; sides are shuffled, so 8 alike is 1 chance in 128
FEWEST_FOR_SKIPS, FEWEST_FOR_NO_SIDE = 3, 6  # answers; someone who left sooner has shown no habit


@dataclass(frozen=True)
class Flags:
    """The checks that flag an interview. None of them needs its questions."""

    looks_random: bool
    too_fast: bool
    one_side: bool
    mostly_skipped: bool
    no_side: bool

    @property
    def flagged(self) -> bool:
        return self.looks_random or self.too_fast or self.one_side or self.mostly_skipped or self.no_side


@dataclass(frozen=True)
class Quality(Flags):
    """One failed check question is an ordinary slip, so those flag only through `looks_random`."""

    failed_dominated: int
    failed_repeat: int

    @property
    def reasons(self) -> str:
        return ", ".join(name.replace("_", " ") for name, value in vars(self).items() if value)


def flags_of(study: Study, summary: Summary) -> Flags:
    """Of the first interview, so that coming back changes neither a person's exit nor the population."""
    checks = study.plan.checks
    count = len(summary.first_answers)
    sides = [answer for answer in summary.first_answers if answer in ("a", "b")]
    skips = summary.first_answers.count("skip")
    # One early skip says little, unless the interview has ended with it.
    skips_tell = summary.first_status == "finished" or count >= FEWEST_FOR_SKIPS
    return Flags(
        looks_random=bool(summary.standing["random"]),
        too_fast=count >= FEWEST_FOR_SPEED and median(summary.first_seconds) < checks.fastest_seconds,
        one_side=checks.one_side and len(sides) >= FEWEST_FOR_ONE_SIDE and len(set(sides)) == 1,
        mostly_skipped=skips_tell and skips > checks.most_skipped * count,
        no_side=checks.one_side and not sides and count >= FEWEST_FOR_NO_SIDE and skips < count,
    )


def quality_of(study: Study, stored: Stored) -> Quality:
    """The flags, and the check questions that the first interview failed."""
    dominated = 0
    repeat = 0
    earlier = []
    for given in stored.answers:
        if given.recheck or given.answer not in ("a", "b"):
            continue
        shown = json.loads(given.question)
        if shown.get("check") == "dominated":
            if _took_the_worse_side(study, given):
                dominated += 1
        elif shown.get("check") == "repeat":
            # A repeat has its sides swapped, so the same letter is the opposite choice.
            if (shown["b"], shown["a"], given.answer) in earlier:
                repeat += 1
        else:
            earlier.append((shown["a"], shown["b"], given.answer))
    flags = flags_of(study, stored.summary)
    return Quality(**asdict(flags), failed_dominated=dominated, failed_repeat=repeat)


def _took_the_worse_side(study: Study, given: Given) -> bool:
    question = question_from(given.question)
    better = "a" if question.dominated(study.problem.decision) == question else "b"
    return given.answer != better
