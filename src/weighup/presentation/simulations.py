"""A simulation's figures as tables."""

from collections.abc import Mapping
from typing import Any

from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import number

ROWS = {"questions": "Questions", "loss": "True loss", "predicted_loss": "Predicted loss"}
COLUMNS = {
    "mean": "Mean",
    "error": "±",
    "best": "Best",
    "percentile_95": "95th",
    "worst": "Worst",
    "sd": "Spread",
}


def simulation_blocks(title: str, figures: Mapping[str, Any]) -> list[Block]:
    totals = [
        [label, *(number(figures[row][column], 3) for column in COLUMNS)] for row, label in ROWS.items()
    ]
    course, distances = figures["by_question"], figures["distance_from_indifference"]
    steps = [
        [
            str(step),
            f"{asked:.0%}",
            number(predicted, 3),
            number(true, 3),
            "" if far is None else f"{far:.2f}",
        ]
        for step, (asked, predicted, true, far) in enumerate(
            zip(
                course["still_asked"],
                course["predicted_loss"],
                course["loss"],
                [None, *distances["by_question"]],
                strict=True,
            )
        )
    ]
    who = f"{figures['people']:,} simulated people, answering in the style '{figures['answers']}'. "
    who += f"They are from the crowd '{figures['crowd']}'. " if figures.get("crowd") else ""
    who += f"Method {figures['method']}, goal {figures['goal']}, seed {figures['seed']}."
    legend = "± is the mean's 95% margin, 95th the percentile, and spread the standard deviation."
    checks = f"The 90% intervals held {figures['interval_coverage']:.0%} of the true weights or utilities. "
    checks += f"{figures['flagged']:.0%} of people were flagged as answering at random."
    if chances := figures.get("chance_best"):
        checks += f" Results said {chances['stated']:.0%} on average, and {chances['true']:.0%} were right."
    overall = (
        [f"The mean distance from indifference is {distances['mean']:.2f}."] if distances["mean"] else []
    )
    header = ["Question", "People asked", "Predicted loss", "True loss", "Distance"]
    return [
        Block(title, [who, legend, checks], Grid(["Figure", *COLUMNS.values()], totals)),
        Block("By question", overall, Grid(header, steps)),
    ]
