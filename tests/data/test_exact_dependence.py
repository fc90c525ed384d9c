"""Totals, copies and constants add no false edge to a learned graph."""

import re
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor.cli.main import main
from tests.cases import arrows, cells, with_gaps
from tests.networks import binary

TOTAL = Path(__file__).parents[1] / "faults" / "total.csv"
SEARCHES = [{"method": "tabu"}, {"method": "hill-climbing"}, {"method": "pc", "level": 0.001}]
every_search = pytest.mark.parametrize("options", SEARCHES, ids=lambda options: options["method"])


def learn_skeleton(data, options):
    return {"".join(sorted(edge)) for edge in arrows(bneditor.learn_graph(data, **options).model)}


@pytest.mark.parametrize("method", ["tabu", "hill-climbing", "pc"])
def test_a_total_is_the_child_of_its_terms(method, tmp_path, capsys):
    options = ["--method", method, "--continuous", "Food", "--continuous", "Rent"]
    assert main(["learn", str(TOTAL), str(tmp_path / "total.json"), *options]) == 0
    assert arrows(bneditor.load(tmp_path / "total.json")) == {("Food", "Total"), ("Rent", "Total")}
    assert "Total is a linear function of Food and Rent" in capsys.readouterr().err


@every_search
@pytest.mark.parametrize("seed", range(6))
def test_subtotals_and_their_children_in_any_column_order(seed, options):
    rng = np.random.default_rng(seed)
    a, b, c, first_noise, second_noise = rng.normal(size=(5, 2000))
    b, c = 3 * b + 1e4, 2 * c
    subtotal = 2 * a - b
    columns = {"A": a, "B": b, "C": c, "S": subtotal, "T": subtotal + c}
    columns |= {"Y": columns["T"] + 3 * first_noise, "Z": a + second_noise}
    data = {name: columns[name] for name in rng.permutation([*columns])}
    expected = {tuple(edge) for edge in ("AS", "BS", "ST", "CT", "TY", "AZ")}
    edges = arrows(bneditor.learn_graph(data, **options).model)
    assert edges in (expected, expected ^ {("A", "Z"), ("Z", "A")})


@every_search
def test_a_total_with_missing_values(options):
    a, b = np.random.default_rng(0).normal(size=(2, 300))
    data = with_gaps(bneditor.read_data({"T": a + b, "A": a, "B": b}), 0.1)
    assert arrows(bneditor.learn_graph(data, **options).model) == {("A", "T"), ("B", "T")}


@every_search
@pytest.mark.parametrize("continuous", [False, True])
def test_a_copy_has_one_edge_and_a_constant_none(continuous, options):
    if continuous:
        x, y, z = np.random.default_rng(0).normal(size=(3, 500))
        data = {"X": x, "Y": x + y, "Z": x + z, "C": 32 - 1.8 * x, "K": [2.5] * 500}
    else:
        data = cells(bneditor.sample(binary("X=.4; Y|X=.8,.3; Z|X=.2,.7"), 500))
        data |= {"C": ["off" if state == "T" else "on" for state in data["X"]], "K": ["k"] * 500}
    assert learn_skeleton(data, options) == {"XY", "XZ", "CX"}
    proposal = bneditor.learn_graph(data, **options)
    assert ("X", "C") in proposal.unoriented
    assert "C is a one-to-one function of X" in proposal.notes[0]
    assert proposal.notes[1] == "Constant, so independent of every other column: K."


@every_search
def test_a_coarser_grouping_is_not_joined_to_the_finer_ones_neighbours(options):
    rng = np.random.default_rng(0)
    city = rng.integers(4, size=2000)
    outcome = rng.random(2000) < np.array([0.1, 0.5, 0.6, 0.9])[city]
    assert learn_skeleton({"C": city, "R": city // 2, "Y": outcome}, options) == {"CR", "CY"}


@every_search
def test_constraints_decide_which_column_is_computed(options):
    data = bneditor.read_data(TOTAL, continuous=["Food", "Rent"])
    for constraint in ({"required": [("Total", "Food")]}, {"forbidden": [("Food", "Total")]}):
        edges = arrows(bneditor.learn_graph(data, **constraint, **options).model)
        assert edges >= set(constraint.get("required", ()))
        assert ("Food", "Total") not in edges


def test_a_total_of_whole_numbers_is_not_a_count_of_cases():
    food, rent = np.array([(a, b) for a in (1, 2, 5) for b in (10, 20, 40)]).T
    assert bneditor.read_data({"Food": food, "Rent": rent, "Total": food + rent}).cases == 9


def test_more_columns_than_cases_are_not_an_exact_dependence():
    columns = np.random.default_rng(0).normal(size=(14, 10))
    data = {f"X{index}": values for index, values in enumerate(columns)}
    assert not any("Exact" in note for note in bneditor.learn_graph(data, method="pc").notes)


def test_tan_joins_a_copy_of_the_class_to_the_class_alone():
    data = cells(bneditor.sample(binary("X=.4; Y|X=.8,.3; Z|X,Y=.2,.7,.5,.1"), 300))
    model = bneditor.learn_graph({"C": data["X"], **data}, method="tan", target="X").model
    assert [edge for edge in arrows(model) if "C" in edge] == [("X", "C")]


def build_total(kind, rng, case_count):
    first, second = rng.normal(500, 30, (2, case_count))
    band, first_die, second_die = rng.integers(1, 7, (3, case_count))
    return {
        "dominant term": {"T": first + 20 * second, "A": first, "B": 20 * second},
        "numeric states": {"T": first + 40 * band, "A": first, "B": 40 * band},
        "named states": {"T": first + 40 * band, "A": first, "B": np.array([*"-uvwxyz"])[band]},
        "dice": {"T": first_die + second_die, "A": first_die, "B": second_die},
    }[kind]


@every_search
@pytest.mark.parametrize("kind", ["dominant term", "numeric states", "named states", "dice"])
def test_a_total_of_unlike_or_discrete_terms_is_their_child(kind, options):
    for seed in range(8):
        proposal = bneditor.learn_graph(
            build_total(kind, np.random.default_rng(seed), 400), **options
        )
        assert arrows(proposal.model) == {("A", "T"), ("B", "T")}
        assert re.match(r"Exact dependence: .*T is a .*function of A and B", proposal.notes[0])
