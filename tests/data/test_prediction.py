"""A score describes the model that the user has, and validation repeats how it was learned."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine, Error
from bneditor.cli.main import main
from bneditor.editing.arrows import add_arrow, remove_arrows
from bneditor.editing.nodes import remove_nodes, rename_node
from bneditor.editing.states import move_state, rename_state
from bneditor.editing.tables import enter_rows
from bneditor.formats import native
from tests.cases import cells, rows_of, with_gaps
from tests.hybrids import build, random_specs
from tests.networks import arrow, binary, node_id

TRUTH = binary("C=.4; A|C=.9,.2; B|C,A=.7,.6,.3,.2; D|B=.8,.1")
TRAINING = bneditor.sample(TRUTH, 300, 1)
HOLDOUT = bneditor.sample(TRUTH, 300, 2)
SEARCHED = bneditor.learn_graph(TRAINING, method="hill-climbing", pseudocount=0.5).model


def reload(model):
    return native.read(native.write(model))


def make_noise(row_count, column_count):
    rng = np.random.default_rng(0)
    columns = {f"X{index}": rng.choice([*"ab"], row_count) for index in range(column_count)}
    return bneditor.read_data(columns)


def query_each_row(model, data, target):
    engine = Engine(model)
    evidence = ({k: v for k, v in row.items() if k != target} for row in rows_of(data))
    return np.array([engine.query(row)[target] for row in evidence])


@pytest.mark.parametrize("model", [TRUTH, SEARCHED, replace(SEARCHED, training=None)])
def test_new_cases_are_scored_with_the_models_tables(model):
    prediction = bneditor.predict(model, HOLDOUT, "C")
    expected = query_each_row(model, HOLDOUT, "C")
    assert prediction.posteriors == pytest.approx(expected)
    assert prediction.accuracy == (expected.argmax(1) == HOLDOUT.column("C").values).mean()
    assert (prediction.folds, prediction.relearned) == (0, "nothing")


@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
@pytest.mark.parametrize("labels", [{}, {"C": [None] * 300}])
@pytest.mark.parametrize("data", [TRAINING, HOLDOUT])
def test_unlabelled_cases_are_predicted(data, labels):
    columns = {name: values for name, values in cells(data).items() if name != "C"} | labels
    prediction = bneditor.predict(SEARCHED, columns, "C")
    assert prediction.posteriors == pytest.approx(query_each_row(SEARCHED, data, "C"))
    assert (prediction.cases, prediction.folds) == (0, 0)


def test_a_graph_learned_from_noise_scores_about_the_baseline(tmp_path, capsys):
    data, model_path = make_noise(50, 200), tmp_path / "noise.json"
    bneditor.save_data(data, tmp_path / "noise.csv")
    bneditor.save_data(data.taking(np.arange(50)[::-1]), tmp_path / "reversed.csv")
    main(["learn", str(tmp_path / "noise.csv"), str(model_path), "--method", "hill-climbing"])
    capsys.readouterr()
    main(
        ["predict", str(model_path), str(tmp_path / "reversed.csv"), "X0", "--folds", "5", "--json"]
    )
    report = json.loads(capsys.readouterr().out)
    assert report["relearned"] == "graph and tables"
    assert report["accuracy"] == pytest.approx(report["baseline"], abs=0.18)
    assert bneditor.predict(bneditor.load(model_path), data, "X0", folds=0).accuracy > 0.84


@pytest.mark.parametrize(
    "options",
    [
        {"method": "tan", "target": "C", "pseudocount": 2},
        {"method": "pc", "level": 0.3, "pseudocount": 1},
        {"method": "hill-climbing", "score": "bdeu", "prior_cases": 9, "pseudocount": 0.5},
        {
            "method": "hill-climbing",
            "required": [("D", "C")],
            "forbidden": [("C", "A"), ("A", "C")],
            "pseudocount": 1,
        },
    ],
)
def test_validation_matches_learning_again_without_each_case(options):
    data = TRAINING.taking(slice(24))
    model = reload(bneditor.learn_graph(data, **options).model)
    posteriors = bneditor.predict(model, data, "C", folds=24).posteriors
    for index in range(24):
        is_held_out = np.arange(24) == index
        # The drawn edges decide among equivalent graphs, which a pseudocount tells apart.
        fold_model = bneditor.learn_graph(
            data.taking(~is_held_out), clear_tables(model), **options
        ).model
        expected = query_each_row(fold_model, data.taking(is_held_out), "C")[0]
        assert posteriors[index] == pytest.approx(expected)


def clear_tables(model):
    builder = Builder()
    for name in model.names:
        builder.add(name, model.states(name), model.parents(name))
    return builder.build()


@pytest.mark.parametrize("seed", range(12))
def test_training_data_are_recognised_in_any_order_and_other_data_are_not(seed):
    truth = build(random_specs(seed, kinds=("table", "noisy")))
    data, other = (with_gaps(bneditor.sample(truth, 40, s), 0.03 * (seed % 2)) for s in (1, 2))
    model = reload(bneditor.learn_tables(truth, data, 1).model)
    shuffled = data.taking(np.random.default_rng(seed).permutation(40))
    shuffled = replace(shuffled, columns=shuffled.columns[::-1])
    notes = [
        bneditor.predict(model, d, truth.names[0], folds=0).notes[0] for d in (shuffled, other)
    ]
    assert ["learned from these cases" in note for note in notes] == [True, False]


def test_counted_and_relabelled_data():
    counts = bneditor.contingency(TRAINING, *"CABD")
    indexes = np.indices(counts.shape).reshape(4, -1)
    columns = {name: np.array([*"TF"])[row] for name, row in zip("CABD", indexes, strict=True)}
    counted = bneditor.read_data(columns | {"People": counts.ravel()}, count="People")
    assert bneditor.predict(SEARCHED, counted, "C").folds == 10
    permuted = cells(TRAINING) | {"C": cells(TRAINING)["C"][::-1]}
    assert bneditor.predict(SEARCHED, permuted, "C").folds == 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: rename_node(model, node_id(model, "A"), "Renamed"),
        lambda model: rename_state(model, node_id(model, "A"), 0, "renamed"),
        lambda model: move_state(model, node_id(model, "C"), 0, 1),
        lambda model: remove_nodes(model, [node_id(model, "B")]),
        lambda model: bneditor.learn_tables(model, model.data, 3).model,
    ],
)
def test_an_edited_model_still_recognises_its_training_data(edit):
    edited = edit(replace(SEARCHED, data=TRAINING))
    for model in (edited, reload(replace(edited, data=None))):
        assert bneditor.predict(model, edited.data, "C").relearned == "graph and tables"


def test_a_deleted_node_leaves_no_trace_in_the_record():
    assert b'"D"' not in native.write(remove_nodes(SEARCHED, [node_id(SEARCHED, "D")]))


def test_edges_that_the_user_removed_stay_out_of_each_fold():
    edges = [edge for edge in SEARCHED.network.dag.arrows() if node_id(SEARCHED, "C") in edge]
    model = remove_arrows(SEARCHED, edges)
    model = remove_nodes(model, [node_id(model, "B"), node_id(model, "D")])
    prediction = bneditor.predict(reload(model), TRAINING, "C")
    assert prediction.accuracy == prediction.baseline
    assert bneditor.predict(SEARCHED, TRAINING, "C").accuracy > 0.8


def test_an_edge_that_the_user_added_is_in_each_fold():
    options = {"method": "hill-climbing", "forbidden": [("C", "A"), ("A", "C")]}
    data = bneditor.read_data(TRAINING, leave_out=["B", "D"])
    model = bneditor.learn_graph(data, **options).model
    model = add_arrow(model, arrow(model, "A", "C"))
    model = bneditor.learn_tables(model, data).model
    agreement = (data.column("A").values == data.column("C").values).mean()
    assert bneditor.predict(model, data, "C").accuracy == agreement


@pytest.mark.parametrize("search", [False, True])
def test_typed_numbers_are_in_each_fold(search):
    data = bneditor.read_data(TRAINING, leave_out=["B", "D"])
    if search:
        model = bneditor.learn_graph(data, method="hill-climbing", required=[("A", "C")]).model
    else:
        model = bneditor.learn_tables(binary("A=.5; C|A=.5,.5"), data).model
    inverted = enter_rows(model, node_id(model, "C"), {0: (0.1, 0.9), 1: (0.8, 0.2)})[0]
    prediction = bneditor.predict(reload(inverted), data, "C")
    assert prediction.accuracy == (data.column("A").values != data.column("C").values).mean()


@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
@pytest.mark.parametrize(("suffix", "gaps"), [(".json", 0), (".json", 0.1), (".bif", 0)])
def test_a_file_without_a_record_is_recognised_by_its_numbers(tmp_path, suffix, gaps):
    data = with_gaps(TRAINING, gaps)
    model = bneditor.learn_tables(TRUTH, data, 0.5).model
    bneditor.save(replace(model, training=None), path := tmp_path / f"model{suffix}")
    prediction = bneditor.predict(bneditor.load(path), data, "C", folds=2)
    assert "learned from these cases" in prediction.notes[0]
    assert prediction.notes[0].endswith("with pseudocount 0.5.")
    assert bneditor.predict(bneditor.load(path), with_gaps(HOLDOUT, gaps), "C").folds == 0


def test_a_search_is_inferred_for_a_file_without_a_record():
    data = make_noise(30, 12)
    model = replace(bneditor.learn_graph(data).model, training=None)
    assert bneditor.predict(model, data, "X0", folds=2).relearned == "graph and tables"


@pytest.mark.parametrize("options", [{"folds": 3}, {"pseudocount": 2}])
def test_validation_on_other_data_keeps_the_graph(options):
    assert bneditor.predict(SEARCHED, HOLDOUT, "C", **options).relearned == "tables"


@pytest.mark.parametrize("name", ["pseudocount", "seed"])
def test_an_option_of_validation_is_refused_without_folds(name):
    with pytest.raises(Error, match=f"{name} is for cross-validation"):
        bneditor.predict(TRUTH, HOLDOUT, "C", folds=0, **{name: 1})


def test_the_record_holds_no_case_and_a_prediction_can_be_pickled():
    values = np.random.default_rng(0).normal(size=(2, 30))
    data = bneditor.read_data({"X": values[0], "Y": values[0] + values[1]})
    model = bneditor.learn_graph(data).model
    nodes = json.loads(native.write(model))["training"]["nodes"]
    assert {
        len(node.get(key, "0" * 8)) for node in nodes.values() for key in ("column", "family")
    } == {8}
    prediction = bneditor.predict(model, data, "Y")
    assert pickle.loads(pickle.dumps(prediction)).error == prediction.error


def test_the_report_names_tables_that_are_not_set():
    builder = Builder().add("C", ["T", "F"], table=[[0.4, 0.6]]).add("A", ["T", "F"], ["C"])
    model = builder.add("Unobserved", parents=["C"]).build()
    assert bneditor.predict(model, HOLDOUT, "C").notes[1].endswith("not set, in A.")
