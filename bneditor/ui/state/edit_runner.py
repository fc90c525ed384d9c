"""Edits that need inference. They run in the background, and may be refused as inexact."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from bneditor.editing.removal_notes import describe_removal
from bneditor.errors import Error, InexactEditError
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.ui.state.document import Document
from bneditor.ui.state.tasks import TaskManager

# Most edits end well within this, and so need no progress bar and no second frame.
_SYNC_TIMEOUT_SECONDS = 0.015

type Computation[T] = Callable[[Model, bool], T]  # takes the model, and whether it is forced


class EditRunner(QObject):
    message_posted = Signal(str, bool)  # the text, and whether it is a refusal
    confirmation_requested = Signal(str, object, object)  # label, error, and the forced retry
    committing = Signal()  # text that is being typed must be entered now
    succeeded = Signal()  # a result was delivered, and it started no further computation
    failed = Signal(str)  # the cause

    def __init__(
        self,
        document: Document,
        tasks: TaskManager,
        commit: Callable[[str, Callable[[Model], Model]], bool],
    ) -> None:
        """`commit` applies a pure edit as one undo step."""
        super().__init__(tasks)
        self._document, self._commit = document, commit
        self.slot = tasks.create_slot()
        self.label = ""  # of the latest computation
        document.replaced.connect(self.slot.cancel)

    def undo_edit(self) -> None:
        """Cancel the running edit, which is the user's latest, or else undo the last step."""
        if self.slot.busy:
            self.slot.cancel()
            self.message_posted.emit(f"{self.label} was cancelled.", False)
        else:
            self._document.history.undo()

    def run_removal(
        self, label: str, change: Computation[Model], on_done: Callable[[], object] | None = None
    ) -> None:
        """Commit an edit that removes parents, and report what else that changed."""

        def compute_edit(model: Model, force: bool) -> tuple[Model, list[str]]:
            edited = change(model, force)
            return edited, [] if force else describe_removal(model.network, edited.network)

        def commit_edit(outcome: tuple[Model, list[str]]) -> None:
            edited, notes = outcome
            if self._commit(label, lambda _: edited):
                if notes:
                    self.message_posted.emit(" ".join(notes), False)
                if on_done:
                    on_done()

        self.run_computation(label, compute_edit, commit_edit)

    def run_computation[T](
        self,
        label: str,
        work: Computation[T],
        on_done: Callable[[T], object],
        on_failed: Callable[[Error], object] | None = None,
        force: bool = False,
    ) -> None:
        """Run `work` on the document's model, which is still current when `on_done` is called.

        Without `on_failed`, an error is shown, with the offer to force the edit if it can be.
        """
        if self.slot.task is not None:
            self.message_posted.emit(f"{self.slot.task.label} Wait for it, or cancel it.", True)
            return
        model, self.label = self._document.revision.model, label

        def retry_computation(force: bool) -> None:
            if _has_same_structure(self._document.revision.model.network, model.network):
                self.run_computation(label, work, on_done, on_failed, force)
            else:
                self.message_posted.emit(
                    f"{label} was not done: the network changed meanwhile.", True
                )
                self.failed.emit("The network changed meanwhile.")

        def deliver_result(result: T) -> None:
            self.committing.emit()  # before the check, or `result` would overwrite that text
            if self._document.revision.model is model:
                on_done(result)
                if not self.slot.busy:
                    self.succeeded.emit()
            else:
                retry_computation(force)

        def report_error(error: Error) -> None:
            self.failed.emit(str(error))
            if on_failed:
                on_failed(error)
            elif isinstance(error, InexactEditError) and error.forced_effect:
                self.confirmation_requested.emit(
                    label, error, partial(retry_computation, force=True)
                )
            else:
                self.message_posted.emit(str(error), True)

        self.slot.submit(
            partial(work, model, force),
            deliver_result,
            report_error,
            label=f"{label} is running…",
            sync_timeout=_SYNC_TIMEOUT_SECONDS,
        )


def _has_same_structure(first: Network, second: Network) -> bool:
    """Whether they differ at most in names and numbers, so that an edit means the same in both."""
    return first.dag.parents == second.dag.parents and all(
        node.states == second[node.id].states for node in first
    )
