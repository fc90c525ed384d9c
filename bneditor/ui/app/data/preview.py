"""The preview of a table: what each column is taken for, to be changed before it is taken."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from bneditor.data.choices import Choice, Use
from bneditor.data.matching import without_column
from bneditor.data.previewing import Summary, summary
from bneditor.errors import counted, listing
from bneditor.formats.sheets.cells import RawTable
from bneditor.model.dataset import match_columns
from bneditor.model.network import Network, Node, first_repeat
from bneditor.ui.app.data.column import ColumnEditor
from bneditor.ui.app.encoding_dialog import create_encoding_box
from bneditor.ui.app.forms import Form
from bneditor.ui.kit.text import tooltip
from bneditor.ui.kit.widgets import label, restyle, row

_MOST_NOTES = 4
_NAME_WIDTHS = 130, 230


class Reading(NamedTuple):
    table: RawTable
    choices: Sequence[Choice]
    summaries: Sequence[Summary]
    notes: Sequence[str] = ()

    @classmethod
    def of(
        cls, table: RawTable, choices: Sequence[Choice], network: Network, notes: Sequence[str] = ()
    ) -> Reading:
        nodes = _nodes(network, choices)
        summaries = [summary(table, at, each, nodes.get(at)) for at, each in enumerate(choices)]
        return cls(table, choices, summaries, notes)


def _nodes(network: Network, choices: Sequence[Choice]) -> dict[int, Node]:
    found = match_columns(network, [choice.name for choice in choices])
    return {at: network[node] for node, at in found.items()}


class PreviewForm(Form):
    def __init__(
        self,
        window: QWidget,
        reading: Reading,
        network: Network,
        then: Callable[[Sequence[Choice]], object],
        other_sheet: Callable[[str], object],
        reopen_with_encoding: Callable[[str], object],
    ) -> None:
        table = reading.table
        title = f"Columns of {table.source}" if table.source else "Columns"
        super().__init__(window, title, "Use the Data", lambda: then(self.choices))
        self._table, self._network = table, network
        self.choices, self._summaries = list(reading.choices), list(reading.summaries)
        self._nodes = _nodes(network, self.choices)
        self.columns = QTreeWidget()
        self.columns.setObjectName("columns")
        self.columns.setRootIsDecorated(False)
        self.columns.setUniformRowHeights(True)
        self.columns.setAccessibleName("Columns")
        self.columns.setHeaderLabels(["Column", "Kind", "States or range", "Missing", "Node"])
        self.columns.setColumnHidden(4, not network)
        self.columns.setAllColumnsShowFocus(True)
        header = self.columns.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        for section, width in ((1, 104), (3, 72)):
            header.resizeSection(section, width)
        self.editor = ColumnEditor(table, self._change)
        self.problem = label(tone="error", wrap=True)
        heading = row(
            label(
                f"{counted(len(table.row_numbers), 'row')}, {counted(len(self.choices), 'column')}"
            ),
            None,
        )
        if table.sheets[1:]:
            self.sheets = QComboBox()
            self.sheets.setAccessibleName("Sheet")
            self.sheets.addItems(list(table.sheets))
            self.sheets.setCurrentText(table.sheet)
            self.sheets.textActivated.connect(self.reject)
            self.sheets.textActivated.connect(other_sheet)
            heading.addWidget(label("Sheet"))
            heading.addWidget(self.sheets)
        if table.encoding:
            self.encodings = create_encoding_box(table.encoding)

            def reopen() -> None:
                self.reject()
                reopen_with_encoding(self.encodings.currentData())

            self.encodings.activated.connect(reopen)
            heading.addWidget(label("Encoding"))
            heading.addWidget(self.encodings)
        layout = QVBoxLayout(self)
        layout.addLayout(heading)
        layout.addLayout(body := row(self.columns, self.editor, spacing=12), 1)
        body.setStretch(0, 1)
        if notes := [note[:300] for note in reading.notes]:
            more = [f"And {len(notes) - _MOST_NOTES:,} more."] * bool(notes[_MOST_NOTES:])
            layout.addWidget(
                said := label(" ".join(notes[:_MOST_NOTES] + more), "muted", wrap=True)
            )
            said.setToolTip(tooltip("\n".join(notes[:40])))
        self.unmatched = label(tone="muted", wrap=True)
        layout.addWidget(self.unmatched)
        layout.addWidget(self.problem)
        layout.addWidget(self.buttons)
        for at in range(len(self.choices)):
            QTreeWidgetItem(self.columns).setTextAlignment(
                3, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
            self._show_row(at)
        least, most = _NAME_WIDTHS
        for section, names in (
            (0, [c.name for c in self.choices]),
            (4, network.names(network.nodes)),
        ):
            widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
            header.resizeSection(section, max(least, min(widest + 36, most)))
        self.columns.currentItemChanged.connect(self._show_current)
        self.columns.itemChanged.connect(self._ticked)
        used = [at for at, each in enumerate(self.choices) if each.use is not Use.OUT]
        troubled = [at for at, each in enumerate(self._summaries) if each.problem or each.misfit]
        self.columns.setCurrentIndex(self.columns.model().index([*troubled, *used, 0][0], 0))
        self._check()
        self.resize(min(1160, window.width() - 40), min(620, window.height() - 60))

    @property
    def _current(self) -> int:
        return max(self.columns.currentIndex().row(), 0)

    def _show_current(self) -> None:
        self.editor.show_column(self._current, self.choices[self._current])
        self._check()

    def _show_row(self, at: int) -> None:
        item, choice, found = self.columns.topLevelItem(at), self.choices[at], self._summaries[at]
        assert item is not None
        used, node = choice.use is not Use.OUT, self._nodes.get(at)
        trouble = found.problem or (found.misfit.text if found.misfit else "")
        texts = [
            choice.name,
            choice.use.capitalize(),
            f"⚠ {found.values or trouble}" if trouble else found.values,
            f"{found.missing:,}" if found.missing else "",
            (node.name if node else "(none)") if used and choice.use is not Use.COUNT else "",
        ]
        self.columns.blockSignals(True)
        item.setCheckState(0, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        for section, text in enumerate(texts):
            item.setText(section, text)
            item.setToolTip(section, tooltip(trouble or text))
            item.setForeground(
                section, self.palette().text() if used else self.palette().placeholderText()
            )
        self.columns.blockSignals(False)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        self.columns.setCurrentItem(item)
        self.editor.set_used(item.checkState(0) == Qt.CheckState.Checked)

    def _change(self, at: int, choice: Choice, problem: str) -> None:
        self.choices[at], old = choice, self._nodes
        self._nodes = nodes = _nodes(self._network, self.choices)
        for each in {at} | {i for i in old.keys() | nodes.keys() if old.get(i) is not nodes.get(i)}:
            found = summary(self._table, each, self.choices[each], nodes.get(each))
            self._summaries[each] = Summary(problem=problem) if problem and each == at else found
            self._show_row(each)
        self._check()

    def _check(self) -> None:
        uses = [choice.use for choice in self.choices]
        names = [each.name for each in self.choices if each.use not in (Use.OUT, Use.COUNT)]
        nearest = [self._summaries[self._current], *self._summaries]
        problem = next((each.problem for each in nearest if each.problem), "")
        if not names:
            problem = "Tick at least one column."
        elif uses.count(Use.COUNT) > 1:
            problem = "Only one column can hold the count of cases."
        elif len(set(names)) < len(names):
            problem = f'Two columns cannot share the name "{first_repeat(names)}".'
        misfit = next((each.misfit.text for each in nearest if each.misfit), "")
        self.editor.mark({each.value for each in own.strays} if (own := nearest[0].misfit) else ())
        matched = {n.id for at, n in self._nodes.items() if uses[at] not in (Use.OUT, Use.COUNT)}
        lacking = without_column(self._network, matched)
        self.unmatched.setText(f"Nodes without a column: {listing(lacking, 8)}."[:500])
        self.unmatched.setVisible(bool(lacking))
        self.go.setEnabled(not problem)
        restyle(self.problem, "tone", "error" if problem else "warning")
        self.problem.setText((problem or misfit)[:500])
        self.problem.setVisible(bool(problem or misfit))
