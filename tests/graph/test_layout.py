import itertools
import random

import pytest

from bneditor.graph.layout import layout, missing
from tests.networks import graph, random_model


def assert_apart(positions, sizes):
    for a, b in itertools.combinations(positions, 2):
        assert any(
            abs(positions[a][axis] - positions[b][axis]) >= (sizes[a][axis] + sizes[b][axis]) / 2
            for axis in (0, 1)
        )


@pytest.mark.parametrize("most_segments", [0, 5000])
def test_parents_go_above_children_and_nothing_overlaps(monkeypatch, most_segments):
    monkeypatch.setattr("bneditor.graph.layout._MOST_SEGMENTS", most_segments)
    for seed in range(40):
        dag, rng = random_model(seed, most_nodes=60).network.dag, random.Random(seed)
        sizes = {node: (rng.uniform(60, 300), rng.uniform(50, 260)) for node in dag.order}
        positions = layout(dag, sizes)
        assert positions.keys() == sizes.keys()
        assert all(positions[parent][1] < positions[child][1] for parent, child in dag.arrows())
        assert_apart(positions, sizes)


def test_nodes_without_a_position_keep_clear_of_those_with_one():
    dag = graph("A>B>C D").network.dag
    sizes = dict.fromkeys(dag.order, (180, 90))
    positions = missing(dag, sizes, {1: (35.0, 40.0)})
    assert positions.keys() == {0, 2, 3}
    assert_apart(positions | {1: (35, 40)}, sizes)
