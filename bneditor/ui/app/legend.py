"""The strip under the canvas. Each entry of the legend is also its layer's switch."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QToolBar

from bneditor.model.diagram import Layer
from bneditor.ui.app.toolbar import add_spring, name_buttons
from bneditor.ui.canvas.legend import SAMPLE, draw_sample
from bneditor.ui.kit.theme import Colors
from bneditor.ui.state.actions import Actions
from bneditor.ui.state.preferences import Preferences

_SCREEN_SCALES = (1, 2, 3)


class Legend(QToolBar):
    def __init__(self, actions: Actions, preferences: Preferences) -> None:
        super().__init__("Legend", iconSize=SAMPLE)
        self.setObjectName("legend")
        self._actions = actions
        self._preferences = preferences
        self._drawn_in: Colors | None = None
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addActions([actions[f"Show:{layer}"] for layer in Layer])
        add_spring(self)
        self.addActions([actions[name] for name in ("zoom_out", "zoom_in", "fit")])
        name_buttons(self)
        preferences.changed.connect(self._draw_samples)
        self._draw_samples()

    def _draw_samples(self) -> None:
        if (colors := self._preferences.colors) is self._drawn_in:
            return
        self._drawn_in = colors
        for layer in Layer:
            icon = QIcon()
            for state in QIcon.State:
                for scale in _SCREEN_SCALES:
                    pixmap = _sample(layer, colors, state is QIcon.State.On, scale)
                    icon.addPixmap(pixmap, QIcon.Mode.Normal, state)
            self._actions[f"Show:{layer}"].setIcon(icon)
            self._actions[f"Show:{layer}"].setIconVisibleInMenu(False)


def _sample(layer: Layer, colors: Colors, shown: bool, scale: int) -> QPixmap:
    pixmap = QPixmap(SAMPLE * scale)
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 if shown else 0.3)
        draw_sample(painter, layer, colors)
        if not shown:
            painter.setOpacity(1)
            painter.setPen(QPen(colors.muted, 1.5))
            painter.drawLine(3, 13, 19, 1)
    return pixmap
