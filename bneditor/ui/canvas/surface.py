"""What gestures and commands need of the canvas, below the handling of events."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QCursor

from bneditor.editing import arrows, nodes, placing
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Point
from bneditor.model.network import DEFAULT_STATES
from bneditor.model.snapshot import Model
from bneditor.ui.canvas import arranging, shapes
from bneditor.ui.canvas.camera import Camera
from bneditor.ui.canvas.items import scene_rect
from bneditor.ui.canvas.legibility import TEXT_ZOOM
from bneditor.ui.canvas.overlay import Overlay
from bneditor.ui.canvas.scene import Scene
from bneditor.ui.canvas.typist import Typist
from bneditor.ui.state.preferences import Switch
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Session

_SNAP_PIXELS = 7
_LEGIBLE_ZOOM = 0.75


class Surface(Camera):
    def __init__(self, session: Session) -> None:
        super().__init__(Scene(session, session))
        self.session = session
        self.sheet.gradual = True
        session.finishing.connect(self.sheet.finish)
        self.sheet.rearranged.connect(self._fit_once_placed)
        self._was_placing = False
        self.overlay = Overlay(self.sheet, session.preferences)
        self.typist = Typist(session, self)
        session.frame_requested.connect(self._frame_nodes)
        session.reveal_requested.connect(self.reveal_node)

    def _fit_once_placed(self) -> None:
        if self._was_placing and not self.sheet.placing and self.keep_fitted:
            self.refit()
        self._was_placing = self.sheet.placing

    def _frame_nodes(self, nodes: list[NodeId]) -> None:
        """Zoom to the nodes, unless they are in view and legible already."""
        rect = self.sheet.extent(Chosen.of(nodes)).adjusted(-20, -30, 20, 30)
        if nodes and (self.zoom < _LEGIBLE_ZOOM or not self.visible_rect.contains(rect)):
            self.frame(rect, largest=1)

    def reveal_node(self, node: NodeId) -> None:
        self.reveal(self.sheet.nodes[node].sceneBoundingRect(), TEXT_ZOOM)

    def snapped(self, point: QPointF, ignoring: frozenset[NodeId] = frozenset()) -> Point:
        """Where a node dropped at the point would go. Shows the guides that it lines up with."""
        if not self.session.preferences.is_on(Switch.SNAP):
            return point.x(), point.y()
        visible = self.visible_rect
        others = (
            centre
            for node, centre in self.session.model.diagram.positions.items()
            if node not in ignoring and visible.contains(*centre)
        )
        at, guides = arranging.snap(point, others, _SNAP_PIXELS / self.zoom)
        self.overlay.guides(guides)
        return at

    def pointer_or_middle(self) -> QPointF:
        local = self.viewport().mapFromGlobal(QCursor.pos())
        inside = self.viewport().underMouse() and self.viewport().rect().contains(local)
        return self.mapToScene(local) if inside else self.visible_rect.center()

    def new_node_rect(self, centre: QPointF) -> QRectF:
        return shapes.card("Node", DEFAULT_STATES).body.translated(centre)

    def room_near(self, wanted: QRectF) -> Point:
        nodes = map(scene_rect, self.sheet.nodes.values())
        taken = [*nodes, *map(scene_rect, self.sheet.notes.values())]
        return arranging.free_spot(wanted, taken, self.visible_rect)

    def add_node(self, at: Point, parent: NodeId | None = None) -> None:
        """Add a node and start typing its name. Both are one undo step."""
        self.session.finishing.emit()
        self.overlay.clear()
        node, step = self.session.model.network.next_id, object()

        def change(model: Model) -> Model:
            if parent is not None and model.network[parent].continuous:
                return nodes.add_continuous_child(model, parent, at)
            model = nodes.add_node(model, at)
            return model if parent is None else arrows.add_arrow(model, (parent, node))

        if self.session.edit("Add Node", change, step):
            self.keep_fitted = False
            self.session.go_to(node)
            self.typist.name(node, step)

    def add_note(self, at: Point) -> None:
        self.session.finishing.emit()
        self.overlay.clear()
        self.typist.note(placing.next_note_id(self.session.model), at)
