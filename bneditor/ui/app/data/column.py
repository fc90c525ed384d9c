"""The controls for one column of the preview."""

from collections.abc import Callable, Collection
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QListView,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from bneditor.data.bins import equal_cuts
from bneditor.data.choices import Choice, Use, numbers_of
from bneditor.data.previewing import listed_values
from bneditor.editing.binning import MOST_BINS, cuts_text, parse_cuts
from bneditor.errors import Error
from bneditor.formats.sheets import numerals
from bneditor.formats.sheets.cells import RawTable, tidy
from bneditor.ui.kit.text import tooltip
from bneditor.ui.kit.widgets import label

_SEEN = Qt.ItemFlag.ItemIsEnabled
_VALUE, _ROWS, _READ_AS, _MISSING = range(4)


class ColumnEditor(QWidget):
    def __init__(self, table: RawTable, changed: Callable[[int, Choice, str], None]) -> None:
        """`changed` is told the column, its choice, and what is wrong with what was typed."""
        super().__init__()
        self._table, self._changed = table, changed
        self._at, self._choice = 0, Choice("", Use.OUT)
        self._texts: list[str] = []
        self._last_uses: dict[int, Use] = {}
        self.name, self.cuts, self.codes = QLineEdit(), QLineEdit(), QLineEdit()
        self.codes.setPlaceholderText("numbers such as -99; 999")
        self.kind = QComboBox()
        self.kind.setObjectName("kind")
        self.kind.setView(QListView())  # the style's own list cuts off the last entry
        self.kind.addItems([use.capitalize() for use in Use])
        self.bins = QSpinBox(minimum=2, maximum=MOST_BINS, value=3)
        self.bins.setToolTip(tooltip("Each gets about as many rows"))
        self.values = QTableWidget(0, 4)
        self.values.setAccessibleName("Values")
        self.values.setHorizontalHeaderLabels(["Value", "Rows", "Read as ✎", "Missing"])
        self.values.verticalHeader().hide()
        self.values.verticalHeader().setDefaultSectionSize(24)
        self.values.setTabKeyNavigation(False)
        self.values.setWordWrap(False)
        for section in range(4):
            modes, wide = QHeaderView.ResizeMode, section in (_VALUE, _READ_AS)
            mode = modes.Stretch if wide else modes.ResizeToContents
            self.values.horizontalHeader().setSectionResizeMode(section, mode)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for text, widget in (
            ("&Name", self.name),
            ("&Kind", self.kind),
            ("&Even bins", self.bins),
            ("Or &cuts", self.cuts),
            ("&Missing", self.codes),
        ):
            self._form.addRow(text, widget)
        self._hint = label("Click under Read as to rename or merge a value.", "muted")
        self._form.addRow(self._hint)
        self._form.addRow(self.values)
        self.setFixedWidth(360)
        self.name.textEdited.connect(lambda text: self._set(replace(self._choice, name=tidy(text))))
        self.kind.activated.connect(lambda index: self._set_use([*Use][index]))
        self.bins.valueChanged.connect(lambda: self._set_use(Use.BINS, anew=True))
        self.cuts.textEdited.connect(self._take_cuts)
        self.codes.textEdited.connect(self._take_codes)
        self.values.itemChanged.connect(self._take_value)
        self.values.itemClicked.connect(self._edit)

    def show_column(self, at: int, choice: Choice) -> None:
        self._at, self._choice, use = at, choice, choice.use
        self.name.setText(choice.name)
        self.kind.setCurrentIndex([*Use].index(use))
        self.cuts.setText(cuts_text(choice.cuts))
        self.codes.setText("; ".join(self._codes()))
        self.bins.blockSignals(True)
        self.bins.setValue(len(choice.cuts) + 1 if choice.cuts else 3)
        self.bins.blockSignals(False)
        self._form.setRowVisible(self.bins, use is Use.BINS)
        self._form.setRowVisible(self.cuts, use is Use.BINS)
        self._form.setRowVisible(self.codes, use in (Use.NUMBERS, Use.BINS))
        listed = listed_values(self._table.columns[at], Use.STATES if use is Use.OUT else use)
        self._texts = [text for text, _ in listed]
        self.values.blockSignals(True)
        self.values.setRowCount(len(listed))
        for row, (text, count) in enumerate(listed):
            meant = choice.read_as.get(text, text)
            items = [*map(QTableWidgetItem, ("", f"{count:,}", meant or "", ""))]
            items[_MISSING].setCheckState(
                Qt.CheckState.Unchecked if meant else Qt.CheckState.Checked
            )
            items[_ROWS].setTextAlignment(
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )
            items[_VALUE].setFlags(_SEEN)
            items[_ROWS].setFlags(_SEEN)
            items[_MISSING].setFlags(
                _SEEN | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsSelectable
            )
            for section, item in enumerate(items):
                self.values.setItem(row, section, item)
        self.values.blockSignals(False)
        self.mark(())
        self.values.setEnabled(bool(listed) and use is not Use.OUT)
        self._form.setRowVisible(self._hint, self.values.isEnabled())

    def mark(self, strays: Collection[str]) -> None:
        """The values that are read as something which the column's node lacks."""
        self.values.blockSignals(True)
        for row, text in enumerate(self._texts):
            item, stray = (
                self.values.item(row, _VALUE),
                self._choice.read_as.get(text, text) in strays,
            )
            assert item
            item.setText("⚠ " * stray + (text or "(empty)"))
            item.setToolTip(tooltip(text + "\nThe node has no such state." * stray))
        self.values.blockSignals(False)

    def _edit(self, item: QTableWidgetItem) -> None:
        if item.column() == _READ_AS and self.values.state() != QTableWidget.State.EditingState:
            self.values.editItem(item)

    def set_used(self, used: bool) -> None:
        if not used:
            self._last_uses[self._at] = self._choice.use
        usual = self._last_uses.get(self._at, self._choice.otherwise)
        self._set_use(usual if used else Use.OUT)

    def _set(self, choice: Choice, problem: str = "") -> None:
        self._choice = choice
        self._changed(self._at, choice, problem)

    def _set_use(self, use: Use, anew: bool = False) -> None:
        choice, problem = replace(self._choice, use=use, reason=""), ""
        try:
            if use is Use.BINS and (anew or not choice.cuts):
                values = numbers_of(self._table, self._table.columns[self._at], choice)
                choice = replace(choice, cuts=equal_cuts(values, self.bins.value()))
        except Error as error:
            problem = str(error)
        if anew:
            self.cuts.setText(cuts_text(choice.cuts))
        else:
            self.show_column(self._at, choice)
        self._set(choice, problem)

    def _take_cuts(self, text: str) -> None:
        try:
            self._set(replace(self._choice, cuts=parse_cuts(text)))
        except Error as error:
            self._set(self._choice, str(error))

    def _codes(self) -> list[str]:
        """The numbers that stand for a missing value."""
        return [
            text
            for text, meant in self._choice.read_as.items()
            if not meant and numerals.readings(text)
        ]

    def _take_codes(self, text: str) -> None:
        old, new = self._codes(), [*filter(None, map(tidy, text.split(";")))]
        read_as = {each: meant for each, meant in self._choice.read_as.items() if each not in old}
        wrong = [each for each in new if not numerals.readings(each)]
        codes = dict.fromkeys(each for each in new if each not in wrong)
        problem = "Give numbers that mean a missing value, with semicolons between." * bool(wrong)
        self._set(replace(self._choice, read_as=read_as | codes), problem)

    def _take_value(self, item: QTableWidgetItem) -> None:
        text, meant = self._texts[item.row()], tidy(item.text())
        if item.column() == _MISSING:
            meant = "" if item.checkState() == Qt.CheckState.Checked else text or "(empty)"
        self.values.blockSignals(True)
        name, missing = (self.values.item(item.row(), section) for section in (_READ_AS, _MISSING))
        assert name and missing
        name.setText(meant)
        missing.setCheckState(Qt.CheckState.Unchecked if meant else Qt.CheckState.Checked)
        self.values.blockSignals(False)
        self._set(replace(self._choice, read_as={**self._choice.read_as, text: meant or None}))
