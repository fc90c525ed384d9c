"""Less usual spellings in other programs' files, their saved findings, and what they accept."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bneditor
from bneditor import Builder, Engine
from bneditor.formats import files
from tests.networks import read_model

FAULTS = Path(__file__).parents[1] / "faults"


def read_changed(path, *replacements):
    text = path.read_text(encoding="utf-8")
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return files.read(text.encode())


@pytest.mark.parametrize(
    ("name", "node", "expected", "note"),
    [
        ("bare.xml", "Rain", [0.3, 0.7], ""),
        ("xmlbif_03a_xbif.xml", "A", [0.3, 0.7], ""),
        ("xmlbif_03_probability_tag.xml", "B", [0.55, 0.45], ""),
        ("twice.pgmx", "Rain", [0.7, 0.3], ""),
        ("pgmx_delta.pgmx", "B", [0, 1], ""),
        ("pgmx_table_no_values.pgmx", "B", [0.5, 0.5], 'no table for "B"'),
        ("net_rows_unnormalised.net", "A", [0.25, 0.75], "scaled"),
        ("xdsl_no_strengths.xdsl", "B", [0.316, 0.684], ""),
        ("xdsl_no_state_ids.xdsl", "A", [0.3, 0.7], ""),
        ("xdsl_agrum_next_version.xdsl", "C", [0.458, 0.542], "pyAgrum"),
        ("dne_point_finding.dne", "C", [0.01, 0.99], ""),
        ("bif_observed.bif", "A", [0, 1], ""),
    ],
)
def test_posterior_given_the_saved_findings(name, node, expected, note):
    loaded = files.load_for_editing(FAULTS / name)
    assert Engine(loaded.model).query(loaded.model.findings)[node] == pytest.approx(expected)
    assert [note in text for text in loaded.notes] == ([True] if note else [])


def test_xdsl_states_without_identifiers_are_named_by_their_intervals():
    assert bneditor.load(FAULTS / "xdsl_no_state_ids.xdsl").states("A") == ("0 to 10", "10 to 20")


@pytest.mark.parametrize(
    ("levels", "value", "expected"),
    [
        ("0, 5, 5, 10", "5", "5 to 5"),
        ("0, 5, 10, 10", "10", "10 to 10"),
        ("10, 5, 5, 0", "5", "5 to 5"),
        ("10, 5, 2, 0", "5", "10 to 5"),
        ("0, 0, 5, INFINITY", "INFINITY", "5 to INFINITY"),
    ],
)
def test_netica_value_on_a_level(levels, value, expected):
    changes = ("0, 0, 5, 10", levels, "value = 0", f"value = {value}")
    assert read_changed(FAULTS / "dne_point_finding.dne", *changes).model.findings == {
        "B": expected
    }


@pytest.mark.parametrize("name", ["bare.xml", "xdsl_no_state_ids.xdsl", "pgmx_delta.pgmx"])
def test_table_without_numbers_is_not_set(name):
    text = re.sub(r"0\.[37] 0\.[37]", "", (FAULTS / name).read_text(encoding="utf-8"), count=1)
    loaded = files.read(text.encode())
    assert loaded.model.network[0].distribution.has_unset and "no table for" in loaded.notes[0]


def test_repeated_table_that_differs_is_an_error():
    with pytest.raises(bneditor.FileError, match=r"Line 6: .*differs from the one on line 5"):
        read_changed(FAULTS / "twice.pgmx", "0.7 0.3", "0.6 0.4")


def test_openmarkov_threshold_belongs_to_its_stated_side():
    thresholds = "".join(f'<Threshold value="{value}" belongsTo="left"/>' for value in (0, 5, 9))
    new = f"</States><Thresholds>{thresholds}</Thresholds>"
    engine = Engine(read_changed(FAULTS / "twice.pgmx", "</States>", new).model)
    assert [engine.query({"Rain": value})["Rain"][0] for value in (5, 5.1)] == [1, 0]


def test_hugin_interval_node_takes_a_number():
    new = '"n"); subtype = interval; state_values = (-infinity 5 infinity);'
    engine = Engine(read_changed(FAULTS / "net_rows_unnormalised.net", '"n");', new).model)
    assert [engine.query({"A": value})["A"][0] for value in (4.9, 5)] == [1, 0]


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("bare.xml", "</NAME>", "</NAME><PROPERTY>observed F</PROPERTY>", {"Rain": "F"}),
        ("xmlbif_03a_xbif.xml", "</VALUES>", "</VALUES><OBSERVED>1</OBSERVED>", {"A": "state1"}),
        ("bif_observed.bif", '"observed n"', "observed = y", {"A": "y"}),
        (
            "xdsl_no_strengths.xdsl",
            "</nodes>",
            '</nodes><cases><case name="c"><evidence node="B" state="n"/></case></cases>',
            {"B": "n"},
        ),
        (
            "twice.pgmx",
            "</ProbNet>",
            '</ProbNet><Evidence><EvidenceCase/><EvidenceCase><Finding variable="Rain" '
            'state="yes"/></EvidenceCase></Evidence>',
            {"Rain": "yes"},
        ),
    ],
)
def test_saved_findings_become_the_evidence(name, old, new, expected):
    assert read_changed(FAULTS / name, old, new).model.findings == expected


def test_several_saved_cases_become_lesson_steps():
    cases = "".join(
        f'<case name="Case {state}"><evidence node="B" state="{state}"/></case>' for state in "ynz"
    )
    loaded = read_changed(
        FAULTS / "xdsl_no_strengths.xdsl", "<nodes>", f"<cases>{cases}</cases><nodes>"
    )
    steps = [(step.caption, step.evidence[1].state) for step in loaded.model.lesson]
    assert steps == [("Case y", 0), ("Case n", 1)] and not loaded.model.evidence
    assert '"B = z" matches no state' in loaded.notes[0]


def assert_samiam_accepts(data):
    """SamIam's tokens: 8-bit text, NaN as a number, and no plus sign in an exponent."""
    code = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", data.decode("ascii"))
    for token in re.findall(r"[^\s(){}=;|]+", code):
        assert re.fullmatch(r"(?!NaN$)[A-Za-z_][\w.]*|-?\d*\.?\d+(?:e-?\d+)?", token)


def assert_genie_accepts(data):
    for node in ElementTree.fromstring(data).find("nodes"):
        states = node.findall("state")
        assert len(states) >= 2 or node.tag == "equation"
        assert all(re.fullmatch(r"[^\W\d_]\w*", element.get("id")) for element in (node, *states))


@pytest.mark.parametrize("name", ["quote", "samiam_dash", "x_names", "x_one_state"])
@pytest.mark.parametrize(
    ("suffix", "assert_accepted"),
    [(".net", assert_samiam_accepts), (".xdsl", assert_genie_accepts)],
)
def test_export_is_valid_and_reopens_with_the_real_names(name, suffix, assert_accepted):
    model = bneditor.load(FAULTS / f"{name}.json")
    data, _ = files.encode(model, f"out{suffix}")
    assert_accepted(data)
    reopened = read_model(data).network
    for node in model.network:
        other = reopened.named(node.name)
        assert replace(other, id=node.id, parents=node.parents, identifier="") == node


def test_xdsl_identifiers_keep_their_letters():
    data, _ = files.encode(bneditor.load(FAULTS / "x_names.json"), "out.xdsl")
    assert '<cpt id="Дождь">' in data.decode() and '<state id="groß" />' in data.decode()


def test_one_state_parent_of_every_kind_survives_xdsl():
    builder = Builder().add("R", table=[[0.3, 0.7]]).add("A", ["only"], ["R"], [[1], [1]])
    builder.add("N", parents=["A", "R"], noisy={"causes": {"A": {"only": 0.4}, "R": 0.5}})
    builder.add("D", parents=["R", "A"], deterministic="and")
    model = builder.add("G", parents=["A"], gaussian=[{"intercept": 3, "sd": 2}]).build()
    data, _ = files.encode(model, "out.xdsl")
    assert_genie_accepts(data)
    result = Engine(reopened := read_model(data)).query()
    assert reopened.states("A") == ("only",)
    assert (result["N"][0], result["D"][0]) == pytest.approx((1 - 0.6 * 0.85, 0.3))
    assert (result["G"].mean, result["G"].sd) == pytest.approx((3, 2))


def test_net_label_edited_in_another_program_wins_over_the_saved_original():
    data, _ = files.encode(bneditor.load(FAULTS / "x_names.json"), "out.net")
    assert read_model(data.replace(b'"Veter"', b'"Wind"')).names[1:3] == ["Дождь", "Wind"]
