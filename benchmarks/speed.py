"""weighup against what a user would pick instead, as ratios from one run on one core.

python benchmarks/speed.py [SECTION ...]
"""

import os

os.environ.setdefault("OMP_NUM_THREADS", "1")

import statistics
import sys
import time
import warnings
from functools import partial

import numpy as np
import pairwise_gp
from common import random_levels, random_table, seconds, step_seconds, table
from scipy.linalg import null_space

import weighup

SAMPLES = 10_000
REGIONS = 5


def row(work, peer, theirs, ours, target):
    times = {"Theirs": f"{1000 * theirs:,.1f} ms", "Ours": f"{1000 * ours:,.1f} ms"}
    return {"Work": work, "Against": peer, **times, "Ratio": f"{theirs / ours:,.1f}x", "Target": f"{target}x"}


def time_for_independent_samples(draw, runs=100):
    """Seconds for 10,000 effective samples, judged by how much the mean varies from run to run."""
    draw(0)
    taken, means, variances = 0.0, [], []
    for seed in range(runs):
        start = time.perf_counter()
        found = draw(seed)
        taken += time.perf_counter() - start
        means.append(found.mean(axis=0))
        variances.append(found.var(axis=0))
    effective = 1 / np.mean(np.var(means, axis=0, ddof=1) / np.mean(variances, axis=0))
    return taken / runs * SAMPLES / min(effective, len(found))


def sampler():
    """For each size, the region on which our lead is least."""
    for criteria in (5, 6, 7, 8, 10, 20):
        times = [sampling_times(criteria, seed) for seed in range(REGIONS)]
        peer, ours = min(times, key=lambda pair: pair[0] / pair[1])
        yield row(f"10,000 effective samples, {criteria} criteria", "hopsy", peer, ours, 10)


def sampling_times(criteria, region_seed):
    """hopsy's and ours, on a region that two answers for each criterion would leave."""
    with warnings.catch_warnings(action="ignore"):
        import hopsy
    random = np.random.default_rng([criteria, region_seed])
    truth, rows = random.dirichlet(np.ones(criteria)), []
    for first, second in (random.permutation(criteria)[:2] for _ in range(2 * criteria)):
        stated = truth[first] / truth[second] * random.lognormal(0, 0.5)
        wall = np.eye(criteria)[first] - stated * np.eye(criteria)[second]
        rows.append(wall if wall @ truth < 0 else -wall)
    basis, walls = null_space(np.ones((1, criteria))), np.vstack([rows, -np.eye(criteria)])
    region = hopsy.round(hopsy.Problem(walls @ basis, -walls.mean(axis=1)))
    start = hopsy.compute_chebyshev_center(region).ravel()
    chain = hopsy.MarkovChain(region, hopsy.UniformCoordinateHitAndRunProposal, starting_point=start)

    def theirs(sweeps, seed):
        return hopsy.sample(chain, hopsy.RandomNumberGenerator(seed), 1000, sweeps * criteria)[1][0] @ basis.T

    def ours(seed):
        return weighup.sample_weights(rows, np.zeros(len(rows)), size=SAMPLES, seed=seed)

    peer = min(time_for_independent_samples(partial(theirs, sweeps)) for sweeps in (2, 5, 12))
    return peer, time_for_independent_samples(ours)


def step():
    def scoring(levels, weights):
        winners = np.eye(len(levels), dtype="f4")[(weights @ levels.T).argmax(axis=1)]
        logs, cuts = np.log(weights), np.linspace(-3, 3, 40, dtype="f4")
        for first, second in zip(*np.triu_indices(levels.shape[1], 1), strict=True):
            says_a = 0.05 + 0.9 / (1 + np.exp(4 * np.subtract.outer(cuts, logs[:, first] - logs[:, second])))
            counts = says_a @ winners
            counts = np.stack([counts, winners.sum(axis=0) - counts]) + 1e-6
            np.sum(counts * np.log(counts / counts.sum(axis=2, keepdims=True)), axis=(0, 2))

    for options, criteria, classic, target in (
        (12, 7, False, 1.5),
        (50, 12, False, 3),
        (8, 5, True, 2),
        (50, 12, True, 4),
    ):
        problem = weighup.from_dict(random_table(options, criteria) | {"classic": classic})
        weights = np.random.default_rng(0).dirichlet(np.ones(criteria), SAMPLES).astype("f4")
        levels = problem._core.decision.partial_values.astype("f4")
        peer = seconds(lambda levels=levels, weights=weights: scoring(levels, weights), 15)
        work = f"A whole {'classic ' * classic}step, {options} × {criteria}"
        yield row(work, "NumPy, scoring alone", peer, mean_step(problem), target)


def mean_step(problem):
    """Not the median, since only some steps renew the samples."""
    step_seconds(problem)
    return statistics.mean(t for seed in range(6) for t in step_seconds(problem, seed=seed))


def botorch():
    problem, random = weighup.from_dict(random_table(12, 7)), np.random.default_rng(0)
    places, times = problem._core.decision.partial_values, []
    for values in random.dirichlet(np.ones(7), 4) @ places.T:
        times += [taken for _, taken in pairwise_gp.steps(places, lambda a, b, v=values: v[a] > v[b])]
    yield row("A whole step, 12 × 7", "BoTorch", statistics.median(times), mean_step(problem), 3)


def staged_tests(stages):
    """A disease, a decision on each of several tests in turn, and a treatment. Six utilities are unknown."""
    random, nodes, seen = (
        np.random.default_rng(0),
        {"Disease": {"chance": {"no": 0.6, "mild": 0.3, "bad": 0.1}}},
        [],
    )
    utilities = {"Health": {"given": ["Disease", "Treat"], "values": "ask"}}
    for stage in range(stages):
        nodes[f"Do{stage}"] = {"decision": ["no", "yes"], "observes": seen}
        hits = {
            f"yes, {state}": {"plus": p, "minus": "rest"}
            for state, p in zip(nodes["Disease"]["chance"], sorted(random.random(3)), strict=True)
        }
        nodes[f"Test{stage}"] = {"given": [f"Do{stage}", "Disease"], "chance": {"no": "none", **hits}}
        utilities[f"Cost{stage}"] = {"given": f"Do{stage}", "values": {"no": 0, "yes": -0.01}}
        seen = [f"Do{stage}", f"Test{stage}"]
    nodes["Treat"] = {"decision": ["no", "yes"], "observes": seen}
    return {
        "nodes": nodes,
        "utilities": utilities,
        "outcomes": {"of": "Health", "best": "Well", "worst": "Dead"},
    }


def solver():
    import pyagrum
    import pyagrum.influence_diagram as influence

    for stages in (1, 5):
        content = staged_tests(stages)
        diagram, peer = weighup.from_dict(content)._core.decision, influence.InfluenceDiagram()
        nodes, people = diagram.network.nodes, np.random.default_rng(0).random((6, SAMPLES))
        for name, node in nodes.items():
            variable = pyagrum.LabelizedVariable(name, name, list(node.states))
            (peer.addDecisionNode if node.is_decision else peer.addChanceNode)(variable)
            for parent in node.parents:
                peer.addArc(parent, name)
            if not node.is_decision:
                peer.cpt(name).fillWith(
                    node.chances.over(tuple(reversed(peer.cpt(name).names))).ravel().tolist()
                )
        for name, node in content["utilities"].items():
            peer.addUtilityNode(pyagrum.LabelizedVariable(name, name, 1))
            for parent in np.atleast_1d(node["given"])[::-1]:
                peer.addArc(str(parent), name)
            if name != "Health":
                peer.utility(name).fillWith([0, -0.01])

        def theirs(person, peer=peer, diagram=diagram):
            peer.utility("Health").fillWith(person.tolist())
            inference = influence.ShaferShenoyLIMIDInference(peer)
            inference.addNoForgettingAssumption([node.name for node in diagram.network.decisions])
            inference.makeInference()
            return inference.MEU()["mean"]

        def ours(content=content, people=people):
            fresh = weighup.from_dict(content)._core.decision  # reading and compiling count too
            return fresh.program.solve(fresh.model.expanded(people))[0]

        assert np.allclose([theirs(person) for person in people.T[:5]], ours()[:5])
        taken = (
            seconds(lambda people=people, theirs=theirs: [theirs(person) for person in people.T[:20]], 3)
            * SAMPLES
            / 20
        )
        yield row(
            f"Solving {stages + 1} decisions for 10,000 people", "pyAgrum", taken, seconds(ours, 7), 200
        )


def smaa():
    counts = np.round(random_levels(8, 5, np.random.default_rng(0)))
    names = [f"c{j}" for j in range(5)]
    options = {
        f"o{i}": {name: f"{count:.0f}/100" for name, count in zip(names, line, strict=True)}
        for i, line in enumerate(counts)
    }
    content = {
        "criteria": {name: {"worst": 0, "best": 1} for name in names},
        "options": options,
        "classic": True,
    }
    random = np.random.default_rng(0)
    problems = [weighup.from_dict(content) for _ in range(20)]  # a problem that is used again keeps its work

    def cells(size):
        return random.beta(counts + 1, 101 - counts, (size, 8, 5))

    def plain_smaa():
        weights, drawn = random.dirichlet(np.ones(5), SAMPLES), cells(SAMPLES)
        order = np.argsort(-np.einsum("soc,sc->so", drawn, weights), axis=1)
        ranks = [np.bincount(column, minlength=8) for column in order.T]
        central = np.eye(8)[order[:, 0]].T @ weights / np.maximum(ranks[0], 1)[:, None]
        return ((drawn @ central.T).argmax(axis=1) == np.arange(8)).mean(axis=0)

    def plain_rule():
        drawn, entropies = cells(4000).astype("f4").reshape(-1, 5), []
        for weights in np.split(random.dirichlet(np.ones(5), SAMPLES).astype("f4"), 200):
            winners = (weights @ drawn.T).reshape(len(weights), -1, 8).argmax(axis=2)
            shares = (
                np.bincount(
                    (winners + 8 * np.arange(len(weights))[:, None]).ravel(), minlength=8 * len(weights)
                ).reshape(-1, 8)
                / 4000
            )
            entropies.append(-(shares * np.log2(shares + 1e-12)).sum(axis=1))
        return np.min(entropies)

    def rule():
        return weighup.Interview(problems.pop(), method="valkenhoef", stopping="absolute").result().details

    rule()
    ours = seconds(lambda: weighup.analyze(problems.pop()).to_dict(), 15)
    yield row("SMAA with confidence factors, 8 × 5", "NumPy", seconds(plain_smaa, 15), ours, 3)
    yield row("The absolute rule over 10,000 weights", "NumPy", seconds(plain_rule, 3), seconds(rule, 3), 3)


SECTIONS = {section.__name__: section for section in (sampler, step, botorch, solver, smaa)}

if __name__ == "__main__":
    print(table(line for name in sys.argv[1:] or SECTIONS for line in SECTIONS[name]()))
