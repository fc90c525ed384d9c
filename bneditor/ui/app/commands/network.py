"""Commands that change the network or move about in it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.ui.app.commands.common import OnCanvas, on_subject, subject_check, switch_command
from bneditor.ui.canvas import arranging
from bneditor.ui.state.actions import Command
from bneditor.ui.state.preferences import Switch
from bneditor.ui.state.retyping import Binning

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window

DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


ALIGNMENTS = {
    "Left": (0, 0),
    "Centres": (0, 0.5),
    "Right": (0, 1),
    "Top": (1, 0),
    "Middles": (1, 0.5),
    "Bottom": (1, 1),
}


def network_commands(window: Window) -> Iterator[Command]:
    session, operations, table = window.session, window.operations, window.panel.table
    selection, has_subject = session.selection, subject_check(window)

    def one_arrow() -> bool:
        return len(selection.chosen.arrows) == 1

    def renamable() -> bool:
        return has_subject() or bool(selection.chosen.notes)

    def has_states() -> bool:
        node = selection.subject
        return node is not None and not session.model.network[node].continuous

    def edit() -> None:
        (operations.rename if selection.chosen.is_one_note else window.panel.edit_table)()

    tip = "Add a {}: click, or drag it onto the canvas"
    yield OnCanvas(
        "add_node", "Add &Node", operations.add_node, ["N"], short="+ Node", tip=tip.format("node")
    )
    yield OnCanvas(
        "add_note", "Add No&te", operations.add_note, ["T"], short="+ Note", tip=tip.format("note")
    )
    yield OnCanvas("add_child", "Add &Child", operations.add_child, ["C"], has_subject)
    draw = on_subject(window, window.pickers.new_arrow)
    yield OnCanvas("add_arrow", "Draw &Arrow To…", draw, ["A"], has_subject)
    yield OnCanvas(
        "rename",
        "Rena&me",
        operations.rename,
        ["F2"],
        renamable,
    )
    yield OnCanvas("edit_table", "&Edit Table", edit, ["Return", "Enter"], renamable)
    for name, text, add in (
        ("add_state", "&Add State", True),
        ("rename_states", "Rename &States", False),
    ):
        yield Command(name, text, partial(window.panel.edit_states, add), enabled=has_states)
    yield OnCanvas(
        "reverse",
        "&Reverse Arrow",
        partial(operations.turn_arrow, True),
        ["R"],
        one_arrow,
        tip="Turn the arrow by Bayes' rule, keeping the joint distribution",
    )
    yield OnCanvas(
        "flip",
        "&Flip Arrow",
        partial(operations.turn_arrow, False),
        ["Shift+R"],
        one_arrow,
        tip="Turn the arrow and add no other; the probabilities change",
    )
    choose_kind = on_subject(window, window.pickers.kind)
    yield OnCanvas("kind", "Change &Kind…", choose_kind, ["K"], has_subject)
    yield Command(
        "discretise",
        "&Discretise…",
        on_subject(window, lambda node: session.binning_requested.emit(Binning(node))),
        enabled=lambda: has_subject() and session.model.network[selection.subject or 0].continuous,
        tip="Give a continuous node a state for each bin",
    )
    yield Command(
        "latent",
        "&Latent",
        operations.toggle_latent,
        enabled=lambda: has_subject() or selection.chosen.nodes,
        checked=operations.all_latent,
        tip="Mark a node that cannot be measured, so that it is never suggested for observing",
    )
    for end, key in (("Head", "M"), ("Tail", "Shift+M")):
        move = partial(window.pickers.moved_arrow, end == "Head")
        yield OnCanvas(f"move:{end}", f"Move Arrow's {end} To…", move, [key], one_arrow)
    for name, text, run in (
        ("normalise", "Normalise Selection", table.normalise),
        ("uniform", "Make Selection Uniform", table.make_uniform),
        ("random", "Fill Selection at Random", table.randomise),
    ):
        yield Command(name, text, run, enabled=table.buttons[0].isVisible, group="Table")
    for switch, text in (
        (Switch.TRANSPOSED, "Transpose"),
        (Switch.ONE_COLUMN, "One Column for Two States"),
    ):
        yield switch_command(window, switch, text, "Table")


def arranging_commands(window: Window) -> Iterator[Command]:
    session, operations = window.session, window.operations

    def at_least(count: int) -> Callable[[], bool]:
        return lambda: len(session.selection.chosen.nodes) >= count

    yield Command(
        "tidy",
        "&Tidy Layout",
        operations.tidy,
        ["Ctrl+L"],
        lambda: session.model.network,
        short="Tidy layout",
    )
    for name, (axis, share) in ALIGNMENTS.items():
        place = partial(arranging.align, axis=axis, share=share)
        run = partial(operations.arrange, "Align", place)
        yield Command(f"align:{name}", f"Align {name}", run, enabled=at_least(2))
    for axis, name in enumerate(("Across", "Down")):
        run = partial(operations.arrange, "Space Evenly", partial(arranging.distribute, axis=axis))
        yield Command(f"align:{name}", f"Space Evenly {name}", run, enabled=at_least(3))
    yield switch_command(window, Switch.SNAP, "&Snap to Nodes and Grid")


def moving_commands(window: Window) -> Iterator[Command]:
    session, operations = window.session, window.operations
    for name, step in DIRECTIONS.items():
        yield OnCanvas(
            f"walk:{name}", name, partial(operations.walk, *step), [name], group="Focus Next Node"
        )
        extend = partial(operations.walk, *step, extend=True)
        yield OnCanvas(f"extend:{name}", name, extend, [f"Shift+{name}"], group="Extend Selection")
        nudge = partial(operations.nudge, *step)
        yield OnCanvas(f"nudge:{name}", name, nudge, [f"Ctrl+{name}"], group="Move Selection")
    yield OnCanvas(
        "next_arrow",
        "Select Ne&xt Arrow",
        operations.next_arrow,
        ["E"],
        lambda: session.selection.focus is not None,
    )
    yield OnCanvas(
        "next_note",
        "Select Next N&ote",
        operations.next_note,
        ["Shift+T"],
        lambda: session.model.diagram.notes,
    )
