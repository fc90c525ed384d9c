"""Estimates, on small networks that are given too little memory to be exact."""

import json
import math
import random

import numpy as np
import pytest

import bneditor
from bneditor import Engine
from bneditor.cli.main import main
from bneditor.editing.arrows import remove_arrows
from tests import hybrids
from tests.benchmarks.generated import grid
from tests.networks import binary, brute_force, random_findings, random_model


def sampler(model, samples=4000, seed=0):
    return Engine(model, memory=1, samples=samples, seed=seed)


@pytest.mark.parametrize(
    ("name", "value"),
    [("seed", bad) for bad in (-1, 2**63, 1.5, "1", None)]
    + [("samples", bad) for bad in (-1, 10**10, 1e3, None)],
)
def test_a_bad_seed_or_number_of_samples_is_refused_before_any_query(name, value):
    with pytest.raises(bneditor.ModelError, match=name):
        Engine(binary("A=.3"), **{name: value})


def test_the_seed_decides_the_estimate():
    first, again, other = (
        sampler(binary("A=.3"), seed=seed).query()["A"][0] for seed in (7, np.int64(7), 2**63 - 1)
    )
    assert first == again != other


def test_the_margins_are_calibrated():
    scores = []
    for seed in range(300):
        model = random_model(seed, 7)
        findings = random_findings(model, random.Random(seed))
        total, truth = brute_force(model, **findings)
        result = sampler(model, 1500, seed).query(**findings)
        if result.sampled.reliable:
            assert result.log_evidence == pytest.approx(math.log(total), abs=0.3)
            # One number a network, since those of one run are not independent.
            open_ = [
                name
                for name in model.names
                if result.error(name)[0] and 0.02 < truth[name][0] < 0.98
            ]
            scores += [(result[n][0] - truth[n][0]) / result.error(n)[0] for n in open_[:1]]
    assert len(scores) > 180
    assert 0.91 < np.mean(np.abs(scores) < 1.96) < 0.99
    assert 0.8 < np.std(scores) < 1.15


@pytest.mark.parametrize("seed", range(40))
def test_every_kind_of_node_and_finding(seed):
    specs = hybrids.random_specs(seed)
    findings = hybrids.random_findings(specs, random.Random(seed))
    total, truth = hybrids.enumerate_answers(specs, **findings)
    engine = sampler(hybrids.build(specs), 20_000)
    if not total:
        with pytest.raises(bneditor.TooLargeError, match="very unlikely, or impossible"):
            engine.query(**findings)
        return
    result = engine.query(**findings)
    assert not result.exact
    for name, wanted in truth.items() if result.sampled.reliable else ():
        found = result[name]
        if not specs[name]["states"]:
            found, wanted = found.mean, hybrids.mean_and_variance(wanted)[0]
        assert (np.abs(found - np.array(wanted)) <= 4.5 * result.error(name) + 1e-9).all()


def test_unlikely_evidence_is_said_to_leave_too_few_samples():
    model = binary("A=.001; B|A=.9,.0001; C|A=.9,.0001; Rare=.0000001")
    assert sampler(model).query().sampled.reliable
    assert 0 < sampler(model).query()["Rare"][0] < 1e-3
    sampled = sampler(model).query({"B": "T", "C": "T"}).sampled
    assert not sampled.reliable
    assert "too few" in sampled.caveat


def test_states_that_no_case_drew_take_little_from_the_one_that_is_certain():
    rows = [[1] + [0] * 99, [0.01] * 100]
    builder = bneditor.Builder().add("A", ["y", "n"], table=[[0.007, 0.993]])
    builder.add("E", ["y", "n"], ["A"], [[1, 0], [0, 1]])
    builder.add("K", [f"k{at}" for at in range(100)], ["A"], rows)
    result = sampler(builder.build(), 20_000).query({"E": "y"})
    assert 1 - result["K"][0] < result.error("K")[0] < 0.02


def test_an_estimated_density_keeps_its_two_peaks_and_its_prior():
    builder = bneditor.Builder().add("Fever", ["yes", "no"], table=[[0.2, 0.8]])
    builder.add(
        "Heat", parents=["Fever"], gaussian=[{"intercept": mean, "sd": 0.3} for mean in (41, 37)]
    )
    heat = sampler(model := builder.build(), 20_000).query()["Heat"]
    shares = heat.below([36, 37, 37.3, 39, 41])
    assert shares == pytest.approx([0, 0.4, 0.8 * 0.8413, 0.8, 0.9], abs=0.015)
    [prior] = sampler(model).query({"Fever": "yes"}).priors.values()
    assert (prior.mean, prior.sd) == pytest.approx((37.8, math.sqrt(0.09 + 0.16 * 16)), abs=0.1)


def test_a_dense_grid_is_estimated_until_an_edit_thins_it(tmp_path, capsys):
    model = grid(40)
    engine = Engine(model, samples=2000)
    result = engine.query({"n0": "s1"})
    assert not result.exact
    row = model.network.named("n1").distribution.rows[1]
    assert (np.abs(result["n1"] - row) < 4 * result.error("n1")).all()
    vertical_arrows = [(a, b) for a, b in model.network.dag.arrows() if b > a + 1]
    with pytest.raises(bneditor.InexactEditError, match=r"GB of memory.*50,000 sampled cases"):
        remove_arrows(model, vertical_arrows)
    engine.update(remove_arrows(model, vertical_arrows, force=True))
    assert engine.query().exact
    bneditor.save(model, path := tmp_path / "grid.json")
    assert main(["query", str(path), "n1", "--samples", "500", "--json"]) == 0
    out, err = capsys.readouterr()
    found = json.loads(out)
    assert (found["exact"], found["samples"], [*found["errors"]["n1"]]) == (
        False,
        500,
        ["s0", "s1"],
    )
    assert err.startswith("Approximate")
