"""The open model, its history and its file."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bneditor.model.dag import NodeId
from bneditor.model.drafts import Rows
from bneditor.model.snapshot import Model

_UNDO_STEPS = 2000


class Revision(NamedTuple):
    """A model, and the draft rows to mark in it: none in a presentation or an export."""

    model: Model
    drafts: Mapping[NodeId, Rows]

    @classmethod
    def for_editing(cls, model: Model) -> Revision:
        return cls(model, model.drafts.rows)


class Origin(NamedTuple):
    name: str = "Untitled"
    path: Path | None = None
    is_native: bool = False  # whether Save may write to `path`
    is_example: bool = False
    digest: str | None = None  # of the file as it was opened or last saved
    encoding: str | None = None  # chosen by the user, in place of the detected one


class Document(QObject):
    changed = Signal()  # what is shown, previews included
    revised = Signal()  # by an edit, an undo, a redo or a new file; sent before `changed`
    replaced = Signal()  # by a new file; sent before `revised`
    opened = Signal()  # a new file, sent last
    filed = Signal()  # how it stands to its file has changed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)
        self.origin = Origin()
        self.open_count = 0  # identifies the open model, which saving does not replace
        self.revision = Revision(Model(), {})
        self._on_disk: Model | None = self.revision.model
        self._file_differs = False
        self._preview: Model | None = None
        self.previous_has_case = False  # of the evidence before its last change

    @property
    def model(self) -> Model:
        """What is shown: during a drag, that is not yet a revision."""
        return self._preview or self.revision.model

    @property
    def previewing(self) -> bool:
        return self._preview is not None

    @property
    def modified(self) -> bool:
        """Whether closing would lose anything."""
        return self._file_differs or self.edited

    @property
    def edited(self) -> bool:
        model = self.revision.model
        if self._on_disk is None:
            return True
        if self.origin.is_example:
            # Clicking about in an example is not work that anyone wants to be asked to save.
            model = replace(model, evidence=self._on_disk.evidence, case_nodes=frozenset())
        return _as_saved(model) != _as_saved(self._on_disk)

    def open(self, model: Model, origin: Origin) -> None:
        self._start(Revision.for_editing(model), origin, model)

    def open_unsaved(self, model: Model, origin: Origin) -> None:
        self._start(Revision.for_editing(model), origin, None)

    def _start(self, revision: Revision, origin: Origin, on_disk: Model | None) -> None:
        self.origin, self.revision = origin, revision
        self.open_count += 1
        self._on_disk, self._file_differs = on_disk, False
        self._preview, self.previous_has_case = None, False
        self.replaced.emit()
        self.history.clear()
        self.show(self.revision)
        self.opened.emit()

    def mark_saved(self, origin: Origin) -> None:
        self.origin, self._on_disk, self._file_differs = origin, self.revision.model, False
        self.history.setClean()  # so that later edits do not merge into the saved step
        self.filed.emit()

    def set_file_differs(self, differs: bool) -> None:
        """Once another program has changed or removed the file, this is the only copy."""
        if differs != self._file_differs:
            self._file_differs = differs
            self.filed.emit()

    def commit(self, label: str, model: Model, merge: Hashable = None) -> None:
        """One undo step, or part of the last one if that has the same `merge` key."""
        revision = Revision.for_editing(model)
        if revision == self.revision:
            self.preview(None)
        else:
            self.history.push(_Step(self, label, revision, merge))

    def preview(self, model: Model | None) -> None:
        if model is not self._preview:
            self._preview = model
            self.changed.emit()

    def show(self, revision: Revision) -> None:
        if revision.model.evidence != self.revision.model.evidence:
            self.previous_has_case = self.revision.model.has_case
        self.revision, self._preview = revision, None
        self.revised.emit()
        self.changed.emit()


def _as_saved(model: Model) -> Model:
    """Unsaved rows affect the file by their source's name, and by the aggregates of its steps."""
    if model.data and not model.data.saved and not any(step.shows_data for step in model.lesson):
        model = replace(model, data=None, data_source=model.unsaved_data_source)
    return model.without_case()


class _Step(QUndoCommand):
    def __init__(self, document: Document, label: str, after: Revision, merge: Hashable) -> None:
        super().__init__(label)
        self._document = document
        self._merge = merge
        self._revisions = [document.revision, after]

    def undo(self) -> None:
        self._document.show(self._revisions[0])

    def redo(self) -> None:
        self._document.show(self._revisions[1])

    def id(self) -> int:
        return -1 if self._merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Step) or other._merge != self._merge:
            return False
        self._revisions[1] = other._revisions[1]
        other._revisions.clear()  # PySide never frees the absorbed command
        return True
