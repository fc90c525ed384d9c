"""Rows, cases and typed numbers, where one feature meets another."""

import csv
import pickle
import warnings
from dataclasses import replace

import pytest

import bneditor
from bneditor.cli.main import main
from bneditor.ui.app.data.counts import CountsForm
from bneditor.ui.app.window import Window
from tests.driver import wait_until
from tests.patients import ROWS, count_rows
from tests.privacy.test_window_privacy import accept_form, save_model


def write_rows(path, rows, names):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, names, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_a_pickled_model_lacks_the_columns_that_were_left_out(lesson, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        data = bneditor.read_data(write_rows(tmp_path / "p.csv", ROWS, ROWS[0]))
    model = replace(lesson, data=data).with_drafts(
        {0: {0: (0.9,) * len(lesson.states("Postcode"))}}
    )
    assert "Name" in data.source_table.header
    restored = pickle.loads(pickle.dumps(model))
    assert restored == model and restored.training == model.training
    assert restored.data.source_table is None


@pytest.mark.parametrize("heading", ["Name", "patient_id", "PatientName", "Subject"])
def test_the_names_in_a_short_table_do_not_become_states(tmp_path, capsys, heading):
    rows = [row | {heading: row["Name"]} for row in ROWS[:8]]
    source = write_rows(tmp_path / "p.csv", rows, [heading, "Smoker", "HIV"])
    path = tmp_path / "m.json"
    assert main(["learn", str(source), str(path)]) == 0
    assert "Patient 0" not in path.read_text() and heading in capsys.readouterr().err
    assert len(bneditor.read_data(source, discrete=heading).column(heading).states) == 8


def test_keeping_data_that_the_model_lacks_is_a_warning(lesson, tmp_path):
    with pytest.warns(bneditor.ConversionWarning, match="saved no rows"):
        bneditor.save(replace(lesson, data=None), tmp_path / "m.json", keep_data=True)


def test_learn_writes_another_programs_format(tmp_path):
    source = write_rows(tmp_path / "p.csv", ROWS, ["Smoker", "HIV"])
    path = tmp_path / "m.xdsl"
    assert main(["learn", str(source), str(path)]) == 0
    expected = count_rows("HIV")["pos",] / len(ROWS)
    model = bneditor.load(path)
    posterior = bneditor.Engine(model).query()["HIV"]
    assert posterior[model.states("HIV").index("pos")] == pytest.approx(expected)


def test_findings_that_are_inferred_from_a_case_are_not_saved(ui, lesson, tmp_path):
    ui.show(replace(lesson, lesson=()))
    ui.desk.hide(ui.id("Smoker"))
    ui.click(ui.name("Age"))
    ui.command("observe markov blanket")
    assert "Smoker" in ui.model.findings
    assert not save_model(ui, tmp_path / "m.json").evidence


@pytest.mark.parametrize("answer", ["Include Them", "Keep Them Out"])
def test_counts_that_are_typed_over_unsaved_rows_ask_whether_to_save_them(ui, tmp_path, answer):
    data = bneditor.read_data(write_rows(tmp_path / "p.csv", ROWS, ["Smoker", "HIV"]))
    ui.show(bneditor.Model(data=data))
    ui.command("type counts")
    form = ui.dialog(CountsForm)
    form.table.setFocus()
    ui.type("777\n")
    accept_form(ui, CountsForm)
    ui.answer(answer)
    saved = save_model(ui, tmp_path / "m.json")
    assert ui.model.data.counts[0] == 777
    assert saved.data == (ui.model.data if answer == "Include Them" else None)


def test_closing_during_a_background_save_closes(ui, lesson, tmp_path):
    ui.show(lesson)
    save_model(ui, path := tmp_path / "m.json")
    ui.click(ui.state("Smoker", "yes"))
    ui.window.filing.save()
    ui.window.filing.save(ui.window.close_without_asking)
    wait_until(lambda: ui.window not in Window.open_windows, 20)
    assert bneditor.load(path).findings == {"Smoker": "yes"}
