"""Every argument takes effect or is refused, and every refusal is a `bneditor.Error`."""

import pickle
from pathlib import Path

import pytest

import bneditor
from bneditor import Builder, Engine, Reasoner, errors
from bneditor.cli.main import main

PRIMER = Path(__file__).parents[1] / "faults" / "primer.json"


def test_adjustment_sets_take_every_cause():
    sets = Reasoner(bneditor.load(PRIMER)).adjustment_sets(["W", "D"], "Y")
    assert sets == [["Z"], ["C", "X"]]


@pytest.mark.parametrize(
    "call",
    [
        lambda reasoner: reasoner.shares(["X", "Y"]),
        lambda reasoner: reasoner.most_telling(["X", "Y"]),
        lambda reasoner: reasoner.population(["X", "Y"]),
        lambda reasoner: reasoner.sensitivity(["X", "Y"]),
        lambda reasoner: reasoner.explain("paths", "X", "Y", state="false"),
        lambda reasoner: reasoner.explain("mpe", last="B"),
    ],
)
def test_an_argument_that_would_have_no_effect_is_refused(call):
    with pytest.raises(bneditor.ModelError, match=r"one name|takes"):
        call(Reasoner(bneditor.load(PRIMER), {"B": "true"}))


def test_options_that_would_have_no_effect_are_refused(capsys):
    assert main(["explain", str(PRIMER), "latex", "X"]) == 1
    with pytest.raises(SystemExit):
        main(["query", str(PRIMER), "--mpe", "--samples", "5"])
    assert "takes no nodes" in (text := capsys.readouterr().err) and "not allowed with" in text


@pytest.mark.parametrize(
    "arguments",
    [
        {"table": 0.5},
        {"table": [0.5, 0.5]},
        {"table": "ab"},
        {"table": {0: 1}},
        {"states": 2},
        {"parents": 3},
        {"parents": [["B"]]},
        {"position": 5},
        {"position": ("a", "b")},
        {"counts": 3},
        {"table": [[0.5, 0.5]], "counts": [3]},
        {"table": [[0.5, 0.5]], "counts": [["a", "b"]]},
        {"noisy": 0.5},
        {"gaussian": 1},
        {"deterministic": 1},
        {"description": 5},
    ],
)
def test_a_builder_argument_of_the_wrong_type_names_its_node(arguments):
    with pytest.raises(bneditor.ModelError, match='"A"'):
        Builder().add("A", **arguments).build()


def test_several_names_where_one_is_expected_are_refused():
    with pytest.raises(bneditor.ModelError, match="one name"):
        bneditor.markov_blanket(bneditor.load(PRIMER), ["X", "Y"])


@pytest.mark.parametrize(
    "error",
    [
        errors.CycleError(["A", "B", "A"]),
        errors.ContinuousParentError("A", "B"),
        errors.ImpossibleEvidenceError(["A = true"]),
        errors.InexactEditError("Cause.", "Remedy.", "does it"),
        errors.UnknownNameError("There is no node."),
    ],
)
def test_errors_survive_pickling(error):
    with pytest.raises(bneditor.Error), errors.located("model.json"):
        raise error
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_models_and_results_survive_pickling():
    model = bneditor.load(PRIMER)
    result = Engine(model).query({"X": "true"})
    assert pickle.loads(pickle.dumps(model)) == model
    assert pickle.loads(pickle.dumps(result))["Y"].tolist() == result["Y"].tolist()
