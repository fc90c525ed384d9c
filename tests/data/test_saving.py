"""Data in a written table, and in a model's file."""

import csv
import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor import Builder, FileError
from bneditor.editing.nodes import rename_node
from bneditor.editing.states import rename_state
from bneditor.formats import native
from bneditor.model import limits
from tests.cases import cells, parsed, with_gaps
from tests.hybrids import build, random_specs
from tests.networks import binary, node_id

AWKWARD = ["=1+1", "@SUM(A1)", "+", "-x", "'=quoted", 'a,"b";c', "Größe 雨", "None", "NA", "-1"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_samples_keep_their_names_and_hold_no_formula(tmp_path, suffix):
    model = Builder().add("=cmd", AWKWARD).add("X", gaussian={"sd": 2, "intercept": -5}).build()
    data = bneditor.sample(model, 300, seed=1)
    bneditor.save_data(data, path := tmp_path / f"cases{suffix}")
    with path.open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.reader(file, delimiter="," if suffix == ".csv" else "\t"))
    assert {row[0] for row in written if row[0][0] in "=+-@"} == {"-1"}
    assert cells(bneditor.read_data(path, model)) == cells(data)


@pytest.mark.parametrize("seed", range(15))
def test_data_and_counts_are_saved_in_the_model(seed):
    model = build(random_specs(seed))
    data = with_gaps(bneditor.sample(model, 20, seed), 0.1, seed)
    data = replace(data, counts=np.arange(20.0) if seed % 2 else None, source="cases.csv")
    model = replace(bneditor.learn_tables(model, data).model, data=data)
    assert native.read(native.write(model)) == model


def test_a_saved_sample_with_data_opens_whole():
    model = bneditor.load(Path(__file__).parents[1] / "formats" / "version1-data.json")
    assert cells(model.data)["Age"] == [41.5, None, 30.25, 52.5]
    assert (model.data.counts.tolist(), model.data.source) == ([3, 2, 1, 4], "people.csv")
    assert model.network.named("Sex").distribution.counts.tolist() == [6, 4]
    assert [step.panel for step in model.lesson] == ["counts", "fit"]


def test_large_or_private_data_stay_out_of_the_file_and_bad_data_are_named():
    model = binary("A=.5; B|A=.9,.2")
    small, large = (bneditor.sample(model, n) for n in (3, limits.SAVED_CELLS // 2 + 1))
    for data in (large, replace(small, private=True)):
        assert native.write(replace(model, data=data)) == native.write(model)
    for cell, cause in (("maybe", "'maybe' is not one of its states"), (math.nan, "nan is not")):
        fields = json.loads(native.write(replace(model, data=small)))
        fields["data"]["rows"][1][1] = cell
        with pytest.raises(FileError, match=f'"data": Row 2, column "B": {cause}'):
            native.read(json.dumps(fields).encode())


def test_the_data_follow_a_rename():
    model = binary("A=.5")
    model, node = replace(model, data=parsed("a,B\nT,x\nF,x\n")), node_id(model, "A")
    renamed = rename_state(rename_node(model, node, "Rain"), node, 0, "wet")
    assert cells(renamed.data)["Rain"] == ["wet", "F"]
    assert rename_node(model, node, "B").data == model.data


@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
def test_counts_are_written_beside_a_variable_called_count(tmp_path):
    data = parsed("Count,Sex,People\nlow,F,3\nlow,M,4\nhigh,F,5\nhigh,M,6\n", count="People")
    bneditor.save_data(data, path := tmp_path / "cases.csv")
    assert bneditor.contingency(bneditor.read_data(path), "Count", "Sex").tolist() == [
        [3, 4],
        [5, 6],
    ]


@pytest.mark.parametrize("name", ["model.json", "model.json.gz"])
def test_a_models_data_are_read_with_the_marks_for_missing(tmp_path, name):
    data = parsed("A,X\nT,1.5\nunknown,-99\nF,2.25\n")
    bneditor.save(replace(binary("A=.5"), data=data), path := tmp_path / name, keep_data=True)
    found = bneditor.read_data(path, missing=["Unknown", "-99"])
    assert cells(found) == {"A": ["T", None, "F"], "X": [1.5, None, 2.25]}
    assert found.column("A").states == ("F", "T")
