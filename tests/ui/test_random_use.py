"""Seeded random gestures. Whatever happens, the window agrees with its model, and undo is exact."""

import random

import pytest
from PySide6.QtCore import QPoint

from bneditor.formats import native
from bneditor.teaching.catalogue import TOPICS
from bneditor.ui.canvas.scene import Scene
from tests.driver import CTRL, SHIFT
from tests.monkey import Monkey
from tests.networks import brute_force, random_model
from tests.ui.invariants import drawn

KEYS = [
    *("Del", "R", "Shift+R", "E", "E", "O", "1", "2", "Esc", "Up", "Left", "Ctrl+Right"),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+C", "Ctrl+X", "Ctrl+L", "Ctrl+E", "Ctrl+0"),
]


def act(ui, rng):
    ui.keys("Ctrl+1", "Ctrl+0")
    names = ui.model.names
    anywhere = ui.on(ui.canvas, QPoint(rng.randrange(20, 840), rng.randrange(20, 540)))
    if len(names) < 2:
        ui.keys("N", "Return")
        return
    name, other = rng.sample(names, 2)
    match rng.randrange(14):
        case 0 if len(names) < 8:
            ui.keys(rng.choice(["N", "C", "Ctrl+D", "Ctrl+V"]), "Return")
        case 1:
            ui.drag(ui.handle(name), ui.centre(other))
        case 2:
            ui.drag(rng.choice([ui.name(name), anywhere]), anywhere + QPoint(15, 15))
        case 3:
            ui.click(ui.name(name), SHIFT)
        case 4:
            ui.click(ui.centre(name))
        case 5:
            ui.double_click(ui.name(name))
            ui.type(rng.choice(["0\n", ".5\n.6\n", "1/3\n\n\n", "1\n0\n", "0.2", "x"]))
        case 6:
            ui.click(ui.name(name))
            ui.keys("Ctrl+3")
            ui.window.panel.table.details.states.setFocus()
            ui.keys(*rng.choice([("Ins", "Return"), ("Right", "Del"), ("Home", "Shift+Right")]))
        case 7:
            ui.command(rng.choice(["look cards", "look circles", "transpose", "one column"]))
        case 8:
            ui.keys("T")
            ui.type("note\n")
        case 9:
            state = rng.choice(ui.model.states(name))
            ui.click(ui.state(name, state), rng.choice([SHIFT, CTRL]))
        case 10:
            ui.command(f"explain {rng.choice([*TOPICS.values()]).title[:12]}")
            ui.keys(*rng.choices(["Down", "Down", "Return", "."], k=7), "Esc")
        case 11:
            ui.command(f"explain {rng.choice([*TOPICS.values()]).title[:12]}")
        case _:
            ui.keys(*rng.choices(KEYS, k=3))


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_undos_and_reloads(ui, seed):
    rng = random.Random(seed)
    ui.show(start := random_model(seed + 10, most_nodes=6, zeros=0.2))
    history = ui.session.document.history
    for _ in range(80):
        act(ui, rng)
        model = ui.model
        if len(model.network) <= 10:
            _, expected = brute_force(model, model.findings, model.interventions, model.likelihoods)
            for name in model.names:
                assert ui.posterior(name) == (expected and pytest.approx(expected[name]))
        assert native.write(native.read(native.write(model))) == native.write(model)
    ui.session.finishing.emit()
    ui.settle()
    assert drawn(ui.canvas.sheet) == drawn(Scene(ui.session, ui.window))

    end, steps = ui.session.document.revision, history.index()
    assert steps > 10
    ui.keys("Ctrl+1", *["Ctrl+Z"] * steps)
    assert ui.session.document.revision == (start, {})
    assert drawn(ui.canvas.sheet) == drawn(Scene(ui.session, ui.window))
    ui.keys(*["Ctrl+Y"] * steps)
    assert ui.session.document.revision == end


@pytest.mark.parametrize("seed", range(4))
def test_a_monkey_breaks_nothing(open_window, tmp_path, seed):
    (monkey := Monkey(open_window, tmp_path, seed)).play(250)
    assert monkey.tally["checks"], list(monkey.trail)
