"""Families of networks with random tables."""

import itertools
import math

import numpy as np

from bneditor import Builder


def _built(parents, seed, states=(2,)):
    rng, builder = np.random.default_rng(seed), Builder()
    sizes = {node: int(rng.choice(states)) for node in parents}
    for node, above in parents.items():
        table = rng.dirichlet(np.ones(sizes[node]), math.prod(sizes[each] for each in above))
        names = [f"s{state}" for state in range(sizes[node])]
        builder.add(f"n{node}", names, [f"n{each}" for each in above], table)
    return builder.build()


def grid(side, seed=0):
    places = itertools.product(range(side), repeat=2)
    return _built(
        {
            x * side + y: [x * side + y - side] * (x > 0) + [x * side + y - 1] * (y > 0)
            for x, y in places
        },
        seed,
    )


def polytree(count, seed=0):
    rng, parents = np.random.default_rng(seed), {node: [] for node in range(count)}
    for node in range(1, count):
        other = int(rng.integers(node))
        upward = len(parents[other]) < 3 and rng.random() < 0.5
        parents[other if upward else node].append(node if upward else other)
    return _built(parents, seed, (2, 3, 4))


def layers(count, width, seed=0):
    nodes = range(count * width)
    return _built(
        {n: nodes[n // width * width - width :][:width] if n >= width else [] for n in nodes}, seed
    )


def naive_bayes(children, seed=0):
    return _built({node: [0] * (node > 0) for node in range(children + 1)}, seed, (2, 3))


def chain(count, seed=0):
    return _built({node: [node - 1] * (node > 0) for node in range(count)}, seed, (2, 3))


def sparse(count, seed=0):
    """Each node has up to two parents among the few before it."""
    rng = np.random.default_rng(seed)
    near = {node: range(max(0, node - 6), node) for node in range(count)}
    return _built({n: rng.permutation(each)[:2].tolist() for n, each in near.items()}, seed, (2, 3))


def plain(model):
    """The same network, with states that pyAgrum's readers take."""
    builder = Builder()
    for node in model.network:
        states = [f"s{at}" for at in range(len(node.states))]
        builder.add(node.name, states, model.parents(node.name), node.distribution.rows)
    return builder.build()
