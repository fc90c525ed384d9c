"""Copy, paste and duplicate. The clipboard holds a model file's text, so it crosses windows."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication

from bneditor.editing import copying
from bneditor.errors import Error, FileError
from bneditor.formats import files, native
from bneditor.formats.recognition import looks_like_table
from bneditor.model.diagram import Point
from bneditor.model.snapshot import Model
from bneditor.ui.canvas import shapes
from bneditor.ui.canvas.surface import Surface
from bneditor.ui.state.document import Origin
from bneditor.ui.state.selection import Chosen


def pasted_model() -> files.Loaded:
    if not (text := QGuiApplication.clipboard().text()).strip():
        raise FileError("It holds no text.")
    return files.read_pasted(text)


class Clipboard:
    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._session = surface.session

    def copy(self, on_copied: Callable[[Chosen], object] | None = None) -> None:
        """Copy the selection, and then pass it to `on_copied`."""
        chosen = self._session.selection.chosen

        def encode(model: Model, force: bool) -> str:
            return native.write(copying.extract(model, chosen.nodes, chosen.notes, force)).decode()

        def finish(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            if on_copied:
                on_copied(chosen)

        if chosen.nodes or chosen.notes:
            self._session.edit_runner.run_computation("Copy", encode, finish)

    def paste(self) -> None:
        try:
            part, notes, *_ = pasted_model()
        except Error as error:
            if looks_like_table(QGuiApplication.clipboard().text()):
                self._session.command_requested.emit("data:paste")
            else:
                self._session.refuse(f"The clipboard holds no nodes that can be pasted. {error}")
            return
        self._session.noted.emit("The model was pasted, with these changes.", notes)
        part, here = shapes.placed(part), self._session.model
        about = part.title or part.author or part.description or part.lesson or part.evidence
        if about and not here.network and not self._session.document.modified:
            self._session.document.open_unsaved(part, Origin())
            return
        sizes = shapes.layout_sizes(part.network)
        extent = QRectF()
        for node, (x, y) in part.diagram.positions.items():
            extent |= QRectF(x - sizes[node][0] / 2, y - sizes[node][1] / 2, *sizes[node])
        for note in part.diagram.notes.values():
            extent |= QRectF(*note.position, 160, 40)
        offset = self._offset(extent, self._surface.pointer_or_middle())
        self._add("Paste", lambda model: copying.insert(model, part, offset))
        if about:
            self._session.tell(
                "Only the nodes were added. Share ▸ Open from Clipboard takes it all."
            )

    def duplicate(self) -> None:
        chosen = self._session.selection.chosen
        extent = self._surface.sheet.extent(chosen)
        offset = self._offset(extent, extent.center())
        self._add("Duplicate", lambda m: copying.duplicate(m, chosen.nodes, chosen.notes, offset))

    def _offset(self, extent: QRectF, near: QPointF) -> Point:
        x, y = self._surface.room_near(extent.translated(near - extent.center()))
        return round(x - extent.center().x(), -1), round(y - extent.center().y(), -1)

    def _add(self, label: str, change: Callable[[Model], Model]) -> None:
        session, old = self._session, self._session.model
        if session.edit(label, change):
            added = Chosen.of(
                session.model.network.nodes.keys() - old.network.nodes.keys(),
                session.model.diagram.notes.keys() - old.diagram.notes.keys(),
            )
            session.selection.choose(added)
            self._surface.reveal(self._surface.sheet.extent(added))
