"""A problem file that holds criteria, and usually a table of options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import itemgetter
from typing import Any, Literal

import numpy as np
from pydantic import Field

from weighup.beliefs.region import Statement, region_of
from weighup.decisions.conditions import Condition, ruled_out_notes
from weighup.decisions.measurements import Cell, Missing
from weighup.decisions.table import Categories, Table, quoted_levels
from weighup.errors import InputError, listed, unknown
from weighup.files import limits
from weighup.files.cells import CellAsRead, read_number
from weighup.files.criterion_section import CriterionSection, EffectsSection, read_column, read_effects
from weighup.files.faults import Faults, Refusal
from weighup.files.heading import Heading
from weighup.files.missing import missing_notes
from weighup.files.own_cells import Case, other_cases
from weighup.files.own_columns import CellFor, read_own_column
from weighup.files.reading import folded
from weighup.files.statements import Objection, read_condition, read_level, read_statement, rescaled_weights
from weighup.files.tree_section import branch_leaves, check_tree, leaves_of, read_tree
from weighup.files.unsettled import Unsettled, refuse_unsettled
from weighup.guesses import Guess
from weighup.problem import CriteriaProblem, Parameter, TableProblem
from weighup.values.criteria import Criterion, Form

BELOW_ALL = -1e9  # where the worst category starts, since a level beyond its worst has a value below 0


class TableFile(Heading):
    criteria: dict[str, Any] = Field(min_length=1, max_length=limits.MOST_CRITERIA)
    options: dict[str, Any] = Field({}, max_length=limits.MOST_OPTIONS)
    parameters: dict[str, Any] = Field({}, max_length=limits.MOST_NODES)
    cost: str | None = None
    missing: Literal["uncertain"] | None = None
    effects: dict[str, Any] = {}
    known: list[str] = Field([], max_length=limits.MOST_STATEMENTS)
    deal_breakers: list[str] = Field([], max_length=limits.MOST_STATEMENTS)
    impossible: list[str] = Field([], max_length=limits.MOST_STATEMENTS)
    categories: dict[str, Any] = Field({}, max_length=50)


def read_table(document: Mapping[str, Any], faults: Faults) -> TableProblem:
    """Raises a Refusal if anything is wrong."""
    file = faults.section(TableFile, document)
    if not file:
        raise Refusal(faults.found)
    check_tree(file.criteria, faults)
    if len(leaves_of(file.criteria)) * len(file.options) > limits.MOST_CELLS:
        faults.add(("options",), f"more than the limit of {limits.MOST_CELLS:,} cells")
        faults.raise_any()
    case = _own_case(file, faults)
    if not file.options:
        return _read_criteria_only(file, case, document, faults)
    columns = _columns(file, case, faults)
    criteria = [criterion for criterion, _ in columns]
    varying = [(criterion, cells) for criterion, cells in columns if criterion.worst != criterion.best]
    constant = [criterion.name for criterion in criteria if criterion.worst == criterion.best]
    notes = [f"{name!r} is the same for every option, so it is left out." for name in constant]
    leaves = leaves_of(file.criteria)
    names = [name for name in leaves if name not in constant]
    statements, guesses = _statements(file, names, constant, faults)
    is_scoring_rule = len(names) < 2
    if statements:
        with faults.at("known"):
            is_scoring_rule = not region_of(statements, len(names)).dimensions
    if len(columns) < len(leaves):
        faults.raise_any()  # the rest cannot be judged without every criterion
    unsettled: list[Unsettled] = []
    deal_breakers = _conditions(file.deal_breakers, "deal_breakers", criteria, faults, unsettled)
    impossible = _conditions(file.impossible, "impossible", criteria, faults, unsettled)
    if not varying:
        # Nothing tells the options apart. One flat criterion keeps the arithmetic whole.
        varying = [(Criterion(criteria[0].name, (0.0, 1.0)), [1.0] * len(file.options))]
    weighed = tuple(criterion for criterion, _ in varying)
    if is_scoring_rule:
        # With every weight fixed, the author has said how options are scored, and no trade-off is asked.
        weighed = tuple(replace(each, form=Form.STATED) if each.ordered else each for each in weighed)
    categories = (
        _categories(file.categories, weighed, constant, faults, unsettled) if file.categories else None
    )
    cost = _cost(file, criteria, names, faults)
    faults.raise_any()
    ruled_out = _ruled_out(deal_breakers, list(file.options), columns)
    kept = [row for row, option in enumerate(file.options) if option not in ruled_out]
    if not kept:
        refuse_unsettled(unsettled, faults)  # the likelier cause
        faults.add(("deal_breakers",), "every option is ruled out")
    faults.raise_any()
    table = Table(
        weighed,
        tuple(option for option in file.options if option not in ruled_out),
        tuple(tuple(cells[row] for row in kept) for _, cells in varying),
        tuple(file.options),
        ruled_out,
        tuple(impossible),
        categories,
        classic=is_scoring_rule and all(criterion.ordered for criterion in weighed),
        tree=read_tree(file.criteria, names),
        cost=cost,
    )
    if file.cost is not None and cost is None:
        notes.append(f"Benefit is not set against {file.cost!r}, since the options do not differ on both.")
    notes += ruled_out_notes(ruled_out)
    if file.missing:
        notes += missing_notes(list(file.options), columns, deal_breakers)
    return TableProblem(
        decision=table,
        **file.common(),
        notes=(*file.notes, *notes, *(each.note for each in guesses)),
        guesses=(*guesses, *unsettled),
        document=document,
        statements=tuple(statements),
        parameters=_parameters(file, case),
    )


def _own_case(file: TableFile, faults: Faults) -> Case:
    before = len(faults)
    case = Case(file.parameters, file.set, faults)
    if len(faults) > before:
        faults.raise_any()  # every cell that uses a faulty parameter would echo it
    return case


def _parameters(file: TableFile, case: Case) -> dict[str, Parameter]:
    """Anything else that is set has to be the prior's covariate, which is checked with the prior."""
    others = {name: Parameter(value) for name, value in file.set.items() if name not in file.parameters}
    return case.inputs | others


def _read_criteria_only(
    file: TableFile, case: Case, document: Mapping[str, Any], faults: Faults
) -> CriteriaProblem:
    for key in ("effects", "deal_breakers", "categories"):
        if getattr(file, key):
            faults.add((key,), "applies to options, and there are none; add 'options', or leave it out")
    faults.raise_any()
    criteria = tuple(criterion for criterion, _ in _columns(file, case, faults))
    names = list(leaves_of(file.criteria))
    statements, guesses = _statements(file, names, [], faults)
    if statements:
        with faults.at("known"):
            region_of(statements, len(names))
    faults.raise_any()
    # A level cannot be checked against a placeholder, and no question is asked while there is one.
    has_ranges = not any(criterion.floats for criterion in criteria)
    unsettled: list[Unsettled] = []
    impossible = _conditions(file.impossible, "impossible", criteria, faults, unsettled) if has_ranges else []
    cost = _cost(file, criteria, names, faults)
    faults.raise_any()
    tree = read_tree(file.criteria, names)
    return CriteriaProblem(
        decision=Table(
            criteria, (), ((),) * len(criteria), impossible=tuple(impossible), tree=tree, cost=cost
        ),
        **file.common(),
        notes=(*file.notes, *(each.note for each in guesses)),
        guesses=(*guesses, *unsettled),
        document=document,
        statements=tuple(statements),
        parameters=_parameters(file, case),
    )


def _cost(file: TableFile, criteria: Sequence[Criterion], weighed: list[str], faults: Faults) -> int | None:
    """Its place among the criteria that are `weighed`. None unless both it and some benefit vary."""
    if file.cost is None:
        return None
    by_name = {folded(each.name): each for each in criteria} | {each.name: each for each in criteria}
    cost = by_name.get(file.cost) or by_name.get(folded(file.cost))
    if not cost and folded(file.cost) in map(folded, branch_leaves(file.criteria)):
        faults.add(("cost",), f"{file.cost!r} is a branch; name one criterion, such as a total of its costs")
    elif not cost:
        faults.add(("cost",), unknown("criterion", file.cost, [each.name for each in criteria]))
    elif cost.labels or not cost.ordered or cost.best > cost.worst:
        faults.add(("cost",), f"{cost.name!r} must be a number of which less is better")
    elif cost.name in weighed and len(weighed) > 1:
        return weighed.index(cost.name)
    return None


def _statements(
    file: TableFile, names: list[str], constant: list[str], faults: Faults
) -> tuple[list[Statement], tuple[Guess, ...]]:
    statements = []
    # A constant criterion has no range, and so adds nothing to a branch that has other parts.
    branches = {
        branch: [leaf for leaf in leaves if leaf in names] or leaves
        for branch, leaves in branch_leaves(file.criteria).items()
    }
    for number, text in enumerate(file.known):
        with faults.at("known", number):
            statement = read_statement(text, [*names, *constant], branches=branches)
            if statement.rows[:, len(names) :].any():
                raise InputError(
                    "this names a criterion that is the same for every option; give its worst and best"
                )
            statements.append(read_statement(text, names, branches=branches) if constant else statement)
    statements, guess = rescaled_weights(statements)
    return statements, (guess,) if guess else ()


def _columns(file: TableFile, case: Case, faults: Faults) -> list[tuple[Criterion, list[Cell]]]:
    leaves = leaves_of(file.criteria)
    rows = file.options.values()
    if not file.effects and all(isinstance(row, dict) and row.keys() == leaves.keys() for row in rows):
        written = {name: dict(zip(file.options, map(itemgetter(name), rows), strict=True)) for name in leaves}
    else:
        written = _gathered(file, case, faults)
    may_lack = bool(file.missing)
    cases: list[Case] = []
    columns = []
    for name, leaf in leaves.items():
        if not (section := faults.section(CriterionSection, leaf.section, *leaf.place)):
            continue
        cells = written[name]
        if file.parameters and (varying := _varying(file, name, section, cells, case)):
            cases = cases or [case, *other_cases(file.parameters, _candidates(file, written), faults)]
            column = read_own_column(name, section, cells, varying, cases, faults, leaf.place, may_lack)
        else:
            column = read_column(name, section, cells, faults, leaf.place, may_lack)
        if column:
            columns.append(column)
    return columns


def _candidates(file: TableFile, written: Mapping[str, Mapping[str, Any]]) -> list[Any]:
    """The cells that might depend on a parameter."""
    cells = [cell for column in written.values() for cell in column.values()]
    cells += [part for data in file.effects.values() if isinstance(data, dict) for part in data.values()]
    return [cell for cell in cells if isinstance(cell, str | dict)]


def _varying(
    file: TableFile, name: str, section: CriterionSection, cells: Mapping[str, Any], case: Case
) -> dict[str, CellFor]:
    """By option: how to work out each cell that depends on the person."""
    unit, is_numeric = section.unit, not section.has_labels
    varying: dict[str, CellFor] = {
        option: partial(Case.own, cell=cell, unit=unit, takes_formulas=is_numeric)
        for option, cell in cells.items()
        if case.depends(cell, unit, is_numeric)
    }
    effects = Faults("").section(EffectsSection, file.effects.get(name))
    if effects and any(case.depends(each, "") for each in (effects.baseline, effects.linked_baseline)):
        column_for = cache(partial(_own_effects, effects, list(file.options)))
        for option in cells.keys() & effects.means.keys():
            varying[option] = partial(lambda option, case: column_for(case)[option], option)
    return {option: varying[option] for option in cells if option in varying}


def _own_effects(effects: EffectsSection, options: Sequence[str], case: Case) -> dict[str, CellAsRead]:
    baselines = {key: case.own(getattr(effects, key), "") for key in ("baseline", "linked_baseline")}
    return read_effects(effects.model_copy(update=baselines), options)


def _gathered(file: TableFile, case: Case, faults: Faults) -> dict[str, dict[str, Any]]:
    """Each criterion's cells by option, from effects and from rows that may be misspelt or incomplete."""
    leaves = leaves_of(file.criteria)
    branches = branch_leaves(file.criteria)
    written: dict[str, dict[str, Any]] = {name: {} for name in leaves}
    broken = set()
    for name, data in file.effects.items():
        with faults.at("effects", name):
            if name not in written:
                raise InputError(unknown("criterion", name, written))
            broken.add(name)
            if effects := faults.section(EffectsSection, data, "effects", name):
                options = list(file.options)
                written[name] |= (
                    _own_effects(effects, options, case)
                    if file.parameters
                    else read_effects(effects, options)
                )
                broken.remove(name)
    spellings = {name.strip().casefold(): name for name in written}
    for option, row in file.options.items():
        if not isinstance(row or {}, dict):
            faults.add(("options", option), f"expected 'criterion: level' entries, found {row!r:.60}")
            continue
        misspelt = False
        for key, value in (row or {}).items():
            name = key if key in written else spellings.get(str(key).strip().casefold(), key)
            if name in branches:
                faults.add(("options", option, key), f"is a branch; give levels to {listed(branches[name])}")
                misspelt = True
            elif name not in written:
                comma = value is None and str(key)[:1].isdigit()
                cause = (
                    "a comma splits this number; write it with none"
                    if comma
                    else unknown("criterion", key, written)
                )
                faults.add(("options", option, key), cause)
                misspelt = True
            elif option in written[name]:
                faults.add(("options", option, key), "is given twice")
            else:
                written[name][option] = value
        missing = [name for name, cells in written.items() if option not in cells and name not in broken]
        if file.missing:
            for name in missing:
                written[name][option] = None
        elif missing and not misspelt:
            faults.add(("options", option), f"has no level for {', '.join(map(repr, missing))}")
    return {
        name: {option: cells[option] for option in file.options if option in cells}
        for name, cells in written.items()
    }


def _noted_in(unsettled: list[Unsettled], *place: str | int) -> Objection:
    def note(cause: str) -> None:
        unsettled.append(Unsettled("Read a point as marking decimals", "", cause, place=place, cause=cause))

    return note


def _conditions(
    texts: list[str], key: str, criteria: Sequence[Criterion], faults: Faults, unsettled: list[Unsettled]
) -> list[Condition]:
    conditions = []
    for number, text in enumerate(texts):
        with faults.at(key, number):
            conditions.append(read_condition(text, criteria, if_ambiguous=_noted_in(unsettled, key, number)))
    return conditions


def _ruled_out(
    deal_breakers: list[Condition], options: list[str], columns: list[tuple[Criterion, list[Cell]]]
) -> dict[str, str]:
    """An uncertain cell is judged by its figure as entered. A missing one rules nothing out."""
    ruled_out = {}
    for rule in deal_breakers:
        used = {criterion: cells for criterion, cells in columns if criterion.name in rule.criteria}
        levels = {criterion.name: quoted_levels(criterion, cells) for criterion, cells in used.items()}
        for row in np.flatnonzero(rule.holds(levels)):
            if not any(isinstance(cells[row], Missing) for cells in used.values()):
                ruled_out[options[row]] = rule.text
    return ruled_out


def _categories(
    given: Mapping[str, Any],
    criteria: Sequence[Criterion],
    constant: Sequence[str],
    faults: Faults,
    unsettled: list[Unsettled],
) -> Categories:
    """Each category maps to where it starts: a value, or a profile of levels. The worst needs none."""
    names = [criterion.name for criterion in criteria]
    starts = {}
    for name, start in given.items():
        with faults.at("categories", name):
            if isinstance(start, dict):
                if strange := [key for key in start if key not in (*names, *constant)]:
                    raise InputError(unknown("criterion", strange[0], names))
                if missing := [key for key in names if key not in start]:
                    raise InputError(f"has no level for {missing[0]!r}")
                read = partial(read_level, if_ambiguous=_noted_in(unsettled, "categories", name))
                starts[name] = np.array([c.value(read(start[c.name], c)) for c in criteria])
            else:
                value = BELOW_ALL if start is None else read_number(start)
                if start is not None and not 0 <= value <= 1:
                    raise InputError(
                        f"starts at {value:g}, but values run from 0 (all worst) to 1 (all best)"
                    )
                starts[name] = np.full(len(criteria), value)
    ordered = [criterion.ordered for criterion in criteria]
    # Unordered labels and peaks say nothing of which start is higher, unless there is nothing else.
    order = sorted(starts, key=lambda name: starts[name] @ ordered or starts[name].sum())
    profiles = np.array([starts[name] for name in order]).reshape(len(order), len(criteria))
    rises = np.diff(profiles[:, ordered if any(ordered) else slice(None)], axis=0)
    if len(given) < 2:
        faults.add(("categories",), "expected at least two")
    elif len(order) == len(given) and profiles[0].max() > 0:
        faults.add(("categories",), f"no category holds what is below {order[0]!r}; add one that starts at 0")
    for name, rise in zip(order[1:], rises, strict=True):
        if rise.min() < -1e-12 or not rise.any():
            faults.add(
                ("categories", name), "must start above the category below it, and no lower on any criterion"
            )
    return Categories(
        tuple(order), profiles[1:], np.array([not isinstance(given[name], dict) for name in order[1:]])
    )
