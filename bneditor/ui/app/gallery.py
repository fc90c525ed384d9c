"""The bundled lessons and examples, each with a picture drawn from the model itself."""

import functools
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.errors import counted
from bneditor.formats.files import load
from bneditor.model.lesson import Panel
from bneditor.model.snapshot import Model
from bneditor.notation import Notation
from bneditor.teaching.playback import Projectionist, Setting, as_it_stands
from bneditor.ui.figures import devices
from bneditor.ui.figures.still import Drawing, Still
from bneditor.ui.kit.text import LARGE
from bneditor.ui.kit.theme import Colors
from bneditor.ui.kit.widgets import label

_PICTURE = QSize(200, 124)
_CELL = QSize(222, 172)
_FILES = {**LESSONS, **EXAMPLES}


@functools.cache
def _model(title: str) -> Model:
    return load(_FILES[title])


def _thumbnail(model: Model, colors: Colors, scale: float) -> QPixmap:
    """A lesson's first scene that has findings."""
    step = next((s for s in model.lesson if s.evidence), as_it_stands(model))
    shown = Setting(replace(model, evidence=step.evidence), replace(step, panel=Panel.LIVE))
    still = Still(Projectionist(model).frame(shown), Notation.PERCENT, colors, LARGE)
    room = QRectF(0, 0, 5 * _PICTURE.width(), 5 * _PICTURE.height())

    def paint(painter: QPainter) -> None:
        painter.fillRect(room, colors.canvas)
        still.paint_graph(painter, room.adjusted(16, 16, -16, -16), 2)

    picture = devices.image(Drawing(room.size().toSize(), paint), scale * 2 / 5)
    smooth = Qt.TransformationMode.SmoothTransformation
    pixmap = QPixmap.fromImage(picture.scaled(_PICTURE * scale, mode=smooth))
    pixmap.setDevicePixelRatio(scale)
    return pixmap


class Gallery(QDialog):
    def __init__(self, window: QWidget, colors: Colors, open_title: Callable[[str], None]) -> None:
        super().__init__(window)
        self._colors = colors
        self._undrawn: list[QListWidgetItem] = []
        self.setWindowTitle("Gallery of Lessons and Examples")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.about = label(wrap=True)
        self.about.setFixedHeight(3 * self.fontMetrics().lineSpacing())
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs = QTabWidget()
        self.shelves = [self._shelf("Course", [*LESSONS]), self._shelf("Examples", [*EXAMPLES])]
        self.tabs.currentChanged.connect(self._describe)
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: open_title(self.title))
        layout = QVBoxLayout(self)
        for widget in (self.tabs, self.about, buttons):
            layout.addWidget(widget)
        columns = max(2, min(6, (window.width() - 80) // _CELL.width()))
        self.resize(
            columns * _CELL.width() + 46, min(3 * _CELL.height() + 170, window.height() - 40)
        )
        self._describe()
        self.shelves[0].setFocus()
        # One picture between frames, so that the gallery is there at once.
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_next)
        self._timer.start()

    @property
    def title(self) -> str:
        return self.shelves[self.tabs.currentIndex()].currentItem().text()

    def _shelf(self, name: str, titles: list[str]) -> QListWidget:
        shelf = QListWidget()
        shelf.setViewMode(QListWidget.ViewMode.IconMode)
        shelf.setIconSize(_PICTURE)
        shelf.setWordWrap(True)
        shelf.setObjectName("shelf")
        shelf.setAccessibleName(name)
        shelf.setGridSize(_CELL)
        shelf.setMovement(QListWidget.Movement.Static)
        shelf.setResizeMode(QListWidget.ResizeMode.Adjust)
        shelf.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        blank = QPixmap(_PICTURE)
        blank.fill(self._colors.canvas)
        for title in titles:
            self._undrawn.append(item := QListWidgetItem(QIcon(blank), title, shelf))
            item.setSizeHint(_CELL - QSize(6, 4))
        shelf.setCurrentRow(0)
        shelf.currentRowChanged.connect(self._describe)
        shelf.itemDoubleClicked.connect(self.accept)
        self.tabs.addTab(shelf, name)
        return shelf

    def _describe(self) -> None:
        model = _model(self.title)
        length = f" ({counted(len(model.lesson), 'step')})" * bool(model.lesson)
        self.about.setText(model.description + length)

    def _draw_next(self) -> None:
        item = self._undrawn.pop(0)
        icon = QIcon(
            picture := _thumbnail(_model(item.text()), self._colors, self.devicePixelRatioF())
        )
        icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
        item.setIcon(icon)
        if not self._undrawn:
            self._timer.stop()
