"""Scoring, validation the export of predictions and sampling in the Data tab."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import bneditor
from bneditor.model.evidence import resolve
from bneditor.ui.app.data.proposal import ProposalForm
from bneditor.ui.app.data.sources import SampleForm
from bneditor.ui.state.desk import Page
from tests.cases import SEASIDE
from tests.driver import LEFT
from tests.journeys.test_data import accept, form, pasted, pick, sheet_text
from tests.networks import binary


def read_report(ui):
    return " ".join(sheet_text(ui).split())


def test_a_learned_graph_is_searched_for_again_in_each_fold(ui, tmp_path):
    accept(ui, pasted(ui, SEASIDE.replace(",", "\t")))
    ui.click(ui.piece(Page.LEARN))
    ui.click(ui.piece("Learn graph…"))
    accept(ui, form(ui, ProposalForm))
    ui.click(ui.piece(Page.PREDICT))
    pick(ui, "Predict every row", "Bad hip")
    assert "205 of 250 cases, by 10-fold cross-validation" in read_report(ui)
    assert "learning the graph and tables (tabu)" in read_report(ui)
    pick(ui, "Using ▾", "model's tables")
    ui.click(ui.piece("Predict every row"))
    assert "so the score is optimistic" in read_report(ui)
    ui.keys("Ctrl+S")
    ui.choose_file(tmp_path / "model.json")
    assert bneditor.load(tmp_path / "model.json").training.search.method == "tabu"


def test_unlabelled_cases_are_predicted_and_exported_with_their_identifiers(ui, tmp_path):
    ui.show(binary("A=.5; B|A=1,0; C|A=.75,.25"))
    rows = [["Id", "A", "B"], *([f"{n:03}", "T", "F" if n == 5 else "T"] for n in range(1, 21))]
    accept(ui, pasted(ui, "\n".join(map("\t".join, rows))))
    assert ui.model.data.names == ["A", "B"]
    ui.click(ui.piece(Page.PREDICT))
    pick(ui, "Predict every row", "C")
    assert "Predicted C for 19 cases, with the model's tables." in read_report(ui)
    assert "not predicted: 1 case, in row 6 of the source." in read_report(ui)
    ui.click(ui.piece("Export the predictions…"))
    ui.choose_file(path := tmp_path / "out.csv")
    written = list(csv.reader(path.read_text().splitlines()))
    assert [row[:3] for row in written] == rows
    assert written[5][3:] == ["", "", "", "impossible"]


@pytest.mark.parametrize("use_evidence", [True, False])
def test_a_sample_follows_the_evidence_unless_that_is_unticked(ui, use_evidence):
    model = binary("A=.5; B|A=1,0")
    ui.show(replace(model, evidence=resolve(model.network, {"B": "T"})))
    ui.keys("Ctrl+6")
    ui.click(ui.piece("Sample from the model…"))
    dialog = form(ui, SampleForm)
    if not use_evidence:
        QTest.mouseClick(dialog.use_evidence, LEFT, pos=QPoint(8, 8))
    accept(ui, dialog)
    assert set(ui.model.data.column("A").cells()) == ({"T"} if use_evidence else {"T", "F"})
