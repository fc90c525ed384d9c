"""The sheet of gestures and shortcuts."""

import html
from collections.abc import Iterable

from bneditor.ui.state.actions import Actions, full_text, shortcut_text

_GESTURES = {
    "Add a node": "Double-click empty canvas, or drag + Node from the toolbar",
    "Draw an arrow": "Drag from a node's rim; drop on empty canvas for a new child",
    "Move an arrow": "Drag it near either end",
    "Observe or retract": "Click a state's row, or a circle",
    "Observe a continuous node": "Click or drag on its curve, or click its numbers and type",
    "Rule a state out": "Shift-click its row",
    "Intervene (do)": "Ctrl-click a state's row",
    "Focus a node": "Click its name",
    "Edit a table": "Double-click the node's name",
    "Select several": "Drag on empty canvas, or Shift-click",
    "Ask about two nodes": "In the Explain tab, click one name and Shift-click the other",
    "Zoom": "Turn the wheel, or pinch",
    "Pan": "Drag with Space held or with the middle button",
}
_ALIKE = ("walk:", "extend:", "nudge:", "state:")  # families of commands, each told once below
_CANVAS_KEYS = {
    "Focus the next node": "Arrow keys",
    "Extend the selection": "Shift and an arrow key",
    "Move the selection": "Ctrl and an arrow key",
    "Observe a state of the focus": "1 to 9",
}
_SHEETS = {
    "Go from item to item": "Arrow keys; Enter or Space does what a click would",
    "Back to the canvas": "Esc",
}
_TABLE = {
    "Type a number": "0.25, .25, 0,25, 25% or 1/4, then Enter",
    "Finish a row": "Give all its cells but one, and that one takes the rest",
    "Drag a bar": "Along the bottom of its cell",
    "Reach the states and the name": "Shift+Tab from the first cell",
    "Rename a state": "Click it and type; Enter or Tab goes on to the next",
    "Add or remove a state": "Insert or Delete, on the states",
    "Reorder states or parents": "Drag one, or press Shift+Left or Shift+Right",
}


def _section(title: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = "".join(
        f"<tr><td width=250>{html.escape(what)}</td><td>{html.escape(how)}</td></tr>"
        for what, how in rows
    )
    return f"<h3>{title}</h3><table cellspacing=3>{cells}</table>"


def shortcut_sheet(actions: Actions) -> str:
    """As HTML."""

    def keys(on_canvas: bool) -> list[tuple[str, str]]:
        return [
            (full_text(command, action), shortcut_text(action))
            for command, action in actions
            if command.keys and command.on_canvas is on_canvas and not command.id.startswith(_ALIKE)
        ]

    return (
        "<h1>Gestures and shortcuts</h1>"
        + _section("Mouse", _GESTURES.items())
        + _section("Keys on the canvas", [*_CANVAS_KEYS.items(), *keys(on_canvas=True)])
        + _section("In the Table tab", _TABLE.items())
        + _section("In the other tabs", _SHEETS.items())
        + _section("Keys anywhere", keys(on_canvas=False))
    )
