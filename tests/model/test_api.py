import networkx as nx
import numpy as np
import pytest

import bneditor
from tests.networks import K, binary, graph, random_model


def test_networkx_round_trip():
    for seed in range(20):
        model = random_model(seed)
        assert bneditor.from_networkx(bneditor.to_networkx(model)) == model


def test_a_bare_digraph_gives_tables_that_are_not_set():
    model = bneditor.from_networkx(nx.DiGraph([(1, 2), (3, 2)]))
    assert model.parents("2") == ["1", "3"]
    assert model.network.named("2").distribution.unset.all()


def test_a_graph_that_leaves_the_parent_order_open_is_refused():
    directed = bneditor.to_networkx(binary(K))
    del directed.nodes["C"]["parents"]
    with pytest.raises(bneditor.Error, match="order"):
        bneditor.from_networkx(directed)


def test_connected_nodes_and_parameters():
    assert bneditor.d_connected_nodes(graph("A>C B>C C>D"), "A", ["C"]) == ["B"]
    assert graph("B>A E>A A>J A>M").network.parameter_count == 10


def test_the_builder_copies_the_arrays_it_is_given():
    table = np.array([[0.2, 0.8]])
    model = bneditor.Builder().add("A", table=table).build()
    table[0] = [0.9, 0.1]
    assert bneditor.Engine(model).query()["A"].tolist() == [0.2, 0.8]


@pytest.mark.parametrize(
    "arguments",
    [{"table": [0.5, 0.5]}, {"table": [["a", "b"]]}, {"states": "TF"}, {"states": [True, False]}],
)
def test_misuse_of_the_builder_is_an_error_of_ours(arguments):
    with pytest.raises(bneditor.Error, match='"A"'):
        bneditor.Builder().add("A", **arguments).build()


def test_a_noisy_order_may_give_numbered_states_as_numbers():
    model = bneditor.Builder().add("A", ["0", "1"], noisy={"order": [1, 0], "leak": 0.25}).build()
    assert bneditor.Engine(model).query()["A"].tolist() == [0.75, 0.25]


def test_a_function_cannot_have_counts():
    with pytest.raises(bneditor.ModelError, match="only a table"):
        bneditor.Builder().add("A", deterministic="or", counts=[[1, 2]]).build()
