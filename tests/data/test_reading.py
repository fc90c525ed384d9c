from contextlib import nullcontext

import numpy as np
import openpyxl
import pytest

import bneditor
from bneditor import Builder, ConversionWarning, Error, FileError
from bneditor.model import limits
from tests.cases import SEASIDE, cells, parsed, read

CLEAN = (
    "Sex,Age,Smoker\nmale,22.5,yes\nfemale,1038.25,no\nmale,,no\nfemale,4.75,no\nmale,61.5,yes\n"
)
WANTED = {
    "Sex": ["male", "female", "male", "female", "male"],
    "Age": [22.5, 1038.25, None, 4.75, 61.5],
    "Smoker": ["yes", "no", "no", "no", "yes"],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace(",,", ",?,"),
        CLEAN.replace(",,", ",NA,"),
        CLEAN.replace(",,", ",#DIV/0!,"),
        CLEAN.replace("1038.25", '"1,038.25"'),
        CLEAN.replace("22.5", "2.25e1"),
        CLEAN.replace("male,22", "MALE,22"),
        CLEAN.replace("Smoker\n", "Smoker\n,years,\n"),
        CLEAN.replace("male,,no", "Sex,Age,Smoker\nmale,,no"),
        f"A survey\n\n{CLEAN}",
        f"# Exported: today\nPerson,,Habits\n{CLEAN}",
        f"sep=,\n{CLEAN}Total,1127,\nSource: the survey\n",
        f"```csv\n{CLEAN}```\n",
        EUROPEAN,
        EUROPEAN.replace("1038", "1.038"),
        EUROPEAN.replace("1038", "1\u00a0038"),
    ],
)
def test_a_table_as_people_save_it(text):
    assert cells(parsed(text)) == WANTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("padding", [1, 30_000])
def test_encodings(tmp_path, encoding, padding):
    text = "Town,Size\n" + "Bonn,small\n" * padding + "Köln,größer\nBonn,größer\n"
    (path := tmp_path / "towns.csv").write_bytes(text.encode(encoding))
    is_guess = encoding == "cp1252"
    with pytest.warns(bneditor.ConversionWarning, match=encoding) if is_guess else nullcontext():
        data = bneditor.read_data(path)
    assert cells(data)["Town"][-2:] == ["Köln", "Bonn"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("A,B\n", "no rows below the header"),
        ("yes,no\nyes,yes\nno,no\n", "no names"),
        ("1.5,2.5\n3.5,4.5\n", "no names"),
        ("A,A\nx,y\n", 'both called "A"'),
        ("A,B\nx,y\nx,y,z\nx,y\n", "Row 3 has 3 cells"),
        ("A,B,C\nx,y,z\nx,y\nx,y,z\n", "Row 3 has 2 cells"),
        ('A,B\nx,y\nx,"y\nx,y\n', "Line 3: a quotation mark"),
        (CLEAN.replace("4.75", "about 5"), 'Row 5, column "Age": "about 5" is not a number'),
        (CLEAN.replace("4.75", "inf"), '"inf" is not a number'),
        ("A;B\nx;1,234\ny;2,345\n", "decimals or grouped thousands"),
        ("A;B\nx;1.200\ny;12.500\nx;950\ny;31.400\n", "decimals or grouped thousands"),
        ("A,Count\nx,3\ny,-1\n", 'Row 3, column "Count": a count must be'),
        (SEASIDE.replace("27", "about 27"), '"about 27" is not a number'),
        ("A,Count\nx,0\ny,0\n", "Every count"),
    ],
)
def test_bad_tables_name_the_cause(text, cause):
    with pytest.raises(Error, match=cause):
        parsed(text)


def test_cells_are_text_until_shown_otherwise():
    words = ["None", "NA", "nan", "True", "null"]
    lines = zip(words, ["01", "1", "02", "1", "01"], ["AA", "Aa", "aa", "AA", "AA"], strict=True)
    data, notes = read("Word,Code,Gene\n" + "\n".join(map(",".join, lines)))
    assert [len(column.states) for column in data.columns] == [5, 3, 3]
    assert all(column.complete for column in data.columns)
    assert any('"NA" is read as a state' in note for note in notes)
    assert cells(parsed("A,B\nNA,x\ny,x\n", missing=["na"]))["A"] == [None, "y"]


def test_kinds_and_what_is_left_out():
    lines = (f"{n + 1},name{n},{n % 3}.0,{n * 7 % 31},{['High', 'low'][n % 2]}" for n in range(40))
    data, [note] = read("No,Name,Class,Mark,Level\n" + "\n".join(lines))
    states = {column.name: column.states for column in data.columns}
    assert states == {"Class": ("0", "1", "2"), "Mark": (), "Level": ("low", "High")}
    assert '"No" (it only numbers the rows)' in note
    assert '"Name"' in note


def test_many_numbers_keep_every_digit_and_gap():
    values = np.random.default_rng(0).normal(1000, 500, 30_000).tolist()
    values[20_000] = values[7] = None
    lines = [f"{'NA' if value is None else repr(value)};x" for value in values]
    for mark in ".,":
        assert cells(parsed("V;W\n" + "\n".join(lines).replace(".", mark)))["V"] == values
    lines[25_000] = "oops;x"
    with pytest.raises(FileError, match='Row 25,002, column "V": "oops"'):
        parsed("V;W\n" + "\n".join(lines))


def test_a_count_column_is_told_from_a_variable():
    assert parsed(SEASIDE).cases == parsed(SEASIDE.replace("Count", "N")).cases == 250
    assert parsed(SEASIDE.replace("Count", "People"), count="people").cases == 250
    assert parsed(SEASIDE, continuous=["Count"]).cases == 8
    data, [note] = read("Spray,count\n" + "".join(f"{'AB'[n % 2]},{n % 5}\n" for n in range(30)))
    assert (data.cases, data.names) == (30, ["Spray", "count"])
    assert "read as a variable" in note


SMOKERS = "Sex,Smoke,n\nM,yes,40\nM,no,10\nF,yes,5\nF,no,45\n"


@pytest.mark.parametrize(
    "text",
    [
        SMOKERS,
        "Sex,Smoke,n,prop\nM,yes,40,0.4\nM,no,10,0.1\nF,yes,5,0.05\nF,no,45,0.45\n",
        SMOKERS.replace("M,no", ",no").replace("F,no", ",no"),
        SMOKERS.replace("F,yes", "M,Total,50\nF,yes") + "F,Total,50\n",
        SMOKERS.replace("F,yes", "M Total,,50\nF,yes") + "F Total,,50\nGrand Total,,100\n",
        SMOKERS + "M,Sum,50\nF,Sum,50\nSum,yes,45\nSum,no,55\nSum,Sum,100\n",
        SMOKERS + ",,100\n",
        SMOKERS + "All,,100\n",
    ],
)
def test_counts_as_programs_tabulate_them(text):
    data = parsed(text)
    assert data.cases == 100
    assert bneditor.contingency(data, "Sex", "Smoke").tolist() == [[5, 45], [40, 10]]


@pytest.mark.parametrize(
    ("text", "name", "wanted"),
    [
        (",Name,Sex,Smoke\n0,P,F,yes\n1,Q,M,no\n2,R,F,yes\n", "Sex", ["F", "M", "F"]),
        ("Sex,Age,\nM,23,checked\nF,31,\nM,40,\n", "Age", ["23", "31", "40"]),
        ("Rating,Buy\ngood,yes\npoor,no\naverage,yes\n", "Rating", ["good", "poor", "average"]),
        ("Job,Buy\nnone,yes\nnone,no\nnot stated,\n", "Buy", ["yes", "no", None]),
        ("Test,B\n-,x\n+1,x\n+2,y\n", "Test", ["-", "+1", "+2"]),
        ("Code,B\n" + "1.1,x\n1.10,y\n" * 3, "Code", ["1.1", "1.10"] * 3),
        ("Share,B\n50%,x\n0.25,y\n0.75,x\n", "Share", [0.5, 0.25, 0.75]),
        (
            "The sky\nvery blue\nlight grey\nvery blue\n",
            "The sky",
            ["very blue", "light grey", "very blue"],
        ),
        ("Height, cm;Weight, kg\n170,5;60,2\n180,1;70,4\n", "Height, cm", [170.5, 180.1]),
        (
            "Town,Count\n" + "".join(f"t{n},{n * n}\n" for n in range(20)),
            "Town",
            [f"t{n}" for n in range(20)],
        ),
    ],
)
def test_what_only_looks_like_a_header_a_total_or_a_separator(text, name, wanted):
    assert cells(parsed(text))[name] == wanted


def test_a_column_that_is_asked_for_keeps_its_kind():
    text = "No,Y\n" + "".join(f"{n},{2 * n + n % 3}\n" for n in range(30))
    assert parsed(text, only=["No", "Y"]).column("No").continuous


@pytest.mark.parametrize("names", [("Rain", "Wet"), ("1", "2"), ("a;b", "c|d")])
def test_states_may_be_named_as_their_nodes(tmp_path, names):
    builder = Builder()
    for name in names:
        builder.add(name, [name, "e|f"])
    data = bneditor.sample(model := builder.build(), 200)
    bneditor.save_data(data, path := tmp_path / "cases.csv")
    assert cells(bneditor.read_data(path, model)) == cells(data)


def test_columns_from_a_program():
    assert cells(bneditor.read_data({"A": {0: "x", 1: None}})) == {"A": ["x", None]}
    assert cells(bneditor.read_data({"X": [1.5, -99, 2.25]}, missing=[-99]))["X"] == [
        1.5,
        None,
        2.25,
    ]
    for wrong in ({"a": 1}, {"a": ["x"], "a ": ["y"]}, {"a": [1], "b": [1, 2]}):
        with pytest.raises(Error, match="column"):
            bneditor.read_data(wrong)


def test_bins():
    text = "X,Y\n" + "".join(f"{n * n + 0.5},y\n" for n in range(90))
    assert bneditor.contingency(parsed(text, bins={"x": 3}), "X").tolist() == [30, 30, 30]
    column = parsed(text, bins={"X": [4.5, 100]}).column("X")
    assert column.states == ("under 4.5", "4.5 to 100", "100 or more")
    assert column.values[:4].tolist() == [0, 0, 1, 1]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Survey")
    for row in (["A survey"], [], [None, *WANTED, "Sure"]):
        sheet.append(row)
    for row in zip(*WANTED.values(), strict=True):
        sheet.append([None, *row, row[0] == "male"])
    book.save(path := tmp_path / "survey.xlsx")
    with pytest.warns(ConversionWarning) as said:
        found = cells(bneditor.read_data(path))
    assert found == WANTED | {"Sure": ["TRUE", "FALSE", "TRUE", "FALSE", "TRUE"]}
    assert '"Survey" is read' in str(said[0].message)
    with pytest.raises(FileError, match='no sheet "Other"'):
        bneditor.read_data(path, sheet="Other")
    sheet["XFD1048576"] = "far away"
    book.save(path)
    with pytest.raises(FileError, match="limit"):
        bneditor.read_data(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(FileError, match="cannot be read"):
        bneditor.read_data(path)


def test_limits(monkeypatch):
    with pytest.raises(bneditor.TooLargeError, match="columns"):
        parsed(",".join(f"c{n}" for n in range(10_001)) + "\n")
    monkeypatch.setattr(limits, "DATA_CELLS", 100)
    with pytest.raises(bneditor.TooLargeError, match="cells"):
        parsed("A,B\n" + "x,y\n" * 51)


def test_columns_and_states_meet_the_models():
    model = (
        Builder().add("Bad hip", ["Yes", "No"]).add("Gene", ["AA", "Aa", "?"], ["Bad hip"]).build()
    )
    text = " bad_HIP ,gene,Other\n yes,AA,1\nYES,Aa,2\nno ,?,1\nNA,AA,2\nNo,AA,2\n"
    learned = bneditor.learn_tables(model, parsed(text, model))
    assert learned.model.network.named("Gene").distribution.rows[1, 2] > 0.3
    assert 'No node matches the column "Other".' in learned.notes
    with pytest.raises(Error, match=r'"bad_HIP" has "maybe", which .* "Yes" and "No"'):
        bneditor.learn_tables(model, parsed(text.replace("NA", "maybe"), model))
    with pytest.raises(Error, match=r'node "Gene"\. Did you mean "genes"'):
        bneditor.learn_tables(model, parsed(text.replace("gene", "genes"), model))
    with pytest.raises(Error, match="No column has the name of a node"):
        bneditor.learn_tables(model, parsed(CLEAN))


def test_a_sketch_takes_the_columns_states_and_binned_nodes_take_numbers():
    sketch = Builder().add("Sex").add("Age", parents=["Sex"]).build()
    model = bneditor.learn_tables(sketch, parsed(CLEAN)).model
    assert (model.states("Sex"), model.states("Age")) == (("female", "male"), ())
    binned = bneditor.learn_tables(sketch, parsed(CLEAN, bins={"Age": [30]})).model
    again = bneditor.learn_tables(binned, parsed("Sex,Age\nmale,29.5\nmale,30\nmale,31.5\n")).model
    assert again.network.named("Age").distribution.rows[1] == pytest.approx([1 / 3, 2 / 3])


def test_wishes_for_bins_that_cannot_be_granted():
    with pytest.raises(Error, match=r"whole number of bins .* not 2\.5"):
        parsed(CLEAN, bins={"Age": 2.5})
    with pytest.raises(Error, match='"Age" cannot be both put in bins and left out'):
        parsed(CLEAN, bins={"Age": 2}, leave_out=["age"])
