import json
import os
import random
from dataclasses import replace
from pathlib import Path

import jsonschema
import msgspec
import pytest

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS, RESOURCES
from bneditor.formats import native, native_schema
from bneditor.model import limits
from bneditor.model.diagram import Look, Note, View
from bneditor.model.evidence import resolve
from tests.networks import K, binary, random_evidence, random_model, read_model, rows

SCHEMA = json.loads((RESOURCES / "model.schema.json").read_text())


def file_with(*nodes, **fields):
    return json.dumps({"format": "bneditor", "version": 1, "nodes": nodes, **fields}).encode()


def awkward_model():
    builder = bneditor.Builder("Ünïcode", "Two\nlines")
    builder.add('sea-side, "old"', ["(0,5]", "a|b"], table=[[0.1, 0.9]], position=(-1.5, 2))
    builder.add("Größe 雨", ["None", "NA", "nan", "True", "null"], description="<b>\\ 🌧")
    builder.add("<b>T'", parents=['sea-side, "old"'], table=[None, [1e-300, 1.0]])
    model = builder.add("constant", ["only"]).add("lone", latent=True).build()
    return replace(
        model,
        diagram=replace(model.diagram, notes={0: Note("a\nnote", (3.0, 4.0))}),
        evidence=resolve(
            model.network, {"Größe 雨": "null"}, {"lone": "false"}, {"<b>T'": [3, 0.1]}
        ),
        view=View(2, Look.CIRCLES),
    )


def test_awkward_names_lone_nodes_notes_and_view_survive(tmp_path):
    model = awkward_model()
    bneditor.save(model, tmp_path / "m.json")
    assert bneditor.load(tmp_path / "m.json") == model
    assert "Größe 雨" in (tmp_path / "m.json").read_text(encoding="utf-8")


def test_random_models_round_trip_exactly():
    for seed in range(60):
        model = random_model(seed, zeros=0.2)
        evidence = resolve(model.network, random_evidence(model, random.Random(seed)))
        model = replace(model, evidence=evidence)
        data = native.write(model)
        assert native.read(data) == model
        assert native.write(native.read(data)) == data


def test_the_published_schema_is_current_and_describes_what_is_written():
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    assert json.loads(json.dumps(dialect | msgspec.json.schema(native_schema.File))) == SCHEMA
    for data in [
        native.write(awkward_model()),
        *(path.read_bytes() for path in (EXAMPLES | LESSONS).values()),
    ]:
        jsonschema.validate(json.loads(data), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(file_with({"name": "A", "table": [0.5, 0.5]})), SCHEMA)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_files_as_windows_saves_them(encoding):
    text = native.write(awkward_model()).decode().replace("\n", "\r\n")
    assert read_model(text.encode(encoding)) == awkward_model()


def test_rounded_rows_are_normalised_and_good_ones_keep_their_digits():
    three = ["a", "b", "c"]
    model = read_model(
        file_with(
            {"name": "A", "states": three, "table": [[0.333, 0.333, 0.333]]},
            {"name": "B", "states": three, "table": [[0.7, 0.2, 0.1]]},
        )
    )
    assert rows(model, "A")[0] == pytest.approx([1 / 3] * 3, abs=1e-15)
    assert rows(model, "B").tolist() == [[0.7, 0.2, 0.1]]


def child_with(row):
    return file_with({"name": "A"}, {"name": "B", "parents": ["A"], "table": [[1, 0], row]})


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (child_with([1.2, -0.2]), r'"B", row 2 \(A = false\): 1.2 is not between 0 and 1'),
        (child_with([float("nan"), 1]), r'"B", row 2 .*nan is not between'),
        (child_with([0, 0]), r'"B", row 2 .*sums to 0'),
        (child_with([0.5]), r'"B", row 2 .*needs 2 numbers'),
        (child_with(["0.5", 0.5]), r'"B", row 2: Expected a number'),
        (file_with({"name": "A", "table": [[1, 0], [0, 1]]}), '"A": the table has 2 rows'),
        (file_with({"name": "A", "parent": ["B"]}), '"A": .*unknown field "parent"'),
        (file_with({"name": "A", "states": [1, 2]}), '"A", "states": Expected text in quotes'),
        (file_with({"name": "A", "parents": ["B"]}), 'its parent "B" is not a node'),
        (file_with({"name": "A"}, {"name": "A"}), 'share the name "A"'),
        (file_with({"name": "A"}, {"name": "B", "parents": ["A", "A"]}), '"A" twice'),
        (file_with({"name": "A", "position": [1e400, 0]}), 'position of "A"'),
        (
            file_with({"name": "A", "parents": ["B"]}, {"name": "B", "parents": ["A"]}),
            "A → B → A",
        ),
        (file_with({"name": "A"}, evidence={"A": "maybe"}), 'In "evidence": .*no state "maybe"'),
        (file_with({"name": "A"}, evidence={"A": {}}), 'one of "do" and "likelihood"'),
        (file_with({"name": "A"}, evidence={"A": {"likelihood": [1]}}), "needs 2 weights"),
        (file_with({"name": "A"}, lesson=[{}, {"focus": "B"}]), 'Step 2: There is no node "B"'),
        (
            file_with({"name": "A"}, lesson=[{"panel": "x"}]),
            'Step 1, "panel": .x. is unknown.*live',
        ),
        (file_with({"name": "A"}, lesson=[{"state": "true"}]), 'Step 1: .* need a "focus"'),
        (file_with({"name": "A"}, lesson=[{"focus": "A", "against": ["A"]}]), "different nodes"),
        (file_with(version=3, future=True), "version 3.*Update bneditor"),
        (b'{"format": "bneditor",\n"version": 1,\n"nodes": [{},]}', "Line 3.*no comma"),
        (b'{"format": "bneditor",\n"version": 1,\n"nodes": [', "Line 3.*ends too soon"),
        (b'{"name": "A", "table": 1, "table": 2}', '"A": "table" is given twice'),
        (b'{\n"title": "\xe9"}', "Line 2.*not UTF-8"),
        (b'{"nodes": []}', "not a model"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="nesting"),
        (b" \n", "empty"),
        (b"\x89PNG", "known format"),
    ],
)
def test_damaged_files_name_the_place_and_the_cause(data, message):
    with pytest.raises(bneditor.Error, match=message):
        read_model(data)


def test_a_small_file_cannot_ask_for_a_huge_table():
    parents = [{"name": f"P{index}"} for index in range(40)]
    child = {"name": "C", "parents": [parent["name"] for parent in parents]}
    with pytest.raises(bneditor.TooLargeError, match='"C"'):
        read_model(file_with(*parents, child))


def test_a_file_past_the_size_limit_is_neither_read_nor_written(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    with pytest.raises(bneditor.FileError, match="over the limit"):
        bneditor.load(EXAMPLES["Asia"])
    with pytest.raises(bneditor.FileError, match="too large to open again"):
        bneditor.save(binary(K), tmp_path / "m.json")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "m.json"
    bneditor.save(binary(K), path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(bneditor.FileError, match="The disk is full"):
        bneditor.save(awkward_model(), path)
    assert bneditor.load(path) == binary(K)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(mode=0o600)
    link.symlink_to(real)
    bneditor.save(binary(K), link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert bneditor.load(real) == binary(K)


def test_a_file_saved_in_version_1_opens_whole():
    # Users have files like this one, so it is never written again.
    assert bneditor.load(Path(__file__).with_name("version1.json")) == awkward_model()


def test_a_version_1_file_with_every_kind_of_node_and_a_lesson_opens_whole():
    model = bneditor.load(path := Path(__file__).with_name("version1-kinds.json"))
    assert json.loads(native.write(model)) == json.loads(path.read_bytes()) | {"version": 2}
    result = bneditor.Engine(model).query(model.findings, do=model.interventions)
    assert (result["Pulse"].mean, result["Pulse"].sd, result["Rash"][0]) == pytest.approx(
        (65, 3, 0.5)
    )


def test_a_name_is_found_however_its_accents_are_encoded():
    composed, decomposed = "caf\u00e9", "cafe\u0301"
    nodes = [
        {"name": decomposed, "states": [composed, "tea"]},
        {"name": "B", "parents": [composed]},
    ]
    model = read_model(file_with(*nodes, evidence={composed: decomposed}))
    assert model.parents("B") == [decomposed] and model.findings == {decomposed: composed}


def test_choices_in_a_step_may_be_typed_in_any_case():
    typed = {"panel": "Paths", "layers": [" BARS ", "markov blanket", "ticks"], "look": "Circles"}
    [step] = read_model(file_with({"name": "A"}, lesson=[typed])).lesson
    assert (step.panel, step.look) == ("paths", "circles")
    assert step.layers == {"bars", "Markov blanket", "previous value"}
