"""Draft rows are saved, and follow their rows through edits."""

import itertools
import json
import random

import pytest

import bneditor
from bneditor.cli.main import main
from bneditor.editing import arrows, nodes, states
from bneditor.formats import files, native
from tests.networks import arrow, node_id

DRAFT = (0.3, 0.2, 0.9)
MILD_DRAFT, LEAK_DRAFT = (0.7, 0.7), (0.1, 0.1)


def build_model():
    """C has a draft for A = false, B = y, D = true; N for B = y and for its leak."""
    builder = bneditor.Builder().add("A", table=[[0.2, 0.8]]).add("B", ["none", "y", "z"])
    builder.add("D").add("E", ["p", "q", "r", "s"]).add("C", ["lo", "mid", "hi"], ["A", "B", "D"])
    builder.add("N", parents=["A", "B"], noisy={"causes": {"A": 0.4, "B": {"y": 0.2, "z": 0.6}}})
    model = builder.build()
    return model.with_drafts(
        {node_id(model, "C"): {8: DRAFT}, node_id(model, "N"): {1: MILD_DRAFT, 3: LEAK_DRAFT}}
    )


def get_table_drafts(model, name="C"):
    """Each draft by the names of its parents' states, with its values by the node's states."""
    parents = model.parents(name)
    conditions = list(itertools.product(*map(model.states, parents)))
    return {
        frozenset(zip(parents, conditions[index], strict=True)): dict(
            zip(model.states(name), values, strict=True)
        )
        for index, values in model.drafts.rows.get(node_id(model, name), {}).items()
    }


def test_drafts_survive_saving_pasting_and_converting(tmp_path):
    model = build_model()
    bneditor.save(model, tmp_path / "a.json")
    assert main(["convert", str(tmp_path / "a.json"), str(tmp_path / "b.json")]) == 0
    text = (tmp_path / "b.json").read_text()
    assert json.loads(text)["nodes"][4]["drafts"] == [{"row": 9, "values": [0.3, 0.2, 0.9]}]
    for reopened in (bneditor.load(tmp_path / "b.json"), files.read_pasted(text).model):
        assert reopened.drafts.rows == {4: {8: DRAFT}, 5: {1: MILD_DRAFT, 3: LEAK_DRAFT}}


def test_inference_ignores_drafts():
    model = native.read(native.write(build_model().with_drafts({0: {0: (0.9, 0.9)}})))
    assert bneditor.Engine(model).query()["A"] == pytest.approx([0.2, 0.8])


@pytest.mark.parametrize("suffix", files.WRITTEN)
def test_other_formats_note_that_they_lack_drafts(suffix):
    _, notes = files.encode(build_model(), f"a{suffix}")
    assert any("does not hold the draft rows of C and N" in note for note in notes)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"drafts": [{"row": 2, "values": [0.1, 0.1]}]}, "from 1 to 1"),
        ({"drafts": [{"row": 0, "values": [0.1, 0.1]}]}, "from 1 to 1"),
        ({"drafts": [{"row": 1, "values": [0.1]}]}, "Expected 2 values"),
        ({"drafts": [{"row": 1, "values": [0.1, float("nan")]}]}, "nan is not between"),
        ({"drafts": [{"row": 1, "values": [0.1, 0.1]}] * 2}, "given twice"),
        ({"drafts": [{"row": 1, "values": []}], "gaussian": {"sd": 1}}, "Only a table"),
    ],
)
def test_an_invalid_draft_is_refused_with_its_node(fields, cause):
    text = json.dumps({"format": "bneditor", "version": 2, "nodes": [{"name": "A", **fields}]})
    with pytest.raises(bneditor.Error, match=f'Node "A", draft of row .*{cause}'):
        native.read(text)


@pytest.mark.parametrize("seed", range(20))
def test_a_draft_follows_its_row_through_random_reordering(seed):
    rng, model = random.Random(seed), build_model()
    expected = {
        frozenset({("A", "false"), ("B", "y"), ("D", "true")}): {"lo": 0.3, "mid": 0.2, "hi": 0.9}
    }
    for _ in range(6):
        name = rng.choice("ABCD")
        indexes = rng.sample(range(len(model.states(name))), 2)
        model = states.move_state(model, node_id(model, name), *indexes)
        model = arrows.move_parent(model, node_id(model, "C"), *rng.sample(range(3), 2))
        model = states.add_state(model, node_id(model, rng.choice("ABD")))
        assert get_table_drafts(model) == expected
    assert native.read(native.write(model)).drafts == model.drafts


def test_a_draft_follows_new_parents_and_changed_states():
    model = build_model()
    model = arrows.add_arrow(model, arrow(model, "E", "C"))
    model = states.rename_state(model, node_id(model, "B"), 1, "mild")
    model = states.rename_state(model, node_id(model, "C"), 0, "low")
    model = states.remove_state(model, node_id(model, "C"), 1)
    model = states.add_state(model, node_id(model, "C"))
    model = states.remove_state(model, node_id(model, "E"), 1)
    condition = {("A", "false"), ("B", "mild"), ("D", "true")}
    assert get_table_drafts(model) == {
        frozenset({*condition, ("E", state)}): {"low": 0.3, "hi": 0.9, "state 3": 0}
        for state in "prs"
    }


def test_a_draft_goes_with_its_row():
    model = build_model()
    assert not get_table_drafts(states.remove_state(model, node_id(model, "B"), 1))
    assert not get_table_drafts(arrows.remove_arrows(model, [arrow(model, "D", "C")]))
    assert list(nodes.remove_nodes(model, [node_id(model, "C")]).drafts.rows) == [5]


def test_a_noisy_nodes_drafts_follow_their_cause_and_the_leak():
    model = build_model()
    noisy = node_id(model, "N")
    model = arrows.add_arrow(model, arrow(model, "D", "N"))
    model = arrows.move_parent(model, noisy, 1, 2)
    model = states.move_state(model, node_id(model, "B"), 1, 2)
    # The rows are now A = true, D = true, B = z, B = y and the leak.
    assert model.drafts.rows[noisy] == {3: MILD_DRAFT, 4: LEAK_DRAFT}
    assert native.read(native.write(model)).drafts == model.drafts


def test_learning_tables_keeps_drafts():
    model = build_model()
    learned = bneditor.learn_tables(model, bneditor.sample(model, 50)).model
    assert get_table_drafts(learned) == get_table_drafts(model) != {}
