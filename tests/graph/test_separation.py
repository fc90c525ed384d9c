import itertools
import random

import networkx as nx
import pytest

import bneditor
from bneditor import d_separated
from bneditor.graph.cycles import CycleGuard
from bneditor.graph.given import Given
from bneditor.graph.separation import separation
from tests.networks import graph, is_open, random_model


def digraph(dag):
    found = nx.DiGraph(list(dag.arrows()))
    found.add_nodes_from(dag.parents)
    return found


@pytest.mark.parametrize(
    ("arrows", "given", "separated"),
    [
        ("A>C>B", "", False),
        ("A>C>B", "C", True),
        ("C>A C>B", "", False),
        ("C>A C>B", "C", True),
        ("A>C B>C C>D>E A>G", "", True),
        ("A>C B>C C>D>E A>G", "G", True),
        ("A>C B>C C>D>E A>G", "C", False),
        ("A>C B>C C>D>E A>G", "D", False),
        ("A>C B>C C>D>E A>G", "E", False),
        ("U>A U>B A>C B>C", "", False),
        ("U>A U>B A>C B>C", "U", True),
        ("U>A U>B A>C B>C", "UC", False),
    ],
)
def test_chain_fork_and_collider(arrows, given, separated):
    assert d_separated(graph(arrows), "A", "B", list(given)) is separated


@pytest.mark.parametrize(
    ("question", "message"),
    [(("A", "C", ["A"]), "both asked about and given"), (("A", ["A", "C"], []), "both sides")],
)
def test_overlapping_sets_get_an_explanation(question, message):
    with pytest.raises(bneditor.Error, match=message):
        d_separated(graph("A>C B>C"), *question)


def test_sets_match_networkx_and_heavy_arrows_match_listed_paths():
    for seed in range(300):
        dag, rng = random_model(seed, most_nodes=9).network.dag, random.Random(seed)
        directed = digraph(dag)
        focus = rng.choice(dag.order)
        observed = {node for node in dag.order if rng.random() < 0.3}
        given = observed - {focus}
        others = set(dag.order) - observed - {focus}
        found = separation(Given(dag, frozenset(observed)), focus)
        assert found.separated == {
            n for n in others if nx.is_d_separator(directed, focus, n, given)
        }
        assert found.connected == others - found.separated
        assert found.open_arrows == {
            step if directed.has_edge(*step) else step[::-1]
            for path in nx.all_simple_paths(directed.to_undirected(), focus, others)
            if is_open(directed, path, given)
            for step in itertools.pairwise(path)
        }


def test_blanket_is_the_neighbourhood_in_the_moral_graph():
    for seed in range(60):
        model = random_model(seed)
        directed = bneditor.to_networkx(model)
        moral = nx.moral_graph(directed)
        for name in model.names:
            parents, children, coparents = bneditor.markov_blanket(model, name)
            assert sorted(parents + children + coparents) == sorted(moral[name])
            assert set(parents) == set(directed.pred[name])
            assert set(children) == set(directed.succ[name])


@pytest.mark.parametrize("anchor_is_tail", [True, False])
def test_cycle_guard_forbids_exactly_the_arrows_that_close_a_cycle(anchor_is_tail):
    for seed in range(60):
        dag = random_model(seed).network.dag
        without = next(dag.arrows(), None)
        for anchor, other in itertools.permutations(dag.order, 2):
            guard = CycleGuard(dag, anchor, anchor_is_tail=anchor_is_tail, without=without)
            directed = digraph(dag)
            directed.remove_edges_from([without] if without else [])
            new = (anchor, other) if anchor_is_tail else (other, anchor)
            directed.add_edge(*new)
            assert (other in guard.forbidden) != nx.is_directed_acyclic_graph(directed)
            if other in guard.forbidden:
                cycle = guard.cycle(other)
                assert tuple(cycle[:2]) == new and cycle[0] == cycle[-1]
                assert nx.is_path(directed, cycle)
