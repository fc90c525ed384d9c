import threading

import pytest

from bneditor import Builder, Engine
from bneditor.progress import check_cancelled
from bneditor.ui.canvas.faces import Standing, Stroke
from bneditor.ui.panels.sheet.view import BarKey
from bneditor.ui.state import tips
from tests.driver import wait_until
from tests.networks import K, binary


def with_standing(ui, standing):
    return {name for name in ui.model.names if ui.item(name).face.standing is standing}


def test_canvas_and_panel_show_the_same_sets(asia):
    asia.click(asia.state("TB or cancer", "yes"))
    asia.click(asia.state("Smoker", "yes"))
    separated = {"Bronchitis", "Abnormal X-ray", "Short of breath"}
    assert asia.panel_set("d-separated") == with_standing(asia, Standing.SEPARATED) == separated
    connected = {"Visit to Asia", "Lung cancer"}
    assert asia.panel_set("d-connected") == with_standing(asia, Standing.CONNECTED) == connected
    for group, role, name in (
        ("Parents", "parent", "Visit to Asia"),
        ("Children", "child", "TB or cancer"),
        ("Co-parents", "co-parent", "Lung cancer"),
    ):
        assert asia.panel_set(group) == {name} and asia.item(name).face.role == role
    assert sum(item.shown[0] is Stroke.OPEN for item in asia.canvas.sheet.arrows.values()) == 3
    assert "EVIDENCE P(e) = 0.0547" in asia.panel_text()


def test_a_tick_marks_the_value_before_the_last_change_and_the_prior_is_a_hover_away(asia):
    asia.click(asia.state("Smoker", "yes"))
    asia.click(asia.state("Smoker", "no"))
    assert asia.item("Bronchitis").face.before == pytest.approx((0.6, 0.4))
    assert asia.item("Visit to Asia").face.before is None
    assert tips.describe(asia.session, asia.id("Bronchitis"), 0).splitlines()[1:] == [
        "Now: 30%",
        "Before the last change: 60%",
        "Prior: 45%",
    ]


def test_the_prior_follows_an_edit_made_under_evidence(ui):
    ui.show(binary(K))
    ui.click(ui.state("B", "T"))
    ui.double_click(ui.name("A"))
    ui.type("1\n")
    wait_until(lambda: "Prior" in tips.describe(ui.session, ui.id("C"), 0), 10)
    assert "Prior: 81%" in tips.describe(ui.session, ui.id("C"), 0)


def test_pointing_lights_the_node_on_the_other_side(asia):
    asia.move(asia.piece(("d-separated", asia.id("Smoker"))))
    assert asia.item("Smoker").touch.pointed
    asia.move(asia.name("Bronchitis"))
    assert not asia.item("Smoker").touch.pointed
    assert asia.session.selection.pointed == asia.id("Bronchitis")


def test_a_bar_in_the_panel_stays_under_the_pointer_to_be_clicked_again(ui):
    ui.show(binary("; ".join(f"A rather long name for node {index}=.5" for index in range(5))))
    points = []
    for node in range(4):
        points.append(ui.piece(BarKey("all", node, 0)))
        ui.click(points[-1])
        assert ui.piece(BarKey("all", node, 0)) == points[-1]
    ui.click(points[-1])
    assert list(ui.model.evidence) == [0, 1, 2]


def test_impossible_evidence_is_marked_and_one_click_retracts_it(ui):
    ui.show(binary("A=.5; B|A=1,0; C|B=.8,.3; Z=.4"))
    ui.click(ui.name("C"))
    for name, state in (("A", "T"), ("Z", "T"), ("B", "F")):
        ui.click(ui.state(name, state))
    assert {name for name in ui.model.names if ui.item(name).face.conflicting} == {"A", "B"}
    assert all(ui.posterior(name) is None for name in ui.model.names)
    assert any(text.startswith("Impossible evidence") for text in ui.panel_text())
    ui.click(ui.piece(("finding", ui.id("Z"))))
    assert ui.panel_set("d-separated") == {"Z"}
    ui.click(ui.piece(("finding", ui.id("B"))))
    assert ui.posterior("C")[0] == pytest.approx(0.8)


def test_observing_the_blanket_is_possible_and_separates_everything(asia):
    asia.click(asia.state("TB or cancer", "yes"))
    asia.click(asia.name("Bronchitis"))
    asia.click(asia.piece("Observe all"))
    wait_until(lambda: len(asia.model.evidence) == 3, 10)
    asia.settle()
    assert asia.panel_set("d-connected") == set() and asia.session.beliefs.result.possible


def test_each_layer_has_a_switch(asia):
    for layer in ("d-separated", "d-connected", "open paths", "Markov blanket", "bars"):
        asia.click(asia.button(layer))
    assert with_standing(asia, Standing.PLAIN) == set(asia.model.names) - {"Tuberculosis"}
    assert asia.posterior("Smoker") is None and asia.item("Lung cancer").face.role is None
    assert all(item.shown[0] is Stroke.PLAIN for item in asia.canvas.sheet.arrows.values())
    assert "POSTERIORS" not in asia.panel_text()


def test_a_slow_answer_leaves_the_window_live_and_only_the_newest_is_shown(asia, monkeypatch):
    go_on, infer = threading.Event(), Engine.infer

    def slow(engine, evidence, checkpoint):
        go_on.wait(30)
        return infer(engine, evidence, checkpoint)

    monkeypatch.setattr(Engine, "infer", slow)
    monkeypatch.setattr(asia, "settle", lambda: None)
    asia.click(asia.state("Smoker", "yes"))
    wait_until(lambda: "Computing" in asia.window.status.state.text(), 10)
    assert asia.posterior("Bronchitis") is None
    asia.click(asia.state("Smoker", "no"))
    asia.click(asia.name("Lung cancer"))
    assert "Bronchitis" in asia.panel_set("d-separated")
    go_on.set()
    wait_until(lambda: asia.posterior("Bronchitis"), 10)
    assert asia.posterior("Bronchitis") == pytest.approx((0.3, 0.7))


def test_a_network_too_dense_for_inference_says_so_and_separation_still_works(ui):
    builder = Builder()
    for x in range(32):
        for y in range(32):
            parents = [f"{a},{b}" for a, b in ((x - 1, y), (x, y - 1)) if min(a, b) >= 0]
            builder.add(f"{x},{y}", parents=parents, position=(240 * x, 160 * y))
    ui.show(builder.build())
    ui.click(ui.centre("0,0"))
    assert any("too dense for exact inference" in text for text in ui.panel_text())
    assert ui.item("31,31").face.standing is Standing.CONNECTED


def test_a_new_node_inherits_no_tick_from_a_deleted_one(asia):
    asia.click(asia.state("Smoker", "yes"))
    asia.click(asia.name("Short of breath"))
    asia.keys("Del", "N", "Return")
    asia.keys("Ctrl+Z", "N", "Return")
    assert asia.item("Node 1").face.before is None


def test_a_new_job_stops_the_old_one_at_its_next_checkpoint(ui):
    started, outcomes = threading.Event(), []

    def endless():
        started.set()
        while not stop.wait(0.001):
            check_cancelled()

    stop, slot = threading.Event(), ui.session.tasks.create_slot()
    slot.submit(endless, outcomes.append, outcomes.append)
    started.wait(10)
    slot.submit(lambda: "newest", outcomes.append, outcomes.append)
    try:
        wait_until(lambda: outcomes, 10)
    finally:
        stop.set()
    assert outcomes == ["newest"]
