import json
import math
import os
import subprocess
import sys

import pytest

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.cli.main import main
from bneditor.teaching.catalogue import TOPICS
from tests.formats.test_reading import SAMPLES
from tests.networks import binary

BURGLARY = str(EXAMPLES["Burglar alarm"])


@pytest.fixture
def answer(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def process(*arguments, **environment):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    inherited = {name: value for name, value in os.environ.items() if name not in hidden}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=inherited | environment,
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_query(answer):
    found = answer(
        "query", BURGLARY, "-e", "John calls=true", "Burglary", "-e", "Mary calls = true"
    )
    assert found == {
        "posteriors": {"Burglary": pytest.approx({"true": 0.28417, "false": 0.71583}, abs=1e-5)},
        "log_evidence": pytest.approx(math.log(0.002084), abs=1e-3),
        "exact": True,
    }
    assert len(answer("query", BURGLARY, "-e", "Alarm=true")["posteriors"]) == 5


def test_names_may_hold_an_equals_sign(answer, tmp_path):
    bneditor.save(bneditor.Builder().add("a=b", ["<7", ">=7"]).build(), tmp_path / "m.json")
    found = answer("query", tmp_path / "m.json", "-e", "a=b=>=7")
    assert found["posteriors"] == {"a=b": {"<7": 0, ">=7": 1}}


def test_saved_evidence_is_used_only_on_request(tmp_path, capsys):
    saved = json.loads(EXAMPLES["Burglar alarm"].read_text()) | {"evidence": {"Alarm": "true"}}
    (tmp_path / "m.json").write_text(json.dumps(saved))
    main(["query", str(tmp_path / "m.json"), "Burglary"])
    output = capsys.readouterr()
    assert "0.001\n" in output.out and "--saved-evidence" in output.err
    main(["query", str(tmp_path / "m.json"), "Burglary", "--saved-evidence"])
    assert "0.373551" in capsys.readouterr().out


def test_dsep_blanket_info_and_convert(answer, tmp_path):
    assert answer("dsep", BURGLARY, "Burglary", "Earthquake")["separated"] is True
    opened = answer("dsep", BURGLARY, "Burglary", "Earthquake", "--given", "John calls")
    [path] = opened["paths"]
    assert (opened["separated"], path["open"]) == (False, True)
    assert path["nodes"] == ["Burglary", "Alarm", "Earthquake"]
    assert "its descendant John calls is observed" in path["reason"]
    assert answer("blanket", BURGLARY, "Burglary") == {
        "parents": [],
        "children": ["Alarm"],
        "coparents": ["Earthquake"],
    }
    assert main(["convert", BURGLARY, str(tmp_path / "copy.json")]) == 0
    facts = answer("info", tmp_path / "copy.json")
    assert (facts["nodes"], facts["arrows"], facts["parameters"]) == (5, 4, 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("query m.json Z -e A=T -e B=F", "impossible: A = T and B = F"),
        ("query m.json -e A=T -e A=F", "cannot be both"),
        ("query m.json -e A", "NODE=STATE"),
        ("query m.json -e A=maybe", 'no state "maybe"'),
        ("query m.json --do A=T -e B=F", "impossible: B = F and do(A = T)"),
        ("query m.json --mpe -e A=T -e B=F", "impossible: A = T and B = F"),
        ("query m.json --do A=T -e A=T", "two findings"),
        ("query m.json --likelihood A=1", "needs 2 weights"),
        ("query m.json --likelihood A=-1,2", "not negative"),
        ("query m.json --likelihood A=0,0", "not all 0"),
        ("query m.json --likelihood A=nan,1", "finite"),
        ("query m.json --likelihood A", "NODE=W1,W2"),
        ("explain m.json paths A", "takes two nodes"),
        ("explain m.json paths A A", "both sides"),
        ("explain m.json population A -x B", "single nodes"),
        ("explain m.json why", 'no topic "why"'),
        ("query m.json Q", 'no node "Q"'),
        ("dsep m.json A B --given A", "both asked about and given"),
        ("info missing.json", "missing.json: No such file"),
        ("convert m.json m.txt", "must end in .json"),
        ("convert m.json nowhere/m.json", "Could not save"),
        ("qeury m.json", 'Did you mean "query"'),
        ("missing.json", "no such file or command"),
    ],
)
def test_bad_input_exits_with_its_cause(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    bneditor.save(binary("A=.5; B|A=1,0; Z=.4"), "m.json")
    assert main(arguments.split()) == 1
    output = capsys.readouterr()
    assert message in output.err and output.out == ""


def test_commands_work_in_an_ascii_locale_and_do_not_load_qt(tmp_path):
    bneditor.save(bneditor.Builder().add("Größe 雨").build(), tmp_path / "m.json")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = process("-X", "importtime", "-m", "bneditor", "query", tmp_path / "m.json", **ascii_only)
    assert done.returncode == 0 and "0.5" in done.stdout
    assert "numpy" in done.stderr and "PySide6" not in done.stderr
    assert "networkx" not in done.stderr and "scipy" not in done.stderr  # each is slow to import


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("environment", "advice"),
    [({}, "needs a display"), ({"QT_QPA_PLATFORM": "missing"}, "apt-get install")],
)
def test_an_editor_that_cannot_start_says_what_to_do(environment, advice):
    done = process("-m", "bneditor", **environment)
    assert done.returncode == 1 and advice in done.stderr and "Traceback" not in done.stderr


def test_interventions_likelihoods_and_the_most_probable_explanation(answer, tmp_path):
    bneditor.save(binary("A=.2; B|A=.9,.3"), path := tmp_path / "m.json")
    done = answer("query", path, "--do", "B=T")
    assert (done["posteriors"]["A"]["T"], done["log_evidence"]) == (pytest.approx(0.2), 0)
    weighted = answer("query", path, "--likelihood", "A=8,2")
    assert weighted["posteriors"]["A"]["T"] == pytest.approx(0.5)
    assert weighted["log_evidence"] == pytest.approx(math.log(3.2))
    assert answer("query", path, "--mpe", "-e", "B=T") == {
        "assignment": {"A": "F", "B": "T"},
        "log_probability": pytest.approx(math.log(0.24)),
    }


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_topic_prints_with_the_users_names(topic, capsys):
    nodes = ["Burglary", "Earthquake"][: len(topic.roles)]
    assert main(["explain", BURGLARY, topic.key, *nodes, "-e", "John calls=true"]) == 0
    assert "Burglary" in capsys.readouterr().out


def test_diff(answer, tmp_path, capsys):
    paths = [tmp_path / "mine.json", tmp_path / "yours.json"]
    bneditor.save(binary("A=.2; B|A=.9,.3; C|B=.5,.1"), paths[0])
    bneditor.save(binary("B=.4; A|B=.5,.1; C|B=.5,.2"), paths[1])
    found = answer("diff", *paths)
    assert found["equivalent"] and found["reversed_arrows"] == [["A", "B"]]
    [table] = found["different_tables"]
    assert (table["node"], table["given"], table["second"]) == ("C", {"B": "F"}, 0.2)
    assert main(["diff", *map(str, paths)]) == 0
    assert "P(C = T | B = F) is 0.1 in mine.json, but 0.2 in yours.json" in capsys.readouterr().out


def test_quiz_is_the_same_in_every_process(answer):
    found = answer("quiz", BURGLARY, "-n", 6, "--seed", 2)
    done = process(
        "-m", "bneditor", "quiz", BURGLARY, "-n6", "--seed=2", "--json", PYTHONHASHSEED="7"
    )
    assert json.loads(done.stdout) == found and len(found["questions"]) == 6


def test_render_needs_no_display(tmp_path):
    done = process("-m", "bneditor", "render", BURGLARY, tmp_path / "a.svg", "-e", "Alarm=true")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "37.4%" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_continuous_nodes(answer, tmp_path, capsys):
    # Koller and Friedman's chain: X has variance 4, Y 5, and their covariance is 2.
    chain = LESSONS["Continuous variables"]
    found = answer("query", chain, "X", "Z", "-e", "Y=-2")
    assert found["posteriors"]["X"] == pytest.approx({"mean": 2, "sd": math.sqrt(3.2)})
    assert found["posteriors"]["Z"] == pytest.approx({"mean": 6, "sd": math.sqrt(3)})
    assert found["log_evidence"] == pytest.approx(-0.625 - math.log(10 * math.pi) / 2)
    assert main(["query", str(chain), "-e", "Y=high"]) == 1
    assert '"high" is not a number' in capsys.readouterr().err

    out = tmp_path / "out.json"
    assert main(["discretise", str(chain), "X", str(out), "--cut", "3"]) == 0
    binned = answer("query", out, "X")["posteriors"]["X"]
    assert binned == pytest.approx({"under 3": 0.841345, "3 or more": 0.158655}, abs=1e-6)


def test_other_formats_with_their_notes_on_standard_error(answer, tmp_path, capsys):
    assert main(["convert", str(SAMPLES / "kinds.xdsl"), str(tmp_path / "out.NET")]) == 0
    printed = capsys.readouterr()
    assert printed.out == "" and "Utilities" in printed.err and "full tables" in printed.err
    found = answer("query", tmp_path / "out.NET", "Dose", "-e", "Treated=yes")["posteriors"]
    assert found == {"Dose": pytest.approx({"some": 0.6, "none": 0, "much": 0.4})}
