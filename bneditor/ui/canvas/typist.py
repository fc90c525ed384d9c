"""Typing a node's name, a value, a likelihood or a note in place on the canvas."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject, QPointF, QRect, QSize
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bneditor.editing import nodes, placing
from bneditor.errors import listing
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Note, NoteId, Point
from bneditor.model.evidence import Likelihood
from bneditor.model.snapshot import Model
from bneditor.ui.canvas.camera import Camera
from bneditor.ui.canvas.items import NOTE_TYPE, NOTE_WIDTH
from bneditor.ui.kit.inline import InlineEditor
from bneditor.ui.kit.text import NAME
from bneditor.ui.state import observing, sliding
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session

NOTE_FIELD = QSize(NOTE_WIDTH, 110)


class Typist(QObject):
    def __init__(self, session: Session, camera: Camera) -> None:
        super().__init__(camera)
        self._session = session
        self._camera = camera
        self._where: Callable[[], QRect] = QRect
        self._names = InlineEditor(QLineEdit(camera), "Node name", camera)
        self._names.field.setFont(NAME.font)
        self._prose = QPlainTextEdit(camera, tabChangesFocus=True)
        self._notes = InlineEditor(self._prose, "Note", camera)
        self._noting: tuple[NoteId, Point] = (0, (0, 0))
        self._prose.textChanged.connect(self._note_typed)
        self._notes.closed.connect(lambda: session.set_typed(None))
        self._notes.field.setFont(NOTE_TYPE.font)
        for editor in (self._names, self._notes):
            editor.closed.connect(lambda: session.hinted.emit(""))
            session.finishing.connect(editor.finish)
            session.document.revised.connect(editor.close)
        session.value_requested.connect(self.value)
        camera.moved.connect(self._follow_camera)

    @property
    def active(self) -> bool:
        return self._names.active or self._notes.active

    def name(self, node: NodeId, merge: Hashable = None) -> None:
        def accept(text: str) -> bool:
            return self._session.edit("Rename", lambda m: nodes.rename_node(m, node, text), merge)

        self._over_name(node, "Node name", self._session.model.network[node].name, accept)
        self._session.hinted.emit("Type the name, then press Enter")

    def weights(self, node: NodeId) -> None:
        session = self._session
        if session.model.network[node].continuous:
            session.refuse("A continuous node takes no likelihood. Observe a noisy child instead.")
            return
        states, finding = session.model.network[node].states, session.model.evidence.get(node)
        weights = finding.weights if isinstance(finding, Likelihood) else (1,) * len(states)
        accept = partial(observing.enter_likelihood, session, node)
        session.reveal_requested.emit(node)
        self._over_name(
            node, "Likelihood weights", " : ".join(f"{w:.12g}" for w in weights), accept
        )
        session.tell(f"Type how likely what you saw is under each state: {listing(states)}.")

    def value(self, node: NodeId, doing: bool = False) -> None:
        session, finding = self._session, self._session.model.evidence.get(node)
        text = f"{finding.value:.12g}" if finding and finding.value is not None else ""
        session.reveal_requested.emit(node)
        self._over_name(
            node, "Value", text, partial(sliding.enter_value, session, node, doing), True
        )
        session.hinted.emit(f"Type the value to {'set' if doing else 'observe'}, then press Enter")

    def _over_name(
        self,
        node: NodeId,
        label: str,
        text: str,
        accept: Callable[[str], bool],
        of_value: bool = False,
    ) -> None:
        def where() -> QRect:
            item = self._camera.sheet.nodes[node]
            line = item.outline.value_rect if of_value else item.outline.name_rect
            over = self._camera.mapFromScene(line.translated(item.pos()))
            rect = QRect(0, 0, max(over.boundingRect().width() + 12, 150), 28)
            rect.moveCenter(over.boundingRect().center())
            return rect

        self._names.field.setAccessibleName(label)
        # The same value is no idle entry, since it may turn seeing into doing.
        self._open(self._names, where, text, accept, always=of_value)

    def note(self, note: NoteId, position: Point) -> None:
        def where() -> QRect:
            rect = QRect(self._camera.mapFromScene(QPointF(*position)), NOTE_FIELD)
            if old := self._camera.sheet.notes.get(note):  # no part of it is to stick out
                rect |= self._camera.mapFromScene(old.sceneBoundingRect()).boundingRect()
            return rect

        def accept(text: str) -> bool:
            if not self._session.edit("Write Note", self._writing(text)):
                return False
            if item := self._camera.sheet.notes.get(note):
                self._session.selection.choose(Chosen.of(notes=[note]))
                self._camera.reveal(item.sceneBoundingRect())
            return True

        existing = self._session.model.diagram.notes.get(note)
        self._open(self._notes, where, existing.text if existing else "", accept)
        self._noting = (note, position)
        self._session.set_typed(None)  # filling the field is not typing
        self._session.hinted.emit("Type the note, then press Enter · Shift+Enter starts a line")

    def _writing(self, text: str) -> Callable[[Model], Model]:
        note, position = self._noting
        return lambda model: placing.write_note(model, note, Note(text, position))

    def _note_typed(self) -> None:
        self._session.set_typed(self._writing(self._prose.toPlainText()))

    def _open(
        self,
        editor: InlineEditor,
        where: Callable[[], QRect],
        text: str,
        accept: Callable[[str], bool],
        always: bool = False,
    ) -> None:
        self._session.finishing.emit()
        self._camera.reveal(self._camera.mapToScene(where()).boundingRect())
        self._where = where
        editor.open(where(), text, accept, typed=always)
        editor.field.selectAll()

    def _follow_camera(self) -> None:
        for editor in (self._names, self._notes):
            if editor.active:
                editor.field.setGeometry(self._where())
