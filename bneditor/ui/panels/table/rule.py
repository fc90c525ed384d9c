"""What stands above the numbers of a node without a table: its rule in words, and its options."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from bneditor.editing import kinds
from bneditor.model.chain import Chain
from bneditor.model.network import Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.teaching.parameters import definitions
from bneditor.ui.kit.picker import Choice
from bneditor.ui.kit.widgets import column, small_button
from bneditor.ui.state.session import Session

_MOST_EQUATIONS = 256
_MOST_LINES = 6
_DEVIATION = "standard deviation "  # kept on one line with its number


class Rule(QWidget):
    def __init__(self, session: Session, show_full: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._node: Node | None = None
        self._shown = ""
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The node's rule")
        self.text.setObjectName("rule")
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.full = small_button("Full table", "Show the table that this stands for", show_full)
        self.full.setCheckable(True)
        self.absent = small_button("Absent…", "Choose which states mean absent", self._offer_absent)
        column(self, 0).addWidget(self.text)

    def show_node(self, node: Node | None) -> None:
        self._node, network = node, self._session.model.network
        lines = definitions(network, node, _MOST_EQUATIONS) if node else []
        if node and node.continuous and len(node.distribution.rows) > len(lines):
            lines.append("… Click a row below for its equation.")
        text = "\n".join(lines).replace(_DEVIATION, _DEVIATION.replace(" ", "\N{NO-BREAK SPACE}"))
        if text != self._shown:
            self._shown = text
            scrolled = self.text.verticalScrollBar().value()
            self.text.setPlainText(text)
            self.text.verticalScrollBar().setValue(scrolled)
        self.setVisible(bool(lines))
        self.full.setVisible(node is not None and isinstance(node.distribution, Chain))
        self.absent.setVisible(node is not None and isinstance(node.distribution, NoisyMax))

    def _fit(self) -> None:
        lines = max(1, min(round(self.text.document().size().height()), _MOST_LINES))
        self.text.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 18)

    def _offer_absent(self) -> None:
        node, session = self._node, self._session
        if node is None or not isinstance(noisy := node.distribution, NoisyMax):
            return

        def choice(text: str, now: bool, change: Callable[[Model], Model]) -> Choice:
            return Choice(text, partial(session.edit, "Change Absent State", change), "now" * now)

        listed = tuple(range(len(node.states)))
        choices = [
            choice(
                f"{node.name}, strongest first: {' > '.join(node.states[::way])}",
                noisy.ranking == listed[::way],
                partial(kinds.rank_as_listed, node=node.id, backwards=way < 0),
            )
            for way in (1, -1)
        ]
        for axis, parent in enumerate(map(session.model.network.__getitem__, node.parents)):
            choices += [
                choice(
                    f"{parent.name} is absent when it is {name}",
                    noisy.causes[axis].off == state,
                    partial(kinds.set_off_state, node=node.id, axis=axis, off=state),
                )
                for state, name in enumerate(parent.states)
            ]
        session.choice_requested.emit("Which state means absent?", choices)
