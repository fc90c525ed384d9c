import pytest

import bneditor
from bneditor.formats import files
from tests.networks import read_model, rows

HEAD = """network K { }
variable A { type discrete [2] { T, F }; }
variable B { type discrete [2] { T, F }; }
variable C { type discrete [2] { T, F }; }
probability (A) { table 0.2, 0.8; }
probability (B) { table 0.7, 0.3; }
"""
LABELLED = """probability (C | A, B) {
  (T, T) 0.9, 0.1;
  (F, T) 0.3, 0.7;
  (T, F) 0.6, 0.4;
  (F, F) 0.1, 0.9;
}
"""


@pytest.mark.parametrize(
    "block",
    [
        LABELLED,
        LABELLED.replace("{", "{ property function max;"),
        LABELLED.replace(") 0", ")\n0").replace(", 0", " /* ; */ 0").replace(";\n", "; // x;\n"),
        "probability (C | A, B) { table .9 .6 .3 .1 .1 .4 .7 .9; }",
        'PROBABILITY ("C" "A" "B") { property "x;y"; TABLE .9 .6 .3 .1 // half\n .1 .4 .7 .9; }',
        'probability (C|A,B) { property 5" disk;\n (T,T) .9 .1; (T,F) .6 .4; (F,T) .3 .7;\n'
        'property 3" disk;\n default .1 .9; }',
        "probability (C|A,B) { default .1 .9; (T,T) .9 .1; (T,F) .6 .4; (F,T) 3e-1 7e-1; }",
    ],
)
def test_every_way_to_write_a_table_gives_the_same_rows(block):
    model = read_model((HEAD + block).encode())
    assert rows(model, "C")[:, 0].tolist() == [0.9, 0.6, 0.3, 0.1]
    assert bneditor.Engine(model).query()["C"][0] == pytest.approx(0.354)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_odd_names_in_any_usual_encoding(encoding, newline):
    text = """// año
    variable "Größe, alt" { type discrete [2] { <7.5, >=7.5, Asy/Patch, None, "a, (b)" }; }
    variable light-on { type discrete [2] { 1 0 }; }
    probability ("Größe, alt") { table .1 .2 .3 .15 .25; }
    probability (light-on | "Größe, alt") {
      (>=7.5) .2 .8; (<7.5) .1 .9; ("a, (b)") .5 .5; (None) .4 .6; (Asy/Patch) .3 .7; }"""
    model = read_model(text.replace("\n", newline).encode(encoding))
    assert model.states("Größe, alt") == ("<7.5", ">=7.5", "Asy/Patch", "None", "a, (b)")
    assert rows(model, "light-on")[:, 0].tolist() == [0.1, 0.2, 0.3, 0.4, 0.5]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.3, 0.7", "0.3, 0.3", r'Line 9: Node "C", row 3 \(A = F, B = T\): .*sums to 0.6'),
        ("0.3, 0.7", "1.2, -0.2", "Line 9: .*1.2 is not between 0 and 1"),
        ("0.3, 0.7", "NaN, 1", "Line 9: .*nan is not between 0 and 1"),
        ("0.3, 0.7", "0.3, 0.7x", "Line 9: .*'0.7x' is not a number"),
        ("0.3, 0.7", "0,3, 0,7", "Line 9: .*Decimals need a point"),
        ("0.3, 0.7;", "0.3, 0.7", 'Line 9: expected a row .* with its ";"'),
        ("(F, T)", "(F, X)", 'Line 9: Node "C": "B" has no state "X"'),
        ("(F, T)", "(T, T)", "Line 9: .*given twice"),
        ("(F, T)", "(F)", "Line 9: .*2 parents"),
        ("  (F, T) 0.3, 0.7;\n", "", 'Line 7: Node "C": there is no row for A = F, B = T'),
        ("| A, B", "| A, D", 'Line 7: "D" is not a declared variable'),
        ("0.9;\n}", "0.9;\n", "Line 7: .*the file ends inside it"),
        ("probability (B) { table 0.7, 0.3; }", "", 'Line 3: "B" has no probability block'),
        ("table 0.7, 0.3;", "default .1 .9; default .7 .3;", "Line 6: .*default row .* twice"),
        ("variable B", "variable A", 'Line 3: "A" is declared twice'),
        ("(A) { table", "(A | C) { default", "cycle A → C → A"),
    ],
)
def test_damage_is_reported_with_its_line(old, new, message):
    with pytest.raises(bneditor.Error, match=message):
        read_model((HEAD + LABELLED).replace(old, new).encode())


def test_bare_names_with_spaces_as_pgmpy_writes_them():
    text = """variable wet grass { type discrete [ 2 ] { very wet, dry }; }
    variable slip { type discrete [ 2 ] { yes, no }; }
    probability ( wet grass ) { table 0.2, 0.8 ; }
    probability ( slip | wet grass ) { ( dry ) 0.1, 0.9; ( very wet ) 0.6, 0.4; }"""
    assert bneditor.Engine(read_model(text.encode())).query()["slip"][0] == pytest.approx(0.2)


def test_bare_intervals_as_bnlearn_writes_them_and_a_link_in_a_property():
    text = """variable A { type discrete [ 2 ] { [0,5], (5,10] };
      property description = see http://example.org/a; }
    variable B { type discrete [ 2 ] { yes, no }; }
    probability ( A ) { table 0.2, 0.8; }
    probability ( B | A ) {
      ((5,10]) 0.1, 0.9;
      ([0,5]) 0.6, 0.4;
    }"""
    model = read_model(text.encode())
    assert bneditor.Engine(model).query({"A": "(5,10]"})["B"][0] == pytest.approx(0.1)
    assert model.network.named("A").description == "see http://example.org/a"


def test_a_noisy_max_is_given_by_its_leak_and_a_row_for_each_cause():
    block = "probability (C|A,B) { property function max; (T,T) .9 .1; (F,T) .5 .5; (T,F) .2 .8; }"
    model, [note], *_ = files.read((HEAD + block).encode())
    assert model.network.named("C").table().rows[:, 0] == pytest.approx([0.9, 0.18, 0.45, 0.09])
    assert "without the leak" in note
