"""One node's table as Qt sees it: which way round, which cells, and what they hold."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)

from bneditor.editing.kinds import Kind, kind_of
from bneditor.model.chain import Chain
from bneditor.model.drafts import Row, Rows
from bneditor.model.gate import Gate
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Node
from bneditor.model.table import Table, combination, row_label
from bneditor.notation import Notation, format_precise
from bneditor.teaching import parameters
from bneditor.ui.kit.text import tooltip
from bneditor.ui.state.preferences import Switch
from bneditor.ui.state.session import Session

type Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
MOST_FULL_ROWS = 2**20


class Cell(NamedTuple):
    """Rows and states are the table's own, whichever way round it is shown."""

    row: int
    state: int


class GridModel(QAbstractTableModel):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.node: Node | None = None
        self.drafts: Rows = {}
        self.headings: Sequence[tuple[str, Sequence[str]]] = ()
        self.row_count = self.state_count = 0
        self.transposed = False
        self.columns: Sequence[str] = ()
        self.full = False  # whether it shows the table that a compact node stands for
        self.plain = False  # whether its numbers are not probabilities
        self.chosen = False
        self._form: object = None

    def follow(self) -> None:
        """Show the session's subject. The cursor stays unless the table's form changed."""
        session = self._session
        model, subject = session.model, session.selection.subject
        node = None if subject is None else model.network[subject]
        same_node = node and self.node and node.id == self.node.id
        self.full = bool(self.full and same_node and node and self._can_expand(node))
        headings: Sequence[tuple[str, Sequence[str]]] = []
        columns: Sequence[str] = ()
        if node and self.full:
            headings, columns = model.network.headings(node), node.states
        elif node:
            headings = parameters.headings(model.network, node)
            columns = parameters.columns(model.network, node)
        transposed, count = session.preferences.is_on(Switch.TRANSPOSED), len(columns)
        plain = (
            node is not None and isinstance(node.distribution, Gaussian | Gate) and not self.full
        )
        chosen = node is not None and kind_of(node) is Kind.CHOSEN
        if count == 2 and not (plain or chosen) and session.preferences.is_on(Switch.ONE_COLUMN):
            count = 1
        form = (node and (node.id, kind_of(node)), columns, headings, transposed, count)
        reset = form != self._form
        if reset:
            self.beginResetModel()
        self._form, self.node, self.headings, self.transposed = form, node, headings, transposed
        self.columns, self.plain, self.chosen = columns, plain, chosen
        self.row_count = math.prod(len(labels) for _, labels in headings) * bool(node)
        self.state_count = count
        drafts = session.document.revision.drafts
        self.drafts = drafts.get(node.id, {}) if node and not self.full else {}
        if reset:
            self.endResetModel()

    def _can_expand(self, node: Node) -> bool:
        rows = math.prod(node.distribution.shape[:-1])
        return isinstance(node.distribution, Chain) and rows <= MOST_FULL_ROWS

    @property
    def one_number_a_row(self) -> bool:
        """The strengths of a noisy-OR are typed down a column."""
        return bool(self.node and kind_of(self.node) is Kind.NOISY and len(self.columns) == 2)

    @property
    def lone_row(self) -> str:
        """The heading where there is only one."""
        return "" if self.plain else "prior"

    def cell(self, index: Index) -> Cell:
        down, across = index.row(), index.column()
        return Cell(across, down) if self.transposed else Cell(down, across)

    def index_of(self, cell: Cell) -> QModelIndex:
        return self.index(*(cell[::-1] if self.transposed else cell))

    def states_by_row(self, selection: QItemSelection) -> dict[int, list[int]]:
        chosen: dict[int, set[int]] = {}
        for part in (selection.at(i) for i in range(selection.count())):
            first, last = self.cell(part.topLeft()), self.cell(part.bottomRight())
            for row in range(first.row, last.row + 1):
                chosen.setdefault(row, set()).update(range(first.state, last.state + 1))
        return {row: sorted(chosen[row]) for row in sorted(chosen)}

    def cell_after(self, cell: Cell, steps: int = 1) -> Cell | None:
        found = Cell(*divmod(cell.row * self.state_count + cell.state + steps, self.state_count))
        return found if 0 <= found.row < self.row_count else None

    def row(self, row: int) -> Row:
        """The row as shown: its draft, if it has one."""
        assert self.node
        if row in self.drafts and not self._session.document.previewing:
            return self.drafts[row]
        if self.full and isinstance(chain := self.node.distribution, Chain):
            return tuple(chain.row(combination(row, chain.shape[:-1])).tolist())
        return tuple(self.node.distribution.rows[row].tolist())

    def is_unset(self, row: int) -> bool:
        assert self.node
        found = self.node.distribution
        return (
            row not in self.drafts
            and not self.full
            and found.has_unset
            and bool(found.unset_rows[row])
        )

    def counts(self, cell: Cell) -> tuple[float, float] | None:
        """The cases behind a learned cell, and behind its row."""
        found = self.node.distribution if self.node else None
        row = found.counts_in(cell.row) if isinstance(found, Table) else None
        return None if row is None or cell.row in self.drafts else (row[cell.state], sum(row))

    def is_lit(self, row: int) -> bool:
        """Whether the evidence on the parents agrees with this row."""
        assert self.node
        model, test = self._session.model, parameters.selects if self.full else parameters.agrees
        return bool(model.evidence) and test(model.network, self.node, row, model.evidence)

    def text(self, cell: Cell) -> str:
        if self.plain:
            return f"{self.row(cell.row)[cell.state]:.8g}"
        # Percentages would invite typing 25 for 25%.
        fractions = self._session.preferences.notation is Notation.FRACTION
        notation = Notation.FRACTION if fractions else Notation.DECIMAL
        return format_precise(self.row(cell.row)[cell.state], notation)

    def meaning(self, cell: Cell) -> str:
        assert self.node
        if not self.full:
            return parameters.meaning(self._session.model.network, self.node, *cell)
        given = f" | {row_label(cell.row, self.headings)}" if self.headings else ""
        return f"P({self.node.name} = {self.node.states[cell.state]}{given})"

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.state_count if self.transposed else self.row_count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.row_count if self.transposed else self.state_count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.node and index.isValid():
            cell = self.cell(index)
            if role == Qt.ItemDataRole.DisplayRole:
                return self.text(cell)
            if role == Qt.ItemDataRole.AccessibleTextRole:
                return f"{self.meaning(cell)} = {self.text(cell)}"
        return None

    def heads_rows(self, orientation: Qt.Orientation) -> bool:
        return (orientation == Qt.Orientation.Horizontal) == self.transposed

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if self.node and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            rows = self.heads_rows(orientation)
            if 0 <= section < (self.row_count if rows else self.state_count):
                text = row_label(section, self.headings) if rows else self.columns[section]
                return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)
        return None
