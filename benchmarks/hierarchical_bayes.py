"""How well, and how soon, does the population model predict real choices, beside bayesm's hierarchical logit?

    python benchmarks/hierarchical_bayes.py PROBLEM CHOICES.csv --rscript PATH

CHOICES.csv is in the long form, with as many alternatives in every task. Each person's last quarter of tasks
is held out. bayesm takes numbers as straight lines and labels as dummies. conda-forge has it as r-bayesm.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import weighup

KEYS = ["person", "task", "option", "chosen"]
BAYESM = """
rows <- read.csv(commandArgs(TRUE)[1])
design <- as.matrix(rows[, -(1:4)])
people <- split(seq_len(nrow(rows)), factor(rows$person, unique(rows$person)))
sides <- sum(rows$person == rows$person[1] & rows$task == rows$task[1])
taken <- function(places) (which(rows$chosen[places] == 1) - 1) %% sides + 1
earlier <- lapply(people, function(places) places[rows$later[places] == 0])
data <- unname(lapply(earlier, function(places) list(y = taken(places), X = design[places, , drop = FALSE])))
set.seed(1)
seconds <- system.time(invisible(capture.output(fit <- bayesm::rhierMnlRwMixture(
  list(lgtdata = data, p = sides), list(ncomp = 1), list(R = 20000, keep = 10, nprint = 0)
))))[["user.self"]]
losses <- unlist(lapply(seq_along(people), function(person) {
  places <- setdiff(people[[person]], earlier[[person]])
  if (!length(places)) return(NULL)
  odds <- exp(design[places, , drop = FALSE] %*% fit$betadraw[person, , 1001:2000])
  tasks <- rep(seq_len(length(places) / sides), each = sides)
  -log(rowMeans(odds / rowsum(odds, tasks)[tasks, , drop = FALSE])[rows$chosen[places] == 1])
}))
cat(mean(losses), seconds)
"""


def ours(problem, choices, is_later):
    weighup.population(problem, choices[~is_later], effort=0.2)  # compiles
    start = time.process_time()
    fitted = weighup.population(problem, choices[~is_later], effort=1)
    seconds = time.process_time() - start
    later = choices[is_later]
    chances = np.asarray(fitted.predict(later.drop(columns="chosen")))
    return -np.log(chances[later.chosen == 1]).mean(), seconds


def theirs(choices, is_later, rscript):
    levels = choices.drop(columns=KEYS)
    numbers = levels.select_dtypes("number")
    design = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    if len(numbers.columns) < len(levels.columns):
        design.append(pd.get_dummies(levels.drop(columns=numbers.columns), drop_first=True, dtype=float))
    if (opts_out := choices.option == "none").any():
        design.append(opts_out.astype(float).rename("opt_out"))
    rows = pd.concat(
        [choices[["person", "task", "chosen"]], is_later.astype(int).rename("later"), *design], axis=1
    )
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(data := Path(folder, "rows.csv"), index=False)
        (script := Path(folder, "fit.R")).write_text(BAYESM)
        return map(float, subprocess.check_output([rscript, script, data], text=True).split()[-2:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("problem")
    parser.add_argument("choices")
    parser.add_argument("--rscript", default="Rscript")
    options = parser.parse_args()
    choices = pd.read_csv(options.choices)
    places = choices.groupby("person").task.rank(method="dense")
    counts = places.groupby(choices.person).transform("max")
    is_later = places > counts - counts // 4
    for name, (loss, seconds) in {
        "weighup": ours(weighup.load(options.problem), choices, is_later),
        "bayesm": theirs(choices, is_later, options.rscript),
    }.items():
        print(f"{name}: log loss {loss:.4f} in {seconds:.1f} s")
