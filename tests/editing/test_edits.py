import random

import numpy as np
import pytest

import bneditor
from bneditor.editing import arrows, copying, findings, nodes, states, tables
from bneditor.formats import native
from bneditor.model.evidence import Observation
from tests.networks import K, arrow, binary, graph, joint, node_id, random_model, rows

SEEDS = range(60)


def observe(model, states):
    return findings.enter(model, {node: Observation(state) for node, state in states.items()})


def models_with_an_arrow(zeros=0.0):
    for seed in SEEDS:
        model = random_model(seed, most_nodes=7, zeros=zeros)
        if found := list(model.network.dag.arrows()):
            yield model, random.Random(seed).choice(found)


def family_joint(full, model, family):
    """The joint of these nodes, summed out of the full one."""
    order = list(model.network.nodes)
    return np.einsum(full, range(full.ndim), [order.index(node) for node in family])


def test_deleting_a_node_averages_it_out():
    model = binary(K)
    edited = nodes.remove_nodes(observe(model, {0: 0}), [node_id(model, "A")])
    assert rows(edited, "C")[:, 0] == pytest.approx([0.42, 0.2])
    assert bneditor.Engine(edited).query()["C"][0] == pytest.approx(0.354)
    assert edited.evidence == {} and len(edited.diagram.positions) == 2


@pytest.mark.parametrize("zeros", [0, 0.5])
def test_removing_a_parent_keeps_the_joint_of_the_rest_of_the_family(zeros):
    for model, (parent, child) in models_with_an_arrow(zeros):
        node = arrows.remove_arrows(model, [(parent, child)]).network[child]
        expected = family_joint(joint(model), model, (*node.parents, child))
        found = node.distribution.probabilities * expected.sum(axis=-1, keepdims=True)
        np.testing.assert_allclose(found, expected, atol=1e-12)
        np.testing.assert_allclose(node.distribution.rows.sum(axis=1), 1)


def test_adding_a_parent_copies_the_table_and_removing_it_restores_every_digit():
    model = bneditor.Builder().add("A", ["x", "y", "z"], table=[[0.1, 0.3, 0.6]]).add("B")
    model = model.add("C", parents=["B"], table=[[0.123, 0.877], None]).build()
    edited = arrows.add_arrow(model, arrow(model, "A", "C"))
    assert rows(edited, "C")[:, 0].tolist() == [0.123] * 3 + [0.5] * 3
    assert edited.network.named("C").distribution.unset_rows.tolist() == [False] * 3 + [True] * 3
    assert arrows.remove_arrows(edited, [arrow(model, "A", "C")]) == model


@pytest.mark.parametrize("zeros", [0, 0.5])
def test_reversing_an_arrow_keeps_the_joint(zeros):
    reversed_count = 0
    for model, (parent, child) in models_with_an_arrow(zeros):
        try:
            edited = arrows.reverse_arrow(model, (parent, child))
        except bneditor.CycleError:
            continue
        reversed_count += 1
        assert edited.network.dag.has_arrow((child, parent))
        np.testing.assert_allclose(joint(edited), joint(model), atol=1e-12)
    assert reversed_count > 25


def test_a_plain_flip_adds_no_arrow():
    model = binary(K)
    flipped = arrows.flip_arrow(model, arrow(model, "A", "C"))
    assert (flipped.parents("A"), flipped.parents("C")) == (["C"], ["B"])


@pytest.mark.parametrize("edit", [arrows.reverse_arrow, arrows.flip_arrow])
def test_turning_an_arrow_cannot_close_a_cycle(edit):
    model = graph("A>B>C A>C")
    with pytest.raises(bneditor.CycleError, match="C → A → B → C"):
        edit(model, arrow(model, "A", "C"))


def test_reordering_parents_and_states_and_adding_a_state_keep_the_joint():
    for model, (parent, child) in models_with_an_arrow():
        before, axis = joint(model), list(model.network.nodes).index(parent)
        last = len(model.network[child].parents) - 1
        np.testing.assert_allclose(joint(arrows.move_parent(model, child, last, 0)), before)

        count = len(model.network[parent].states)
        observed = observe(model, {parent: 0})
        moved = states.move_state(observed, parent, 0, count - 1)
        np.testing.assert_allclose(joint(moved), np.roll(before, -1, axis))
        assert moved.findings == observed.findings

        grown = joint(states.add_state(model, parent))
        np.testing.assert_allclose(grown.take(range(count), axis), before)


def test_a_table_not_yet_set_stays_uniform_when_a_state_is_added():
    edited = states.add_state(graph("A>B"), 0)
    assert rows(edited, "A").tolist() == [[1 / 3] * 3]
    assert all(node.distribution.unset.all() for node in edited.network)


def test_removing_a_state_rescales_rows_and_retracts_its_finding():
    builder = bneditor.Builder().add("P").add("Q")
    builder.add("A", ["x", "y", "z"], ["P"], [[0.2, 0.5, 0.3], [0, 1, 0]])
    builder.add("B", parents=["P", "A", "Q"], table=[[i / 20, 1 - i / 20] for i in range(12)])
    model = builder.build()
    edited = states.remove_state(observe(model, {2: 1}), 2, 1)
    np.testing.assert_allclose(rows(edited, "A"), [[0.4, 0.6], [0.5, 0.5]])
    assert edited.network.named("A").distribution.unset_rows.tolist() == [False, True]
    assert rows(edited, "B")[:, 0] * 20 == pytest.approx([0, 1, 4, 5, 6, 7, 10, 11])
    assert edited.findings == {}
    assert states.remove_state(observe(model, {2: 2}), 2, 1).findings == {"A": "z"}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: nodes.rename_node(model, 0, "B"), "share the name"),
        (lambda model: nodes.rename_node(model, 0, " "), "cannot be empty"),
        (lambda model: states.rename_state(model, 0, 0, "F"), "two states"),
        (lambda model: states.remove_state(states.remove_state(model, 0, 0), 0, 0), "one state"),
        (lambda model: arrows.add_arrow(model, (0, 2)), "already an arrow A → C"),
        (lambda model: arrows.add_arrow(model, (0, 0)), "A → A"),
    ],
)
def test_edits_that_break_a_rule_are_refused(edit, message):
    with pytest.raises(bneditor.Error, match=message):
        edit(binary(K))


def test_parent_order_survives_drawing_saving_and_renaming():
    model = graph("A B C")
    for parent in "BA":
        model = arrows.add_arrow(model, arrow(model, parent, "C"))
    by_b_then_a = {row: (p, 1 - p) for row, p in enumerate([0.9, 0.3, 0.6, 0.1])}
    model = native.read(native.write(tables.enter_rows(model, 2, by_b_then_a)[0]))
    engine = bneditor.Engine(nodes.rename_node(model, 0, "Z"))
    assert engine.query({"Z": "true", "B": "false"})["C"][0] == pytest.approx(0.6)


def test_rows_that_are_not_distributions_never_reach_the_model():
    model = binary(K)
    bad = {0: (1.2, -0.2), 1: (float("nan"), 1), 2: (0, 0), 3: (0.33, 0.33)}
    edited, drafts = tables.enter_rows(model, 2, bad)
    assert edited is model and drafts.keys() == bad.keys()


def test_copies_average_out_parents_left_behind_and_duplicates_keep_them():
    model = binary(K)
    pasted = copying.insert(model, copying.extract(model, {1, 2}, ()), (10, 20))
    assert pasted.names == ["A", "B", "C", "B 2", "C 2"] and pasted.parents("C 2") == ["B 2"]
    assert rows(pasted, "C 2")[:, 0] == pytest.approx([0.42, 0.2])
    assert pasted.diagram.positions[3] == (270, 20)
    doubled = copying.duplicate(model, {1, 2}, (), (10, 20))
    assert doubled.parents("C 2") == ["A", "B 2"]
    assert rows(doubled, "C 2")[:, 0].tolist() == [0.9, 0.6, 0.3, 0.1]
