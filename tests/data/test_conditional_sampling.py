"""Samples follow the posterior given observations, interventions and likelihoods."""

import random
from dataclasses import replace

import numpy as np
import pytest

import bneditor
from bneditor import Builder
from bneditor.cli.main import main
from bneditor.model.evidence import resolve
from tests.cases import cells
from tests.networks import binary, joint_with, random_findings, random_model

MODEL = binary("A=.5; B|A=.9,0; C|B=.8,.3")


@pytest.mark.parametrize("seed", range(25))
def test_frequencies_match_the_enumerated_posterior(seed):
    model = random_model(seed, 5)
    findings = random_findings(model, random.Random(seed))
    expected = joint_with(model, **findings).ravel()
    expected = 10_000 * expected / expected.sum()
    counts = bneditor.contingency(bneditor.sample(model, 10_000, seed, **findings), *model.names)
    assert not counts.ravel()[expected == 0].any()
    assert (np.abs(counts.ravel() - expected) <= 5 * np.sqrt(expected) + 3).all()


def test_a_continuous_observation_and_intervention():
    builder = Builder().add("U", gaussian={"sd": 1})
    builder.add("X", parents=["U"], gaussian={"sd": 1, "weights": {"U": 1}})
    model = builder.add("Y", parents=["X"], gaussian={"sd": 1, "weights": {"X": 1}}).build()
    observed = bneditor.sample(model, 20_000, evidence={"X": 2})
    values = observed.column("U").values
    assert (values.mean(), values.var()) == pytest.approx((1, 0.5), abs=0.03)
    assert set(observed.column("X").values) == {2}
    intervened = bneditor.sample(model, 20_000, do={"X": 2})
    means = [intervened.column(name).values.mean() for name in "UXY"]
    assert means == pytest.approx([0, 2, 2], abs=0.03)


def test_a_larger_sample_begins_with_the_smaller():
    small, large = (cells(bneditor.sample(MODEL, n, evidence={"C": "T"})) for n in (50, 5000))
    assert small == {name: values[:50] for name, values in large.items()}


def test_impossible_evidence_is_refused():
    with pytest.raises(bneditor.ImpossibleEvidenceError, match="A = F and B = T"):
        bneditor.sample(MODEL, 5, evidence={"A": "F", "B": "T"})


def test_saved_evidence_is_used_on_request_and_else_reported(tmp_path, capsys):
    model = replace(MODEL, evidence=resolve(MODEL.network, {"B": "T"}))
    with pytest.warns(bneditor.ConversionWarning, match="saved evidence is not used"):
        bneditor.sample(model, 5)
    bneditor.save(model, tmp_path / "model.json")
    command = ["sample", str(tmp_path / "model.json"), str(tmp_path / "out.csv"), "-n", "40"]
    main(command)
    assert "--saved-evidence" in capsys.readouterr().err
    main([*command, "--saved-evidence", "--do", "C=F"])
    assert set((tmp_path / "out.csv").read_text().split()[1:]) == {"T,T,F"}
