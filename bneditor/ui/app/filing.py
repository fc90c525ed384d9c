"""Opening and saving, and asking before work would be lost."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bneditor.bundled import EXAMPLES, LESSONS
from bneditor.editing.placing import place_nodes
from bneditor.errors import Error
from bneditor.formats import disk, files
from bneditor.formats.overwrite import check_not_input
from bneditor.formats.sheets.reading import SUFFIXES
from bneditor.graph.layout import missing
from bneditor.model.lesson import Panel
from bneditor.model.snapshot import Model
from bneditor.progress import check_cancelled
from bneditor.teaching.redaction import CASE_OMITTED, describe_unsaved_rows, prepare_for_saving
from bneditor.ui.app.dialogs import Answer, Button, Dialogs, Role
from bneditor.ui.canvas.clipboard import pasted_model
from bneditor.ui.canvas.shapes import layout_sizes, placed
from bneditor.ui.state.document import Origin
from bneditor.ui.state.session import Session
from bneditor.ui.state.tasks import Steps, run_in_background
from bneditor.ui.state.watch import FileWatch, Standing

_SYNC_TIMEOUT_SECONDS = 0.015
_Then = Callable[[], object]


class Filing(QObject):
    """Dialogs are opened without blocking, so each step names what comes after it."""

    table_chosen = Signal(object)  # the path of data, where a model's was expected

    def __init__(self, session: Session, dialogs: Dialogs) -> None:
        super().__init__(session)
        self._session = session
        self._dialogs = dialogs
        self._document = session.document
        self.slot = session.tasks.create_slot()
        self.watch = FileWatch(session.document, session.preferences.folder)
        session.tasks.shutting_down.connect(self.watch.stop)

    def new(self) -> None:
        self.slot.cancel()
        self.guard(lambda: self._document.open(Model(), Origin()))

    def choose_and_open(self) -> None:
        self._dialogs.choose_source(
            "Open", "Networks and data", [*files.READ_SUFFIXES, *SUFFIXES], self.open
        )

    def open_example(self, title: str) -> None:
        self.open({**LESSONS, **EXAMPLES}[title], Origin(title, is_example=True))

    def open_pasted(self) -> None:
        try:
            pasted = pasted_model()
        except Error as error:
            self._dialogs.complain("The clipboard holds no model.", str(error))
            return
        self.slot.cancel()

        def replace() -> None:
            self._document.open_unsaved(placed(pasted.model), Origin())
            self._dialogs.inform("The model was pasted, with these changes.", pasted.notes)

        self.guard(replace)

    def reload(self) -> None:
        if (path := self._document.origin.path) is not None:
            self.open(path, again=True, encoding=self._document.origin.encoding)

    def choose_encoding(self) -> None:
        if (path := self._document.origin.path) is not None:
            reopen = partial(self.open, path, None, True)
            self._dialogs.choose_encoding(reopen, self._document.origin.encoding)

    def open(
        self,
        path: Path,
        example: Origin | None = None,
        again: bool = False,
        encoding: str | None = None,
    ) -> None:
        """Read in the background. The open document is touched only once the file is good."""
        if path.suffix.lower() in SUFFIXES:
            self.table_chosen.emit(path)
            return
        label = f"Opening {path.name}…"

        def fail(error: Error) -> None:
            reopen = partial(self.open, path, example, again)
            self._dialogs.report_read_error(
                f"{path.name} could not be opened.", path, error, reopen
            )

        def lay_out(loaded: files.Loaded) -> None:
            model, notes, is_native, digest = loaded
            origin = example or Origin(
                path.name, path.absolute(), is_native, digest=digest, encoding=encoding
            )
            dag, known = model.network.dag, model.diagram.positions
            sizes = layout_sizes(model.network)  # fonts belong to this thread
            self.slot.submit(
                lambda: place_nodes(model, missing(dag, sizes, known)),
                lambda placed: self._adopt(placed, origin, notes, again),
                fail,
                label=label,
                sync_timeout=_SYNC_TIMEOUT_SECONDS,
            )

        self.slot.submit(
            partial(files.load_for_editing, path, encoding=encoding),
            lay_out,
            fail,
            label=label,
            sync_timeout=_SYNC_TIMEOUT_SECONDS,
        )

    def _adopt(self, model: Model, origin: Origin, notes: Sequence[str], again: bool) -> None:
        def replace() -> None:
            self._document.open(model, origin)
            if origin.path:
                self._session.preferences.remember_file(origin.path)
            self._dialogs.inform(f"{origin.name} was opened, with these changes.", notes)

        self._session.finishing.emit()
        has_changes = self._document.edited or self._session.edit_runner.slot.busy
        if again and origin.path == self._document.origin.path and not has_changes:
            replace()  # the newer version was asked for, and nothing was added to this one
        else:
            # Saving at the prompt may rewrite the very file that was read, so read it again.
            self.guard(
                replace,
                partial(self.open, origin.path, encoding=origin.encoding)
                if origin.path
                else replace,
            )

    def guard(self, proceed: _Then, after_saving: _Then | None = None) -> None:
        """Go on once nothing would be lost, or the user has said that it may be."""
        self._session.finishing.emit()
        if self._session.edit_runner.slot.busy:
            self._dialogs.wait_for_edit(partial(self.guard, proceed, after_saving))
            return
        self.watch.glance()
        if not self._document.modified:
            proceed()
            return
        if self._dialogs.asking:  # quitting has come to a window that is at a question already
            return
        name = self._document.origin.name
        question = f"Save the changes to {name}?"
        detail = "Your changes will be lost if you don't save them."
        if self.watch.standing in (Standing.CHANGED, Standing.REMOVED):
            fate = "changed" if self.watch.standing is Standing.CHANGED else "moved or deleted"
            question = f"Save this window's version of {name}?"
            detail = f"The file has been {fate}, so this may be its only copy."
        self._dialogs.ask(
            question,
            detail,
            Answer(Button.Save, partial(self.save, after_saving or proceed)),
            Answer(Button.Discard, proceed),
            Answer(Button.Cancel),
        )

    def save(self, then: _Then | None = None) -> None:
        origin = self._document.origin
        if self._session.edit_runner.slot.busy:
            self._dialogs.wait_for_edit(partial(self.save, then))
        elif not (origin.path and origin.is_native):
            self.save_as(then)
        elif self.watch.look() is Standing.CHANGED:
            self._dialogs.ask(
                f"{origin.name} was changed by another program or window.",
                "Saving under another name keeps both versions. Replacing it loses the other one.",
                Answer("Save &As…", partial(self.save_as, then)),
                Answer("&Replace", partial(self._write, origin.path, then), Role.DestructiveRole),
                Answer(Button.Cancel),
            )
        else:
            self._write(origin.path, then)

    def save_as(self, then: _Then | None = None) -> None:
        kinds = {files.NATIVE_SUFFIX: "bneditor models"}
        ending = "-mine" * (self.watch.standing is Standing.CHANGED)
        self._dialogs.choose_target("Save As", kinds, lambda path: self._write(path, then), ending)

    def _write(self, path: Path, then: _Then | None) -> None:
        self._session.finishing.emit()
        model, open_count = self._session.model_to_save, self._document.open_count
        has_graph_test = any(step.panel is Panel.FIT for step in model.lesson)
        if not (has_graph_test and model.data and not model.data.saved):
            self._write_now(path, then)
            return

        def write() -> Steps[None]:
            """The saved graph test takes a second on large data, and is cached once computed."""
            prepared = yield from run_in_background(
                partial(prepare_for_saving, model, check_cancelled)
            )
            if self._document.open_count == open_count:
                # Deferred, so that closing does not wait for this very write.
                self._write_now(path, then and partial(QTimer.singleShot, 0, self, then))
            elif self._document.origin.path != path.absolute():  # another model is open by now
                data, _ = files.encode(prepared, path)
                yield from run_in_background(partial(disk.write_whole, path, data))

        self._session.tasks.start_write([path], write())

    def _write_now(self, path: Path, then: _Then | None) -> None:
        origin, dataset = self._document.origin, self._session.model.data
        imported_path = None if origin.is_native else origin.path
        try:
            check_not_input(path, imported_path, dataset.source_path if dataset else None)
            data, _ = files.encode(prepare_for_saving(self._session.model_to_save), path)
            disk.write_whole(path, data)
        except Error as error:
            elsewhere = Answer("Save &As…", partial(self.save_as, then))
            self._dialogs.complain(
                "The model was not saved. It is still open here.", str(error), elsewhere
            )
            return
        self._document.mark_saved(
            Origin(path.name, path.absolute(), True, digest=disk.digest(data))
        )
        self.watch.follow()
        self._session.preferences.remember_file(path)
        self._report_omissions()
        if then:
            then()

    def _report_omissions(self) -> None:
        model, omissions = self._session.model, []
        if model.data and not model.data.saved:
            omissions.append(describe_unsaved_rows(model.data))
        if model.has_case:
            omissions.append(CASE_OMITTED)
        if omissions:
            self._session.tell(" ".join(["Saved.", *omissions]))
