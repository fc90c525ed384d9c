"""Estimates, the minimap, the neighbourhood, and scenes that are built a part at a time."""

from functools import partial

import pytest
from PySide6.QtCore import QPoint

from bneditor import Engine, markov_blanket
from bneditor.ui.canvas.minimap import Minimap
from bneditor.ui.canvas.shapes import placed
from bneditor.ui.state import tips
from bneditor.ui.state.document import Origin
from tests.benchmarks import generated
from tests.driver import wait_until
from tests.networks import binary


def look_at(ui, name):
    ui.canvas.look_at(ui.item(name).pos(), 1)


def test_a_grid_too_dense_to_be_exact_shows_estimates_that_sharpen(ui):
    model = placed(generated.grid(40))
    ui.show(model)
    look_at(ui, "n0")
    ui.click(ui.name("n1"))
    ui.click(ui.state("n0", "s1"))
    beliefs, node = ui.session.beliefs, model.network.named("n1")
    first, margin = beliefs.sampled.samples, beliefs.margins(node)[0]
    wait_until(lambda: beliefs.sampled.samples >= 8 * first)
    assert beliefs.margins(node)[0] < margin / 2
    # Its one parent is observed, so its posterior is a row of its table.
    row = node.distribution.rows[1]
    assert ui.posterior("n1") == pytest.approx(row, abs=2 * beliefs.margins(node)[0])
    assert ui.item("n1").face.margins == beliefs.margins(node)
    assert ui.posterior("n0") == (0, 1) and beliefs.margins(model.network.named("n0")) is None
    assert "Approximate" in ui.window.status.state.text()
    assert any(text.startswith("EVIDENCE P(e) ≈") for text in ui.panel_text())
    assert ui.panel_set("Children") == {"n2", "n41"}


@pytest.fixture
def estimating(ui, monkeypatch):
    """Every network is too dense, in one byte of memory."""
    monkeypatch.setattr("bneditor.ui.state.beliefs.Engine", partial(Engine, memory=1))
    return ui


def test_observe_all_takes_the_likeliest_states_of_an_estimate(estimating):
    estimating.show(binary("A=.1; B|A=.5,.05; C|B=.5,.9"))
    estimating.click(estimating.name("B"))
    estimating.command("observe markov")
    assert estimating.model.findings == {"A": "F", "C": "T"}


def test_rare_evidence_gets_more_cases_and_an_estimated_prior_is_marked(estimating):
    estimating.show(binary("A=.0001; B|A=1,0"))
    estimating.click(estimating.state("B", "T"))
    assert estimating.posterior("A")[0] > 0.8
    lines = tips.describe(estimating.session, estimating.id("B"), 1).splitlines()
    assert lines[1] == "Now: 0%" and lines[-1].startswith(("Prior: ≈", "Prior: >"))


def test_the_minimap_shows_while_part_is_out_of_view_and_a_click_goes_there(ui):
    ui.show(placed(generated.grid(6)))
    minimap = ui.canvas.findChild(Minimap)
    look_at(ui, "n0")
    wait_until(minimap.isVisible, 10)
    assert not ui.canvas.visible_rect.contains(ui.item("n35").pos())
    ui.click(ui.on(minimap, QPoint(minimap.width() // 2, minimap.height() - 10)))
    assert ui.canvas.visible_rect.contains(ui.item("n35").pos())
    assert ui.canvas.zoom == 1 and not ui.session.document.modified
    ui.keys("Ctrl+0")
    wait_until(minimap.isHidden, 10)


def test_the_neighbourhood_holds_the_blanket_alone_and_takes_clicks(ui):
    ui.show(placed(generated.sparse(120)))
    look_at(ui, "n60")
    ui.click(ui.name("n60"))
    ui.keys("H")
    graph = ui.window.neighbourhood.graph

    def shown():
        return set(ui.model.network.names(graph.sheet.nodes))

    def around(name):
        members = markov_blanket(ui.model, name)
        return {name, *members.parents, *members.children, *members.coparents}

    def click(name, part):
        item = graph.sheet.nodes[ui.id(name)]
        point = graph.mapFromScene(item.pos() + part(item.outline).center())
        ui.click(ui.on(graph.viewport(), point))

    assert shown() == around("n60")
    assert ui.canvas.visible_rect.contains(ui.item("n60").pos())
    parent = ui.model.parents("n60")[0]
    graph.look_at(graph.sheet.nodes[ui.id(parent)].pos(), 0.6)  # where the states are labelled
    click(parent, lambda outline: outline.state_rect(1))
    assert ui.model.findings == {parent: "s1"}
    expected = Engine(ui.model).query({parent: "s1"})["n60"]
    assert graph.sheet.nodes[ui.id("n60")].face.values == pytest.approx(expected)
    click(parent, lambda outline: outline.name_rect)
    assert shown() == around(parent)
    ui.keys("H")
    assert not graph.isVisible()


def test_keys_pressed_while_a_scene_is_being_built_act_on_the_whole_model(ui):
    ui.session.document.open(model := placed(generated.sparse(300)), Origin())
    assert ui.canvas.sheet.placing
    ui.keys("Ctrl+A", "Del")
    assert not ui.canvas.sheet.nodes and not ui.canvas.sheet.arrows
    ui.keys("Ctrl+Z")
    assert ui.canvas.sheet.centres == model.diagram.positions
    assert ui.canvas.sheet.arrows.keys() == set(model.network.dag.arrows())
