"""Impossible rows are named, and the export of predictions keeps the source's text."""

import csv
import json

import pandas as pd
import pytest

import bneditor
from bneditor import Error
from bneditor.cli.main import main
from tests.cases import cells
from tests.networks import binary

pytestmark = pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
MODEL = binary("A=.5; B|A=1,0; C|A=.75,.25")
ROWS = [
    ["Ward survey"],
    [],
    ["Patient id", "A", "B", "C", "Dose", "Remark"],
    ["007", "T", "T", "T", "1.50", 'said "no",\nthen  left'],
    ["008", "T", "F", "F", "1e3", "Größe"],
    ["009", "F", "NA", "", "-2.0", "+44 20 7946"],
    ["010", "F", "T", "?", "50%", "-"],
    ["Source: the ward"],
]


def read_rows(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


@pytest.fixture
def source(tmp_path):
    bneditor.save(MODEL, tmp_path / "model.json")
    with (path := tmp_path / "cases.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(ROWS)
    return path


def run_predict(source, *options):
    return main(["predict", str(source.with_name("model.json")), str(source), "C", *options])


def test_impossible_rows_are_counted_and_named_with_or_without_a_label(source, capsys):
    run_predict(source, "--json")
    report = json.loads(capsys.readouterr().out)
    assert (report["impossible"], report["impossible_rows"]) == (2, [5, 7])
    assert (report["cases"], report["accuracy"]) == (2, 0.5)
    run_predict(source)
    assert "2 cases, in rows 5 and 7" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("interface", ["command", "path", "dataset"])
def test_the_export_keeps_every_row_and_cell(source, interface):
    output = source.with_name("out.csv")
    if interface == "command":
        assert run_predict(source, "--out", str(output), "--leave-out", "Dose") == 0
    else:
        data = source if interface == "path" else bneditor.read_data(source, leave_out="Dose")
        bneditor.save_data(bneditor.predict(MODEL, data, "C").beside(data), output)
    written = read_rows(output)
    assert [row[:6] for row in written] == ROWS
    assert written[2][6:] == ["Predicted C", "P(T)", "P(F)", "Status"]
    assert [row[6::3] for row in written[3:7]] == [
        ["T", "predicted"],
        ["", "impossible"],
        ["F", "predicted"],
        ["", "impossible"],
    ]
    assert [float(written[row][7]) for row in (3, 5)] == pytest.approx([0.75, 0.25])


def test_the_input_is_not_replaced(source, capsys):
    before = source.read_bytes()
    assert run_predict(source, "--out", str(source)) == 1
    assert source.read_bytes() == before


def test_semicolons_and_decimal_commas_stay_and_a_formula_is_guarded(tmp_path):
    (source := tmp_path / "cases.csv").write_text("A;Dose;Note\nT;1,5;=1+1\nF;2,25;-cmd\n")
    prediction = bneditor.predict(MODEL, source, "C")
    bneditor.save_data(prediction.beside(source), output := tmp_path / "out.csv")
    written = read_rows(output, delimiter=";")
    assert [row[:3] for row in written[1:]] == [["T", "1,5", "'=1+1"], ["F", "2,25", "'-cmd"]]
    assert cells(bneditor.read_data(output))["P(T)"] == pytest.approx([0.75, 0.25])


def test_a_data_frame_keeps_its_index_and_columns():
    frame = pd.DataFrame({"Id": ["p", "q"], "A": ["T", "F"], "P(T)": [1, 2]}, index=[7, 3])
    prediction = bneditor.predict(MODEL, frame, "C")
    result = prediction.beside(frame)
    assert result[frame.columns].equals(frame)
    assert result["Predicted C"].to_dict() == {7: "T", 3: "F"}
    assert result["P(F)"].tolist() == pytest.approx([0.25, 0.75])
    assert prediction.beside(frame.to_dict("list"))["Predicted C"] == ["T", "F"]
    with pytest.raises(Error, match="data has 1 row, but the prediction is for 2"):
        prediction.beside(frame[:1])


def test_a_subtotal_in_a_data_frame_gets_no_prediction():
    frame = pd.DataFrame({"A": ["T", "Total", "F"], "Count": [3, 7, 4]})
    predicted = bneditor.predict(MODEL, frame, "C").beside(frame)["Predicted C"]
    assert predicted.fillna("").tolist() == ["T", "", "F"]
