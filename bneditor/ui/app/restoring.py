"""Offering back the work that a crash left unsaved."""

import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bneditor.errors import Error
from bneditor.formats import recovery
from bneditor.formats.disk import digest_at
from bneditor.formats.files import naming
from bneditor.model.snapshot import Model
from bneditor.ui.app.dialogs import Answer, Role
from bneditor.ui.canvas.shapes import placed
from bneditor.ui.state.autosave import Copy, abandoned

if TYPE_CHECKING:
    from bneditor.ui.app.window import Window


class Restoring:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._waiting: list[Copy] = []
        self.slot = window.session.tasks.create_slot()
        window.session.tasks.shutting_down.connect(self._release_copies)

    def offer(self, say_if_none: bool = False) -> None:
        """One copy at a time, the newest first."""
        self._waiting += abandoned(self._window.session.preferences.folder)
        if self._waiting:
            self._next()
        elif say_if_none:
            self._window.session.tell("There is no unsaved work to restore.")

    def _release_copies(self) -> None:
        for copy in self._waiting:
            copy.release()

    def _next(self) -> None:
        if not self._waiting:
            return
        copy = self._waiting[0]
        self.slot.submit(
            partial(_read, copy.path),
            lambda found: self._ask(copy, *found),
            partial(self._fail, copy),
        )

    def _then_next(self, act: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            del self._waiting[0]
            act()
            self._next()

        return run

    def _ask(self, copy: Copy, label: recovery.Label, model: Model, account: str) -> None:
        restore = partial(self._restore, copy, label, model)
        self._window.dialogs.ask(
            f"Restore the unsaved work on {label.name}?",
            account,
            Answer("&Restore", self._then_next(restore)),
            Answer("&Delete It", self._then_next(copy.discard), Role.DestructiveRole),
            Answer("&Later", self._then_next(copy.release), Role.RejectRole),
        )

    def _fail(self, copy: Copy, error: Error) -> None:
        self._window.dialogs.ask(
            "A copy of unsaved work could not be read.",
            str(error),
            Answer("&Keep It", self._then_next(copy.release), Role.RejectRole),
            Answer("&Delete It", self._then_next(copy.discard), Role.DestructiveRole),
        )

    def _restore(self, copy: Copy, label: recovery.Label, model: Model) -> None:
        window, document = self._window, self._window.session.document
        here = document.origin.path
        holds_other = here and os.path.realpath(here) != os.path.realpath(label.path or "")
        if document.edited or holds_other or window.filing.slot.busy:
            window = window.open_another()
        window.autosave.restore(copy, label, placed(model))
        window.session.tell("The work is restored, and not saved yet.")


def _read(path: Path) -> tuple[recovery.Label, Model, str]:
    with naming(path):
        when = datetime.fromtimestamp(path.stat().st_mtime)
    label, model = recovery.read(path)
    return label, model, _account(when, label)


def _account(when: datetime, label: recovery.Label) -> str:
    text = f"bneditor did not close properly. It kept a copy at {when:%H:%M on %Y-%m-%d}."
    if label.path and label.digest and digest_at(Path(label.path)) != label.digest:
        text += f" {label.path} has been changed or removed since."
    if label.data_left_out is not None:
        source = f" ({label.data_left_out})" * bool(label.data_left_out)
        text += f" Its data{source} are not saved with the model, so open them again."
    return text
