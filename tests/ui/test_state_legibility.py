"""A click observes a state only if its whole name is painted; otherwise it selects the node."""

import pytest
from PySide6.QtTest import QTest

import bneditor
from bneditor import Builder
from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.ui.app.neighbourhood import Neighbourhood
from bneditor.ui.canvas.shapes import Card
from bneditor.ui.panels.sheet.view import BarKey
from tests.driver import CTRL, LEFT, PLAIN, SHIFT
from tests.networks import layered
from tests.painted_text import capture_widget, group_rows, select_texts
from tests.shared import BNLEARN

LONG_STATES = [f"a long description of the grade {grade} and what it implies" for grade in "AB"]


def build_model(states=("wet", "dry")):
    builder = Builder().add("Grass", states, position=(0, 0))
    return builder.add("Rain", gaussian={"sd": 1}, position=(0, 200)).build()


def read_list(view):
    """Return the rows painted in the list of states, which must be open."""
    assert view.state_list.isVisible()
    return group_rows(capture_widget(view.state_list.viewport()))


def click_listed(ui, view, state, *modifiers):
    viewport = view.state_list.viewport()
    [rect] = [painted.rect for painted in capture_widget(viewport) if painted.text == state]
    ui.click(ui.on(viewport, rect.center().toPoint()), *modifiers)


def is_painted(view, text):
    return text in select_texts(capture_widget(view.viewport()), view.viewport().rect())


@pytest.mark.skipif(not BNLEARN.exists(), reason="needs the shared corpus")
@pytest.mark.parametrize("look", ["Cards", "Circles"])
def test_a_click_on_hepar_at_fit_selects_and_lists_the_states(ui, look):
    ui.open(BNLEARN / "hepar2.bif")
    ui.click(ui.button(look))
    ui.keys("Ctrl+0")
    ui.click(ui.state("Cirrhosis", "absent") if look == "Cards" else ui.centre("Cirrhosis"))
    assert ui.model.findings == {} and ui.session.selection.chosen.nodes == {ui.id("Cirrhosis")}
    assert [row[0] for row in read_list(ui.canvas)] == ["decompensate", "compensate", "absent"]
    click_listed(ui, ui.canvas, "compensate")
    assert ui.model.findings == {"Cirrhosis": "compensate"}
    assert not ui.canvas.state_list.isVisible()


@pytest.mark.parametrize("look", ["Cards", "Circles"])
@pytest.mark.parametrize("is_presented", [False, True])
def test_at_every_zoom_a_click_observes_exactly_when_the_state_is_painted(ui, look, is_presented):
    ui.show(build_model())
    ui.click(ui.button(look))
    driver, outcomes = ui.present() if is_presented else ui, set()
    for zoom in (0.1, 0.19, 0.21, 0.31, 0.33, 0.45, 0.47, 1):
        driver.canvas.look_at(driver.item("Grass").pos(), zoom)
        is_labelled = is_painted(driver.canvas, "wet" if look == "Cards" else "wet: 50.0%")
        driver.click(driver.state("Grass", "wet") if look == "Cards" else driver.centre("Grass"))
        assert driver.model.findings == ({"Grass": "wet"} if is_labelled else {}), zoom
        if not is_labelled:
            assert driver.session.selection.focus == driver.id("Grass")
            assert read_list(driver.canvas) == [["wet", "50.0%"], ["dry", "50.0%"]]
        outcomes.add(is_labelled)
        driver.keys("Ctrl+E")
    assert outcomes == {False, True}


@pytest.mark.parametrize("is_presented", [False, True])
def test_a_curve_without_its_axis_labels_only_selects(ui, is_presented):
    ui.show(build_model())
    driver = ui.present() if is_presented else ui
    driver.canvas.look_at(driver.item("Rain").pos(), 0.3)
    for point in (driver.curve("Rain", 0.7), driver.value("Rain")):
        driver.click(point)
        assert not driver.model.evidence and driver.session.selection.focus == driver.id("Rain")
    driver.canvas.look_at(driver.item("Rain").pos(), 1)
    driver.click(driver.curve("Rain", 0.7))
    assert driver.model.findings["Rain"] > 0


def test_modifiers_and_double_clicks_on_an_unlabelled_row_enter_nothing(ui):
    ui.show(build_model())
    ui.canvas.look_at(ui.item("Grass").pos(), 0.3)
    for modifier in (SHIFT, CTRL):
        ui.click(ui.state("Grass", "dry"), modifier)
    ui.double_click(ui.state("Grass", "dry"))
    assert not ui.model.evidence and ui.grid.isVisible() and not ui.canvas.state_list.isVisible()
    ui.canvas.look_at(ui.item("Grass").pos(), 0.3)
    ui.click(ui.state("Grass", "dry"))
    click_listed(ui, ui.canvas, "dry", CTRL)
    assert ui.model.interventions == {"Grass": "dry"}


def test_the_list_closes_when_another_model_replaces_its_node(ui):
    ui.show(build_model(["a", "b", "c"]))
    ui.canvas.look_at(ui.item("Grass").pos(), 0.3)
    ui.click(ui.state("Grass", "b"))
    assert len(read_list(ui.canvas)) == 3
    ui.show(build_model())
    assert not ui.canvas.state_list.isVisible()


def test_an_elided_name_is_offered_in_full_on_the_card_and_in_the_live_tab(ui):
    ui.show(build_model(LONG_STATES))
    ui.click(ui.state("Grass", LONG_STATES[1]))
    assert not ui.model.evidence and [row[0] for row in read_list(ui.canvas)] == LONG_STATES
    ui.keys("Esc")
    assert not ui.canvas.state_list.isVisible()
    ui.move(ui.on(ui.sheet))
    ui.click(ui.piece(BarKey("all", ui.id("Grass"), 1)))
    assert not ui.model.evidence
    ui.type("grade B\n")
    assert ui.model.findings == {"Grass": LONG_STATES[1]}
    ui.click(ui.state("Grass", LONG_STATES[1]))
    assert not ui.model.evidence


def test_an_elided_name_that_fits_its_row_is_painted_in_full_under_the_pointer(ui):
    ui.show(build_model([name := "moderately compensated", "no"]))
    assert not is_painted(ui.canvas, name)
    ui.move(ui.state("Grass", name))
    assert is_painted(ui.canvas, name)
    ui.click(ui.state("Grass", name))
    assert ui.model.findings == {"Grass": name}


def test_a_projected_histogram_names_a_column_before_it_is_observed(ui):
    ui.show(build_model([f"s{index}" for index in range(30)]))
    stage = ui.present()
    column = stage.state("Grass", "s17")
    stage.move(column)
    assert is_painted(stage.canvas, "s17 ▾")
    stage.canvas.sheet.hover_state(None)  # as after a touch, which does not hover first
    QTest.mouseClick(stage.window.windowHandle(), LEFT, PLAIN, column)
    assert not stage.model.evidence and ["s17", "3.3%"] in read_list(stage.canvas)
    stage.keys("Esc")
    stage.click(stage.value("Grass"))
    assert not stage.model.evidence
    click_listed(stage, stage.canvas, "s4")
    assert stage.model.findings == {"Grass": "s4"}
    stage.click(column)
    assert stage.model.findings == {"Grass": "s17"}


def test_a_chip_that_the_presentation_hides_cannot_be_clicked(ui):
    ui.show(build_model())
    ui.click(ui.button("Circles"))
    ui.command("show bars")
    stage = ui.present()
    stage.click(stage.centre("Grass"))
    assert not is_painted(stage.canvas, "dry")
    stage.click(stage.state("Grass", "dry"))
    assert stage.model.findings == {"Grass": "wet"}


def test_the_neighbourhood_lists_the_states_of_a_small_card(ui):
    ui.show(layered(5, 5))
    ui.session.selection.focus_on(ui.id("2.2"))
    ui.keys("Ctrl+1", "H")
    view = ui.window.findChild(Neighbourhood).graph
    view.zoom_by(0.3 / view.zoom)
    assert not is_painted(view, "true")
    item = view.sheet.nodes[ui.id("1.0")]
    row = view.mapFromScene(item.pos() + item.outline.state_rect(1).center())
    ui.click(ui.on(view.viewport(), row))
    assert not ui.model.evidence and ui.session.selection.focus == ui.id("1.0")
    click_listed(ui, view, "false")
    assert ui.model.findings == {"1.0": "false"}


def test_every_state_of_a_bundled_model_is_observed_by_one_click(ui):
    for path in {**LESSONS, **EXAMPLES}.values():
        ui.show(model := bneditor.load(path))
        if len(model.names) <= 5:
            for name in filter(model.states, model.names):
                for state in model.states(name):
                    ui.keys("Ctrl+E")
                    ui.click(ui.state(name, state) if is_card(ui, name) else ui.centre(name))
                    assert name in ui.model.findings, (path.name, name, state)


def is_card(ui, name):
    return isinstance(ui.item(name).outline, Card)
