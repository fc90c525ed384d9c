"""Catches every line of text as the stage paints it, and says what would be hard to read."""

import itertools
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QWidget

from bneditor.ui.canvas.items import scene_rect
from tests.painted_text import capture_paint


class Seen(NamedTuple):
    text: str
    pixels: float
    rect: QRectF  # of its ink, in the stage's window
    whole: bool


def painted_text(stage):
    """Return the stage's texts, among them those that a widget's edge cuts or hides."""
    seen = []
    for widget in (stage, stage.canvas.viewport(), stage.board.viewport()):
        if widget.isVisible():
            origin = widget.mapTo(stage, QPoint())
            for text, _, pixel_size, ink_rect in capture_paint(partial(_render_alone, widget)):
                is_whole = QRectF(widget.rect()).contains(ink_rect)
                seen.append(Seen(text, pixel_size, ink_rect.translated(origin), is_whole))
    return seen


def _render_alone(widget, painter):
    widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawWindowBackground)


def faults(stage, least=18):
    seen = painted_text(stage)
    found = [f"{each.pixels:.1f} px: {each.text}" for each in seen if each.pixels < least - 1e-6]
    found += [f"clipped: {each.text}" for each in seen if not each.whole or "…" in each.text]
    found += [
        f"overlap: {a.text} / {b.text}"
        for a, b in itertools.combinations(seen, 2)
        if a.rect.adjusted(1, 1, -1, -1).intersects(b.rect)
    ]
    bodies = [scene_rect(item) for item in stage.canvas.sheet.nodes.values()]
    return found + [
        "nodes overlap" for a, b in itertools.combinations(bodies, 2) if a.intersects(b)
    ]
