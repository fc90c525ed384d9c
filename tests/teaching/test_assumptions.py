"""Numbers that rest on tables that are not set, or on a latent confounder, say so."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bneditor
from bneditor import Builder, Engine, Reasoner, Verdict
from bneditor.cli.main import main
from bneditor.editing.nodes import mark_latent
from bneditor.model.evidence import resolve
from bneditor.model.lesson import Step
from bneditor.teaching.catalogue import TOPICS
from tests.driver import wait_until
from tests.networks import binary, brute_force, random_findings, random_model

FAULTS = Path(__file__).parents[1] / "faults"
SKETCH = str(FAULTS / "primer0.json")


def replace_table(model, node, table):
    return replace(model, network=model.network.replacing([replace(node, distribution=table)]))


def test_a_posterior_is_flagged_whenever_filling_in_the_rows_would_move_it():
    flagged_count = moved_count = 0
    for seed in range(150):
        model, rng = random_model(seed, most_nodes=6), np.random.default_rng(seed)
        node = model.network.named(rng.choice(model.names))
        table = node.distribution
        unset = rng.random(len(table.rows)) < 0.5
        sketch = replace_table(model, node, table.with_rows(table.rows, unset))
        findings = random_findings(model, random.Random(seed))
        _, filled = brute_force(model, **findings)
        result = Engine(sketch).query(**findings)
        for name in model.names:
            is_moved = not np.allclose(result[name], filled[name], rtol=0, atol=1e-12)
            assert result.find_unset_tables(name) in ([node.name], [node.name] if is_moved else [])
            flagged_count += bool(result.find_unset_tables(name))
            moved_count += is_moved
    assert 50 < moved_count > 0.5 * flagged_count


def test_a_row_that_cannot_occur_counts_only_under_an_intervention():
    builder = Builder().add("A", table=[[1, 0]])
    engine = Engine(builder.add("B", parents=["A"], table=[[0.2, 0.8], None]).build())
    assert engine.query().find_unset_tables() == []
    assert engine.query(do={"A": "false"}).find_unset_tables() == ["B"]


def test_query_names_the_tables_and_the_posteriors(capsys):
    assert main(["query", SKETCH, "A", "C", "-e", "C=true"]) == 0
    text = capsys.readouterr().out
    assert "the tables of B and A have rows that are not set" in text
    assert "A  [rests on tables that are not set]" in text and "C  [C = true]\n" in text
    assert main(["query", SKETCH, "--map", "A", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["unset_tables"], answer["rests_on_unset"]) == (["B", "A"], ["A"])


@pytest.mark.parametrize("key", [key for key, topic in TOPICS.items() if not topic.graph_only])
def test_no_explanation_draws_a_conclusion_from_placeholders(key):
    nodes = ["Y", "X"][: len(TOPICS[key].roles)]
    text = Reasoner(bneditor.load(SKETCH), {"B": "true"}).explain(key, *nodes)
    assert "rows that are not set" in text
    for conclusion in ("give the same", "yet independent", "more probable", "would tell anything"):
        assert conclusion not in text


def test_the_graphs_own_verdicts_stand_without_tables():
    reasoner = Reasoner(bneditor.load(SKETCH))
    assert reasoner.dependence("B", "C").verdict is Verdict.SEPARATED
    assert reasoner.dependence("X", "Y").verdict is Verdict.UNDETERMINED
    assert "Adjust for A and Z" in reasoner.explain("doing", "Y", "X")


def test_a_caption_that_rests_on_placeholders_is_reported(tmp_path, application):
    model = replace(bneditor.load(SKETCH), lesson=(Step("It is {P(B=true)}."),))
    [note] = bneditor.render_slides(model, tmp_path / "slides.pdf")
    assert "the table of B has rows that are not set" in note


def test_an_intervention_names_its_latent_confounder(tmp_path, capsys):
    model = mark_latent(binary("U=.3; X|U=.9,.2; Y|X,U=.9,.6,.3,.1; Z|U=.7,.1"), [0], True)
    assert "latent confounder U" in Reasoner(model).explain("doing", "Y", "X")
    assert "latent confounder" not in Reasoner(model).explain("doing", "Z", "X")
    bneditor.save(model, tmp_path / "model.json")
    assert main(["query", str(tmp_path / "model.json"), "Y", "--do", "X=T"]) == 0
    assert "latent confounder U" in capsys.readouterr().out
    instrument = mark_latent(binary("U=.3; X|U=.9,.2; Y|X=.9,.1"), [0], True)
    assert "latent confounder" not in Reasoner(instrument).explain("doing", "Y", "X")


def test_figures_pages_and_captions_name_a_latent_confounder(tmp_path, application):
    model = mark_latent(binary("U=.3; X|U=.9,.2; Y|X,U=.9,.6,.3,.1"), [0], True)
    assert Engine(model).query(do={"X": "T"}).find_latent_confounders("Y") == ["U"]
    assert "latent confounder U" in Reasoner(model, do={"X": "T"}).explain("population", "Y")
    [note] = bneditor.render_page(model, tmp_path / "page.html", do={"X": "T"})
    assert "latent confounder U" in note
    lesson = replace(model, lesson=(Step("It is {P(Y=T | do(X=T))}."),))
    assert "latent confounder U" in bneditor.render_slides(lesson, tmp_path / "slides.pdf")[0]
    for findings, is_flagged in (({"do": {"X": "T"}}, True), ({"evidence": {"X": "T"}}, False)):
        bneditor.render(model, path := tmp_path / "figure.tex", **findings)
        assert (r"latent\ confounder" in path.read_text(encoding="utf-8")) == is_flagged


def test_a_figure_of_placeholders_says_so(tmp_path, application):
    bneditor.render(bneditor.load(SKETCH), path := tmp_path / "figure.tex")
    assert r"tables\ are\ placeholders" in path.read_text(encoding="utf-8")


def test_the_live_tab_names_a_latent_confounder_without_a_focus(ui):
    model = mark_latent(binary("U=.3; X|U=.9,.2; Y|X,U=.9,.6,.3,.1"), [0], True)
    ui.show(replace(model, evidence=resolve(model.network, None, {"X": "T"}, None)))
    wait_until(lambda: "latent confounder U" in " ".join(ui.panel_text()))


def test_seeing_and_doing_get_the_digits_in_which_they_differ():
    model = binary("U=.5; X|U=.5001,.5; Y|X,U=.6,.51,.3,.1")
    [row] = [
        line for line in Reasoner(model).explain("doing", "Y", "X").splitlines() if "55." in line
    ][:1]
    _, seeing, doing, mark = row.split()
    assert mark == "≠" and float(seeing[:-1]) > float(doing[:-1]) == pytest.approx(55.5)


def test_a_page_of_placeholders_says_so(tmp_path, application):
    notes = bneditor.render_page(bneditor.load(SKETCH), path := tmp_path / "page.html")
    assert "rests on placeholders" in notes[0] and notes[0] in path.read_text(encoding="utf-8")


def test_the_live_tab_names_the_tables_behind_the_focus(ui):
    builder = Builder().add("A", position=(0, 0))
    ui.show(builder.add("B", None, ["A"], [[0.9, 0.1], [0.2, 0.8]], position=(0, 200)).build())
    ui.click(ui.name("B"))
    wait_until(lambda: "table of A has rows that are not set" in " ".join(ui.panel_text()))
