"""Other programs' formats. The samples named k all hold one network, with a lopsided table."""

import gzip
import random
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor import Engine
from bneditor.bundled import EXAMPLES
from bneditor.formats import files, native
from bneditor.model import limits
from tests.networks import read_model, rows

SAMPLES = Path(__file__).parent / "samples"
TWINS = sorted(path.name for path in SAMPLES.glob("k[.-]*"))


def sample(name, *changes):
    text = (SAMPLES / name).read_text(encoding="utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def read(name, *changes):
    return files.read(sample(name, *changes).encode())[:2]


@pytest.mark.parametrize("name", TWINS)
def test_one_network_in_every_format_whatever_the_file_is_called(name, tmp_path):
    (path := tmp_path / "model.JSON").write_bytes(gzip.compress(sample(name).encode()))
    model, notes, is_native, *_ = files.load_for_editing(path)
    assert (notes, is_native) == ([], False)
    assert (model.parents("C"), model.states("B")) == (["A", "B"], ("lo", "mid", "hi"))
    assert rows(model, "C")[:, 0].tolist() == [0.9, 0.8, 0.6, 0.4, 0.3, 0.1]
    assert Engine(model).query()["C"][0] == pytest.approx(0.2 * 0.81 + 0.8 * 0.31)
    a, b, c = (model.diagram.positions[node.id] for node in model.network)
    assert a[0] < c[0] < b[0] and b[0] - a[0] > 200 and c[1] - a[1] > 100


@pytest.mark.parametrize("name", TWINS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")]
)
def test_usual_encodings(name, encoding, newline):
    text = sample(name, "mid", "mäßig").replace("\n", newline)
    assert read_model(text.encode(encoding)).states("B")[1] == "mäßig"


def test_xml_in_the_encoding_that_it_declares():
    text = sample("k.xdsl", "UTF-8", "windows-1251", "<name>A", "<name>Дождь")
    assert read_model(text.encode("cp1251")).names[0] == "Дождь"


@pytest.mark.parametrize("name", TWINS)
def test_a_rounded_row_is_normalised_and_a_wrong_one_names_its_node(name):
    spaced = " 0.3 0.2" if " 0.3 0.2" in sample(name) else " 0.3, 0.2"
    model, _ = read(name, spaced, spaced + "004")
    assert rows(model, "B").sum() == pytest.approx(1, abs=1e-12)
    if name == "k.net":  # Hugin scales any row
        assert 'scaled to sum to 1, as Hugin does: "B"' in read(name, spaced, spaced + "5")[1][0]
        return
    with pytest.raises(bneditor.Error, match=r'Line \d+: Node "B", row 1: the row sums to 1.05'):
        read(name, spaced, spaced + "5")


@pytest.mark.parametrize("name", [*TWINS, "kinds.xdsl", "kinds.net", "graph.dag"])
def test_a_file_that_is_cut_short_is_refused(name):
    text = sample(name).rstrip("\n;")
    for end in range(0, len(text), 7):
        with pytest.raises(bneditor.Error):
            read_model(text[:end].encode())


def test_genies_kinds_titles_and_what_is_not_modelled():
    model, notes = read("kinds.xdsl")
    assert (model.title, model.description) == ("Side effects", "A trial.")
    assert model.network.named("Daily dose").description == "In the morning."
    assert [note.text for note in model.diagram.notes.values()] == ["Made up"]
    assert "Cost" not in model.names and model.parents("Stop") == []
    assert '"Cost"' in notes[0] and '"Stop"' in notes[1] and len(notes) == 2
    # The blocks belong to much, some and none. Clear needs both the cause and the leak to be.
    result = Engine(native.read(native.write(model))).query({"Dose": "much"})
    assert result["Rash"] == pytest.approx([0.5, 0.32, 0.18])
    assert result["Treated"].tolist() == [1, 0]
    assert (result["Pulse"].mean, result["Pulse"].sd) == pytest.approx((60, 34**0.5))


@pytest.mark.parametrize(
    "general", ["Age*Age", "Uniform(0,Age)", "Normal(0,Age)", "Age^2", "Treated"]
)
def test_a_general_equation_is_left_out_with_a_note(general):
    model, notes = read("kinds.xdsl", "(Age-40)/2", general)
    assert "Pulse" not in model.names and any("not linear" in n and "Pulse" in n for n in notes)


def test_what_lies_below_a_node_that_is_left_out_goes_too():
    model, notes = read("kinds.xdsl", "Normal(40,10)", "Beta(2,3)")
    assert {"Age", "Pulse"}.isdisjoint(model.names) and 'left out: "Pulse"' in " ".join(notes)
    with pytest.raises(bneditor.FileError, match=r'"A" has the kind <noisyadder>.*1 node of 3'):
        read(
            "k.xdsl",
            '<cpt id="A">',
            '<noisyadder id="A">',
            "0.8</probabilities></cpt>",
            "0.8</probabilities></noisyadder>",
        )


def test_titles_that_could_mean_another_node_keep_their_identifier():
    model, _ = read("k.xdsl", "<name>A", "<name>B", "<name>C", "<name>Light")
    assert model.names == ["B (A)", "B", "Light"]
    assert Engine(model).query({"C": "on"})["Light"].tolist() == [1, 0]
    assert bneditor.compare(model, read("k.bif")[0]).same_joint


def test_xdsl_from_pyagrum_has_its_own_order():
    ordered, its = (
        "0.9 0.1 0.8 0.2 0.6 0.4 0.4 0.6 0.3 0.7",
        "0.9 0.1 0.4 0.6 0.8 0.2 0.3 0.7 0.6 0.4",
    )
    model, [note] = read("k.xdsl", '"GeNIe"', '"aGrUM 3.3.1"', ordered, its)
    assert rows(model, "C")[:, 0].tolist() == [0.9, 0.8, 0.6, 0.4, 0.3, 0.1] and "pyAgrum" in note


def test_hugins_second_number_is_a_variance():
    model, notes = read("kinds.net")
    assert (model.description, notes) == ('Say "when".\n100% sure', [])
    y = Engine(model).query({"Season": "0 to 6"})["Y"]
    assert (y.mean, y.sd) == pytest.approx((1.5, 10**0.5))


def test_neticas_findings_comments_and_impossible_rows():
    model, [note] = read(
        "k.dne", "(0.6, 0.4)", "(@imposs, @imposs)", "(on, off);", "(on, off); evidence = #1;"
    )
    assert model.findings == {"C": "off"} and "impossible" in note
    assert model.network.named("C").distribution.unset_rows.tolist() == [0, 0, 1, 0, 0, 0]
    assert model.network.named("C").description == 'Say "when"; then stop'


def test_dagitty_among_other_text():
    model, notes, *_ = files.read_pasted(f"g <- dagitty('{sample('graph.dag')}')\nplot(g)")
    assert model.parents('Wet "grass"') == ["Rain", "Hose", "Dew"]
    assert model.parents("Rain") == ["Cloud", "Dew ↔ Rain"] and "latent" in notes[1]
    assert model.network.names(model.network.latent) == ["Cloud", "Dew ↔ Rain"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("graph.dag", "<->", "--", "Line 6: Dew -- Rain has no direction"),
        ("graph.dag", "dag {", "pag {", "Only a DAG"),
        ("graph.dag", "Dew <-> Rain", "Rain -> Cloud", "cycle"),
        ("graph.dag", "Dew <-> Rain", "{" * 200 + "}" * 200, "nested"),
        ("k.dsc", "(0, 2)", "(0, 3)", r"Line 12: .*\(0, 3\) needs a state's number"),
        ("k.dne", "parents = (A, B);", "parents = (A, B); delays = (1, 0);", "time slices"),
        ("k.dne", "(A, B);", "(A, B)", "Line 15: expected"),
        ("k.dne", "(0.2);", "(0.2, 0.3, 0.5);", "expected 2 numbers"),
        ("k.dne", "(0.5, 0.3, 0.2)", "((0.5), (0.5))", "expected 3 numbers"),
        ("graph.dag", "Dew <-> Rain", "}\nDew <- Rain", "more of one follows"),
        ("k.dne", "node C", "nod C", "Line 11: expected a node"),
        ("k.net", "node C", "instance C", "Line 4: instances"),
        ("k.net", "(C | A B)", "(C A | B)", "Line 7: a potential must be for one node"),
        ("kinds.net", "(1, 4)", "(1, -4)", 'Line 6: Node "X": a variance cannot be -4'),
        ("k.pgmx", "BayesianNetwork", "MarkovNetwork", "not a Bayesian network"),
        ("k.pgmx", 'name="A" type', 'name="A" timeSlice="1" type', "Line 4: .*time slices"),
        ("k.xdsl", "0.1 0.9<", "0.1<", 'Line 6: Node "C": expected 12 numbers but found 11'),
        ("k.xdsl", "A B<", "A b<", 'Line 6: "b" is not a declared variable. Did you mean "B"'),
        ("k.xdsl", "<nodes>", "<nodes>" + "<a>" * 200, "nested 100 deep"),
        ("kinds.xdsl", "2 0 1", "2 0 0", "each state of each parent once"),
        ("kinds.xdsl", "(Age-40)", "-" * 5000 + "Age", "nested too deeply"),
        ("k.xmlbif", "<!ELEMENT", '<!ENTITY a "aa"> <!ELEMENT', 'Line 2: XML entities such as "a"'),
        ("k.xmlbif", "<!ELEMENT", '<!ENTITY f SYSTEM "k.bif"> <!ELEMENT', "entities"),
    ],
)
def test_refusals_name_the_place_and_the_cause(name, old, new, message):
    with pytest.raises(bneditor.Error, match=message):
        read(name, old, new)


def test_dagittys_short_attributes():
    model = read_model(b'dag { graph [bb="0,0,1,1"] U [u] X [e,label="Dose"] U -> X }')
    assert model.names == ["U", "Dose"] and model.network.names(model.network.latent) == ["U"]


def test_hugins_rows_of_whole_numbers_are_weights():
    model, [note] = read("k.net", "0.5 0.3 0.2", "1 1 2")
    assert rows(model, "B").tolist() == [[0.25, 0.25, 0.5]] and '"B"' in note


@pytest.mark.parametrize(
    ("gate", "combine"),
    [("OR / MAX", max), ("AND / MIN", min), ("Tuning", lambda *s: 1 + np.sign(sum(s) - 3))],
)
def test_openmarkovs_gates_match_enumeration(gate, combine):
    rng = np.random.default_rng(0)
    effects = {name: rng.dirichlet([1] * 3, size) for name, size in (("A", 2), ("B", 3), ("", 1))}

    def family(*names):
        return (
            "<Variables>" + "".join(f'<Variable name="{n}"/>' for n in names if n) + "</Variables>"
        )

    parts = "".join(
        f'<Potential type="Table">{family("C", name)}<Values>{" ".join(map(str, table.ravel()))}'
        "</Values></Potential>"
        for name, table in effects.items()
    )
    text = sample("k.pgmx", '<State name="off" />', '<State name="half" /><State name="off" />')
    text = text.rpartition("<Potential type")[0] + (
        f'<Potential type="ICIModel"><Model>{gate}</Model>{family("C", "A", "B")}<Subpotentials>'
        f"{parts}</Subpotentials></Potential></Potentials></ProbNet></ProbModelXML>"
    )
    expected = np.zeros((2, 3, 3))
    for a, b, x, y, z in np.ndindex(2, 3, 3, 3, 3):
        expected[a, b, combine(x, y, z)] += (
            effects["A"][a, x] * effects["B"][b, y] * effects[""][0, z]
        )
    found = read_model(text.encode()).network.named("C").table().probabilities
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_dsc_rows_without_indexes_are_refused_only_if_they_differ():
    head = sample("k.dsc").partition("probability ( C")[0] + "probability (C | A) {"
    assert rows(read_model(f"{head} (0): .4, .6; (0): .4, .6; }}".encode()), "C")[1, 0] == 0.4
    with pytest.raises(bneditor.FileError, match="order cannot be known"):
        read_model(f"{head} (0): .4, .6; (0): .5, .5; }}".encode())


def test_the_size_limit_applies_after_decompression(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    with pytest.raises(bneditor.FileError, match="over the limit"):
        read_model(gzip.compress(sample("k.bif").encode() + b" " * 2**21))
    with pytest.raises(bneditor.FileError, match="cut short"):
        read_model(gzip.compress(sample("k.bif").encode())[:-20])


@pytest.mark.parametrize("name", TWINS)
def test_progress_rises_and_can_abandon_a_load(name):
    bneditor.load(SAMPLES / name, (shares := []).append)
    assert shares == sorted(shares) and 0.8 < shares[-1] <= 1

    def stop(share):
        if share > 0.5:
            raise InterruptedByUserError

    with pytest.raises(InterruptedByUserError):
        bneditor.load(SAMPLES / name, stop)


class InterruptedByUserError(Exception):
    pass


def test_python_is_warned_of_changes():
    with pytest.warns(bneditor.ConversionWarning, match="Utilities|Decisions"):
        bneditor.load(SAMPLES / "kinds.xdsl")


def mutated(data, rng):
    changed = bytearray(data)
    for _ in range(rng.randint(1, 2)):
        at, other = rng.randrange(len(changed)), rng.randrange(len(data))
        odd = rng.choice(
            [b"nan", b"-", b"1e999", b"0", b'"', b"\n", b"9" * 30, bytes([rng.randrange(256)])]
        )
        changed[at : at + rng.choice([0, 1, 2, 4, 30])] = rng.choice(
            [b"", odd, data[other : other + rng.randint(1, 40)]]
        )
    return bytes(changed)


@pytest.mark.parametrize(
    "path", [*sorted(SAMPLES.iterdir()), EXAMPLES["Student"]], ids=lambda p: p.name
)
def test_mutated_files_give_a_model_or_an_error(path):
    rng, data, refused = random.Random(0), path.read_bytes(), 0
    for _ in range(400):
        try:
            model = read_model(mutated(data, rng))
        except bneditor.Error:
            refused += 1
            continue
        assert native.read(native.write(model)).names == model.names
        for node in model.network:
            assert node.continuous or np.allclose(node.distribution.rows.sum(axis=1), 1)
    assert 50 < refused < 400
