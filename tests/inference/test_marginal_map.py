import json
import math
import random
from collections import defaultdict
from pathlib import Path

import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.cli.main import main
from bneditor.inference import marginal_map
from tests.hybrids import build, random_findings, random_specs, worlds
from tests.networks import binary, layered

MAP = str(Path(__file__).parents[1] / "faults" / "map.json")


def refuse_elimination(*_):
    raise bneditor.TooLargeError


@pytest.mark.parametrize("by_search", [False, True])
def test_marginal_map_agrees_with_enumeration_on_mixed_networks(by_search, monkeypatch):
    if by_search:
        monkeypatch.setattr(marginal_map, "_eliminate_variables", refuse_elimination)
    impossible_count = 0
    for seed in range(200):
        specs, rng = random_specs(seed, discrete=6, continuous=seed % 3), random.Random(seed)
        findings, discrete = random_findings(specs, rng), [n for n in specs if specs[n]["states"]]
        names = rng.sample(discrete, rng.randint(1, len(discrete)))
        totals = defaultdict(float)
        for world, weight, _ in worlds(specs, **findings):
            totals[tuple(world[name] for name in names)] += weight
        engine = Engine(build(specs, seed))
        if not totals:
            impossible_count += 1
            with pytest.raises(bneditor.ImpossibleEvidenceError):
                engine.query_map(names, **findings)
            continue
        assignment, log_probability = engine.query_map(names, **findings)
        assert list(assignment) == names
        assert totals[tuple(assignment.values())] == pytest.approx(max(totals.values()))
        assert log_probability == pytest.approx(math.log(max(totals.values())), abs=1e-9)
    assert 0 < impossible_count < 60


def test_many_map_nodes_need_no_joint_table():
    # Each link is noisy, and its hidden middle is summed out: P(same state) = .9 × .8 + .1 × .3.
    links = (f"H{i}|X{i}=.9,.1; X{i + 1}|H{i}=.8,.3" for i in range(80))
    model = binary("; ".join(["X0=.6", *links]))
    names = [f"X{index}" for index in range(81)]
    assignment, log_probability = Engine(model).query_map(names)
    assert assignment == dict.fromkeys(names, "T")
    assert log_probability == pytest.approx(math.log(0.6) + 80 * math.log(0.75))


def test_many_map_nodes_below_one_hidden_cause_are_found_by_search():
    model = binary("; ".join(["H=.4", *(f"X{index}|H=.99,.05" for index in range(40))]))
    assignment, log_probability = Engine(model).query_map(model.names[1:])
    assert set(assignment.values()) == {"T"}
    assert log_probability == pytest.approx(math.log(0.4 * 0.99**40 + 0.6 * 0.05**40))


def test_an_exact_value_outweighs_a_density_only_where_it_is_possible():
    builder = Builder().add("S", ["a", "b", "c"], table=[[0, 0.01, 0.99]])
    equations = [{"sd": 0}, {"sd": 1}, {"intercept": 9, "sd": 1}]
    model = builder.add("X", parents=["S"], gaussian=equations).build()
    assert Engine(model).query_map("S", {"X": 0}).assignment == {"S": "b"}


def test_map_nodes_must_be_discrete_and_fit_in_memory():
    model = Builder().add("X", gaussian={"sd": 1}).build()
    with pytest.raises(bneditor.ModelError, match='"X" is continuous'):
        Engine(model).query_map("X")
    dense = layered(8, 5)
    with pytest.raises(bneditor.TooLargeError, match="these 30 nodes"):
        Engine(dense, memory=2**10).query_map(dense.names[10:])


def test_the_command_sums_out_the_other_nodes_and_mpe_refuses_names(capsys):
    assert main(["query", MAP, "--map", "Fault", "--json"]) == 0
    expected = {"assignment": {"Fault": "pump"}, "log_probability": pytest.approx(math.log(0.6))}
    assert json.loads(capsys.readouterr().out) == expected
    assert main(["query", MAP, "--mpe", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["assignment"] == {"Fault": "valve", "Noise": "hum"}
    assert main(["query", MAP, "Fault", "--mpe"]) == 1
    assert "use --map Fault" in capsys.readouterr().err
    assert main(["explain", MAP, "map", "Fault", "Noise"]) == 0
    assert "Its probability is 0.36" in capsys.readouterr().out
