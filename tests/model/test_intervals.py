"""A node whose states are intervals takes numbers, in findings and in data."""

import json
import math
import random
from pathlib import Path

import pandas as pd
import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.cli.main import main
from bneditor.editing import states as state_edits
from bneditor.editing.binning import bin_names
from bneditor.formats import files, native
from tests.networks import needs_shared, read_model, rows
from tests.shared import SHARED

FAULTS = Path(__file__).parents[1] / "faults"


def build_model(states, **options):
    return Builder().add("X", states, table=[[1 / len(states)] * len(states)], **options).build()


def observe_value(model, value, node="X"):
    return int(Engine(model).query({node: value})[node].argmax())


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ("under 5|5 to 10|10 to 20|20 or more", {-1e9: 0, 5: 1, 10: 2, 19.9: 2, 20: 3}),
        ("under -1e-05|-1e-05 to 1e+20|1e+20 or more", {-1: 0, 0: 1, 1e20: 2}),
        ("0 to 5|5 to 10", {0: 0, 5: 1, 10: 1}),
        ("0 to 0|0 to 5|5 to INFINITY", {0: 0, 0.1: 1, 5: 2}),
        ("(0,5]|(5,10]|(10,Inf]", {5: 0, 5.5: 1, 10: 1, 11: 2}),
        ("[0, 5)|[5, 10)", {0: 0, 5: 1}),
        ("[0;5[|[5;10]", {5: 1, 10: 1}),
        ("[0,5; 1,5[|[1,5; 2]", {0.5: 0, 1.5: 1}),
        ("'\\'(-inf--5.5]\\''|'\\'(-5.5-6]\\''|'\\'(6-inf)\\''", {-5.5: 0, 6: 1, 7: 2}),
        ("<7.5|>=7.5", {7.4: 0, 7.5: 1}),
        ("<5|5-12|12+", {5: 1, 12: 2}),
        ("<=5|5-10|10-20|>20", {5: 0, 10: 1, 20: 2}),
        ("< 18|18–64|≥ 65", {18: 1, 64: 1, 65: 2}),
        ("65+|18-65|under 18", {65: 0, 18: 1, 3: 2}),
        ("0-3_days|4-10_days|11-30_days", {3: 0, 4: 1, 30: 2}),
        ("0|1|2|3+", {2: 2, 7: 3}),
        ("unknown|1 or less|2 and over", {1: 1, 2: 2}),
        ("s1_below_10|s2_10_20|s3_20_up", {9: 0, 10: 1, 20: 2}),
        ("age65_100|age51_65|age31_50|age0_30", {70: 0, 51: 1, 45: 2, 30: 3}),
        ("Low (<5)|High (>=5)", {4: 0, 5: 1}),
        ("0 <= x < 5|5 <= x <= 9", {0: 0, 5: 1}),
        ("under $10,000|$10,000 or more", {11: 0, 10_000: 1}),
        ("-10 - -5|-5 to 0", {-7: 0, -5: 1}),
        ("0-999|1,000-2,499|2,500+", {2: 0, 1500: 1, 2500: 2}),
        ("(0,100]|(100,250]|(250,Inf]", {100: 0, 101: 1, 251: 2}),
        ("x<=5|5<x<=10|x>10", {5: 0, 10: 1, 11: 2}),
        ("Age < 30|Age ≥ 30", {29: 0, 30: 1}),
        ("Under 18 years|18 years to 64 years|65 years or older", {17: 0, 30: 1, 65: 2}),
        ("[0, 5) kg|[5, 10) kg", {0: 0, 5: 1}),
        ("low [0,5)|high [5,10]", {4: 0, 5: 1}),
        ("Low: 0 thru 5|High: 6 through 10", {5: 0, 6: 1}),
        ("lt_5|5_100|gt_100", {4: 0, 5: 1, 101: 2}),
    ],
)
def test_number_selects_the_state_that_contains_it(states, expected):
    model = build_model(states.split("|"))
    for convert in (float, str):
        assert {value: observe_value(model, convert(value)) for value in expected} == expected


@pytest.mark.parametrize(
    ("states", "value", "message"),
    [
        ("(0,5]|(5,10]", 0, r"0 is out of range .*\(0, 5\]"),
        ("<5|>5", 5, "out of range"),
        ("18-29|30-39", 29.5, "out of range"),
        ("0-5|5-10", 5, 'ambiguous .* "0-5" and "5-10"'),
        ("<=5|>=5", 5, "ambiguous"),
        ("<5|<10|10+", 3, "ambiguous"),
        ("<5|5+", math.inf, "finite|between|number"),
        ("<5|5+", "many", "no state"),
        ("<5000|5000+", "1,500", "could be"),
        ("<1 month|1-2 years", 1.5, "no state"),
        ("<10k|10k+", 15, "no state"),
        ("<10%|10%+", 0.15, "no state"),
        ("2020-01|2020-02", 100, "no state"),
        ("x2_5|x7_9", 3, "no state"),
        ("low|high", 1, "no state"),
        ("<1,125|1,125+", 1.5, "no state"),
        ("1_5|2_5", 2, "no state"),
        ("5 mg to 10 g|other", 7, "no state"),
    ],
)
def test_number_is_refused_with_its_cause(states, value, message):
    with pytest.raises(bneditor.ModelError, match=message):
        observe_value(build_model(states.split("|")), value)


@pytest.mark.parametrize("seed", range(12))
def test_data_are_binned_as_pandas_bins_them(seed):
    rng = random.Random(seed)
    cuts = sorted({rng.randint(-40, 40) / 4 for _ in range(5)})
    values = [*cuts, *(rng.randint(-50, 50) / 4 for _ in range(rng.choice([3, 200])))]
    is_right_closed = seed % 3 == 0
    binned = pd.cut(pd.Series(values), [-math.inf, *cuts, math.inf], right=is_right_closed)
    names = bin_names(cuts) if seed % 3 == 1 else [*map(str, binned.cat.categories)]
    learned = bneditor.learn_tables(build_model(names), {"X": [*values, None]}).model
    expected = binned.value_counts(sort=False, normalize=True).tolist()
    assert rows(learned, "X")[0] == pytest.approx(expected, abs=1e-4)  # EM fills the gap


def test_command_line_takes_a_number(capsys):
    assert main(["query", str(FAULTS / "levels.dne"), "Ill", "-e", "Temp=38", "--json"]) == 0
    posterior = json.loads(capsys.readouterr().out)["posteriors"]["Ill"]["Yes"]
    assert posterior == pytest.approx(0.2 * 0.9 / (0.2 * 0.9 + 0.8 * 0.05))


def test_netica_levels_take_a_column_of_numbers():
    learned = bneditor.learn_tables(bneditor.load(FAULTS / "levels.dne"), FAULTS / "levels.csv")
    assert rows(learned.model, "Temp").tolist() == [[0, 1], [7 / 8, 1 / 8]]


def test_column_may_mix_numbers_and_states():
    temperatures = [*(36 + index / 20 for index in range(30)), "Fever", "Fever"]
    data = {"Temp": temperatures, "Ill": ["No"] * 32}
    learned = bneditor.learn_tables(bneditor.load(FAULTS / "levels.dne"), data)
    assert rows(learned.model, "Temp")[1].tolist() == [30 / 32, 2 / 32]


@pytest.mark.parametrize("values", [[97, 98, 101], [97 + index / 9 for index in range(40)]])
def test_column_in_another_unit_is_refused(values):
    with pytest.raises(bneditor.ModelError, match='column "Temp": 97 is out of range'):
        bneditor.learn_tables(bneditor.load(FAULTS / "levels.dne"), {"Temp": values})


def test_number_that_may_belong_to_a_state_without_an_interval_is_not_read_as_missing():
    values = [*(1 + index / 10 for index in range(60)), 0]
    with pytest.raises(bneditor.ModelError, match="0 is out of range"):
        bneditor.learn_tables(build_model(["none", "1-5", ">5"]), {"X": values})


def test_unquoted_intervals_in_a_net_file_from_pyagrum():
    text = (
        "net { } node X { states = ([-2;-1.5[ [-1.5;3[ [3;10] ); } potential (X) {data=(.2 .3 .5);}"
    )
    model = read_model(text.encode())
    assert [observe_value(model, value) for value in (-2, -1.5, 3)] == [0, 1, 2]


@pytest.mark.parametrize("separator", ["\t", "   ", ","])
def test_netica_case_file(tmp_path, separator):
    lines = ["IDnum NumCases Temp Ill", "1 3 36.5 No", "2 1 39 No", "3 2 40 Yes", "4 1 * Yes"]
    text = "// ~->[CASE-1]->~\n// Saved by Netica, at noon\n\n" + "\n".join(lines).replace(
        " ", separator
    )
    (path := tmp_path / "cases.cas").write_text(text)
    with pytest.warns(bneditor.ConversionWarning):
        learned = bneditor.learn_tables(bneditor.load(FAULTS / "levels.dne"), path)
    assert rows(learned.model, "Temp")[1] == pytest.approx([0.75, 0.25])


@needs_shared
def test_heart_network_takes_the_cleveland_cases():
    directory = SHARED / "corpus-extended" / "other"
    model = files.load_for_editing(directory / "ralmond_Heart.dne").model
    with pytest.warns(bneditor.ConversionWarning) as notes:
        data = bneditor.read_data(directory / "ralmond_cleveland.cas", model)
    assert any("0 to 500 are read as missing, in 1 row: 564" in str(note.message) for note in notes)
    ages = pd.read_csv(directory / "ralmond_cleveland.cas", sep="\t")["Age"]
    age_model = (
        Builder()
        .add(
            "Age",
            model.states("Age"),
            intervals={
                state: str(interval) for state, interval in model.network.named("Age").intervals
            },
        )
        .build()
    )
    expected = [(ages < 50).mean(), ages.between(50, 59).mean(), (ages >= 60).mean()]
    assert rows(bneditor.learn_tables(age_model, data).model, "Age")[0] == pytest.approx(expected)
    assert bneditor.predict(model, data, "health").accuracy > 0.5


@pytest.mark.parametrize("suffix", [".json", ".xdsl", ".net", ".bif", ".xmlbif"])
def test_declared_intervals_survive_saving(suffix):
    model = read_model(files.encode(bneditor.load(FAULTS / "levels.dne"), f"out{suffix}")[0])
    assert [observe_value(model, value, "Temp") for value in (35, 37.9, 38, 42)] == [0, 0, 1, 1]


def test_declared_intervals_survive_networkx():
    model = bneditor.load(FAULTS / "levels.dne")
    assert observe_value(bneditor.from_networkx(bneditor.to_networkx(model)), 39, "Temp") == 1


def test_declared_intervals_follow_state_edits():
    intervals = {"low": "[0, 1)", "mid": "[1, 2)", "high": "[2, 3]"}
    model = build_model(list(intervals), intervals=intervals)
    model = state_edits.rename_state(state_edits.move_state(model, 0, 0, 2), 0, 0, "medium")
    model = state_edits.rename_state(model, 0, 1, "2 or more")
    assert model.states("X") == ("medium", "2 or more", "low")
    assert [observe_value(model, value) for value in (0.5, 1, 2, 99)] == [2, 0, 1, 1]
    model = state_edits.add_state(state_edits.remove_state(model, 0, 0), 0)
    assert native.read(native.write(model)).network == model.network
    with pytest.raises(bneditor.ModelError, match="out of range"):
        observe_value(model, 1.5)


@pytest.mark.parametrize(
    "intervals", [{"c": "[0, 1)"}, {"a": "0-1"}, {"a": "[2, 1)"}, {"a": 1}, [1]]
)
def test_invalid_declared_intervals_are_refused(intervals):
    with pytest.raises(bneditor.ModelError, match='Node "X", "intervals"'):
        build_model(["a", "b"], intervals=intervals)
