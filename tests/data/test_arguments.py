"""Each argument of the data functions takes effect or is refused by name."""

import warnings
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import bneditor
from bneditor import Builder, Error
from bneditor.cli.main import main
from tests.cases import SEASIDE, cells, parsed

TEXT = "Sex,Grade,Age,People\nF,1,20.5,3\nM,2,30.5,4\nunknown,1,40.5,5\nF,2,50.5,6\n"


@pytest.mark.parametrize(
    "options",
    [
        {"leave_out": "sex"},
        {"missing": ["unknown", 30.5]},
        {"missing": 2},
        {"count": "People"},
        {"discrete": "Age"},
        {"continuous": "Grade"},
        {"bins": {"Age": [35]}},
        {"model": Builder().add("Grade", gaussian={"sd": 1}).build()},
    ],
    ids=str,
)
def test_an_option_does_the_same_to_a_dataset_as_to_its_file(tmp_path, options):
    (path := tmp_path / "cases.csv").write_text(TEXT)
    plain, expected = bneditor.read_data(path), bneditor.read_data(path, **options)
    assert expected != plain
    assert bneditor.read_data(plain, **options) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"discrete": "Age", "continuous": "age"}, '"Age" cannot be both discrete and continuous'),
        ({"discrete": "Age", "bins": {"Age": 2}}, "both put in bins and discrete"),
        ({"count": "People", "leave_out": "People"}, "both the count and left out"),
        ({"continuous": "Grade", "leave_out": "Grade"}, "both continuous and left out"),
        ({"bins": {"Age": 2, "age": 3}}, "given bins twice"),
        ({"sheet": "Survey"}, 'sheet="Survey"'),
        ({"leave_out": "Sx"}, 'no column "Sx"'),
    ],
)
@pytest.mark.parametrize("source", ["path", "dataset", "lists", "model"])
def test_an_option_without_effect_is_refused(tmp_path, source, options, cause):
    (path := tmp_path / "cases.csv").write_text(TEXT)
    data = parsed(TEXT)
    bneditor.save(replace(Builder().build(), data=data.include()), tmp_path / "model.json")
    sources = {
        "path": path,
        "dataset": data,
        "lists": cells(data),
        "model": tmp_path / "model.json",
    }
    with pytest.raises(Error, match=cause):
        bneditor.read_data(sources[source], **options)


def test_an_encoding_is_refused_where_there_are_no_bytes_to_decode(tmp_path):
    openpyxl.Workbook().save(path := tmp_path / "book.xlsx")
    for source in (path, parsed(TEXT), {"A": ["x"]}):
        with pytest.raises(Error, match='encoding="cp1250"'):
            bneditor.read_data(source, encoding="cp1250")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--level 0.01", "level is for"),
        ("--model-encoding cp1250", "--model-encoding is for"),
        ("--prior-cases 5", "prior_cases is for"),
        ("--bins Age=2 --cuts Age=30", '"Age" twice'),
    ],
)
def test_learn_refuses_an_option_without_effect(tmp_path, capsys, options, cause):
    (path := tmp_path / "cases.csv").write_text(TEXT)
    assert main(["learn", str(path), str(tmp_path / "out.json"), *options.split()]) == 1
    assert cause in capsys.readouterr().err


def test_warnings_point_at_the_caller(tmp_path):
    (path := tmp_path / "cases.csv").write_text(SEASIDE)
    with warnings.catch_warnings(record=True, action="always") as caught:
        bneditor.read_data(path)
        bneditor.learn_graph(path)
        bneditor.citest(path, "Old", "Seaside")
    assert [warning.filename for warning in caught] == [__file__] * 3


def test_progress_can_cancel_the_reading(tmp_path):
    (path := tmp_path / "cases.csv").write_text("A,B\n" + "x,y\n" * 1000 + "x,y,z\n" * 20)

    def cancel(fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bneditor.learn_graph(path, progress=cancel)


@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
@pytest.mark.parametrize(
    "columns",
    [
        {"A": [*"xxxxyy"]},
        {"A": [*"xyxyxy"], "X": [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]},
        {"A": ["x", None, "y", None, "z", None], "B": [*"pqpqpq"]},
        {"A": ["x", "y", "All", "x", "y", "All"], "B": [*"pppqqq"]},
    ],
)
def test_counted_data_are_read_back_without_an_option(tmp_path, columns):
    data = replace(bneditor.read_data(columns), counts=np.array([1.0, 2, 3, 4, 5, 9]))
    bneditor.save_data(data, path := tmp_path / "cases.csv")
    again = bneditor.read_data(path)
    assert (cells(again), again.weights.tolist()) == (cells(data), [1, 2, 3, 4, 5, 9])
