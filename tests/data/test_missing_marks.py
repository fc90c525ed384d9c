"""A missing-value mark means the same in every column."""

from pathlib import Path

import pytest

import bneditor
from bneditor import Builder
from bneditor.cli.main import main
from tests.cases import cells, parsed, read
from tests.networks import rows

STAR = Path(__file__).parents[1] / "faults" / "star.csv"
MARKS = ["*", "?", ".", "-", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "<NA>", "#N/A"]
MARKS += ["--", "..", "\\N", "#NA", "N.A"]


def test_neticas_asterisk_is_not_learned_as_a_state(tmp_path):
    assert main(["learn", str(STAR), str(tmp_path / "star.json")]) == 0
    model = bneditor.load(tmp_path / "star.json")
    assert model.states("Smoker") == ("yes", "no")
    assert bneditor.Engine(model).query()["Smoker"] == pytest.approx([0.5, 0.5])


def test_netica_case_identifiers_are_not_a_variable():
    data = parsed("IDnum,NumCases,Ill\n7,3,No\n9,1,No\n4,2,Yes\n12,1,*\n")
    assert list(cells(data)) == ["Ill"]


@pytest.mark.parametrize("mark", MARKS)
def test_a_mark_is_missing_without_a_numeric_column(mark):
    data = parsed(f"Smoker,Grade\nyes,1\n{mark},2\nno,{mark}\nyes,2\n")
    assert cells(data) == {"Smoker": ["yes", None, "no", "yes"], "Grade": ["1", "2", None, "2"]}


@pytest.mark.parametrize("mark", MARKS)
def test_a_first_case_of_marks_is_not_a_row_of_units(mark):
    data = parsed(f"Smoker,Weight\nno,{mark}\nno,61.5\nno,70.25\nno,80.75\n")
    assert cells(data)["Weight"] == [None, 61.5, 70.25, 80.75]


@pytest.mark.parametrize(
    ("values", "mark"), [("EU NA APAC", "NA"), ("K Na Cl", "Na"), ("x - x", "-")]
)
def test_a_plausible_state_is_missing_only_if_another_column_shows_that(values, mark):
    def read_with(weights):
        lines = map(",".join, zip(values.split() * 2, weights.split(), strict=True))
        return read("Kind,Weight\n" + "\n".join(lines))

    data, notes = read_with("1.5 2.5 3.5 4.5 5.5 6.5")
    assert cells(data)["Kind"][1] == mark
    assert notes == [f'In "Kind", "{mark}" is read as a state, not as a missing value.']
    data, notes = read_with(f"1.5 2.5 3.5 4.5 {mark} 6.5")
    assert cells(data)["Kind"][1] is None
    assert notes == [f'In "Kind", "{mark}" is read as a missing value.']


def test_levels_of_a_scale_are_never_missing():
    data = parsed("Test,Stars,Weight\n+,**,1.5\n-,*,2.5\n-,***,*\n+,*,-\n+,**,4.25\n")
    assert [column.complete for column in data.columns] == [True, True, False]


def test_a_state_of_the_node_is_not_a_mark():
    model = Builder().add("Smoker", ["yes", "no", "*"]).build()
    learned = bneditor.learn_tables(model, STAR).model
    assert rows(learned, "Smoker")[0] == pytest.approx([7 / 20, 7 / 20, 6 / 20])
