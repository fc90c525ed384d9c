"""Findings on noisy nodes, in networks that are too dense for one exact plan."""

import itertools
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest

from bneditor import Builder, Engine
from bneditor.cli.main import main
from bneditor.inference.decomposition import infer_by_decomposition
from bneditor.model.evidence import resolve
from tests.hybrids import build, random_findings, random_specs
from tests.inference.test_kinds import check

QMR = Path(__file__).parents[1] / "faults" / "qmr-with-evidence.json"


def compute_quickscore(file, disease):
    """P(disease | findings) by inclusion and exclusion over the positive ones (Heckerman 1989)."""
    priors = {node["name"]: node["table"][0][0] for node in file["nodes"] if "table" in node}
    noisy = {node["name"]: node["noisy"] for node in file["nodes"] if "noisy" in node}
    positive = [name for name, state in file["evidence"].items() if state == "true"]
    negative = [name for name in file["evidence"] if name not in positive]
    joint = total = 0
    for size in range(len(positive) + 1):
        for subset in itertools.combinations(positive, size):
            absent = [noisy[name] for name in (*subset, *negative)]
            present = {
                name: prior * math.prod(1 - finding["causes"].get(name, 0) for finding in absent)
                for name, prior in priors.items()
            }
            term = (-1) ** size * math.prod(1 - finding["leak"] for finding in absent)
            term *= math.prod(present[name] + 1 - prior for name, prior in priors.items())
            total += term
            joint += term * present[disease] / (present[disease] + 1 - priors[disease])
    return joint / total


def test_a_diagnosis_from_unlikely_findings_is_exact(capsys):
    assert main(["query", str(QMR), "D27", "--saved-evidence", "--json"]) == 0
    answer, expected = (
        json.loads(capsys.readouterr().out),
        compute_quickscore(json.loads(QMR.read_bytes()), "D27"),
    )
    assert answer["exact"] and round(expected, 3) == 0.960
    assert answer["posteriors"]["D27"]["true"] == pytest.approx(expected, abs=1e-5)


def test_decomposition_agrees_with_enumeration():
    for seed in range(120):
        specs = random_specs(
            seed, discrete=6, continuous=seed % 3, kinds=("noisy", "noisy", "gate")
        )
        findings, network = random_findings(specs, random.Random(seed)), build(specs, seed).network
        evidence = resolve(network, *findings.values())
        result = infer_by_decomposition(
            network, evidence, {}, lambda part, given, _: Engine(part).infer(given)
        )
        check(Engine(network).infer(evidence) if result is None else result, specs, findings)
        assert (result is None) == (not Engine(network).infer(evidence).possible)


@pytest.mark.parametrize("finding", [{"evidence": {"Y": "true"}}, {"likelihood": {"Y": [1, 0]}}])
def test_with_a_leak_no_sampled_case_has_weight_zero(finding):
    builder = Builder().add("A", table=[[0.3, 0.7]]).add("B", table=[[0.5, 0.5]])
    model = builder.add("Y", noisy={"causes": {"A": 3e-9, "B": 1e-9}, "leak": 1e-9}).build()
    result = Engine(model, memory=0, samples=5000).query(**finding)
    assert not result.exact and result.sampled.effective > 3000
    weights = np.array([0.3 * 4.5, 0.7 * 1.5])
    assert result["A"] == pytest.approx(weights / weights.sum(), abs=0.03)
