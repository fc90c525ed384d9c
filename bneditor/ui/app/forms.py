"""The two dialogs that ask what goes into a quiz and into a web page."""

import random
from collections.abc import Callable, Collection
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from bneditor.model.dag import NodeId
from bneditor.teaching.lookup import LIMIT, Coverage
from bneditor.teaching.quiz.compose import MOST_NODES, MOST_QUESTIONS
from bneditor.teaching.quiz.question import Kind
from bneditor.ui.kit.widgets import label, restyle

_KINDS = {
    Kind.SEPARATION: "Are these two d-separated?",
    Kind.BLANKET: "Click the Markov blanket",
    Kind.DIRECTION: "Will this bar rise, fall or stay?",
    Kind.EQUIVALENCE: "Which graph is equivalent?",
}


class Form(QDialog):
    def __init__(self, window: QWidget, title: str, verb: str, then: Callable[[], object]) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(then)


class QuizOrder(NamedTuple):
    questions: int
    seed: int
    kinds: list[Kind]
    nodes: Collection[NodeId]


class QuizForm(Form):
    def __init__(
        self,
        window: QWidget,
        verb: str,
        selected: Collection[NodeId],
        then: Callable[[QuizOrder], None],
    ) -> None:
        def order() -> None:
            kinds = [kind for kind, box in self.kinds.items() if box.isChecked()]
            nodes = selected if only.isChecked() else ()
            then(QuizOrder(self.count.value(), self.seed.value(), kinds, nodes))

        super().__init__(window, "Quiz", verb, order)
        self.count = QSpinBox(minimum=1, maximum=MOST_QUESTIONS, value=10)
        self.seed = QSpinBox(minimum=0, maximum=999_999_999, value=random.randrange(1, 1000))
        self.kinds = {kind: QCheckBox(text) for kind, text in _KINDS.items()}
        only = QCheckBox(f"Only the {len(selected):,} selected nodes, taken by themselves")
        layout = QFormLayout(self)
        layout.addRow("&Questions", self.count)
        layout.addRow("&Seed", self.seed)
        layout.addRow(label("The same seed gives everyone the same questions.", "muted"))
        for box in self.kinds.values():
            box.setChecked(True)
            box.toggled.connect(self._check)
            layout.addRow(box)
        if 3 <= len(selected) <= MOST_NODES:
            only.setChecked(True)
            layout.addRow(only)
        layout.addRow(self.buttons)

    def _check(self) -> None:
        self.go.setEnabled(any(box.isChecked() for box in self.kinds.values()))


class ClickableForm(Form):
    def __init__(
        self, window: QWidget, coverage: Coverage, then: Callable[[Collection[NodeId]], None]
    ) -> None:
        super().__init__(window, "Export Web Page", "Export…", lambda: then(self.chosen))
        self._coverage = coverage
        self._ids = list(coverage.network.nodes)
        self.chosen = set(coverage.suggested())
        self._ids.sort(key=lambda node: node not in self.chosen)
        self.nodes = QListWidget()
        self.nodes.setAccessibleName("Nodes that can be observed")
        for node in self._ids:
            item = QListWidgetItem(coverage.network[node].name, self.nodes)
            item.setCheckState(
                Qt.CheckState.Checked if node in self.chosen else Qt.CheckState.Unchecked
            )
        search = QLineEdit(placeholderText="Find a node")
        search.setAccessibleName("Find a node")
        search.textChanged.connect(self._filter)
        self.size_note = label(wrap=True)
        self.nodes.itemChanged.connect(self._toggle)
        why = "The page holds the answer to every combination of clicks, so not every node of this "
        layout = QVBoxLayout(self)
        layout.addWidget(label(f"{why}network can be clicked. Choose those that can.", wrap=True))
        for widget in (search, self.nodes, self.size_note, self.buttons):
            layout.addWidget(widget)
        self.resize(480, min(560, window.height()))
        self._measure()

    def _filter(self, text: str) -> None:
        for row in range(self.nodes.count()):
            self.nodes.setRowHidden(
                row, text.casefold() not in self.nodes.item(row).text().casefold()
            )

    def _toggle(self, item: QListWidgetItem) -> None:
        self.chosen ^= {self._ids[self.nodes.row(item)]}
        self._measure()

    def _measure(self) -> None:
        size = self._coverage.size(self.chosen)
        self.go.setEnabled(size.within())
        restyle(self.size_note, "tone", "muted" if size.within() else "error")
        self.size_note.setText(f"That makes {size}.\nThe limit is {LIMIT}.")
