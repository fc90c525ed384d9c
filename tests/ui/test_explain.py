import threading

import pytest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor import Builder
from bneditor.bundled import EXAMPLES
from bneditor.teaching.catalogue import TOPICS
from bneditor.ui.canvas.faces import Standing, Stroke
from bneditor.ui.panels.sheet.view import BarKey
from bneditor.ui.state import explainer
from tests.driver import CTRL, SHIFT, wait_until
from tests.networks import binary

FIRE = "kitchen=.02; electrical=.01; fire|kitchen,electrical=.9,.6,.7,.001; crew|fire=.95,.01"


def says(ui, text):
    return any(text in told for told in ui.panel_text())


def tags(ui):
    return {name: ui.item(name).face.mark for name in ui.model.names if ui.item(name).face.mark}


def arrows_drawn(ui, stroke):
    names = ui.model.network.names
    return {
        tuple(names(a)) for a, item in ui.canvas.sheet.arrows.items() if item.shown[0] is stroke
    }


def entry(ui, start):
    return ui.piece(
        next(piece.key for piece, _ in ui.sheet.placed() if piece.tell().startswith(start))
    )


def test_why_lists_paths_lights_the_pointed_one_and_follows_the_evidence(asia):
    asia.click(asia.piece("Why?"))
    asia.click(asia.name("Bronchitis"), SHIFT)
    assert says(asia, "Tuberculosis and Bronchitis are d-separated")
    asia.move(entry(asia, "Tuberculosis → TB or cancer ← Lung cancer"))
    assert tags(asia) == {
        "Tuberculosis": "from",
        "TB or cancer": "collider: blocks",
        "Lung cancer": "chain",
        "Smoker": "fork",
        "Bronchitis": "to",
    }
    assert len(arrows_drawn(asia, Stroke.BLOCKED)) == 4
    asia.click(asia.state("Abnormal X-ray", "yes"))
    assert says(asia, "because its descendant Abnormal X-ray is observed")
    assert tags(asia)["Abnormal X-ray"] == "opens it" and len(arrows_drawn(asia, Stroke.OPEN)) == 4
    asia.click(entry(asia, "Observe Lung cancer"))
    assert says(asia, "are d-separated given") and len(asia.model.evidence) == 2
    asia.keys("Ctrl+2")
    assert tags(asia) == {} and asia.item("Tuberculosis").face.standing is Standing.FOCUS


def test_sets_are_built_from_the_chips(asia):
    asia.command("explain why")
    asia.click(asia.piece(("X", "add")))
    asia.type("visit\n")
    asia.click(asia.piece(("Y", asia.id("Lung cancer"))))
    asia.type("smoker\n")
    assert says(asia, "{Tuberculosis, Visit to Asia} and Smoker are d-separated")


def test_bayes_ball_is_stepped_by_key_and_rolls_along_the_arrow(asia):
    asia.command("explain bayes ball")
    asia.keys(".", ".")
    assert says(asia, "The ball reaches TB or cancer from its parent Tuberculosis")
    ball = asia.canvas.ball
    end = asia.canvas.sheet.arrows[asia.id("Tuberculosis"), asia.id("TB or cancer")].route.at(0.8)
    wait_until(lambda: ball.item.pos().toTuple() == pytest.approx(end), 10)
    asia.keys(",")
    assert tags(asia) == {"Tuberculosis": "start", "Visit to Asia": "reached"}
    asia.keys("P")
    wait_until(lambda: "Abnormal X-ray" in tags(asia), 30)
    asia.keys(*"." * 10)
    assert asia.panel_set("Never reached") == {"Smoker", "Lung cancer", "Bronchitis"}
    assert not ball.item.isVisible()


def test_the_live_tab_names_explaining_away_and_leads_to_the_reason(ui):
    ui.show(binary(FIRE))
    ui.click(ui.name("electrical"))
    ui.click(ui.state("fire", "T"))
    ui.click(ui.state("kitchen", "T"))
    wait_until(lambda: says(ui, "Explained away: electrical = T fell from 35.4% to 1.5%"), 10)
    ui.click(entry(ui, "Explained away"))
    assert says(ui, "Along kitchen → fire ← electrical")
    ui.click(ui.state("kitchen", "T"))
    assert says(ui, "Retracting kitchen = T") and not says(ui, "Explained away")
    ui.click(ui.state("kitchen", "F"))
    ui.click(ui.state("kitchen", "T"))
    assert says(ui, "Explained away: electrical = T fell from 87.6% to 1.5%")


def test_reopening_the_same_model_while_a_topic_is_worked_out_asks_again(asia, monkeypatch):
    go_on, explain = threading.Event(), explainer.explain
    monkeypatch.setattr(explainer, "explain", lambda *given: go_on.wait(30) and explain(*given))
    asia.window.commands["explain:mpe"].trigger()
    threading.Timer(0.05, go_on.set).start()
    asia.show(bneditor.load(EXAMPLES["Asia"]))
    assert says(asia, "No single state")


def test_shift_click_rules_states_out_until_one_is_observed(ui):
    builder = Builder().add("A", ["x", "y", "z"], table=[[0.5, 0.3, 0.2]], position=(0, 0))
    ui.show(builder.build())
    ui.click(ui.name("A"))
    ui.click(ui.state("A", "x"), SHIFT)
    assert ui.posterior("A") == pytest.approx((0, 0.6, 0.4)) and ui.item("A").face.ruled_out == (0,)
    assert says(ui, "A ≠ x") and says(ui, "P(e) = 0.5")
    ui.click(ui.piece(BarKey("all", 0, 1)), SHIFT)
    assert ui.model.findings == {"A": "z"}
    for state in "xy":
        ui.click(ui.state("A", state), SHIFT)
    assert ui.model.evidence == {}


def test_a_likelihood_is_typed_on_the_node_and_opens_the_collider(ui):
    ui.show(binary(FIRE))
    ui.click(ui.name("fire"))
    ui.keys("L")
    ui.type("-1 2\n")
    assert "not negative" in ui.messages[-1]
    ui.type("95 : 1\n")
    ui.click(ui.name("electrical"))
    assert ui.posterior("electrical")[0] == pytest.approx(0.2341, abs=1e-4)
    assert ui.panel_set("d-connected") == {"kitchen", "fire", "crew"}


def test_an_intervention_cuts_arrows_shows_seeing_beside_doing_and_is_saved(ui, tmp_path):
    ui.show(binary("old=.2; sea|old=.6,.1; hip|old,sea=.9,.9,.2,.2"))
    ui.click(ui.name("hip"))
    ui.click(ui.state("sea", "T"), CTRL)
    assert arrows_drawn(ui, Stroke.CUT) == {("old", "sea")}
    wait_until(lambda: says(ui, "a probability of 34.0%. Seeing sea = T gives 62.0%"), 10)
    ui.click(entry(ui, "Intervening gives"))
    assert says(ui, "T 62.0% 34.0%") and says(ui, "These are all the minimal sets")
    ui.click(ui.name("old"))
    ui.command("latent")
    ui.click(ui.name("hip"))
    ui.click(ui.name("sea"), SHIFT)
    assert ui.item("old").face.caveat == "latent" and says(ui, "No adjustment set exists")
    ui.keys("Ctrl+S")
    ui.choose_file(tmp_path / "m.json")
    saved = bneditor.load(tmp_path / "m.json")
    assert saved.interventions == {"sea": "T"} and saved.network.named("old").latent


def test_the_factorisation_follows_the_drawing_links_to_nodes_and_copies(ui):
    ui.show(binary("A=.2; B=.7"))
    ui.command("explain factorisation")
    ui.drag(ui.handle("A"), ui.centre("B"))
    ui.move(entry(ui, "P(B | A)"))
    assert ui.item("B").touch.pointed
    ui.click(entry(ui, "Copy as LaTeX"))
    assert QApplication.clipboard().text().endswith(r"P(\text{B} \mid \text{A})")


def test_an_implied_independence_is_applied_by_a_click(asia):
    asia.click(asia.state("Short of breath", "yes"))
    asia.command("explain implied")
    asia.click(entry(asia, "Lung cancer ⊥"))
    assert list(asia.model.findings) == ["Smoker"]
    assert says(asia, "Lung cancer and {Visit to Asia, Tuberculosis} are d-separated given Smoker")


def test_the_moral_graph_is_drawn(asia):
    asia.command("explain moral")
    sheet = asia.canvas.sheet
    links = {frozenset(asia.model.network.names(link)) for link in sheet.links}
    assert links == {
        frozenset(["Tuberculosis", "Lung cancer"]),
        frozenset(["Bronchitis", "TB or cancer"]),
    }
    assert not any(item.head.isVisible() for item in sheet.arrows.values())


def test_stepping_visits_every_equivalent_graph_and_moves_no_bar(asia):
    asia.command("explain equivalent")
    before, graphs = {name: asia.posterior(name) for name in asia.model.names}, []
    for _ in range(7):
        graphs.append(frozenset(asia.model.network.dag.arrows()))
        asia.click(asia.piece("next"))
        assert all(asia.posterior(name) == pytest.approx(before[name]) for name in before)
    assert len(set(graphs)) == 6 and graphs[6] == graphs[0]
    asia.keys(",")
    assert frozenset(asia.model.network.dag.arrows()) == graphs[0]


def test_clicking_a_path_zooms_to_it_when_it_is_too_small_to_read(asia):
    asia.command("explain why")
    asia.canvas.zoom_by(0.1)
    asia.click(entry(asia, "Tuberculosis → TB or cancer ← Lung cancer"))
    assert asia.canvas.zoom == 1 and asia.canvas.visible_rect.contains(
        asia.item("Lung cancer").pos()
    )


def test_the_sensitivity_chart_leads_to_the_cell(asia):
    asia.command("explain sensitivity")
    asia.click(entry(asia, "P(Tuberculosis = yes | Visit to Asia = no)"))
    assert asia.grid.hasFocus() and asia.grid.current == (1, 0)


def test_the_most_probable_explanation_is_marked_and_observed(asia):
    asia.click(asia.state("Short of breath", "yes"))
    asia.command("explain most probable")
    assert {name for name, tag in tags(asia).items() if tag == "yes"} == {"Smoker", "Bronchitis"}
    asia.click(entry(asia, "Observe it"))
    assert len(asia.model.findings) == 8


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
def test_every_topic_paints_and_survives_impossible_evidence_and_deletion(asia, topic):
    asia.command(f"explain {topic.title[:14]}")
    asia.click(asia.state("Lung cancer", "yes"))
    assert len(asia.panel_text()) > 2 and not says(asia, "Working")
    asia.window.grab()
    asia.click(asia.state("Bronchitis", "yes"))
    asia.click(asia.name("Smoker"), SHIFT)
    asia.click(asia.state("TB or cancer", "no"))
    assert says(asia, "impossible") != topic.graph_only
    asia.keys("Ctrl+A", "Del")
    assert says(asia, "Draw a network")
