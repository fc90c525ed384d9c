"""Answers from textbooks, and reference posteriors for the bnlearn networks."""

import json

import pytest

import bneditor
from bneditor.bundled import EXAMPLES
from bneditor.cli.main import main
from tests.networks import needs_shared
from tests.shared import BNLEARN, SHARED, bnlearn_names


@needs_shared
def test_textbook_cases():
    cases = json.loads((SHARED / "cases" / "textbook.json").read_text())
    discrete = [case for case in cases if case["nodes"][0]["states"]]
    assert len(discrete) >= 11
    for case in discrete:
        builder = bneditor.Builder()
        for node in case["nodes"]:
            builder.add(node["name"], node["states"], node["parents"], node["table"])
        model = builder.build()
        engine = bneditor.Engine(model)
        for query in case["queries"]:
            state = model.states(query["target"]).index(query["state"])
            found = engine.query(query["evidence"], do=query["do"])[query["target"]][state]
            assert found == pytest.approx(query["exact"], abs=1e-12), (case["name"], query)
        for claim in case["independence"]:
            verdict = bneditor.d_separated(model, claim["x"], claim["y"], claim["given"])
            assert verdict == claim["separated"], (case["name"], claim)
        for name, members in case["blankets"].items():
            parents, children, coparents = bneditor.markov_blanket(model, name)
            assert sorted(parents + children + coparents) == sorted(members)


@needs_shared
@pytest.mark.parametrize("name", bnlearn_names())
def test_bnlearn_posteriors_on_the_command_line(name, capsys):
    for case in json.loads((SHARED / "cases" / "posteriors" / f"{name}.json").read_text()):
        findings = [f"--evidence={node}={state}" for node, state in case["evidence"].items()]
        assert main(["query", str(BNLEARN / f"{name}.bif"), "--json", *findings]) == 0
        answer = json.loads(capsys.readouterr().out)
        assert answer["log_evidence"] == pytest.approx(case["log_evidence"], abs=1e-8)
        assert answer["posteriors"].keys() == case["posteriors"].keys()
        for node, expected in case["posteriors"].items():
            assert list(answer["posteriors"][node].values()) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("example", "evidence", "target", "state", "published"),
    [
        ("Burglar alarm", {"John calls": "true", "Mary calls": "true"}, "Burglary", 0, 0.284),
        ("Asia", {"Visit to Asia": "yes", "Short of breath": "yes"}, "Bronchitis", 0, 0.8114),
        (
            "Asia",
            {"Visit to Asia": "yes", "Short of breath": "yes", "Abnormal X-ray": "yes"},
            "Tuberculosis",
            0,
            0.3917,
        ),
        ("Sprinkler", {"Wet grass": "true"}, "Sprinkler", 0, 0.4298),
        ("Student", {}, "Letter", 1, 0.502),
        ("Student", {"Grade": "C", "SAT": "high"}, "Intelligence", 1, 0.578),
        ("Monty Hall", {"Your choice": "door 1", "Host opens": "door 3"}, "Prize", 1, 2 / 3),
    ],
)
def test_examples_give_their_books_answers(example, evidence, target, state, published):
    result = bneditor.Engine(bneditor.load(EXAMPLES[example])).query(evidence)
    assert result[target][state] == pytest.approx(published, abs=5e-4)
