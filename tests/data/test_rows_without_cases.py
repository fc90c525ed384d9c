"""Learning leaves the typed numbers in every row that the data say nothing about."""

import itertools

import numpy as np
import pytest

import bneditor
from bneditor import Builder
from tests.cases import parsed
from tests.networks import binary, rows

TYPED_ROWS = np.random.default_rng(0).dirichlet([1, 1], 12)


def build_model(**distribution):
    """Return a model whose node Y has parents of 2, 3 and 2 states."""
    builder = Builder().add("A", ["a", "b"]).add("B", ["p", "q", "r"]).add("C", ["c", "d"])
    states = None if "gaussian" in distribution else ["yes", "no"]
    return builder.add("Y", states, ["A", "B", "C"], **distribution).build()


def make_cases(targets, incomplete):
    """Return cases in which the middle parent is never "q", with one gap in it if `incomplete`."""
    cases = [[*case] for case in itertools.product("ab", "pr", "cd", targets)] * 3
    if incomplete:
        cases.append(["a", None, "c", targets[0]])
    return dict(zip("ABCY", zip(*cases, strict=True), strict=True))


HAS_NO_CASES = np.array([b == "q" for _, b, _ in itertools.product("ab", "pqr", "cd")])


@pytest.mark.parametrize("pseudocount", [0, 1])
@pytest.mark.parametrize("incomplete", [False, True])
def test_a_table_keeps_rows_without_cases(incomplete, pseudocount):
    data = make_cases(["yes", "no"], incomplete)
    learned = bneditor.learn_tables(build_model(table=TYPED_ROWS), data, pseudocount)
    assert rows(learned.model, "Y")[HAS_NO_CASES].tolist() == TYPED_ROWS[HAS_NO_CASES].tolist()
    assert rows(learned.model, "Y")[~HAS_NO_CASES] == pytest.approx(0.5, abs=0.05)
    table = learned.model.network.named("Y").distribution
    assert [table.counts_in(row) is None for row in range(12)] == HAS_NO_CASES.tolist()
    assert "Unchanged, for having no cases: 4 rows of Y." in learned.notes


@pytest.mark.parametrize("incomplete", [False, True])
def test_a_gaussian_keeps_equations_without_cases(incomplete):
    model = build_model(gaussian=[{"intercept": 10 + row, "sd": 3} for row in range(12)])
    learned = bneditor.learn_tables(model, make_cases([0.5, 1.5], incomplete)).model
    assert rows(learned, "Y")[HAS_NO_CASES].tolist() == [[12, 3], [13, 3], [18, 3], [19, 3]]
    assert rows(learned, "Y")[~HAS_NO_CASES, 0] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("incomplete", [False, True])
def test_a_noisy_or_keeps_the_strength_of_a_cause_without_cases(incomplete):
    causes = {"A": {"a": 0.3}, "B": {"p": 0.2, "q": 0.85}, "C": {"c": 0.4}}
    model = build_model(noisy={"causes": causes, "leak": 0.1})
    learned = bneditor.learn_tables(model, make_cases(["yes", "no"], incomplete)).model
    assert rows(learned, "Y")[2].tolist() == [0.85, 0.15]
    assert rows(learned, "Y")[-1, 0] == pytest.approx(0.5, abs=0.05)


def test_cases_that_lack_the_node_and_its_descendants_do_not_count():
    data = parsed("A,B\n" + "T,T\nT,T\nT,F\nF,\n" * 5)
    learned = bneditor.learn_tables(binary("A=.5; B|A=.9,.2"), data).model
    assert rows(learned, "B")[:, 0] == pytest.approx([2 / 3, 0.2])
    blank = Builder().add("A", ["T", "F"]).add("B", ["T", "F"], ["A"]).build()
    assert "Not set, for having no cases: 1 row of B." in bneditor.learn_tables(blank, data).notes


@pytest.mark.parametrize("states", [("true", "false"), ("yes", "no")])
@pytest.mark.parametrize("learn_graph", [False, True])
def test_rows_survive_a_search_and_synonyms_of_the_default_states(learn_graph, states):
    builder = Builder().add("A").add("B")
    model = builder.add("C", None, ["A", "B"], TYPED_ROWS[:4]).build()
    yes, no = states
    data = {"A": [yes, yes, no] * 9, "B": [yes, no, yes] * 9, "C": [yes] * 9 + [no] * 18}
    if learn_graph:
        learned = bneditor.learn_graph(data, model, required=[("A", "C"), ("B", "C")])
    else:
        learned = bneditor.learn_tables(model, data)
    assert rows(learned.model, "C")[:, 0] == pytest.approx([1 / 3] * 3 + [TYPED_ROWS[3, 0]])
