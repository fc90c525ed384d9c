"""Messages, questions and file choosers. None blocks, so each is told what comes after it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from bneditor.errors import Error, InexactEditError
from bneditor.formats import files
from bneditor.formats.decoding import EncodingError
from bneditor.ui.app.edit_wait_dialog import EditWaitDialog
from bneditor.ui.app.encoding_dialog import EncodingDialog
from bneditor.ui.state.session import Session

Button = QMessageBox.StandardButton
Role = QMessageBox.ButtonRole


class Answer(NamedTuple):
    button: Button | str
    then: Callable[[], object] = lambda: None
    role: Role = Role.AcceptRole  # of a button that is given by its text


def message_box(
    window: QWidget | None,
    icon: QMessageBox.Icon,
    text: str,
    detail: str,
    answers: Sequence[Answer] = (Answer(Button.Ok),),
) -> QMessageBox:
    """The first answer is the default."""
    # The detail goes in the main text, whose format can be fixed as plain.
    box = QMessageBox(icon, "bneditor", f"{text}\n\n{detail}", Button.NoButton, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [
        box.addButton(button, role) if isinstance(button, str) else box.addButton(button)
        for button, _, role in answers
    ]
    box.setDefaultButton(buttons[0])

    def answered() -> None:
        for button, answer in zip(buttons, answers, strict=True):
            if button is box.clickedButton():
                answer.then()

    box.finished.connect(answered)
    return box


class Dialogs:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window = window
        self._session = session

    @property
    def asking(self) -> bool:
        return any(box.isVisible() for box in self._window.findChildren(QMessageBox))

    def inform(self, text: str, notes: Sequence[str]) -> None:
        if notes:
            message_box(self._window, QMessageBox.Icon.Information, text, "\n\n".join(notes)).open()

    def complain(self, text: str, detail: str, *remedies: Answer) -> None:
        answers = [*remedies, Answer(Button.Cancel if remedies else Button.Ok)]
        message_box(self._window, QMessageBox.Icon.Critical, text, detail, answers).open()

    def choose_encoding(self, reopen: Callable[[str], object], current: str | None = None) -> None:
        EncodingDialog(self._window, current or "utf-8", reopen).open()

    def report_read_error(
        self, text: str, path: Path | None, error: Error, reopen: Callable[[str], object]
    ) -> None:
        """Show why `path` was not read. If its encoding is the cause, offer to `reopen` it."""
        remedy = Answer("Choose &Encoding…", partial(self.choose_encoding, reopen))
        remedies = [remedy] if isinstance(error, EncodingError) else []
        self.complain(text, str(error).removeprefix(f"{path}: "), *remedies)

    def ask(self, question: str, detail: str, *answers: Answer) -> None:
        message_box(self._window, QMessageBox.Icon.Warning, question, detail, answers).open()

    def wait_for_edit(self, on_finished: Callable[[], object]) -> None:
        """Call `on_finished` once no edit is running, so that it sees that edit's result."""
        runner = self._session.edit_runner
        if not runner.slot.busy:
            on_finished()
        elif not any(dialog.isVisible() for dialog in self._window.findChildren(EditWaitDialog)):
            EditWaitDialog(self._window, runner, on_finished).open()

    def confirm_inexact_edit(
        self, label: str, error: InexactEditError, force_edit: Callable[[], object]
    ) -> None:
        """Show why an edit was refused, and offer to force it."""
        self.ask(
            error.cause,
            f"{error.remedy} Going on {error.forced_effect}.",
            Answer(Button.Cancel),
            Answer(f"{label} &Anyway", force_edit, Role.DestructiveRole),
        )

    def choose_model(self, title: str, then: Callable[[Path], None]) -> None:
        self.choose_source(title, "Bayesian networks", files.READ_SUFFIXES, then)

    def choose_source(
        self, title: str, kind: str, suffixes: Sequence[str], then: Callable[[Path], None]
    ) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
        dialog = self._chooser(title, f"{kind} ({patterns});;All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.fileSelected.connect(lambda name: then(Path(name)))
        dialog.open()

    def choose_target(
        self,
        title: str,
        kinds: Mapping[str, str],
        then: Callable[[Path], None],
        name: str | Path = "",
    ) -> None:
        """`kinds` names each suffix. `name` is a path to suggest, or an ending for the model's."""
        if self._session.edit_runner.slot.busy:
            self.wait_for_edit(partial(self.choose_target, title, kinds, then, name))
            return
        filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
        dialog = self._chooser(title, ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(first := next(iter(kinds)))
        stem = Path(self._session.document.origin.name.removesuffix(".gz")).stem
        dialog.selectFile(str(name) if isinstance(name, Path) else f"{stem}{name}{first}")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))

        def chosen(typed: str) -> None:
            path, ended = Path(typed), Path(f"{typed}.{dialog.defaultSuffix()}")
            if path.suffix.lower() in kinds:
                then(path)
            elif re.fullmatch(r"\.[a-z]{2,6}", path.suffix.lower()):
                self.complain("Nothing was written.", f"The name must end in {' or '.join(kinds)}.")
            elif ended.exists():  # the chooser took "v1.2" to have a suffix, so it has not asked
                replace = Answer("&Replace", partial(then, ended), Role.DestructiveRole)
                self.ask(
                    f"{ended.name} exists already.", "Replace it?", Answer(Button.Cancel), replace
                )
            else:
                then(ended)

        dialog.fileSelected.connect(chosen)
        dialog.open()

    def _chooser(self, title: str, filters: str) -> QFileDialog:
        near = self._session.document.origin.path or next(
            iter(self._session.preferences.recent_files), None
        )
        dialog = QFileDialog(self._window, title, str(near.parent) if near else "", filters)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return dialog
