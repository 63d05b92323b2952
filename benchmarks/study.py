"""A study over HTTP, on loopback.

python benchmarks/study.py load EXAMPLE RESPONDENTS    # each answers every 5 s, for a minute
python benchmarks/study.py load EXAMPLE RESPONDENTS PROCESSES URL    # on an empty PostgreSQL database
python benchmarks/study.py loop                        # from 500 respondents to a shorter interview
"""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
from common import random_table, table

import weighup
from weighup.beliefs.learning import Ratings
from weighup.files.offers import open_offers
from weighup.simulation.answering import STYLES
from weighup.simulation.people import crowd_for
from weighup.study.study import question_from

SECONDS, PAUSE = 60, 5


@contextmanager
def serving(problem, database="study.db"):
    line = [sys.executable, "-m", "weighup", "serve", problem, "--port", "0", "--database", database]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(re.search(r":(\d+)/", process.stdout.readline())[1])
        finally:
            process.terminate()


async def respondent(port, number, offers, waits, errors):
    """Uses the pages, and starts again on finishing. A wait lasts from a click to the next page."""
    random, end = np.random.default_rng(number), time.monotonic() + SECONDS + PAUSE
    await asyncio.sleep(PAUSE * random.random())
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def fetch(path, form=None):
        body = urlencode(form or {})
        head = f"{'GET' if form is None else 'POST'} {path} HTTP/1.1\r\n"
        head += f"Host: localhost\r\nContent-Length: {len(body)}"
        writer.write(f"{head}\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        text = (await reader.readexactly(int(re.search(r"Length: (\d+)", head)[1]))).decode()
        errors.extend([head.split()[1]] * (head.split()[1] not in ("200", "303")))
        return (
            await fetch(moved[1].removesuffix("/practice"))
            if (moved := re.search(r"Location: (\S+)", head))
            else (path, text)
        )

    path, text = "/", ""
    while (start := time.monotonic()) < end:
        fields = dict(re.findall(r'name="(step|token)" value="(\w+)"', text))
        if "step" in fields:
            # Mostly the better side on the first criterion shown, so that answers hang together.
            first_level = text.partition('class="level"')[2].partition("</span>")[0]
            first_is_better = 'class="better"' in first_level
            path, text = await fetch(
                path, fields | {"answer": "ab"[bool(first_is_better != (random.random() < 0.7))]}
            )
        else:
            path, text = await fetch("/", {name: random.choice(each) for name, each in offers.items()})
        waits.append(time.monotonic() - start)
        await asyncio.sleep(start + PAUSE * random.uniform(0.8, 1.2) - time.monotonic())
    writer.close()


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def load(example, respondents, processes=1, database="study.db"):
    """Each respondent keeps to one process, as behind a proxy with sticky sessions."""
    waits, errors = [], []
    offered = open_offers(weighup.load(example)._core)
    offers = {f"covariate-{name}": list(choices) for name, choices in offered.items()}

    async def everyone(ports):
        people = [
            respondent(ports[k % len(ports)], k, offers, waits, errors) for k in range(int(respondents))
        ]
        await asyncio.wait_for(asyncio.gather(*people), 3 * SECONDS)

    with ExitStack() as stack:
        servers = [stack.enter_context(serving(example, database)) for _ in range(int(processes))]
        asyncio.run(everyone([port for _, port in servers]))
        peak = sum(peak_megabytes(process) for process, _ in servers)
    median, tail = 1000 * np.quantile(waits, [0.5, 0.95])
    yield {
        "Problem": example,
        "Processes": processes,
        "Respondents": respondents,
        "Clicks": len(waits),
        "Errors": len(errors),
        "Median": f"{median:.0f} ms",
        "95th percentile": f"{tail:.0f} ms",
        "Memory": f"{peak:.0f} MB",
    }


def loop():
    random, shapes = np.random.default_rng(0), np.array([[12, 6, 2, 2, 2], [2, 2, 4, 10, 6]])
    content = random_table(8, 5) | {
        "study": {"max_questions": 14, "checks": {"fastest_seconds": 0}, "show_result": False}
    }
    problem = weighup.from_dict(content)
    problem.save("problem.yaml")
    people = np.array([random.dirichlet(shapes[int(random.random() < 0.4)]) for _ in range(800)])

    def call(path, body):
        with urlopen(f"http://127.0.0.1:{port}/api/interviews{path}", json.dumps(body).encode()) as response:
            return json.load(response)

    crowd = crowd_for(problem._core, "mixed", 500, random, Ratings(people))
    with serving("problem.yaml") as (_, port):
        for person in crowd:
            state, manner = call("", {}), STYLES["erring"](random)
            while shown := state["question"]:
                question = question_from(
                    json.dumps(
                        {key: value for key, value in shown.items() if key not in ("text", "glossary")}
                    )
                )
                answer = manner.answer(question.kind, person.stakes(question), random)
                state = call(f"/{state['id']}/answers", {"step": state["step"], "answer": answer})
    # An importance is for the range studied, which leaves out an outlying option.
    studied = np.array([steps.extent for steps in problem._core.decision.model.steps]).T
    swings = np.array([np.diff(person.worths(studied), axis=0)[0] * person.estimates for person in crowd])
    true_means = (swings / swings.sum(axis=1, keepdims=True)).mean(axis=0)
    for name, truth, (mean, low, high) in zip(
        problem.unknowns,
        true_means,
        weighup.population(problem, "study.db").importances().values(),
        strict=True,
    ):
        yield {
            "Figure": f"Importance of {name}",
            "Truth, or with no prior": f"{truth:.3f}",
            "From the study": f"{mean:.3f} ({low:.3f} to {high:.3f})",
        }
    flat, learned = (
        weighup.simulate(problem, table=people[500:], folds=1, prior=prior, max_loss=0.02).to_dict()
        for prior in (None, weighup.learn(problem, "study.db"))
    )
    for key in ("questions", "loss"):
        yield {
            "Figure": f"Mean {key} for 300 new people",
            "Truth, or with no prior": f"{flat[key]['mean']:.3g}",
            "From the study": f"{learned[key]['mean']:.3g}",
        }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print(table({"load": load, "loop": loop}[sys.argv[1]](*sys.argv[2:])))
