"""Showing where the keyboard is, to those who move it with keys."""

from PySide6.QtCore import QEvent, QMargins, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

_RIM = QMargins(2, 2, 2, 2)
_MOVING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Escape)
_SHIFTING = (QEvent.Type.Move, QEvent.Type.Resize)


class FocusRing(QWidget):
    """A frame over the widgets that draw none of their own. A click puts it away."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._by_keys = False
        self._around: QWidget | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def listen(self) -> None:
        """Call it once the window is shown. Only its handle sees the keys of every widget."""
        self.window().windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            with_control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
            to_a_tab = with_control and Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9
            if not self._by_keys and (to_a_tab or event.key() in _MOVING_KEYS):
                self._by_keys = True
                self._follow()
        elif self._by_keys and event.type() == QEvent.Type.MouseButtonPress:
            self._by_keys = False
            self._follow()
        elif self._around and event.type() in _SHIFTING:
            self._place(self._around)
        return False

    def _follow(self) -> None:
        widget = self.window().focusWidget() if self._by_keys else None
        bare = isinstance(widget, QAbstractScrollArea | QComboBox | QTabBar)
        self._around = widget if bare and not isinstance(widget, QPlainTextEdit) else None
        part = self._around
        while part and not part.isWindow():  # it moves with any of them
            part.installEventFilter(self)
            part = part.parentWidget()
        if self._around:
            self._place(self._around)
        self.setVisible(self._around is not None)

    def _place(self, widget: QWidget) -> None:
        self.setGeometry(QRect(widget.mapTo(self.window(), QPoint()), widget.size()))
        self.setMask(QRegion(self.rect()) - QRegion(self.rect() - _RIM))
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().highlight())
