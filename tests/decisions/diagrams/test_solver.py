"""The solver against expectimax on the decision tree."""

from itertools import product

import numpy as np
import pytest
from support import core

import weighup

UNKNOWNS = ["p", "q", "r"]


def random_diagram(seed):
    """The problem's content, and the same as plain tables for the expectimax below."""
    random, nodes, tables, states, seen = np.random.default_rng(seed), {}, {}, {}, []

    def some(names, most):
        return [str(name) for name in random.permutation(list(names))[: random.integers(most + 1)]]

    def rows(parents, make):
        return {cell: make() for cell in product(*(states[parent] for parent in parents))}

    def written(table):
        return table[()] if () in table else {", ".join(cell): row for cell, row in table.items()}

    for number in range(7):
        name, own = f"N{number}", ["x", "y", "z"][: random.integers(2, 4)]
        if number in (1, 3, 5) and random.random() < 0.8:
            observed = sorted({*some(states, 2), *seen[-1:]})
            seen += [*observed, name]
            ban = (str(random.choice(seen[:-1])), "x") if seen[:-1] and random.random() < 0.5 else None
            nodes[name] = {
                "decision": own,
                "observes": observed,
                "forbidden": {"y": f"{ban[0]} = x"} if ban else {},
            }
            tables[name] = ban
        else:
            parents, kinds = some(states, 3), [np.eye(len(own)), random.dirichlet(np.ones(len(own)), 5)]
            pool = np.vstack([*kinds, np.full(len(own), 1 / len(own))])
            tables[name] = rows(parents, lambda pool=pool: random.choice(pool).tolist())
            nodes[name] = {"states": own, "given": parents, "chance": written(tables[name])}
        states[name] = own
    utilities = {}
    for name in "ABC":
        parents = some(states, 2) or ["N6"]
        tables[name] = rows(parents, lambda: str(random.choice([*UNKNOWNS, "0", "-0.5", "0.8"])))
        tables[name][next(iter(tables[name]))] = UNKNOWNS["ABC".index(name)]
        utilities[name] = {"given": parents, "values": written(tables[name])}
    utilities["Total"] = {"is": "A * (B + 1) - 2 * C" if seed % 2 else "A + B + C"}
    content = {"nodes": nodes, "utilities": utilities, "elicit": dict.fromkeys(UNKNOWNS)}
    return (
        content | {"outcomes": {"best": "Best", "worst": "Worst"}},
        tables,
        states,
        list(dict.fromkeys(seen)),
    )


def expectimax(content, tables, states, seen, person, multiplied):
    nodes = content["nodes"]
    order = [*seen, *(name for name in nodes if name not in seen)]

    def below(world):
        """Values are weighted by the chance of the whole path, so averaging is just adding."""
        if len(world) == len(order):
            chance = np.prod(
                [
                    tables[name][tuple(world[p] for p in node["given"])][states[name].index(world[name])]
                    for name, node in nodes.items()
                    if "chance" in node
                ]
            )
            cells = (
                tables[name][tuple(world[p] for p in content["utilities"][name]["given"])] for name in "ABC"
            )
            a, b, c = (person[UNKNOWNS.index(cell)] if cell in UNKNOWNS else float(cell) for cell in cells)
            return chance * (a * (b + 1) - 2 * c if multiplied else a + b + c) * np.ones(person.shape[1])
        name = order[len(world)]
        if "chance" in nodes[name]:
            return np.sum([below(world | {name: state}) for state in states[name]], axis=0)
        banned = tables[name] and world[tables[name][0]] == "x"
        return np.max([below(world | {name: s}) for s in states[name] if not (banned and s == "y")], axis=0)

    return below({})


@pytest.mark.parametrize("seed", range(40))
def test_values_and_strategies_match_expectimax(seed):
    content, *plain = random_diagram(seed)
    try:
        diagram = core(weighup.from_dict(content)).decision
    except weighup.InputError as error:
        assert "none of these outcomes" in str(error)
        return
    people = np.random.default_rng(seed).random((3, 30))
    expected = expectimax(content, *plain, people, seed % 2)
    appraisal = diagram.appraise(people, np.full(30, 1 / 30))
    assert np.allclose(appraisal.optimum, expected, atol=1e-12)
    assert np.allclose(appraisal.values.max(axis=0), expected, atol=1e-12), "each sample's own best is listed"
    for plan, values in zip(appraisal.plans, appraisal.values, strict=True):
        # Playing the policies through the network must give the value that the solver claims.
        total = 0
        for term in diagram.terms:
            cells = [
                sum(c * np.prod([people[UNKNOWNS.index(n), 0] for n in m]) for m, c in p.items())
                for p in term.contents
            ]
            total += (
                diagram.network.chances(term.cells.scope, plan.policies) * np.array(cells)[term.cells.table]
            ).sum()
        assert total == pytest.approx(values[0], abs=1e-12)
        for policy in plan.policies:
            for cell in np.argwhere(diagram.network.chances(policy.scope, plan.policies) > 0):
                world = dict(zip(policy.scope, cell, strict=True))
                for rules in filter(None, [plan.rules.get(policy.scope[-1])]):
                    rule = next(r for r in rules if all(world[node] in among for node, among in r.tests))
                    assert cell[-1] in rule.options, "the rules say what the policy does"


def test_a_compromise_can_be_best_on_average_and_for_nobody():
    values = {"left": "p", "right": "1 - p", "middle": 0.6}
    content = {
        "nodes": {"D": {"decision": list(values)}},
        "utilities": {"U": {"given": "D", "values": values}},
    }
    diagram = core(
        weighup.from_dict(content | {"elicit": {"p": None}, "outcomes": {"best": "B", "worst": "W"}})
    ).decision
    appraisal = diagram.appraise(np.array([[0.0, 1.0]]), np.array([0.5, 0.5]))
    assert appraisal.name(appraisal.means.argmax()) == "D: middle"
    assert appraisal.optimum.tolist() == [1, 1]


def chain_of(stages, hidden):
    nodes = {"S0": {"chance": {"x": 0.3, "y": 0.7}}}
    for k in range(stages):
        nodes[f"O{k}"] = {"given": f"S{k}", "chance": {"x": {"x": 0.8, "y": 0.2}, "y": {"x": 0.3, "y": 0.7}}}
        nodes[f"D{k}"] = {"decision": ["stay", "go"], "observes": f"O{k}" if hidden else f"S{k}"}
        moves = {"go": {"x": 0.6, "y": 0.4}, "stay, x": {"x": 0.9, "y": 0.1}, "stay, y": "y"}
        nodes[f"S{k + 1}"] = {"given": [f"D{k}", f"S{k}"], "chance": moves}
    return {"nodes": nodes, "utilities": {"U": {"given": f"S{stages}", "values": {"x": 1, "y": 0}}}}


def test_irrelevant_history_is_dropped():
    assert weighup.solve(weighup.from_dict(chain_of(60, hidden=False))).value == pytest.approx(6 / 7)


def test_a_diagram_too_large_is_refused():
    with pytest.raises(weighup.InputError, match="too large to solve"):
        weighup.from_dict(chain_of(60, hidden=True))
