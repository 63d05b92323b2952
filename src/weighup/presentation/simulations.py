"""A simulation's figures as tables."""

import math
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

from weighup.language import _
from weighup.presentation.blocks import Block, Grid
from weighup.presentation.numbers import fixed, number, rounded_percent, span


def _rows() -> dict[str, str]:
    return {"questions": _("Questions"), "loss": _("True loss"), "predicted_loss": _("Predicted loss")}


def _columns() -> dict[str, str]:
    return {
        "mean": _("Mean"),
        "error": "±",
        "best": _("Best"),
        "percentile_95": _("95th"),
        "worst": _("Worst"),
        "sd": _("Spread"),
    }


class _Kind(NamedTuple):
    """The words for one set of a population's figures."""

    title: str
    heading: str  # of what names its rows
    meaning: str


def _kind(found: Mapping[str, Any]) -> _Kind:
    kinds = {
        "importances": _Kind(
            _("Importances"),
            _("Criterion"),
            _("Each criterion's mean share of a person's whole swing, over the levels in the next table."),
        ),
        "utilities": _Kind(_("Utilities"), _("Utility"), _("The mean of each, in the problem's own units.")),
        "worths": _Kind(
            _("Worths of levels"), _("Criterion"), _("On the same scale, above each criterion's first level.")
        ),
        "shares": _Kind(_("Shares"), _("Option"), _("The share of people that each option fits best.")),
    }
    return kinds[found["kind"]]


def simulation_blocks(title: str, figures: Mapping[str, Any]) -> list[Block]:
    """The totals, and then the figures by question."""
    totals = [
        [label, *(number(figures[row][column], 3) for column in _columns())] for row, label in _rows().items()
    ]
    course, distances = figures["by_question"], figures["distance_from_indifference"]
    steps = [
        [
            str(step),
            rounded_percent(course["still_asked"][step]),
            number(course["predicted_loss"][step], 3),
            number(course["loss"][step], 3),
            "" if distance is None else fixed(distance, 2),
        ]
        for step, distance in enumerate([None, *distances["by_question"]])
    ]
    legend = _("± is the mean's 95% margin, 95th the percentile, and spread the standard deviation.")
    overall = []
    if distances["mean"]:
        sentence = _("The mean distance from indifference is {distance}.")
        overall.append(sentence.format(distance=fixed(distances["mean"], 2)))
    header = [_("Question"), _("People asked"), _("Predicted loss"), _("True loss"), _("Distance")]
    return [
        Block(
            title,
            [_who(figures), legend, _checks(figures)],
            Grid([_("Figure"), *_columns().values()], totals),
        ),
        Block(_("By question"), overall, Grid(header, steps)),
    ]


def _who(figures: Mapping[str, Any]) -> str:
    sentence = _("{count} simulated people, answering in the style '{style}'.")
    sentences = [sentence.format(count=fixed(figures["people"]), style=figures["answers"])]
    if figures.get("crowd"):
        sentences.append(_("They are from the crowd '{crowd}'.").format(crowd=figures["crowd"]))
    sentence = _("Method {method}, goal {goal}, seed {seed}.")
    sentences.append(sentence.format(method=figures["method"], goal=figures["goal"], seed=figures["seed"]))
    return " ".join(sentences)


def _checks(figures: Mapping[str, Any]) -> str:
    held, flagged = rounded_percent(figures["interval_coverage"]), rounded_percent(figures["flagged"])
    sentences = [
        _("The 90% intervals held {share} of the true weights or utilities.").format(share=held),
        _("{share} of people were flagged as answering at random.").format(share=flagged),
    ]
    if chances := figures.get("chance_best"):
        sentence = _("Results said {stated} on average, and {true} were right.")
        sentences.append(
            sentence.format(stated=rounded_percent(chances["stated"]), true=rounded_percent(chances["true"]))
        )
    return " ".join(sentences)


def precision_blocks(figures: Mapping[str, Any]) -> list[Block]:
    """How precise the population's figures will be, if the simulation looked."""
    if reason := figures.get("why_no_precision"):
        return [Block(_("Precision"), [_("It was not estimated: {reason}.").format(reason=reason)])]
    if not (precision := figures.get("precision")):
        return []
    sets = precision["sets"]
    return [
        Block(
            _("Precision with {count} people").format(count=fixed(precision["people"])),
            _precision_sentences(precision),
        ),
        *map(_set_block, sets),
        _sizes_block(precision["sizes"], sets),
        _needed_block(sets),
    ]


def precision_columns(figures: Mapping[str, Any]) -> dict[str, dict[str, list[Any]]]:
    """The numbers of each set of figures, by its block's title."""
    tables = {}
    for found in figures.get("precision", {}).get("sets", []):
        names = ["name", "level"] if found["kind"] == "worths" else ["name"]
        tables[_kind(found).title] = {
            key: [each[key] for each in found["figures"]]
            for key in (*names, "margin", "estimate", "low", "high", "truth")
        }
    return tables


def _precision_sentences(precision: Mapping[str, Any]) -> list[str]:
    sentences = [
        _(
            "The population model was fitted to the simulated answers. ± is the 95% margin to expect, "
            "and the truth is the simulated people's own figure."
        ),
        _(
            "Plan with the margins only: the estimates describe simulated people. Real margins will be "
            "wider if real people differ more or answer less carefully, and narrower if they are more alike. "
            "After a pilot, simulate again with its prior."
        ),
    ]
    if precision["fitted"] < precision["people"]:
        sentence = _("The fit took {count} of the people, and the margins are scaled.")
        sentences.append(sentence.format(count=fixed(precision["fitted"])))
    if not precision["converged"]:
        sentences.insert(
            0, _("The fit has not converged, so these margins are rough. Try a higher --effort, such as 50.")
        )
    return sentences


def _set_block(found: Mapping[str, Any]) -> Block:
    title, heading, meaning = _kind(found)
    figures = found["figures"]
    places = _places(median([each["margin"] for each in figures if each["margin"]] or [0]))
    has_levels = found["kind"] == "worths"
    rows = [
        [
            each["name"],
            *([each["level"] or ""] if has_levels else []),
            fixed(each["margin"], places),
            fixed(each["estimate"], places),
            "" if each["truth"] is None else fixed(each["truth"], places),
        ]
        for each in figures
    ]
    header = [heading, *([_("Level")] if has_levels else []), "±", _("Estimate"), _("Truth")]
    return Block(title, [meaning, *_misses(figures, places)], Grid(header, rows))


def _misses(figures: Sequence[Mapping[str, Any]], places: int) -> list[str]:
    known = [each for each in figures if each["truth"] is not None]
    # A share's interval never quite reaches 0 or 1, which is no miss if it does not show.
    unseen = 0.5 * 10**-places
    missed = [each for each in known if not each["low"] - unseen <= each["truth"] <= each["high"] + unseen]
    if not missed:
        return []
    gap = max(abs(each["estimate"] - each["truth"]) for each in missed)
    return [
        _(
            "The truth is outside the interval for {count} of these, and up to {gap} "
            "from the estimate. More people may not close that gap."
        ).format(count=len(missed), gap=fixed(gap, places))
    ]


def _places(margin: float) -> int:
    """The decimals that give it two digits."""
    return max(0, 1 - math.floor(math.log10(margin))) if 0 < margin < math.inf else 2


def _sizes_block(sizes: Sequence[int], sets: Sequence[Mapping[str, Any]]) -> Block:
    rows = [
        [fixed(size), *(_margins_text(each["margins"][place]) for each in sets)]
        for place, size in enumerate(sizes)
    ]
    sentence = _(
        "The margin of the least precise figure of each kind, if halving it takes 4 to 8 times the people. "
        "It can take more, so plan for the wider end, and simulate the size that you settle on."
    )
    return Block(
        _("Other sizes"), [sentence], Grid([_("People"), *(_kind(each).title for each in sets)], rows)
    )


def _needed_block(sets: Sequence[Mapping[str, Any]]) -> Block:
    rows = [
        [
            _kind(each).title,
            number(needed["margin"]),
            _span(_people_text(needed["fewest"]), _people_text(needed["most"])),
        ]
        for each in sets
        for needed in each["needed"]
    ]
    sentence = _("Roughly how many must finish for every figure of a kind to have this margin or less.")
    return Block(_("People needed"), [sentence], Grid([_("Figures"), "±", _("People")], rows))


def _margins_text(margins: Mapping[str, float]) -> str:
    places = _places(margins["narrowest"])
    return _span(fixed(margins["narrowest"], places), fixed(margins["widest"], places))


def _people_text(people: int | None) -> str:
    return _("over a million") if people is None else fixed(people)


def _span(low: str, high: str) -> str:
    return low if low == high else span(low, high)
