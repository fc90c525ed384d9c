"""The Table tab's assembly, with its buttons and its notice of draft rows."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from bneditor.editing import tables
from bneditor.editing.kinds import Kind, kind_of
from bneditor.errors import listing
from bneditor.model.drafts import Row
from bneditor.model.table import row_label
from bneditor.notation import format_cases, format_count
from bneditor.teaching.parameters import equation
from bneditor.ui.kit.widgets import column, label, restyle, row, small_button
from bneditor.ui.panels.table.details import Details, NetworkDetails
from bneditor.ui.panels.table.grid import Grid
from bneditor.ui.panels.table.grid_model import MOST_FULL_ROWS
from bneditor.ui.panels.table.rule import Rule
from bneditor.ui.state.preferences import Switch
from bneditor.ui.state.session import Session

_EQUATIONS_IN_SIGHT = 3


class TableTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._complaint = ""
        self.details = Details(session)
        self.grid = Grid(session)
        self.grid.complained.connect(self._complain)
        self.grid.cursor_moved.connect(self._show_meaning)
        self._meaning = label(tone="muted", wrap=True)
        self.notice = label(tone="warning", wrap=True)
        for wrapping in (self._meaning, self.notice):
            wrapping.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        entry = self.grid.entry
        self.draft_buttons = [
            self._button(
                "Normalise drafts",
                "Scale every draft row to sum to 1",
                lambda: entry.normalise(list(self.grid.table.drafts)),
            ),
            self._button("Discard drafts", "Go back to the rows in use", entry.discard_drafts),
        ]
        self._elsewhere = self._button("Show drafts", "Go to the draft rows", self.show_drafts)
        self._switches = {
            Switch.TRANSPOSED: self._switch(
                "Transpose", "Swap rows and columns", Switch.TRANSPOSED
            ),
            Switch.ONE_COLUMN: self._switch(
                "One column", "Show only the first of two states", Switch.ONE_COLUMN
            ),
        }
        self.buttons = [
            self._button("Normalise", "Scale the selected rows to sum to 1", self.normalise),
            self._button("Uniform", "Make the selected cells or rows equal", self.make_uniform),
            self._button("Random", "Fill the selected cells or rows at random", self.randomise),
        ]

        self._body = QWidget()
        body = column(self._body, 6)
        body.addWidget(self.details)
        self.rule = Rule(session, self._toggle_full)
        self._heading = label("", "heading")
        body.addWidget(self.rule)
        body.addLayout(row(self._heading, None, *self._switches.values()))
        body.addWidget(self.grid, 1)
        body.addWidget(self._meaning)
        body.addLayout(row(*self.buttons, None, self.rule.absent, self.rule.full))
        self.network = NetworkDetails(session)
        layout = column(self, 6)
        layout.setContentsMargins(14, 10, 14, 10)
        layout.addWidget(self.network)
        layout.addWidget(self._body, 1)
        layout.addStretch()
        remedies = QWidget()
        stack = column(remedies, 3)
        for button in (*self.draft_buttons, self._elsewhere):
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            stack.addWidget(button)
        layout.addLayout(footer := row(self.notice, remedies))
        footer.setStretch(0, 1)
        session.changed.connect(self._follow)

    def _button(self, text: str, purpose: str, run: Callable[[], object]) -> QToolButton:
        button = small_button(text, purpose, run)
        button.pressed.connect(self._session.finishing)
        return button

    def _switch(self, text: str, purpose: str, switch: Switch) -> QToolButton:
        button = self._button(text, purpose, partial(self._session.preferences.toggle, switch))
        button.setCheckable(True)
        return button

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _toggle_full(self) -> None:
        table = self.grid.table
        table.full = wanted = not table.full
        self._follow()
        if wanted and table.node and not table.full:
            rows = format_count(math.prod(table.node.distribution.shape[:-1]))
            self._session.refuse(
                f"The full table has {rows} rows; up to {MOST_FULL_ROWS:,} are shown."
            )

    def normalise(self) -> None:
        self.grid.entry.normalise(list(self.grid.chosen))

    def make_uniform(self) -> None:
        self._fill("Make Uniform", tables.evened)

    def randomise(self) -> None:
        self._fill("Fill at Random", partial(tables.randomised, rng=np.random.default_rng()))

    def _fill(self, name: str, change: Callable[[Row, Sequence[int]], Row]) -> None:
        self.grid.entry.fill(name, self.grid.chosen, change)

    def show_drafts(self) -> None:
        for node, rows in list(self._session.document.revision.drafts.items())[:1]:
            self._session.reveal_requested.emit(node)
            self._session.cell_requested.emit(node, min(rows), 0)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        self.grid.follow()
        node = self.grid.table.node
        self.details.show_node(node)
        self._body.setVisible(node is not None)
        self.network.show_model(self._session.model)
        self.network.setVisible(node is None)
        for switch, button in self._switches.items():
            button.setChecked(self._session.preferences.is_on(switch))
        table = self.grid.table
        with_bars = not (table.plain or table.chosen)
        self._switches[Switch.ONE_COLUMN].setVisible(with_bars and len(table.columns) == 2)
        for button in self.buttons:
            button.setVisible(with_bars and not table.full)
        self._heading.setText(
            "PROBABILITIES" if with_bars else "NUMBERS" if table.plain else "CLICK A STATE"
        )
        self.rule.show_node(node)
        self.rule.full.setChecked(table.full)
        self._show_meaning()
        self._show_notice()

    def _show_meaning(self) -> None:
        cell, table = self.grid.current, self.grid.table
        text = ""
        if cell and table.node:
            text = f"{table.meaning(cell)[:300]}{':' if table.plain else ' ='} {table.text(cell)}"
            if table.node.continuous and table.row_count > _EQUATIONS_IN_SIGHT:
                text = equation(self._session.model.network, table.node, cell.row)[:400]
            counts = table.counts(cell)
            if table.is_unset(cell.row):
                text += " (no case has this row)" if counts else " (not set)"
            elif counts:
                kind = "cases" if all(count.is_integer() for count in counts) else "expected cases"
                text += f", from {' of '.join(map(format_cases, counts))} {kind}"
        self._meaning.setText(text)

    def _complain(self, complaint: str) -> None:
        self._complaint = complaint
        self._show_notice()

    def _show_notice(self) -> None:
        table, everyone = self.grid.table, self._session.document.revision.drafts
        text = ""
        if table.drafts:
            first = min(table.drafts)
            condition = row_label(first, table.headings)
            if table.node and kind_of(table.node) is Kind.NOISY:  # its one band labels whole rows
                condition = table.headings[0][1][first]
            which = f"The row for {condition}" if table.headings else "The row"
            which = which if len(which) < 64 else f"Row {first + 1:,}"
            text = f"{which} sums to {sum(table.drafts[first]):.10g}, so it is not in use."
            if tables.is_distribution(table.drafts[first]):  # since one of its states was removed
                text = f"{which} is a draft. Normalise drafts puts it in use."
            if len(table.drafts) > 1:
                text += f" {len(table.drafts):,} rows are drafts."
                if len(table.columns) == 2 and not table.one_number_a_row:
                    text += " To type one number a row, choose One column."
        elif everyone:
            names = listing(self._session.model.network.names(everyone), most=4)
            text = f"Rows of {names} do not sum to 1 and are not in use."
        restyle(self.notice, "tone", "error" if self._complaint else "warning")
        self.notice.setText(self._complaint or text)
        self.notice.setVisible(bool(self.notice.text()))
        for button in self.draft_buttons:
            button.setVisible(bool(table.drafts))
        self._elsewhere.setVisible(bool(everyone) and not table.drafts)
