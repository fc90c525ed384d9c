"""States that are named as levels rank from the lowest up, except in files of version 1."""

import json

import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.formats import native

LEVELS = ["Low", "Medium", "High"]
EFFECT = [0.1, 0.3, 0.6]


def make_file(version):
    nodes = [
        {"name": "Dose", "states": LEVELS, "table": [[0.2, 0.3, 0.5]]},
        {
            "name": "Risk",
            "states": LEVELS,
            "parents": ["Dose"],
            "noisy": {"causes": {"Dose": EFFECT}},
        },
        {"name": "Any", "parents": ["Dose"], "deterministic": "or"},
    ]
    return json.dumps({"format": "bneditor", "version": version, "nodes": nodes}).encode()


@pytest.mark.parametrize(("version", "absent", "active"), [(1, "High", "Low"), (2, "Low", "High")])
def test_a_file_keeps_the_meaning_of_its_version_when_saved_again(version, absent, active):
    model = native.read(make_file(version))
    for engine in map(Engine, (model, native.read(native.write(model)))):
        assert engine.query({"Dose": absent})["Risk"][LEVELS.index(absent)] == 1
        assert engine.query({"Dose": active})["Risk"] == pytest.approx(EFFECT)
        assert engine.query({"Dose": active})["Any"][0] == 1


@pytest.mark.parametrize(
    ("states", "weakest_first"),
    [
        (LEVELS, LEVELS),
        (LEVELS[::-1], LEVELS),
        (["moderate", "mild", "severe"], ["mild", "moderate", "severe"]),
        (["VERY_LOW", "low", "Very high"], ["VERY_LOW", "low", "Very high"]),
        (["1", "2", "3"], ["1", "2", "3"]),
        (["under 5", "5 to 10", "10 or more"], ["under 5", "5 to 10", "10 or more"]),
        *(
            (states, states)
            for states in (
                ["Normal", "Mild", "Moderate", "Severe"],
                ["Normal", "Abnormal"],
                ["Low risk", "Medium risk", "High risk"],
                ["LowRisk", "HighRisk"],
                ["Stage I", "Stage II", "Stage IV"],
                ["Grade 1", "Grade 2", "Grade 3"],
                ["Mild", "Moderate", "Severe", "Fatal"],
                ["No fever", "Fever"],
                ["L", "M", "H"],
            )
        ),
        (["Fatal", "Severe", "Mild"], ["Mild", "Severe", "Fatal"]),
        (["State0", "State1"], ["State1", "State0"]),
        (["M", "F"], ["F", "M"]),
        (["H", "T"], ["T", "H"]),
        (["rash", "none", "itch"], ["none", "itch", "rash"]),
    ],
)
def test_a_new_noisy_node_ranks_its_states_by_level(states, weakest_first):
    model = Builder().add("Cause", states).add("Effect", states, ["Cause"]).build()
    spec = bneditor.to_networkx(bneditor.change_kind(model, "Effect", "noisy")).nodes["Effect"]
    assert spec["noisy"]["order"] == weakest_first[::-1]
    assert set(states) - set(spec["noisy"]["causes"]["Cause"]) == {weakest_first[0]}


def test_a_maximum_is_the_highest_level_however_the_states_are_listed():
    builder = Builder().add("A", LEVELS[::-1]).add("B", LEVELS)
    model = builder.add("Worst", parents=["A", "B"], deterministic="max").build()
    posterior = Engine(model).query({"A": "High", "B": "Medium"})["Worst"]
    assert model.states("Worst")[posterior.argmax()] == "High"


@pytest.mark.parametrize("states", [["no", "yes"], ["F", "T"], ["FALSE", "TRUE"]])
def test_a_comparison_matches_other_spellings_of_true_and_false(states):
    first = Builder().add("A", table=[[0.2, 0.8]]).build()
    assert bneditor.compare(
        first, Builder().add("A", states, table=[[0.8, 0.2]]).build()
    ).same_joint
    other = bneditor.compare(first, Builder().add("A", states, table=[[0.2, 0.8]]).build())
    assert other.different_tables and not other.different_states
