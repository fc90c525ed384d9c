"""Choosing a file's text encoding, in place of the detected one."""

import codecs
from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from bneditor.formats.decoding import ENCODING_LABELS
from bneditor.ui.app.forms import Form


def create_encoding_box(current: str) -> QComboBox:
    """Return a list of encodings at the codec `current`. Each item's data is its codec name."""
    box = QComboBox()
    box.setAccessibleName("Encoding")
    box.setMaxVisibleItems(len(ENCODING_LABELS) + 1)
    current = codecs.lookup(current).name.removesuffix("-sig")
    for name, text in (ENCODING_LABELS | {current: ENCODING_LABELS.get(current, current)}).items():
        box.addItem(text, name)
    box.setCurrentIndex(box.findData(current))
    return box


class EncodingDialog(Form):
    def __init__(self, window: QWidget, current: str, reopen: Callable[[str], object]) -> None:
        """`reopen` is called with the chosen codec name."""
        super().__init__(
            window, "Reopen with Encoding", "Reopen", lambda: reopen(self.encodings.currentData())
        )
        self.encodings = create_encoding_box(current)
        layout = QFormLayout(self)
        layout.addRow("&Encoding", self.encodings)
        layout.addRow(self.buttons)
