"""Small networks for tests, and answers by brute force that share no code with the engine."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

from bneditor import Builder
from bneditor.formats import files
from tests.shared import SHARED

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="no shared folder beside the project")


def binary(text):
    """From "A=.2; C|A,B=.9,.6,.3,.1": P(T) for each row, with states T and F."""
    builder = Builder()
    for index, part in enumerate(text.split(";")):
        head, numbers = part.strip().split("=")
        name, _, parents = head.partition("|")
        rows = [[float(p), 1 - float(p)] for p in numbers.split(",")]
        parents = parents.split(",") if parents else []
        builder.add(name, ["T", "F"], parents, rows, position=(260 * index, 170 * len(parents)))
    return builder.build()


K = "A=.2; B=.7; C|A,B=.9,.6,.3,.1"


def graph(text):
    """From "A>B B>C D": arrows and lone nodes."""
    parents = {}
    for word in text.split():
        names = word.split(">")
        for name in names:
            parents.setdefault(name, [])
        for parent, child in itertools.pairwise(names):
            parents[child].append(parent)
    builder = Builder()
    for name, its in parents.items():
        builder.add(name, parents=its)
    return builder.build()


def layered(layers=12, width=5):
    """Each layer fully joined to the next, so that the paths are past counting."""
    builder, rng = Builder(), np.random.default_rng(0)
    for layer, index in itertools.product(range(layers), range(width)):
        parents = [f"{layer - 1}.{other}" for other in range(width * bool(layer))]
        table = rng.dirichlet([0.3, 0.3], 2 ** len(parents))
        builder.add(
            f"{layer}.{index}", parents=parents, table=table, position=(260 * index, 170 * layer)
        )
    return builder.build()


def random_model(seed, most_nodes=8, zeros=0.0, most_states=4):
    """Unequal state counts, parents in any order, and nodes not listed parents first."""
    rng = random.Random(seed)
    count = rng.randint(1, most_nodes)
    sizes = [rng.choice([1, 2, 2, 3, 3, most_states]) for _ in range(count)]
    builder = Builder()
    for node in rng.sample(range(count), count):
        parents = rng.sample(range(node), min(node, rng.randint(0, 3)))
        rows = []
        for _ in itertools.product(*(range(sizes[parent]) for parent in parents)):
            row = [0 if rng.random() < zeros else rng.random() for _ in range(sizes[node])]
            row[rng.randrange(len(row))] += 0.1
            rows.append([value / sum(row) for value in row])
        builder.add(
            f"N{node}",
            [f"s{state}" for state in range(sizes[node])],
            [f"N{parent}" for parent in parents],
            rows,
            position=(rng.randrange(0, 900, 10), rng.randrange(0, 600, 10)),
        )
    return builder.build()


def random_evidence(model, rng, most=4):
    names = rng.sample(model.names, rng.randint(0, min(most, len(model.names))))
    return {name: rng.choice(model.states(name)) for name in names}


def joint(model, do=()):
    """The full joint, with one axis for each node in the model's order.

    The tables of the nodes in `do` are left out.
    """
    axis = {node.id: index for index, node in enumerate(model.network)}
    full = np.ones([len(node.states) for node in model.network])
    grid = np.indices(full.shape, sparse=True)
    for node in model.network:
        family = tuple(grid[axis[each]] for each in (*node.parents, node.id))
        if node.name not in do:
            full = full * node.table().probabilities[family]
    return full


def random_findings(model, rng, spared=()):
    """Observations, interventions and likelihoods, as keyword arguments."""
    found = {"evidence": {}, "do": {}, "likelihood": {}}
    for name, state in random_evidence(model, rng).items():
        kind = rng.choice(["evidence", *found])
        weights = [
            rng.choice([0, 1, 7 * rng.random()]) if each != state else 1
            for each in model.states(name)
        ]
        if name not in spared:
            found[kind][name] = weights if kind == "likelihood" else state
    return found


def joint_with(model, evidence, do=(), likelihood=()):
    """P(all nodes, findings), not normalised."""
    full = joint(model, do)
    hard = {**evidence, **dict(do)}
    weights = {name: [each == state for each in model.states(name)] for name, state in hard.items()}
    for name, values in (weights | dict(likelihood)).items():
        cases = np.moveaxis(full, model.names.index(name), -1)
        cases *= values
    return full


def marginal(model, full, names):
    found = np.einsum(full, range(full.ndim), [model.names.index(name) for name in names])
    return found / found.sum()


def brute_force(model, evidence, do=(), likelihood=()):
    """P(evidence), and every posterior unless that is 0."""
    full = joint_with(model, evidence, do, likelihood)
    total = full.sum()
    if total == 0:
        return 0, None
    return total, {
        name: np.moveaxis(full, axis, 0).reshape(full.shape[axis], -1).sum(axis=1) / total
        for axis, name in enumerate(model.names)
    }


def is_open(directed, path, given):
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        if directed.has_edge(before, node) and directed.has_edge(after, node):
            if given.isdisjoint(nx.descendants(directed, node) | {node}):
                return False
        elif node in given:
            return False
    return True


def node_id(model, name):
    return model.network.named(name).id


def arrow(model, parent, child):
    return node_id(model, parent), node_id(model, child)


def rows(model, name):
    return model.network.named(name).distribution.rows


def read_model(data):
    return files.read(data).model
