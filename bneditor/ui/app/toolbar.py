"""The main toolbar, and what the legend's shares with it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from bneditor.ui.app.menus import SHARE_MENU, fill
from bneditor.ui.canvas.palette import PaletteButton
from bneditor.ui.canvas.view import Canvas
from bneditor.ui.state.actions import Actions, plain_text

_SPARED = ("find", "commands", "gallery")  # left to the menus, in this order, for want of room


class MainToolbar(QToolBar):
    def __init__(self, actions: Actions, canvas: Canvas) -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("main")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.addWidget(PaletteButton(actions["add_node"], canvas, canvas.add_node))
        self.addWidget(PaletteButton(actions["add_note"], canvas, canvas.add_note))
        fill(self, "- undo redo - Look: - tidy clear_evidence", actions)
        add_spring(self)
        # As widgets, since hiding a command's own action would take it out of the menus too.
        self._spared = []
        for name in _SPARED:
            (button := QToolButton()).setDefaultAction(actions[name])
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._spared.append(self.addWidget(button))
        fill(self, "lesson", actions)
        share = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        share.setText("Share ▾")
        share.setAccessibleName("Share")
        share.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        share.setMenu(menu := QMenu(share))
        fill(menu, SHARE_MENU, actions)
        self.addWidget(share)
        fill(self, "present", actions)
        self.widgetForAction(actions["present"]).setProperty("primary", True)
        name_buttons(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for action in self._spared:
            action.setVisible(True)
        for action in self._spared:
            action.setVisible(self.sizeHint().width() <= self.width())


def add_spring(bar: QToolBar) -> None:
    spring = QWidget()
    spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(spring)


def name_buttons(bar: QToolBar) -> None:
    for button in bar.findChildren(QToolButton):
        action = button.defaultAction()
        button.setAccessibleName(
            plain_text(action) if action else button.accessibleName() or "More"
        )
