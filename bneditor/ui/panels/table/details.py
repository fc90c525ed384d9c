"""What stands above the numbers: name, description, states and parents."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from bneditor.editing import arrows, nodes, states
from bneditor.editing.kinds import kind_of
from bneditor.model.network import Node
from bneditor.model.snapshot import Model
from bneditor.ui.kit.inline import typed_text
from bneditor.ui.kit.text import BODY
from bneditor.ui.kit.widgets import column, label, row, small_button
from bneditor.ui.panels.fields import DescriptionField, NameField
from bneditor.ui.panels.table.strips import Strip
from bneditor.ui.state.retyping import KINDS, set_kind
from bneditor.ui.state.session import Session

_LIST_KEYS = (
    Qt.Key.Key_Up,
    Qt.Key.Key_Down,
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Home,
    Qt.Key.Key_End,
)


class Details(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._node: Node | None = None
        self.name = NameField(
            session, "Node name", partial(self._edit, "Rename", nodes.rename_node)
        )
        self.description = DescriptionField(self._describe)

        self.states = Strip("States", partial(self._edit, "Rename State", states.rename_state))
        session.finishing.connect(self.states.editor.finish)
        session.document.revised.connect(self.states.editor.close)
        self.states.reordered.connect(partial(self._edit, "Reorder States", states.move_state))
        self.states.removed.connect(partial(self._edit, "Remove State", states.remove_state))
        self.states.added.connect(self.add_state)
        self.parents = Strip("Parents")
        self.parents.reordered.connect(partial(self._edit, "Reorder Parents", arrows.move_parent))
        self.parents.removed.connect(self._remove_parent)
        self._parents_box = self._box("parent", self.parents)

        layout = column(self, 6)
        add = small_button("+", "Add a state (Insert)", self.add_state)
        self._states_box = self._box("state", self.states, add)
        self.kind = QComboBox(maxVisibleItems=len(KINDS))
        self.kind.setAccessibleName("Kind of node")
        self.kind.setObjectName("kind")
        self.kind.addItems([*KINDS.values()])
        # Not on every arrow key or turn of the wheel: each change of kind rewrites the numbers.
        self.kind.activated.connect(self._set_kind)
        self.kind.installEventFilter(self)
        layout.addLayout(top := row(self.name, self.kind))
        top.setStretch(0, 1)
        for widget in (self.description, self._states_box, self._parents_box):
            layout.addWidget(widget)

    def _box(self, noun: str, strip: Strip, *extra: QWidget) -> QWidget:
        buttons = (
            small_button("−", f"Remove the selected {noun} (Delete)", strip.remove_current),
            small_button("←", f"Move the {noun} earlier (Shift+Left)", partial(strip.shift, -1)),
            small_button("→", f"Move the {noun} later (Shift+Right)", partial(strip.shift, 1)),
        )

        def enable() -> None:
            for button in buttons:
                button.setEnabled(strip.currentRow() >= 0)

        strip.selectionModel().currentChanged.connect(enable)
        enable()
        for button in (*extra, *buttons):
            button.setFixedWidth(28)
        box = QWidget()
        layout = column(box, 0)
        layout.addLayout(row(label(f"{noun}s".upper(), "heading"), None, *extra, *buttons))
        layout.addWidget(strip)
        return box

    def show_node(self, node: Node | None) -> None:
        old, self._node = self._node, node
        if node:
            if old is None or old.id != node.id:
                self.states.setCurrentRow(-1)
                self.parents.setCurrentRow(-1)
            self.name.show_text(node.name)
            self.description.show_text(node.description)
            self.kind.setCurrentIndex([*KINDS].index(kind_of(node)))
            self._states_box.setVisible(not node.continuous)
            self.states.show_names(node.states)
            self.parents.show_names(self._session.model.network.names(node.parents))
            self._parents_box.setVisible(bool(node.parents))

    def _edit(
        self, label: str, change: Callable[..., Model], *arguments: object, merge: Hashable = None
    ) -> bool:
        node = self._node
        return node is not None and self._session.edit(
            label, lambda model: change(model, node.id, *arguments), merge
        )

    def _remove_parent(self, index: int) -> None:
        if (node := self._node) is not None:
            arrow = (node.parents[index], node.id)
            self._session.edit_runner.run_removal(
                "Delete Arrow", lambda model, force: arrows.remove_arrows(model, [arrow], force)
            )

    def _set_kind(self, index: int) -> None:
        if self._node:
            set_kind(self._session, [*KINDS][index], self._node.id)
            self.show_node(self._node)  # it may have been refused

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            opens = event.key() in _LIST_KEYS or bool(typed_text(event))
            if opens:
                self.kind.showPopup()
            return opens
        return event.type() == QEvent.Type.Wheel

    def _describe(self, text: str) -> None:
        if self._node:
            self._edit("Describe", nodes.describe_node, text, merge=("description", self._node.id))

    def add_state(self) -> None:
        if self._edit("Add State", states.add_state):
            self.rename_states(self.states.count() - 1)

    def rename_states(self, first: int = 0) -> None:
        self.states.setFocus()
        self.states.setCurrentRow(first)
        self.states.rename_current()


class NetworkDetails(QWidget):
    """What the tab shows while no node is chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__()

        def entitle(text: str) -> None:
            session.edit("Change Title", lambda model: replace(model, title=text))

        def sign(text: str) -> None:
            session.edit("Change Author", lambda model: replace(model, author=text))

        def describe(text: str) -> None:
            session.edit("Describe", lambda model: replace(model, description=text), "description")

        self.title = NameField(session, "Title", entitle)
        self.author = NameField(session, "Author", sign, BODY)
        self.description = DescriptionField(describe, lines=range(3, 12))
        layout = column(self, 6)
        layout.addWidget(
            label("Click a node's name to edit its states and table.", "muted", wrap=True)
        )
        layout.addSpacing(14)
        for widget in (label("THIS NETWORK", "heading"), self.title, self.author, self.description):
            layout.addWidget(widget)

    def show_model(self, model: Model) -> None:
        self.title.show_text(model.title)
        self.author.show_text(model.author)
        self.description.show_text(model.description)
