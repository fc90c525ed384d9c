import itertools
import random

import networkx as nx
import pytest

import bneditor
from bneditor.editing import arrows, nodes, states
from tests.networks import K, arrow, binary, graph, random_model


def test_order_of_nodes_parents_and_states_is_no_difference():
    for seed in range(40):
        first = second = random_model(seed)
        rng = random.Random(seed)
        for node in first.network:
            second = states.move_state(second, node.id, 0, rng.randrange(len(node.states)))
            if node.parents:
                second = arrows.move_parent(second, node.id, 0, len(node.parents) - 1)
        turned = nx.DiGraph()
        turned.add_nodes_from(
            reversed(list((directed := bneditor.to_networkx(second)).nodes(data=True)))
        )
        turned.add_edges_from(directed.edges)
        assert bneditor.compare(first, bneditor.from_networkx(turned)).identical


def test_a_table_with_its_parents_swapped_is_found_by_its_labels():
    found = bneditor.compare(binary(K), binary("B=.7; A=.2; C|B,A=.9,.6,.3,.1"))
    assert found.different_tables == [
        ("C", 2, {"A": "T", "B": "F"}, "T", 0.6, 0.3, "P(C = T | A = T, B = F)")
    ]
    assert found.equivalent and not found.identical and not found.same_joint
    assert bneditor.compare(binary(K), binary("B=.7; A=.2; C|B,A=.9,.3,.6,.1")).identical


def test_tolerance():
    first, second = binary("A=.3333333333"), binary("A=.333")
    assert not bneditor.compare(first, second).identical
    assert bneditor.compare(first, second, 0.001).identical


def test_nodes_arrows_and_states():
    second = states.add_state(graph("B>A B>C A>D C>F"), 0)
    found = bneditor.compare(graph("A>B B>C C>D E"), second)
    assert (found.nodes_only_in_first, found.nodes_only_in_second) == (["E"], ["F"])
    assert found.arrows_only_in_first == [("C", "D")]
    assert found.arrows_only_in_second == [("A", "D"), ("C", "F")]
    assert (found.reversed_arrows, [*found.different_states]) == ([("A", "B")], ["B"])
    assert found.tables_not_compared == ["A", "B", "C", "D"] and not found.equivalent


def test_spelling_is_forgiven_only_where_it_is_clear():
    first = graph("John_calls>ab AB")
    second = nodes.rename_node(graph("x>Ab AB"), 0, "john Calls")
    assert bneditor.compare(first, second).respelt == [("John_calls", "john Calls"), ("ab", "Ab")]
    assert bneditor.compare(graph("ab AB"), graph("Ab aB")).nodes_only_in_first == ["ab", "AB"]


def test_equivalence_is_having_the_same_d_separations():
    links, classes = ["AB", "BC", "CD", "BD"], []
    for ways in itertools.product([1, -1, 0], repeat=4):
        directed = nx.DiGraph(
            [tuple(link[::way]) for link, way in zip(links, ways, strict=True) if way]
        )
        directed.add_nodes_from("ABCD")
        if nx.is_directed_acyclic_graph(directed):
            implied = [
                nx.is_d_separator(directed, x, y, set(given))
                for x, y in itertools.combinations("ABCD", 2)
                for size in range(3)
                for given in itertools.combinations(sorted(set("ABCD") - {x, y}), size)
            ]
            classes.append((bneditor.from_networkx(directed), implied))
    for (first, ours), (second, theirs) in itertools.combinations(classes, 2):
        assert bneditor.compare(first, second).equivalent == (ours == theirs)


@pytest.mark.parametrize(("z_given_x", "same"), [(f"{24 / 31},{2 / 23}", True), (".8,.1", False)])
def test_a_fork_and_a_chain_with_one_joint(z_given_x, same):
    fork = binary("Z=.3; X|Z=.8,.1; Y|Z=.7,.2")
    found = bneditor.compare(fork, binary(f"X=.31; Z|X={z_given_x}; Y|Z=.7,.2"))
    assert (found.equivalent, found.same_joint, found.identical) == (True, same, False)
    wrong = [("Z", 2, {"X": "T"}, "T", pytest.approx(24 / 31), 0.8, "P(Z = T | X = T)")]
    assert found.turned_tables == ([] if same else wrong)
    collider = arrows.flip_arrow(
        arrows.flip_arrow(fork, arrow(fork, "Z", "X")), arrow(fork, "Z", "Y")
    )
    assert "v-structure X → Z ← Y" in bneditor.compare(fork, collider).reason
