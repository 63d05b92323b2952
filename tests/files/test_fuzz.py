"""Damaged files give a problem that works, or a clear error. Nothing else."""

import json
import os
import random
import re

import pytest
from samples import DIAGRAMS, workspace

import weighup
from weighup.examples import paths

SAMPLES = DIAGRAMS | {
    "w.json": json.dumps(
        workspace({"type": "dnorm", "parameters": {"mu": 4, "sigma": 1}}, {"type": "exact", "value": 1})
    ),
    "t.csv": "Cars\nCar;Price (€);R_min;R_max;Oral\n;min;max;;max\nA;1.200,5;3;4;yes\nB;9 to 12;1;2;no\nworst;2000;;;",
    "laptop.yaml": paths()["laptop"].read_text(encoding="utf-8"),
    "picnic.yaml": paths()["picnic"].read_text(encoding="utf-8"),
}
ODD = [
    "",
    "0",
    "-1",
    "1e400",
    "nan",
    "null",
    "[]",
    "{}",
    '"',
    "(",
    ";",
    "\n",
    "é",
    "1e-300",
    "any",
    "ask",
    "99999",
]
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(folder, name):
    chance, pieces, refused = random.Random(0), re.findall(r"[\w.]+|\s+|.", SAMPLES[name]), 0
    words = [place for place, piece in enumerate(pieces) if piece[0].isalnum()]
    for _ in range(ROUNDS):
        damaged = pieces.copy()
        for _ in range(chance.choice([1, 1, 2])):
            place = chance.choice(words) if chance.random() < 0.8 else chance.randrange(len(pieces))
            damaged[place] = chance.choice(ODD) if chance.random() < 0.5 else pieces[chance.choice(words)]
        (folder / name).write_text("".join(damaged), encoding="utf-8")
        try:
            problem = weighup.load(name)
        except weighup.InputError as error:
            assert str(error).startswith(name)
            refused += 1
        else:
            assert str(problem) and weighup.Interview(problem, max_questions=0).result().expected_loss >= 0
    assert 0 < refused < ROUNDS
