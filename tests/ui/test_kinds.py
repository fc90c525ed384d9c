"""Continuous, noisy and deterministic nodes in the window."""

import math
import random
from statistics import NormalDist

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bneditor
from bneditor import Builder
from bneditor.bundled import EXAMPLES
from bneditor.formats import native
from bneditor.teaching.catalogue import TOPICS
from bneditor.ui.app.binning import BinningForm
from bneditor.ui.canvas.scene import Scene
from bneditor.ui.canvas.shapes import placed
from bneditor.ui.state.retyping import KINDS
from tests import hybrids
from tests.driver import CTRL, LEFT
from tests.networks import rows
from tests.ui.test_random_use import drawn

TRAIN, CAR = NormalDist(30, 3), NormalDist(50, 8)


@pytest.fixture
def trip(ui):
    builder = Builder().add("Route", ["train", "car"], table=[[0.6, 0.4]], position=(0, 0))
    times = [{"intercept": each.mean, "sd": each.stdev} for each in (TRAIN, CAR)]
    builder.add("Minutes", parents=["Route"], gaussian=times, position=(0, 200))
    cost = {"intercept": 1, "weights": {"Minutes": 2}, "sd": 4}
    builder.add("Cost", parents=["Minutes"], gaussian=cost, position=(300, 200))
    ui.show(builder.add("Late", ["yes", "no"], table=[[0.1, 0.9]], position=(300, 0)).build())
    return ui


def moments(ui, name):
    density = ui.item(name).face.plot.density
    return density.mean, density.sd


def check_given_minutes(ui, minutes):
    train = 0.6 * TRAIN.pdf(minutes)
    assert ui.posterior("Route")[0] == pytest.approx(train / (train + 0.4 * CAR.pdf(minutes)))
    assert moments(ui, "Cost") == pytest.approx((1 + 2 * minutes, 4))


def choose_kind(ui, name, words):
    ui.click(ui.name(name))
    ui.keys("K")
    ui.type(f"{words}\n")


def test_closing_the_window_during_a_drag_drops_the_drag(trip):
    trip.hold(trip.curve("Minutes", 0.2), trip.curve("Minutes", 0.7))
    assert trip.model.evidence
    trip.window.close_without_asking()
    assert not trip.model.evidence


def test_the_rest_follows_during_a_drag_which_is_one_undo_step(trip):
    low, high = trip.item("Minutes").face.plot.axis
    trip.press(trip.curve("Minutes", 0.1))
    for share in (0.25, 0.3, 0.6):
        trip.move(trip.curve("Minutes", share))
        trip.settle()
        minutes = trip.model.findings["Minutes"]
        assert minutes == pytest.approx(low + share * (high - low), abs=1)
        check_given_minutes(trip, minutes)
    trip.release(trip.curve("Minutes", 0.6))
    assert trip.model.findings == {"Minutes": minutes}
    trip.keys("Ctrl+Z")
    assert trip.model.findings == {} and trip.session.document.history.index() == 0


def test_escape_abandons_a_drag_on_a_curve(trip):
    trip.hold(trip.curve("Minutes", 0.1), trip.curve("Minutes", 0.5))
    trip.keys("Esc")
    trip.release(trip.curve("Minutes", 0.5))
    assert trip.model.findings == {} and trip.posterior("Route") == pytest.approx((0.6, 0.4))


def test_a_click_observes_a_second_retracts_and_ctrl_sets(trip):
    trip.click(point := trip.curve("Minutes", 0.3))
    check_given_minutes(trip, trip.model.findings["Minutes"])
    trip.click(point)
    assert trip.model.findings == {}
    trip.click(point, CTRL)
    assert trip.posterior("Route") == pytest.approx((0.6, 0.4))
    assert moments(trip, "Cost") == pytest.approx((1 + 2 * trip.model.interventions["Minutes"], 4))


def test_typing_a_value(trip):
    trip.click(trip.value("Minutes"))
    trip.type("38,5\n")
    check_given_minutes(trip, 38.5)
    trip.click(trip.name("Minutes"))
    trip.keys("Shift+O")
    trip.type("soon\n")
    assert "soon" in trip.messages[-1] and trip.model.findings == {"Minutes": 38.5}
    trip.keys("Esc", "D")
    trip.type("-2\n")
    assert (trip.model.findings, trip.model.interventions) == ({}, {"Minutes": -2})


def test_dragging_a_curve_in_the_live_tab(trip):
    piece = next(p for p, _ in trip.sheet.placed() if p.slide and p.node == trip.id("Minutes"))
    rect = trip.sheet.rect_of(piece.key)
    start, end = (
        trip.on(trip.sheet.viewport(), (rect.center() + QPointF(x, 0)).toPoint()) for x in (0, -60)
    )
    trip.drag(start, end)
    assert 25 < trip.model.findings["Minutes"] < 45
    check_given_minutes(trip, trip.model.findings["Minutes"])


def test_dragging_on_the_stage_leaves_the_document_alone(trip):
    stage = trip.present()
    stage.drag(stage.curve("Minutes", 0.6), stage.curve("Minutes", 0.3))
    check_given_minutes(stage, stage.model.findings["Minutes"])
    assert trip.model.findings == {}


def test_an_equation_is_readable_and_its_deviation_is_not_a_variance(trip):
    trip.click(trip.curve("Minutes", 0.5))
    trip.double_click(trip.name("Cost"))
    trip.type("-5\n0.5\n9\n")
    rule = trip.window.panel.table.rule.text.toPlainText()
    assert rule == "Cost = −5 + 0.5 × Minutes + noise with standard deviation 9"
    assert moments(trip, "Cost") == pytest.approx((trip.model.findings["Minutes"] / 2 - 5, 9))
    trip.click(trip.cell(0, 2))
    trip.type("0\n")
    assert moments(trip, "Cost")[1] == 0


@pytest.mark.parametrize(
    ("text", "cause"), [("-1", "negative"), ("nan", "not a number"), ("1e999", "1e999|finite|must")]
)
def test_a_bad_deviation_is_refused_at_its_cell(trip, text, cause):
    before = trip.model
    trip.double_click(trip.name("Minutes"))
    trip.click(trip.cell(1, 1))
    trip.type(f"{text}\n")
    notice = trip.window.panel.table.notice.text()
    assert "car" in notice and any(word in notice for word in cause.split("|"))
    assert trip.model == before and trip.grid.editor.active and trip.grid.current == (1, 1)


def test_noisy_or_has_a_row_a_cause_and_its_full_table_on_request(ui):
    ui.show(before := bneditor.load(EXAMPLES["Fever"]))
    ui.double_click(ui.name("Fever"))
    assert ui.grid.table.row_count == 4
    ui.type("1.5\n")
    assert "Cold" in ui.window.panel.table.notice.text() and ui.model == before
    ui.keys("Esc")
    ui.type(".4\n.8\n.9\n.1\n")
    no_fever = 0.9 * (1 - 0.2 * 0.4) * (1 - 0.1 * 0.8) * (1 - 0.01 * 0.9)
    assert ui.posterior("Fever")[1] == pytest.approx(no_fever)
    ui.click(ui.button("Full table"))
    shown = [ui.grid.table.row(row)[1] for row in range(ui.grid.table.row_count)]
    # Russell and Norvig's table, times what the leak leaves.
    assert shown == pytest.approx([0.9 * p for p in (0.012, 0.12, 0.06, 0.6, 0.02, 0.2, 0.1, 1)])


def test_two_coins_and_their_sum_take_no_typed_probabilities(ui):
    for name, x, y in (("First", 200, 200), ("Second", 600, 200), ("Sum", 400, 450)):
        ui.double_click(ui.on(ui.canvas, QPointF(x, y).toPoint()))
        ui.type(f"{name}\n")
    for coin in ("First", "Second"):
        ui.drag(ui.handle(coin), ui.centre("Sum"))
    before = ui.model
    choose_kind(ui, "Sum", "sum")
    assert ui.model.states("Sum") == ("0", "1", "2") and ui.item("Sum").face.kind == "sum"
    assert ui.posterior("Sum") == pytest.approx((0.25, 0.5, 0.25))
    ui.keys("Ctrl+Z")
    assert ui.model == before


def test_choosing_a_state_for_each_row(asia):
    choose_kind(asia, "Bronchitis", "chosen")
    asia.double_click(asia.name("Bronchitis"))
    asia.click(asia.cell(0, 1))
    asia.click(asia.cell(1, 0))
    assert rows(asia.model, "Bronchitis").tolist() == [[0, 1], [1, 0]]


def test_the_list_in_the_table_tab_changes_the_kind(trip):
    trip.double_click(trip.name("Late"))
    trip.window.panel.table.details.kind.setFocus()
    trip.keys("Down")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(trip.window.panel.table.details.kind.view(), key)
    trip.settle()
    assert moments(trip, "Late") == (0, 1) and trip.item("Late").face.caveat == "not set"


def test_an_arrow_into_a_discrete_node_offers_to_discretise(trip):
    before = trip.model
    trip.drag(trip.handle("Minutes"), trip.centre("Late"))
    form = trip.dialog(BinningForm)
    for unclear in ("45; 35", "35,45"):
        form.cuts.selectAll()
        QTest.keyClicks(form.cuts, unclear)
        assert not form.go.isEnabled()
    form.cuts.selectAll()
    QTest.keyClicks(form.cuts, "35; 45")
    QTest.mouseClick(form.go, LEFT)
    trip.activate()
    trip.settle()
    assert trip.model.parents("Late") == ["Minutes"]
    assert trip.model.states("Minutes") == ("under 35", "35 to 45", "45 or more")
    assert trip.posterior("Minutes")[0] == pytest.approx(0.6 * TRAIN.cdf(35) + 0.4 * CAR.cdf(35))
    trip.keys("Ctrl+Z")
    assert trip.model == before


def test_a_mixture_that_is_too_large_is_estimated_and_says_so(ui):
    builder = Builder().add("X0", gaussian={"sd": 1})
    for index in range(1, 19):
        equation = {"weights": {f"X{index - 1}": 1}, "sd": 1}
        builder.add(f"S{index}").add(
            f"X{index}", parents=[f"S{index}", f"X{index - 1}"], gaussian=equation
        )
    ui.show(placed(builder.build()))
    assert any(text.startswith("Approximate") for text in ui.panel_text())
    last = ui.session.beliefs.result["X18"]
    assert (last.mean, last.sd) == pytest.approx((0, 19**0.5), abs=0.5)


def act(ui, rng):
    ui.keys("Ctrl+1", "Ctrl+0")
    name, other = rng.sample(ui.model.names, 2)
    states = ui.model.states(name)
    match rng.randrange(9):
        case 0 | 1:
            choose_kind(ui, name, rng.choice([*KINDS.values()]))
        case 2:
            ui.drag(ui.handle(name), ui.centre(other))
        case 3 if states:
            ui.click(ui.state(name, rng.choice(states)))
        case 3:
            ui.drag(ui.curve(name, rng.random()), ui.curve(name, rng.random()))
        case 4:
            ui.double_click(ui.name(name))
            ui.type(rng.choice(["0\n", "1\n1\n0\n", ".5\n.6\n", "-2\n"]))
            ui.keys("Esc")
        case 5:
            ui.click(ui.name(name))
            ui.keys("E", rng.choice(["R", "Shift+R", "Del"]))
        case 6:
            ui.command(f"explain {rng.choice([*TOPICS.values()]).title[:12]}")
        case 7 if states:
            ui.click(ui.name(name))
            ui.keys("Ctrl+3")
            ui.window.panel.table.details.states.setFocus()
            ui.keys(*rng.choice([("Ins", "Return"), ("Right", "Del"), ("Home", "Shift+Right")]))
    if isinstance(form := QApplication.activeModalWidget(), BinningForm):
        QTest.mouseClick(form.go, LEFT)
        ui.settle()
    if refusal := QApplication.activeModalWidget():
        refusal.reject()
    if form:
        ui.activate()
        ui.settle()


@pytest.mark.parametrize("seed", range(4))
def test_random_use_of_every_kind(ui, seed):
    rng = random.Random(seed)
    ui.show(start := placed(hybrids.build(hybrids.random_specs(seed, 4, 3))))
    for _ in range(45):
        if len(ui.model.network) > 1:
            act(ui, rng)
        reread = native.read(native.write(ui.model))
        fresh = bneditor.Engine(reread).query(reread.findings, do=reread.interventions)
        for name in reread.names if fresh.possible else ():
            if reread.states(name):
                assert ui.posterior(name) == pytest.approx(fresh[name])
            else:
                assert math.isclose(moments(ui, name)[0], fresh[name].mean, abs_tol=1e-9)
    assert drawn(ui.canvas.sheet) == drawn(Scene(ui.session, ui.window))
    steps = ui.session.document.history.index()
    ui.keys("Ctrl+1", *["Ctrl+Z"] * steps)
    assert steps > 5 and ui.session.document.revision == (start, {})
