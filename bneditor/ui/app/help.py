"""The help window: the sheet of shortcuts, and the manual that ships with the program."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from bneditor.bundled import MANUAL, MANUAL_PAGES
from bneditor.ui.kit.widgets import column, restyle, row

SHORTCUTS = "shortcuts"
_TITLES = {SHORTCUTS: "Gestures and shortcuts", **MANUAL_PAGES}
_PICTURE_WIDTH = 680


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        picture = QImage(str(MANUAL / QUrl(name).fileName()))
        picture.setDevicePixelRatio(max(1, picture.width() / _PICTURE_WIDTH))
        return picture

    def show_manual(self, stem: str) -> None:
        self.setMarkdown((MANUAL / f"{stem}.md").read_text(encoding="utf-8"))
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setTopMargin(8)
                style.setBottomMargin(8)
                frame.setFormat(style)

    def go_to_heading(self, anchor: str) -> None:
        block = self.document().begin()
        while block.isValid():
            slug = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                self.moveCursor(QTextCursor.MoveOperation.End)  # so that it comes to the top
                self.setTextCursor(QTextCursor(block))
                return
            block = block.next()


class Help(QDialog):
    def __init__(self, window: QWidget, shortcuts: str) -> None:
        super().__init__(window)
        self._shortcuts = shortcuts
        self.setWindowTitle("bneditor Help")
        self.search = QLineEdit(placeholderText="Find on this page", clearButtonEnabled=True)
        self.search.setAccessibleName("Find on this page")
        self.search.textChanged.connect(lambda: self._find(afresh=True))
        self.search.returnPressed.connect(lambda: self._find(afresh=False))
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.contents = QListWidget()
        self.contents.setObjectName("steps")
        self.contents.setSpacing(3)
        self.contents.setAccessibleName("Contents")
        self.contents.addItems([*_TITLES.values()])
        self.contents.currentRowChanged.connect(self._show_row)
        self.page = _Page(openLinks=False)
        self.page.setAccessibleName("Help")
        self.page.document().setDocumentMargin(14)
        self.page.anchorClicked.connect(self._follow_link)
        side = QWidget()
        side.setFixedWidth(210)
        stack = column(side, 6)
        stack.addWidget(self.search)
        stack.addWidget(self.contents)
        self.setLayout(row(side, self.page, spacing=8))
        self.resize(min(980, window.width() - 40), min(720, window.height() - 30))

    def turn_to(self, stem: str) -> None:
        self.contents.setCurrentRow([*_TITLES].index(stem))
        self.show()
        self.raise_()
        self.activateWindow()
        self.page.setFocus(Qt.FocusReason.OtherFocusReason)

    def _show_row(self, index: int) -> None:
        if (stem := [*_TITLES][index]) == SHORTCUTS:
            self.page.setHtml(self._shortcuts)
        else:
            self.page.show_manual(stem)

    def _follow_link(self, link: QUrl) -> None:
        if (stem := Path(link.path()).stem) in _TITLES:
            self.turn_to(stem)
        if link.hasFragment():
            self.page.go_to_heading(link.fragment())

    def _find(self, afresh: bool) -> None:
        text = self.search.text()
        found = not afresh and self.page.find(text)
        if not found:
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            found = self.page.find(text)
        restyle(self.search, "invalid", bool(text) and not found)
