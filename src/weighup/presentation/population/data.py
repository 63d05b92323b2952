"""A population's figures as plain data, which is always valid JSON."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from weighup.populations.account import Account
from weighup.populations.averages import PopulationEstimate
from weighup.populations.fit import Fit
from weighup.populations.stated_tradeoffs import StatedTradeoff
from weighup.populations.validation import Score, Validation
from weighup.presentation.population import values, wording
from weighup.presentation.population.cautions import cautions
from weighup.presentation.population.kinds import view_of
from weighup.presentation.problems import reading_as_dict

DataRow = dict[str, Any]


def as_dict(account: Account) -> DataRow:
    """All that `population --json` prints."""
    fit = account.fit
    shares, why_no_shares = values.option_shares(fit)
    return {
        "warnings": cautions(account),
        "title": fit.panel.problem.title,
        "convergence": convergence(account),
        "against_direction": view_of(fit).against_direction,
        "groups": group_sizes(fit),
        fit.ESTIMATES: by_group(fit.estimates),
        "worths": worths(fit),
        "tradeoffs": [tradeoff(each) for each in (*account.tradeoffs, *view_of(fit).usual_tradeoffs())],
        "shares": by_group(shares),
        "why_no_shares": why_no_shares or None,
        "profile_shares": by_group(account.added_shares),
        "classes": classes(account),
        "validation": validation(account.validation),
        "people": people(fit),
        "reading": reading(fit),
    }


def group_sizes(fit: Fit) -> dict[str, float]:
    return {group.name: round(group.size, 1) for group in fit.groups}


def by_group(estimates: Mapping[str, Mapping[str, PopulationEstimate]]) -> dict[str, dict[str, DataRow]]:
    return {group: {name: each._asdict() for name, each in own.items()} for group, own in estimates.items()}


def worths(fit: Fit) -> dict[str, dict[str, list[DataRow]]]:
    """By group and criterion, a row for each level."""
    return {
        group: {
            name: [{"level": level, **each._asdict()} for level, each in levels.items()]
            for name, levels in own.items()
        }
        for group, own in view_of(fit).level_worths.items()
    }


def tradeoff(stated: StatedTradeoff) -> DataRow:
    """A level beyond those studied is text, such as "more than 5%"."""
    reached = partial(_finite_or_text, partial(wording.level_reached, stated))
    amount = partial(_finite_or_text, partial(wording.amount_of_change, stated))
    return {
        "measure": stated.measure.value,
        "criterion": stated.criterion.name,
        "start": stated.start,
        "studied": list(stated.studied),
        "change": {
            each.name: [each.shown(before), each.shown(after)] for each, before, after in stated.change
        },
        "groups": {
            group: {
                "level": reached(found.median),
                "amount": amount(stated.amount(found.median)),
                "percentiles": {
                    f"{100 * share:g}": reached(each) for share, each in found.percentiles.items()
                },
                "beyond": found.beyond._asdict(),
            }
            for group, found in stated.groups.items()
        },
    }


def _finite_or_text(written: Callable[[float], str], estimate: PopulationEstimate) -> DataRow:
    return {key: each if math.isfinite(each) else written(each) for key, each in estimate._asdict().items()}


def classes(account: Account) -> DataRow:
    """Those that were tried and those that were found, with their members."""
    fit = account.fit
    estimates = by_group(fit.estimates)
    everyone = estimates[fit.groups[0].name]
    members = people(fit)
    return {
        "rule": values.class_rule(account),
        "tried": [
            {"classes": each.classes, "bic": each.bic, "icl": each.icl} for each in fit.posterior.candidates
        ],
        "found": {
            name: {
                "share": size._asdict(),
                fit.ESTIMATES: estimates.get(name, everyone),
                "members": [each["person"] for each in members if each["class"] == name],
            }
            for name, size in fit.class_shares.items()
        },
    }


def people(fit: Fit) -> list[DataRow]:
    """Each one's own estimates, and their likeliest class."""
    names = list(fit.class_shares)
    return [
        {
            "person": person.name,
            "answers": person.answers,
            "flagged": number in fit.panel.flagged,
            "lapse": person.lapse,
            "class": names[person.classes.index(max(person.classes))],
            "chances": dict(zip(names, person.classes, strict=True)),
            "covariates": {name: texts[number] for name, texts in fit.panel.texts.items()},
            fit.ESTIMATES: person.estimates,
        }
        for number, person in enumerate(fit.people)
    ]


def convergence(account: Account) -> DataRow:
    found = account.fit.convergence
    return {
        "has_converged": found.has_converged,
        "r_hat": found.r_hat if math.isfinite(found.r_hat) else None,
        "effective_draws": found.effective_draws,
        "slowest": found.slowest,
        "effort": account.effort,
        "was_repeated": account.was_repeated,
        "seed": account.fit.seed,
    }


def validation(found: Validation | None) -> DataRow | None:
    if not found:
        return None
    return {key: each._asdict() if isinstance(each, Score) else each for key, each in found._asdict().items()}


def reading(fit: Fit) -> DataRow:
    """How the problem and the choices were read."""
    studied = {name: list(levels) for name, levels in view_of(fit).studied().items()}
    return reading_as_dict(fit.panel.problem) | {"data": list(fit.panel.notes), "studied": studied}
