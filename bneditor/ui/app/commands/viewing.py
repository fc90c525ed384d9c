"""Commands that change how the model is shown."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from bneditor.model.diagram import Layer, Look
from bneditor.notation import Notation
from bneditor.ui.app.commands.common import OnCanvas, switch_command
from bneditor.ui.state.actions import Command
from bneditor.ui.state.preferences import Switch, Theme

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window

_LAYER_TIPS = {
    Layer.CONNECTED: "Outline the nodes that have an open path to the focus",
    Layer.SEPARATED: "Dash the nodes that are independent of the focus, given the evidence",
    Layer.PATHS: "Thicken the arrows on open paths from the focus to d-connected nodes",
    Layer.BLANKET: "Tag the parents, children and co-parents of the focus",
    Layer.BARS: "Show posterior probabilities",
    Layer.TICKS: "Mark each bar's value before the last change",
}


def viewing_commands(window: Window) -> Iterator[Command]:
    session, canvas, preferences = window.session, window.canvas, window.session.preferences

    def option(
        group: str, value: str, choose: Callable[[], object], now: Callable[[], str]
    ) -> Command:
        text = value.capitalize()
        return Command(
            f"{group}:{value}", text, choose, checked=lambda: now() == value, group=group
        )

    def set_look(look: Look) -> None:
        session.set_look(look)
        if canvas.keep_fitted:
            canvas.refit()

    def toggle_panel() -> None:
        window.panel.setVisible(window.panel.isHidden())
        canvas.setFocus()

    for look in Look:
        yield option("Look", look, partial(set_look, look), lambda: session.look)
    for theme in Theme:
        yield option(
            "Theme", theme, partial(preferences.set_theme, theme), lambda: preferences.theme
        )
    for notation in Notation:
        choose = partial(preferences.set_notation, notation)
        yield option("Numbers", notation, choose, lambda: preferences.notation)

    def shown(layer: Layer) -> bool:
        return layer in session.layers

    for layer, tip in _LAYER_TIPS.items():
        toggle, checked = partial(session.toggle_layer, layer), partial(shown, layer)
        yield Command(f"Show:{layer}", layer.value, toggle, checked=checked, tip=tip, group="Show")
    yield Command(
        "zoom_in", "Zoom &In", partial(canvas.zoom_by, 1.25), ["Ctrl++", "Ctrl+="], short="+"
    )
    yield Command("zoom_out", "Zoom &Out", partial(canvas.zoom_by, 0.8), ["Ctrl+-"], short="−")
    yield Command(
        "zoom_actual", "&Actual Size", lambda: canvas.zoom_by(1 / canvas.zoom), ["Ctrl+Shift+0"]
    )
    yield Command("fit", "&Fit to Window", canvas.fit, ["Ctrl+0"], short="Fit")
    yield switch_command(window, Switch.MINIMAP, "&Minimap")
    near = window.neighbourhood
    yield OnCanvas(
        "near", "Neigh&bourhood of the Focus", near.toggle, ["H"], checked=near.isVisible
    )
    panel = window.panel
    yield Command(
        "panel", "Side &Panel", toggle_panel, ["F9"], checked=lambda: not panel.isHidden()
    )
    for by, name, key in ((1, "Next", "Ctrl+Tab"), (-1, "Previous", "Ctrl+Shift+Tab")):
        yield Command(f"tab:{name}", f"Go to {name} Tab", partial(panel.turn, by), [key])
    yield OnCanvas("menu", "Context Menu", canvas.request_menu, ["Shift+F10"])
    yield Command("go_canvas", "Go to &Canvas", canvas.setFocus, ["Ctrl+1"])
    yield Command("go_live", "Go to &Live Tab", window.panel.show_live, ["Ctrl+2"])
    yield Command("go_table", "Go to Table Tab", window.panel.edit_table, ["Ctrl+3"])
