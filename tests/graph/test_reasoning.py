"""Paths, separators, adjustment and equivalence, against networkx and brute force."""

import itertools
import random

import networkx as nx
import numpy as np

import bneditor
from bneditor import Reasoner
from bneditor.editing.nodes import mark_latent
from bneditor.graph.given import Given
from bneditor.graph.separation import connected
from bneditor.model.evidence import resolve
from tests.networks import (
    K,
    binary,
    is_open,
    joint,
    joint_with,
    layered,
    marginal,
    random_findings,
    random_model,
)


def questions(count, most_nodes=8):
    """Two sets, findings on other nodes, and networkx's graph and given set for those findings."""
    for seed in range(count):
        model, rng = random_model(seed, most_nodes), random.Random(seed)
        if len(model.names) < 3:
            continue
        ends = rng.sample(model.names, rng.choice([2, 2, 3]))
        findings = random_findings(model, rng, spared=ends)
        directed = nx.DiGraph(bneditor.to_networkx(model))
        directed.remove_edges_from(list(directed.in_edges(findings["do"])))
        given = {*findings["evidence"], *findings["do"]}
        for name, weights in findings["likelihood"].items():
            if np.count_nonzero(weights) == 1:
                given.add(name)
            else:
                directed.add_edge(name, f"child of {name}")
                given.add(f"child of {name}")
        yield model, ends[:1], ends[1:], findings, directed, given


def subsets(items):
    return [set(s) for size in range(len(items) + 1) for s in itertools.combinations(items, size)]


def minimal(sets):
    return sorted(sorted(each) for each in sets if not any(other < each for other in sets))


def test_paths_match_networkx_and_their_verdict_matches_bayes_ball():
    for model, x, y, findings, directed, given in questions(300):
        found = Reasoner(model, **findings).paths(x, y, most=10_000)
        expected = {
            (tuple(path), is_open(directed, path, given))
            for path in nx.all_simple_paths(directed.to_undirected(), x[0], y)
            if set(y).isdisjoint(path[:-1])
        }
        assert sorted((tuple(path.nodes), path.open) for path in found) == sorted(expected)
        assert found == sorted(found, key=lambda path: (not path.open, len(path.nodes)))

        network = model.network
        ball = connected(
            Given.of(network.dag, resolve(network, *findings.values())), [network.named(x[0]).id]
        )
        separated = set(network.names(ball)).isdisjoint(y)
        assert separated == nx.is_d_separator(directed, set(x), set(y), given)
        assert separated != any(
            path.open for path in Reasoner(model, **findings).paths(x, y, most=1)
        )


def test_billions_of_paths_are_not_listed_to_reach_a_verdict():
    model = layered()
    wall = dict.fromkeys([f"6.{index}" for index in range(5)], "true")
    blocked = Reasoner(model, wall).paths("0.0", "11.0")
    assert len(blocked) == 20 and not any(path.open for path in blocked)
    del wall["6.3"]
    through = Reasoner(model, wall).paths("0.0", "11.0")
    assert len(through) == 20 and all(path.open and "6.3" in path.nodes for path in through)


def test_a_separator_is_minimal_and_found_whenever_one_exists():
    for model, x, y, findings, directed, given in questions(250, most_nodes=7):
        latent = set(model.names[:1]) - given
        model = mark_latent(model, [model.network.named(name).id for name in latent], True)
        free = [name for name in model.names if name not in {*x, *y, *given, *latent}]
        working = [
            s for s in subsets(free) if nx.is_d_separator(directed, set(x), set(y), given | s)
        ]
        found = Reasoner(model, **findings).separator(x, y)
        assert sorted(found) in minimal(working) if found is not None else not working


def test_no_separator_is_not_the_empty_one():
    reasoner = Reasoner(binary(K))
    assert reasoner.separator("A", "B") == [] and reasoner.separator("A", "C") is None


def test_adjustment_sets_are_the_minimal_back_door_sets_and_give_the_effect():
    adjusted = 0
    for seed in range(150):
        model, rng = random_model(seed, most_nodes=7), random.Random(seed)
        directed = bneditor.to_networkx(model)
        pairs = [(a, b) for a in model.names for b in sorted(nx.descendants(directed, a))]
        for cause, effect in rng.sample(pairs, min(3, len(pairs))):
            latent = rng.choice(model.names)
            marked = mark_latent(model, [model.network.named(latent).id], True)
            back_doors = nx.restricted_view(directed, [], list(directed.out_edges(cause)))
            free = set(model.names) - nx.descendants(directed, cause) - {cause, latent}
            working = [
                s for s in subsets(sorted(free)) if nx.is_d_separator(back_doors, cause, effect, s)
            ]
            found = Reasoner(marked).adjustment_sets(cause, effect)
            assert sorted(map(sorted, found)) == minimal(working)
            for members in filter(None, found):
                table = marginal(model, joint(model), [*members, cause, effect])
                table = table.reshape(-1, *table.shape[-2:])
                formula = (table[:, 0] / table[:, 0].sum(axis=1, keepdims=True)).T @ table.sum(
                    axis=(1, 2)
                )
                truth = marginal(model, joint_with(model, {}, {cause: "s0"}), [effect])
                np.testing.assert_allclose(formula, truth)
                adjusted += 1
    assert adjusted > 30


def colliders(directed):
    return {(frozenset((a, b)), child) for a, child, b in nx.dag.v_structures(directed)}


def test_the_equivalence_class_is_every_orientation_with_the_same_v_structures():
    for seed in range(80):
        model = random_model(seed, most_nodes=6)
        directed = bneditor.to_networkx(model)
        orientations = itertools.product(*([(a, b), (b, a)] for a, b in directed.edges))
        expected = {
            frozenset(arrows)
            for arrows in orientations
            if nx.is_directed_acyclic_graph(other := nx.DiGraph(list(arrows)))
            and colliders(other) == colliders(directed)
        }
        reasoner = Reasoner(model)
        members = list(reasoner.equivalent_models(most=1000))
        assert len(members) == len(expected)
        assert {frozenset(bneditor.to_networkx(member).edges) for member in members} == expected
        for member in members[:6]:
            np.testing.assert_allclose(joint(member), joint(model), atol=1e-12)
        assert set(reasoner.reversible_arrows()) == set(directed.edges) - frozenset.intersection(
            *expected
        )
        assert {(frozenset((a, b)), c) for a, c, b in reasoner.v_structures()} == colliders(
            directed
        )


def test_relatives_moral_links_and_implied_independencies():
    for seed in range(80):
        model = random_model(seed)
        directed, reasoner = bneditor.to_networkx(model), Reasoner(model)
        for name in model.names:
            assert set(reasoner.ancestors(name)) == nx.ancestors(directed, name)
            assert set(reasoner.descendants(name)) == nx.descendants(directed, name)
        links = [*reasoner.moral_links(), *directed.edges]
        assert sorted(map(sorted, links)) == sorted(map(sorted, nx.moral_graph(directed).edges))
        claims = reasoner.independencies()
        assert all(
            nx.is_d_separator(directed, {node}, set(others), set(given))
            for node, others, given in claims
        )
        # Each missing arrow is claimed exactly once: nothing is left out, and nothing repeated.
        pairs = sorted(sorted((node, other)) for node, others, _ in claims for other in others)
        assert pairs == sorted(map(sorted, nx.non_edges(directed.to_undirected())))
