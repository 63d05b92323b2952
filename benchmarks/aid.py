"""Offline aids against live interviews, through the real page in Chromium.

    python benchmarks/aid.py [PEOPLE] [EXAMPLE ...]

The same simulated people, half careful and half erring, go through both. A true loss is noisy, since
most people lose nothing. So each result is also judged by the live engine, from the same answers and
with fresh samples: that is its expected loss.
"""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import table
from playwright.sync_api import sync_playwright

from weighup.api.problems import core_problem
from weighup.files.offers import variants
from weighup.files.translations import open_language
from weighup.interview import Stage
from weighup.methods import settings_from
from weighup.presentation.aid.page import build_aid
from weighup.questions.base import Exchange
from weighup.simulation.answering import STYLES
from weighup.simulation.people import TablePerson, crowd_for

EXAMPLES = ("laptop", "myeloma", "thrombosis", "picnic", "prenatal", "anticoagulation")
SLOWDOWN, TIMED_PEOPLE = 4, 5
JUDGING_SAMPLES = 8192

# The shield against double clicks stops a pointer, and not these.
START = """(pick) => {
  reset();
  for (const select of part("start").querySelectorAll("select")) select.value = pick;
  part("start").requestSubmit();
  for (const screen of ["practice", "practised"]) {
    if (!part(screen).hidden) part(screen).querySelector("button[value=a], button[value=begin]").click();
  }
}"""
ANSWER = """(answer) => {
  const start = performance.now();
  if (answer) part("asking").querySelector(`button[value=${answer}]`).click();
  document.body.getBoundingClientRect();
  const { name, engine, stage } = screens[place];
  const milliseconds = performance.now() - start;
  if (name === "ending") return { milliseconds, result: new Verdict(engine, stage).shown[0] };
  return { milliseconds, question: engine.question(stage), isSwapped: content.swaps[stage.answers.length] };
}"""


class Outcome(NamedTuple):
    questions: int
    true_loss: float
    expected_loss: float
    stated_chance: float
    is_right: bool


def judged(person, stage, appraisal, strategy, chance):
    """For choosing this one of the appraisal's strategies, after the stage's answers."""
    fresh = replace(stage.belief.renewed(JUDGING_SAMPLES, np.random.default_rng(0)), among=appraisal)
    expected = float(fresh.average(fresh.appraisal.regret(strategy) / fresh.unit))
    if isinstance(person, TablePerson):
        values = person._values()
        loss = float(values.max() - values[strategy])
        return Outcome(stage.asked, loss, expected, chance, loss <= 1e-9)
    alone = fresh.facing(person.estimates[:, None]).appraisal
    steps = [plan.first_rules for plan in alone.plans] if hasattr(alone, "plans") else list(alone.names)
    is_right = any(
        wins and step == steps[strategy] for step, wins in zip(steps, alone.wins[:, 0], strict=True)
    )
    return Outcome(stage.asked, float(alone.regret(strategy)[0]), expected, chance, is_right)


def answerer(person, number):
    random = np.random.default_rng([1, number])
    manner = STYLES[("careful", "erring")[number % 2]](random)
    return lambda question: manner.answer(question.kind, person.stakes(question), random)


def live(problem, person, number):
    stage, answer = Stage.first(problem, settings_from({"seed": number})), answerer(person, number)
    while question := stage.question:
        stage = stage.after(Exchange(question, answer(question)))
    choices = stage.result().choices
    return judged(person, stage, choices.appraisal, *choices.ranked[0])


def on_page(page, aid, pick, person, number):
    """The outcome, and each question's milliseconds."""
    kit, answer = aid.kits[pick], answerer(person, number)
    page.evaluate(START, pick)
    stage, times, screen = kit.first, [], page.evaluate(ANSWER)
    while "question" in screen:
        question = aid.questions[screen["question"]]
        question = question.swapped() if screen["isSwapped"] else question
        stage = stage.after(Exchange(question, answer(question)))
        screen = page.evaluate(ANSWER, stage.exchanges[-1].answer)
        times.append(screen["milliseconds"])
    strategy, chance = kit.strategies[screen["result"]["strategy"]], screen["result"]["chance"]
    return judged(person, stage, kit.belief.appraisal, strategy, chance), times


def added(offline, online):
    """As a percentage, with its standard error."""
    gaps = (np.array(offline) - online) / np.mean(online)
    return f"{gaps.mean():+.0%} ± {gaps.std() / len(gaps) ** 0.5:.0%}"


def measured(name, people, browser, folder):
    start = time.perf_counter()
    problems, offers = variants(core_problem(name, None), {})
    aid = build_aid(problems, offers, settings_from({}), open_language("en"))
    seconds = time.perf_counter() - start
    (path := folder / f"{name}.html").write_text(aid.html, encoding="utf-8")
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto(path.as_uri())
    crowds = [crowd_for(each, "mixed", people, np.random.default_rng(2027)) for each in problems]
    cases = [(k % len(problems), crowds[k % len(problems)][k], k) for k in range(people)]
    offline = Outcome(*zip(*(on_page(page, aid, *case)[0] for case in cases), strict=True))
    online = Outcome(*zip(*(live(problems[pick], *rest) for pick, *rest in cases), strict=True))
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    times = [each for case in cases[:TIMED_PEOPLE] for each in on_page(page, aid, *case)[1]]
    page.close()
    return {
        "Example": name,
        "MB": f"{path.stat().st_size / 1e6:.1f}",
        "Published in": f"{seconds:.0f} s",
        "Question: median, 90%": "{:.0f}, {:.0f} ms".format(*np.quantile(times, [0.5, 0.9])),
        "Questions, aid and live": f"{np.mean(offline.questions):.1f}, {np.mean(online.questions):.1f}",
        "Added expected loss": added(offline.expected_loss, online.expected_loss),
        "Added true loss": added(offline.true_loss, online.true_loss),
        "Stated chance, and right": f"{np.mean(offline.stated_chance):.0%}, {np.mean(offline.is_right):.0%}",
    }


if __name__ == "__main__":
    people, *names = sys.argv[1:] or [400]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(table(measured(name, int(people), browser, Path(folder)) for name in names or EXAMPLES))
