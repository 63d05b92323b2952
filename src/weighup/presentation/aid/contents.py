"""A kit as the plain data that the aid's scripts read."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from weighup.findings import findings_of
from weighup.numerics import random_for
from weighup.presentation.aid.kit import MOST_STRATEGIES, Kit
from weighup.presentation.aid.packing import Packed, SparseForm, as_text, sparse
from weighup.presentation.descriptions import description_of
from weighup.presentation.patients.facts import fact_blocks
from weighup.questions.base import Question

# With no fresh samples, the loss is understated a little, and so the page asks on for longer.
CAUTION = 0.85
STAKES = np.geomspace(1e-12, 1e12, 241)  # at which the stop's target is listed


def kit_content(kit: Kit, questions: Sequence[Question]) -> dict[str, Any]:
    """What templates/engine.js needs to ask, and templates/verdict.js to conclude."""
    return _samples(kit) | _goal(kit) | _contrasts(kit, questions) | _words(kit)


def _samples(kit: Kit) -> dict[str, Any]:
    """A term is a product of a sample's rows. The extras are rows and terms too, after the others."""
    terms, rows = kit.terms, len(kit.belief.samples)
    extras = kit.extras(kit.belief)
    forms = kit.belief.appraisal.forms[kit.strategies]
    if kit.goal in ("sort", "measure"):
        quantities = [([len(terms) + row], [1.0]) for row in range(1, len(extras))]
    else:
        quantities = [sparse(form - forms[0]) for form in forms]
    return {
        "size": len(kit.belief.weights),
        "samples": kit.packed.to_dict(),
        "extras": Packed.of(extras, kit.width).to_dict(),
        "terms": [*terms, *([rows + row] for row in range(len(extras)))],
        "unit": ([len(terms)], [1.0]),
        "quantities": quantities,
        "kinds": kit.answering.table.tolist(),
        "shares": kit.answering.shares.tolist(),
        "unstated": _unstated(kit),
    }


def _unstated(kit: Kit) -> dict[str, Any] | None:
    """People who need not keep to the statements, for telling whether someone's answers go against one."""
    if not (packed := kit.unstated):
        return None
    estimates = kit.problem.decision.model.estimates(packed.unpacked)
    statements = [
        {
            "text": statement.text,
            "walls": [
                {"form": sparse(row), "bound": float(bound)}
                for row, bound in zip(statement.rows, statement.bounds, strict=True)
            ],
        }
        for statement in kit.problem.statements
    ]
    return {
        "size": estimates.shape[1],
        "samples": packed.to_dict(),
        "estimates": Packed.of(estimates, 1).to_dict(),
        "statements": statements,
    }


def _goal(kit: Kit) -> dict[str, Any]:
    # A goal's loss is a weight times the contests' regrets. Half of an absolute error lies on each side.
    count = len(kit.strategies) if kit.goal == "sort" else len(kit.contests)
    return {
        "contests": kit.contests,
        "contestWeight": (2 if kit.goal == "measure" else 1) / max(count, 1),
        "tie": kit.belief.appraisal.tie,
        "plans": [plan._asdict() for plan in kit.plans],
        "drawnWinners": _drawn_winners(kit),
        "targets": [CAUTION * kit.first.policy.goal.target(stake) / stake for stake in STAKES.tolist()],
        "learnsCurves": kit.problem.usual_stake is not None,
        "fewestAnswers": kit.problem.FEWEST_ANSWERS,
        "settled": kit.first.result().settled,
    }


def _drawn_winners(kit: Kit) -> str | None:
    """Each sample's best strategy under one draw of the evidence."""
    if kit.goal != "choose":
        return None
    seed = kit.first.policy.settings.seed
    findings = findings_of(kit.problem, kit.belief, kit.goal, seed)
    if (winners := findings.drawn_winners(random_for(seed, 0, "aid evidence"))) is None:
        return None
    places = np.full(len(kit.belief.appraisal.means) + 1, MOST_STRATEGIES)  # the last is for a winner of -1
    places[kit.strategies] = range(len(kit.strategies))
    return as_text(places[winners], "u1")


def _contrasts(kit: Kit, questions: Sequence[Question]) -> dict[str, Any]:
    """Each of a question's gaps is a multiple of one of the forms, which many questions share.

    The gaps are kept apart from the rest of the contrasts, which the kits of one aid have in common.
    """
    decision = kit.problem.decision
    places: dict[str, int] = {}
    forms: list[SparseForm] = []
    contrasts: list[dict[str, Any] | None] = []
    all_gaps = []
    for question in questions:
        gaps: list[list[float]] = []
        all_gaps.append(gaps)
        if not (contrast := question.contrast(decision)):
            contrasts.append(None)
            continue
        for gap in contrast.gaps:
            size = next(iter(gap.values()))
            rows, factors = list(gap), [round(factor / size, 9) for factor in gap.values()]
            if (key := repr((rows, factors))) not in places:
                places[key] = len(forms)
                forms.append(kit.form_of(rows, factors))
            gaps.append([places[key], float(f"{size:.9g}")])
        about = decision.model.names_in(np.array(sorted({row for gap in contrast.gaps for row in gap})))
        contrasts.append({"risk": round(contrast.risk, 6), "scale": contrast.scale, "about": about.tolist()})
    return {"forms": forms, "contrasts": contrasts, "gaps": all_gaps}


def _words(kit: Kit) -> dict[str, Any]:
    problem = kit.problem
    description = description_of(problem)
    table = kit.outcomes
    columns = [asdict(column) | {"fitsInAList": column.fits_in_a_list} for column in table.columns]
    facts = fact_blocks(problem)
    return {
        "table": asdict(table) | {"columns": columns},
        "facts": [
            {"title": each.title, "lines": each.sentences, "isFolded": each.is_folded} for each in facts
        ],
        "given": description.given_sentences(),
        "measured": description.measured_things(),
        "favourites": [each._asdict() for each in description.favourites()] if kit.goal == "measure" else [],
        "categories": description.category_names,
    }
