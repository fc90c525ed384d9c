"""Toolbar buttons that can be dragged onto the canvas as well as clicked."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QToolButton

from bneditor.model.diagram import Point
from bneditor.ui.canvas.surface import Surface


class PaletteButton(QToolButton):
    def __init__(self, action: QAction, surface: Surface, drop: Callable[[Point], None]) -> None:
        super().__init__()
        self._surface = surface
        self._drop = drop
        self.setDefaultAction(action)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def _landing(self, event: QMouseEvent) -> Point | None:
        surface, viewport = self._surface, self._surface.viewport()
        surface.overlay.clear()
        local = viewport.mapFromGlobal(self.mapToGlobal(event.position()))
        if not viewport.rect().contains(local.toPoint()):
            return None
        return surface.snapped(surface.to_scene(local))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and (at := self._landing(event)):
            self._surface.overlay.band(self._surface.new_node_rect(QPointF(*at)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = self._landing(event) if event.button() == Qt.MouseButton.LeftButton else None
        super().mouseReleaseEvent(event)
        if at:
            self._drop(at)
