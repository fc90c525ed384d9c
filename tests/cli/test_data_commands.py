import json

import pytest
from scipy import stats

import bneditor
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.cli.main import main
from tests.cases import SEASIDE, arrows
from tests.networks import rows


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sea.csv").write_text(SEASIDE)
    (tmp_path / "fork.dag").write_text('dag { Old -> Seaside; Old -> "Bad hip" }')

    def run(*arguments, status=0):
        assert main([*map(str, arguments)]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in arguments else out

    return run


def test_citest(run):
    wanted = stats.chi2_contingency([[31, 19], [54, 146]], False, "log-likelihood")
    for data in ("sea.csv", LESSONS["Seaside and hips"]):
        found = run("citest", data, "seaside", "Bad hip", "--json")
        assert [found[key] for key in ("statistic", "p_value", "dof")] == pytest.approx(wanted[:3])
    found = run("citest", "sea.csv", "Seaside", "Bad hip", "--given", "Old", "--json")
    assert (found["statistic"], found["dof"], found["p_value"]) == (0, 2, 1)
    assert "31/50 = 0.62" in run("citest", "sea.csv", "Bad hip", "Seaside")


@pytest.mark.filterwarnings("ignore::bneditor.ConversionWarning")
def test_learn_check_and_predict(run):
    run("learn", "sea.csv", "fork.json", "--structure", "fork.dag", "--pseudocount", 1)
    model = bneditor.load("fork.json")
    assert rows(model, "Bad hip")[:, 0] == pytest.approx([46 / 52, 41 / 202])
    assert model.data is None
    assert run("check", "fork.json", "sea.csv", "--json") == {
        "tests": 1,
        "untested": 0,
        "rejected": [],
    }
    found = run("predict", "fork.json", "sea.csv", "Bad hip", "--json", "--out", "all.csv")
    assert found["accuracy"] == 205 / 250
    assert bneditor.contingency("all.csv", "Predicted Bad hip").tolist() == [50, 200]
    told = run("learn", "sea.csv", "chain.json", "--require", "Seaside", "Old", "--keep-data")
    assert "Seaside → Old" in told
    model = bneditor.load("chain.json")
    assert (arrows(model), model.data.cases) == ({("Seaside", "Old"), ("Old", "Bad hip")}, 250)


def test_sample_is_seeded_and_learned_back(run, tmp_path):
    for name, seed in (("a.csv", 1), ("b.csv", 1), ("c.csv", 2)):
        run("sample", EXAMPLES["Sprinkler"], name, "-n", 20_000, "--seed", seed)
    a, b, c = ((tmp_path / f"{name}.csv").read_text() for name in "abc")
    assert a == b != c
    assert len(a.splitlines()) == 20_001
    run("learn", "a.csv", "back.json", "--structure", EXAMPLES["Sprinkler"])
    assert bneditor.compare(
        bneditor.load("back.json"), bneditor.load(EXAMPLES["Sprinkler"]), 0.03
    ).identical


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("citest none.csv A B", "none.csv: No such file"),
        ("citest sea.csv Old Seasid", 'Did you mean "Seaside"'),
        ("learn sea.csv out.txt", "must end in"),
        ("learn sea.csv out.json --bins Old=3", '"yes" is not a number'),
        ("learn sea.csv out.json --bins Old", "needs a column and a number"),
        ("learn sea.csv out.json --structure fork.dag --method pc", "keeps a graph"),
        ("sample fork.dag out.csv -n 0", "whole number from 1"),
        ("sample fork.dag out.csv -n 999999999999", "limit"),
        ("sample fork.dag out.xlsx -n 5", "must end in .csv"),
        ("predict fork.dag sea.csv Old --folds 1", "folds"),
    ],
)
def test_bad_input_names_the_cause_and_writes_nothing(run, tmp_path, arguments, cause):
    assert cause in run(*arguments.split(), status=1)
    assert {path.name for path in tmp_path.iterdir()} == {"sea.csv", "fork.dag"}
