"""A node's states by name, offered beside it when a click cannot tell which one is meant."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from bneditor.model.dag import NodeId
from bneditor.ui.canvas.camera import Camera
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.kit.text import shortened
from bneditor.ui.state import observing
from bneditor.ui.state.session import Session

_MAX_VISIBLE_ROWS = 12
_GAP = 10


class StateList(QTreeWidget):
    """It takes no keyboard focus and lies beside its node, so keys and double-clicks still work."""

    def __init__(self, session: Session, camera: Camera) -> None:
        super().__init__(camera, columnCount=2)
        self._session = session
        self._camera = camera
        self._node: NodeId = 0
        self.setObjectName("states")
        self.setAccessibleName("States to observe")
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setResizeContentsPrecision(-1)
        self.itemClicked.connect(self._observe)
        document, selection = session.document, session.selection
        for signal in (camera.moved, document.revised, selection.changed, session.finishing):
            signal.connect(self.hide)
        session.changed.connect(self._refresh_if_visible)
        self.hide()

    def select_and_offer(self, node: NodeId, state: int | None) -> None:
        self._session.selection.focus_on(node)
        self.offer(node, state)

    def offer(self, node: NodeId, state: int | None = None) -> None:
        """Show the states of `node`, with `state`, or else the observed one, highlighted."""
        item = self._camera.sheet.nodes[node]
        face, self._node = item.face, node
        self.setParent(self._camera.window())
        self.clear()
        self.setHeaderLabels([f"Observe {shortened(item.outline.name, 40)}", ""])
        for name in face.states:
            row = QTreeWidgetItem(self, [name])
            row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        font = QFont(item.style.lettering.body.font)
        if item.style.lettering.large:  # as large as the text of the projected cards
            font.setPixelSize(round(font.pixelSize() * max(1, self._camera.zoom)))
        self.setFont(font)
        self.headerItem().setFont(0, font)
        is_scrolled = len(face.states) > _MAX_VISIBLE_ROWS
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if is_scrolled else policy.ScrollBarAlwaysOff
        )
        self._refresh()
        self.show()
        self.raise_()
        index = face.observed if state is None else state
        self.scrollToTop()
        if index is not None:
            self.setCurrentIndex(self.model().index(index, 0))

    def _refresh_if_visible(self) -> None:
        if self.isVisible() and self._node in self._camera.sheet.nodes:
            self._refresh()

    def _refresh(self) -> None:
        """Show the current probabilities, which may arrive or be refined while it is open."""
        item = self._camera.sheet.nodes[self._node]
        texts = item.face.format_values(item.style.notation)
        for state in range(self.topLevelItemCount()):
            self.model().setData(self.model().index(state, 1), texts[state] if texts else "")
        self._move_beside(self._camera.mapFromScene(scene_rect(item)).boundingRect())

    def _move_beside(self, node_rect: QRect) -> None:
        window, row_count = self._camera.window(), self.topLevelItemCount()
        node_rect = node_rect.translated(self._camera.mapTo(window, self._camera.rect().topLeft()))
        self.ensurePolished()
        self.header().resizeSections()
        width = self.header().length() + 2 * self.frameWidth()
        if row_count > _MAX_VISIBLE_ROWS:
            width += self.verticalScrollBar().sizeHint().width()
        height = self.header().sizeHint().height() + 2 * self.frameWidth()
        height += min(row_count, _MAX_VISIBLE_ROWS) * self.sizeHintForRow(0)
        width, height = min(width, window.width()), min(height, window.height())
        left = node_rect.right() + _GAP
        if left + width > window.width():
            left = max(0, node_rect.left() - _GAP - width)
        top = max(0, min(node_rect.top(), window.height() - height))
        self.setGeometry(left, top, width, height)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore the second click of a double-click whose first click opened the list."""

    def _observe(self, row: QTreeWidgetItem) -> None:
        self.hide()
        state, modifiers = self.indexOfTopLevelItem(row), QGuiApplication.keyboardModifiers()
        observing.click_state(self._session, self._node, state, modifiers)
