"""Random networks with every kind of node, and their answers by enumeration.

The oracle reads the plain specifications that the models are built from, never the models.
"""

import itertools
import math
import random
from functools import reduce

import numpy as np

from bneditor import Builder

FUNCTIONS = {
    "and": lambda values: float(all(values)),
    "or": lambda values: float(any(values)),
    "not": lambda values: float(not any(values)),
    "xor": lambda values: sum(values) % 2,
    "sum": sum,
    "count": sum,
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
}


def _row(rng, size):
    row = [rng.random() * (rng.random() > 0.15) for _ in range(size)]
    row[rng.randrange(size)] += 0.1
    return [value / sum(row) for value in row]


def _combinations(specs, parents):
    return list(itertools.product(*(specs[p]["states"] for p in parents if specs[p]["states"])))


def _discrete(rng, specs, parents, kind):
    states = [f"s{index}" for index in range(rng.choice([1, 2, 2, 2, 3, 4]))]
    rows = _combinations(specs, parents)
    if kind == "table":
        return {"states": states, "table": [_row(rng, len(states)) for _ in rows]}
    if kind == "chosen":
        return {"states": states, "deterministic": [rng.choice(states) for _ in rows]}
    if kind == "noisy":
        causes = {}
        for parent in parents:
            off = rng.choice(its := specs[parent]["states"])
            causes[parent] = {state: _row(rng, len(states)) for state in its if state != off}
        order = rng.sample(states, len(states))
        leak = rng.choice([None, _row(rng, len(states))])
        return {"states": states, "noisy": {"causes": causes, "leak": leak, "order": order}}
    function = rng.choice([*FUNCTIONS])
    values = [-1, 0, 0.5, 1, 2] if function in ("sum", "min", "max") else [0, 1]
    inputs = {parent: rng.choices(values, k=len(specs[parent]["states"])) for parent in parents}
    results = {FUNCTIONS[function](each) for each in itertools.product(*inputs.values())}
    results = [0, 1] if function in ("and", "or", "not", "xor") else list(results)
    rng.shuffle(results)
    gate = {"function": function, "inputs": inputs, "results": results}
    return {"states": [f"r{result}" for result in results], "deterministic": gate}


def random_specs(seed, discrete=4, continuous=4, kinds=("table", "noisy", "gate", "chosen")):
    """By name, parents first: the keyword arguments of `Builder.add`."""
    rng, specs = random.Random(seed), {}
    for index in range(rng.randint(min(discrete, 1), discrete)):
        parents = rng.sample([*specs], min(index, rng.randint(0, 3)))
        kind = rng.choice(kinds) if parents else "table"
        specs[f"D{index}"] = {"parents": parents, **_discrete(rng, specs, parents, kind)}
    for index in range(rng.randint(min(continuous, 1), continuous)):
        parents = rng.sample([*specs], min(len(specs), rng.randint(0, 3)))
        equations = [
            {
                "intercept": rng.uniform(-3, 3),
                "weights": {p: rng.uniform(-2, 2) for p in parents if not specs[p]["states"]},
                "sd": rng.uniform(0.3, 2),
            }
            for _ in _combinations(specs, parents)
        ]
        specs[f"X{index}"] = {"parents": parents, "states": [], "gaussian": equations}
    return specs


def build(specs, seed=0):
    builder, names = Builder(), random.Random(seed).sample([*specs], len(specs))
    for index, name in enumerate(names):
        builder.add(name, **specs[name], position=(260 * (index % 3), 190 * (index // 3)))
    return builder.build()


def random_findings(specs, rng):
    found = {"evidence": {}, "do": {}, "likelihood": {}}
    for name in rng.sample([*specs], rng.randint(0, min(4, len(specs)))):
        states = specs[name]["states"]
        kind = rng.choice(["evidence", "evidence", "do", *["likelihood"] * bool(states)])
        given = rng.choice(states) if states else round(rng.uniform(-4, 4), 2)
        found[kind][name] = [rng.random() + 0.1 for _ in states] if kind == "likelihood" else given
    return found


def row_of(specs, name, world):
    """P(node | parents), straight from the definition of its kind."""
    spec = specs[name]
    states, given = spec["states"], tuple(world[parent] for parent in spec["parents"])
    row = _combinations(specs, spec["parents"]).index(given)
    if "table" in spec:
        return spec["table"][row]
    if "noisy" in spec:
        noisy, found = spec["noisy"], dict.fromkeys(states, 0.0)
        acting = [noisy["causes"][p].get(world[p]) for p in spec["parents"]] + [noisy["leak"]]
        acting = [dict(zip(states, effect, strict=True)) for effect in acting if effect]
        for outcome in itertools.product(states, repeat=len(acting)):
            strongest = min(outcome, key=noisy["order"].index, default=noisy["order"][-1])
            found[strongest] += math.prod(e[s] for e, s in zip(acting, outcome, strict=True))
        return list(found.values())
    if isinstance(rule := spec["deterministic"], list):
        return [float(state == rule[row]) for state in states]
    values = [rule["inputs"][p][specs[p]["states"].index(world[p])] for p in spec["parents"]]
    return [float(result == FUNCTIONS[rule["function"]](values)) for result in rule["results"]]


def _normal(specs, names, world, evidence, do):
    """The density of the observations, and every node's mean and variance given them."""
    size = len(names)
    weights, intercepts, variances = np.zeros((size, size)), np.zeros(size), np.zeros(size)
    for index, name in enumerate(names):
        parents = specs[name]["parents"]
        given = tuple(world[p] for p in parents if p in world)
        equation = specs[name]["gaussian"][_combinations(specs, parents).index(given)]
        equation = {"intercept": do[name], "weights": {}, "sd": 0} if name in do else equation
        intercepts[index], variances[index] = equation["intercept"], equation["sd"] ** 2
        for parent, weight in equation["weights"].items():
            weights[index, names.index(parent)] = weight
    solved = np.linalg.inv(np.eye(size) - weights)
    mean, covariance = solved @ intercepts, solved @ np.diag(variances) @ solved.T
    seen = [index for index, name in enumerate(names) if name in evidence]
    gap, block = [evidence[names[i]] for i in seen] - mean[seen], covariance[np.ix_(seen, seen)]
    gain = covariance[:, seen] @ np.linalg.inv(block)
    density = math.exp(-gap @ np.linalg.solve(block, gap) / 2) / math.sqrt(
        np.linalg.det(2 * np.pi * block)
    )
    return density, mean + gain @ gap, np.diag(covariance - gain @ covariance[seen])


def worlds(specs, evidence=(), do=(), likelihood=()):
    """Each discrete assignment with its weight, and the continuous means and variances in it."""
    evidence, do, likelihood = dict(evidence), dict(do), dict(likelihood)
    discrete = [name for name in specs if specs[name]["states"]]
    continuous = [name for name in specs if name not in discrete]
    for states in itertools.product(*(specs[name]["states"] for name in discrete)):
        world, weight = dict(zip(discrete, states, strict=True)), 1.0
        for name, state in world.items():
            index = specs[name]["states"].index(state)
            weight *= {**evidence, **do}.get(name, state) == state
            weight *= likelihood[name][index] if name in likelihood else 1
            weight *= 1 if name in do or not weight else row_of(specs, name, world)[index]
        if weight:
            density, means, variances = _normal(specs, continuous, world, evidence, do)
            moments = dict(zip(continuous, zip(means, variances, strict=True), strict=True))
            yield world, weight * density, moments


def enumerate_answers(specs, **findings):
    """P(findings), and by name the posterior or the components; None if that is 0."""
    found = list(worlds(specs, **findings))
    if not (total := sum(weight for _, weight, _ in found)):
        return 0, None
    answers = {}
    for name, spec in specs.items():
        answers[name] = [
            sum(weight for world, weight, _ in found if world[name] == state) / total
            for state in spec["states"]
        ] or [(weight / total, *moments[name]) for _, weight, moments in found]
    return total, answers


def mean_and_variance(components):
    mean = sum(weight * middle for weight, middle, _ in components)
    return mean, reduce(lambda a, c: a + c[0] * (c[2] + (c[1] - mean) ** 2), components, 0)
