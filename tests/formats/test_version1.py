"""One file has every feature of format version 1, and must open whole in every later release."""

import json
from dataclasses import replace
from pathlib import Path

import msgspec.inspect
import pytest

import bneditor
from bneditor.formats import native, native_schema
from bneditor.model.diagram import Layer, Look
from bneditor.model.gate import Function
from bneditor.model.lesson import Panel

PATH = Path(__file__).with_name("version1-everything.json")
SAMPLE = json.loads(PATH.read_bytes())
# Each has its own round-trip test.
VERSION_2_KEYS = (".nodes.intervals", ".aggregates", ".nodes.drafts", ".data_source", ".training")


def unused(kind, values, place):
    """The fields and the alternatives of the schema that none of the values is an instance of."""
    match kind:
        case msgspec.inspect.Metadata():
            yield from unused(kind.type, values, place)
        case msgspec.inspect.StructType():
            for field in kind.fields:
                key = field.encode_name
                found = [each[key] for each in values if isinstance(each, dict) and key in each]
                yield from unused(field.type, found, f"{place}.{key}")
        case msgspec.inspect.UnionType():
            for each in kind.types:
                if not isinstance(each, msgspec.inspect.NoneType):
                    yield from unused(each, values, place)
        case msgspec.inspect.ListType() | msgspec.inspect.VarTupleType():
            items = [item for each in values if isinstance(each, list) for item in each]
            yield from unused(kind.item_type, items, place)
        case msgspec.inspect.DictType():
            items = [item for each in values if isinstance(each, dict) for item in each.values()]
            yield from unused(kind.value_type, items, place)
        case _:
            wanted = {"FloatType": float | int, "StrType": str}.get(type(kind).__name__, object)
            if not any(isinstance(each, wanted) for each in values):
                yield f"{place}: {type(kind).__name__}"


def test_the_sample_uses_every_key_every_form_and_every_choice():
    missing = unused(msgspec.inspect.type_info(native_schema.File), [SAMPLE], "")
    assert not [path for path in missing if not path.startswith(VERSION_2_KEYS)]
    text = PATH.read_text(encoding="utf-8")
    choices = (*Layer, *Look, *Panel, *Function)
    assert [each for each in choices if f'"{each}"' not in text] == [Panel.MAP]  # of version 2


def test_all_that_is_in_full_is_written_back_as_it_was():
    def in_full(file):
        return {key: value for key, value in file.items() if key not in ("$schema", "version")} | {
            "nodes": [node for node in file["nodes"] if not node["name"].startswith("short")],
            "lesson": file["lesson"][:-1],
        }

    assert in_full(json.loads(native.write(bneditor.load(PATH)))) == in_full(SAMPLE)


def test_the_short_forms_mean_what_they_say():
    model = bneditor.load(PATH)
    result = bneditor.Engine(model).query({"Season": "cold", "Flu": "true", "Genes": "false"})
    assert result["short noisy"][0] == pytest.approx(1 - 0.9 * 0.7 * 0.2)
    assert (result["short child"].mean, result["short child"].sd) == pytest.approx((5, 5))
    outcomes = {
        each.value: model.states(f"short {each}")[result[f"short {each}"].argmax()]
        for each in Function
    }
    assert outcomes == {
        "and": "false",
        "or": "true",
        "not": "false",
        "xor": "true",
        "sum": "1",
        "count": "1",
        "min": "false",
        "max": "true",
    }
    assert (model.lesson[-1].panel, model.lesson[-1].look) == ("live", "cards")


def test_the_window_opens_it_and_saves_it_whole(ui, tmp_path):
    ui.open(PATH)
    ui.keys("Ctrl+Shift+S")
    ui.choose_file(tmp_path / "again.json")
    again, first = bneditor.load(tmp_path / "again.json"), bneditor.load(PATH)
    assert first.diagram.positions.items() <= again.diagram.positions.items()
    assert (
        replace(again, diagram=replace(again.diagram, positions=first.diagram.positions)) == first
    )
