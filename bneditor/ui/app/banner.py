"""The strip over the canvas that stays while the model's file, or autosaving, is in trouble."""

from PySide6.QtWidgets import QFrame

from bneditor.ui.app.filing import Filing
from bneditor.ui.kit.text import shortened
from bneditor.ui.kit.widgets import label, push_button, row
from bneditor.ui.state.autosave import Autosave
from bneditor.ui.state.document import Document
from bneditor.ui.state.watch import Standing

_TROUBLES = {
    Standing.SHARED: "{} is also open in another window. Neither will save over the other's "
    "changes without asking.",
    Standing.CHANGED: "{} was changed on disk. What you see is the version from before.",
    Standing.REMOVED: "{} was moved or deleted. The model is still here: save it to keep it.",
}


class Banner(QFrame):
    def __init__(self, document: Document, filing: Filing, autosave: Autosave) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._document, self._watch, self._autosave = document, filing.watch, autosave
        self.text = label(wrap=True)
        self._reload = push_button("&Reload", filing.reload)
        self._save_as = push_button("Save As…", filing.save_as)
        layout = row(self.text, self._reload, self._save_as, push_button("Dis&miss", self.hide))
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 8, 5)
        self.setLayout(layout)
        self.hide()
        for signal in (self._watch.changed, autosave.changed, document.opened):
            signal.connect(self._follow)

    def _follow(self) -> None:
        standing, failure = self._watch.standing, self._autosave.failure
        troubles = [
            _TROUBLES.get(standing, "").format(shortened(self._document.origin.name, 40)),
            failure and f"Autosave is not working, so save often. {failure}",
        ]
        self.text.setText(" ".join(filter(None, troubles)))
        self._reload.setVisible(standing is Standing.CHANGED)
        self._save_as.setVisible(standing is not Standing.SHARED)
        self.setVisible(any(troubles))
