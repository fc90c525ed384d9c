"""The graphics scene, kept equal to the session by comparing what each item shows."""

import functools
import weakref
from collections import Counter
from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QMarginsF, QObject, QPointF, QRectF, QTimer, Signal
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from bneditor.errors import counted
from bneditor.model import limits
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Layer, NoteId, Point
from bneditor.ui.canvas import routing, shapes
from bneditor.ui.canvas.faces import Faces, Stroke, Touch, arrow_strokes, style_of
from bneditor.ui.canvas.items import ArrowItem, NodeItem, NoteItem, Wardrobe, scene_rect
from bneditor.ui.canvas.placer import Placer
from bneditor.ui.state.selection import Chosen
from bneditor.ui.state.session import Same, Session

_MOST_LINKS_BOWED = 30
_AT_A_TIME = 40  # nodes
_MOST_TURNS = 25  # since each also looks through the whole network
_MEASURED = 250  # of more nodes, the extent is taken from their centres
_ROUGH_MARGINS = QMarginsF(180, 180, 180, 180)
_UNPAINTED = QGraphicsItem.GraphicsItemFlag.ItemHasNoContents

type Part = Callable[[], Mapping[NodeId, Point]]


class _Items[K, T](dict[K, T]):
    """Asking for one that is still to be made makes them all."""

    def __init__(self, finish: Callable[[], None]) -> None:
        self._finish = weakref.WeakMethod(finish)

    def __missing__(self, key: K) -> T:
        if finish := self._finish():
            finish()
        if key not in self:
            raise KeyError(key)
        return self[key]


class Scene(QGraphicsScene):
    rearranged = Signal()  # nodes or arrows came, went or moved

    def __init__(
        self, session: Session, parent: QObject | None = None, part: Part | None = None
    ) -> None:
        """A `part` gives the nodes to draw, and their places, in place of the whole diagram."""
        super().__init__(parent)
        # The tree index can crash on items that change size, and gains nothing at these counts.
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        reach = limits.COORDINATE * 1.1
        self.setSceneRect(-reach, -reach, 2 * reach, 2 * reach)
        self._session, self._part = session, part
        # These also keep the items alive: PySide may delete one that only the scene holds.
        self.nodes: dict[NodeId, NodeItem] = _Items(self.finish)
        self.arrows: dict[Arrow, ArrowItem] = _Items(self.finish)
        self.notes: dict[NoteId, NoteItem] = {}
        self.links: dict[Arrow, ArrowItem] = {}
        self.gradual = False  # whether many nodes are placed a few at a time, between frames
        self._placer = Placer(style_of(session).lettering)
        self._placing = QTimer(self, singleShot=True, interval=0)
        self._placing.timeout.connect(self.reconcile)
        self._wardrobe = Wardrobe(Faces(session), style_of(session))
        self._placed_for: object = None
        self._dressed_for: object = None
        self._linked_for: object = None
        self._haloed: set[NodeId] = set()
        self._stroked: tuple[Mapping[Arrow, Stroke], object] = ({}, None)
        self._gesture_strokes: Mapping[Arrow, Stroke] = {}
        self._forbidden: Collection[NodeId] = ()
        self._hovered_state: tuple[NodeId, int] | None = None
        self._cropped: set[NodeId] = set()
        self._touched: set[NodeId] = set()
        self._far = False
        session.changed.connect(self.reconcile)
        session.marks_changed.connect(self.reconcile)
        session.selection.pointed_changed.connect(self._retouch)
        self.reconcile()

    @property
    def centres(self) -> Mapping[NodeId, Point]:
        return self._placer.centres

    @property
    def placing(self) -> bool:
        return self._placer.behind

    def finish(self) -> None:
        if self.placing:
            self.reconcile(at_once=True)

    def reconcile(self, at_once: bool = False) -> None:
        session, wardrobe = self._session, self._wardrobe
        model, style = session.model, style_of(session)
        if self.backgroundBrush() != style.colors.canvas:
            self.setBackgroundBrush(style.colors.canvas)
        positions = self._part() if self._part else model.diagram.positions
        notes = {} if self._part else model.diagram.notes
        if not (positions or notes or self.nodes or self.notes):
            return
        if redress := self._dressed_for != (outlook := session.outlook):
            self._dressed_for, wardrobe.faces, wardrobe.style = outlook, Faces(session), style
            self.update()
        placed = Same(model.network), Same(positions), session.look
        arrived: Collection[Arrow] = ()
        if self.placing or self._placed_for != placed:
            self._placed_for, redress = placed, redress or self.placing or bool(self._part)
            patient = self.gradual and not at_once and not session.document.previewing
            most = max(_AT_A_TIME, len(positions) // _MOST_TURNS)
            arrived = self._place(positions, most if patient else None)
        if redress or arrived:
            haloed, self._haloed = self._haloed, wardrobe.faces.haloed
            for node in (haloed | self._haloed) & self.nodes.keys():
                self.nodes[node].refresh_halo()
            self._restroke(arrived)
        _match(self.notes, notes, lambda note: NoteItem(self, note, style.lettering))
        for key, note in notes.items():
            self.notes[key].dress(note, key in session.selection.chosen.notes, style.colors)
        self._relink()
        self._retouch()

    def set_far(self, far: bool) -> None:
        """From far away an arrowhead is under a pixel, and costs as much as from near."""
        if far != self._far:
            self._far = far
            for item in self.arrows.values():
                item.head.setFlag(_UNPAINTED, far)

    def view_rect(self, nodes: Collection[NodeId] = ()) -> QRectF:
        """What a step's view takes in: these nodes, or with none, everything."""
        rect = QRectF()
        if self.gradual and not nodes and (self.placing or len(self.nodes) > _MEASURED):
            rough = self._rough_extent(self._session.model.network.nodes)
            return functools.reduce(QRectF.united, map(scene_rect, self.notes.values()), rough)
        self.finish()
        for item in map(self.nodes.__getitem__, nodes or self.nodes):
            rect |= self._get_painted_rect(item)
        for other in (*self.notes.values(), *self.arrows.values()):
            if not nodes or rect.contains(other.sceneBoundingRect().center()):
                rect |= other.sceneBoundingRect()
        return rect

    def _get_painted_rect(self, item: NodeItem) -> QRectF:
        """Return the scene rectangle of a node with its label and tags."""
        outline, bounds = item.outline, item.outline.bounds
        if isinstance(outline, shapes.Disc) and Layer.BARS not in self._session.layers:
            bounds = outline.label | outline.body.adjusted(-9, -9, 9, 9)  # no room for a bar
        return bounds.translated(item.pos())

    def extent(self, chosen: Chosen) -> QRectF:
        rough = self.placing and len(chosen.nodes) > _AT_A_TIME
        rect = self._rough_extent(chosen.nodes) if rough else QRectF()
        for node in () if rough else chosen.nodes:
            rect |= scene_rect(self.nodes[node])
        for note in chosen.notes:
            rect |= scene_rect(self.notes[note])
        return rect

    def _rough_extent(self, nodes: Collection[NodeId]) -> QRectF:
        xs, ys = zip(*map(self._session.model.diagram.positions.__getitem__, nodes), strict=True)
        return QRectF(QPointF(min(xs), min(ys)), QPointF(max(xs), max(ys))) + _ROUGH_MARGINS

    def mark(self, forbidden: Collection[NodeId], strokes: Mapping[Arrow, Stroke]) -> None:
        """Show what the gesture under way forbids, and its own strokes for some arrows."""
        if (forbidden, strokes) != (self._forbidden, self._gesture_strokes):
            self._forbidden, self._gesture_strokes = forbidden, strokes
            self._restroke()
            self._retouch()

    def crop_to(self, rect: QRectF | None) -> None:
        """Hide the nodes that are not wholly inside `rect`, and their arrows; None shows all."""
        cropped: set[NodeId] = set()
        if rect is not None:
            limit = rect.adjusted(-2, -2, 2, 2)  # a fitted view is rounded to whole pixels
            items = self.nodes.items()
            cropped = {n for n, item in items if not limit.contains(self._get_painted_rect(item))}
        if not cropped and not self._cropped:
            return
        toggled, self._cropped = cropped ^ self._cropped, cropped
        for node in toggled & self.nodes.keys():
            self.nodes[node].setVisible(node not in cropped)
            self.nodes[node].refresh_halo()
        self._linked_for = None
        self._restroke()
        self._relink()
        self._retouch()

    def _get_cropped_arrows(self) -> list[Arrow]:
        return [a for a in self.arrows if self._cropped.intersection(a)] if self._cropped else []

    def _describe_hidden_neighbours(self) -> dict[NodeId, str]:
        """Return a label for each node with a hidden arrow, which may look like a root or leaf."""
        arrows = self._get_cropped_arrows()
        parent_counts = Counter(child for _, child in arrows)
        child_counts = Counter(parent for parent, _ in arrows)
        labels = {}
        for node in (parent_counts.keys() | child_counts.keys()) - self._cropped:
            count = parent_counts[node] + child_counts[node]
            if isinstance(self.nodes[node].outline, shapes.Disc):  # words would cover its label
                labels[node] = f"+{count}"
            elif not parent_counts[node]:
                labels[node] = "+1 child" if count == 1 else f"+{count} children"
            else:
                labels[node] = "+" + counted(count, "arrow" if child_counts[node] else "parent")
        return labels

    def hover_state(self, hovered: tuple[NodeId, int] | None) -> None:
        if hovered != self._hovered_state:
            self._hovered_state = hovered
            self._retouch()

    def _place(self, positions: Mapping[NodeId, Point], most: int | None) -> Collection[Arrow]:
        """Bring items up to date, touching only what moved. Gives the arrows that are new."""
        session, placer = self._session, self._placer
        routes, outlines = placer.follow(session.model.network, positions, session.look, most)
        arrived = routes.keys() - self.arrows.keys()
        changed = routes or outlines or len(placer.centres) != len(self.nodes)
        changed = changed or len(placer.routes) != len(self.arrows)
        heavy = session.lettering.large
        _match(self.nodes, placer.centres, lambda n: NodeItem(self, n, outlines[n], self._wardrobe))
        _match(self.arrows, placer.routes, lambda arrow: ArrowItem(self, arrow, heavy))
        for arrow, route in routes.items():
            self.arrows[arrow].follow(route)
        for arrow in arrived if self._far else ():
            self.arrows[arrow].head.setFlag(_UNPAINTED)
        for node, outline in outlines.items():
            self.nodes[node].place(placer.centres[node], outline)
        if placer.behind:
            self._placing.start()
        if changed:
            self._linked_for = None
            self.rearranged.emit()
        return arrived

    def _restroke(self, arrived: Collection[Arrow] = ()) -> None:
        colors = self._session.colors
        headless = self._session.marks.headless if self._session.marks else ()
        strokes = {**arrow_strokes(self._session), **self._gesture_strokes}
        strokes |= dict.fromkeys(self._get_cropped_arrows(), Stroke.HIDDEN)
        (old, manner), self._stroked = self._stroked, (strokes, (colors, headless))
        changed = {arrow for arrow, _ in old.items() ^ strokes.items()}.union(arrived)
        for arrow in changed & self.arrows.keys() if manner == self._stroked[1] else self.arrows:
            self.arrows[arrow].dress(strokes.get(arrow, Stroke.PLAIN), colors, arrow in headless)

    def _relink(self) -> None:
        marks, centres, outlines = self._session.marks, self.centres, self._placer.shapes
        colors, heavy = self._session.colors, self._session.lettering.large
        wanted = dict.fromkeys(marks.links, True) if marks else {}  # whether each is headless
        wanted |= dict.fromkeys(marks.missing if marks else (), False)
        if self._linked_for == (wanted, colors):
            return
        self._linked_for = (wanted, colors)
        links = [
            link
            for link in wanted
            if centres.keys() >= set(link) and self._cropped.isdisjoint(link)
        ]
        _match(self.links, links, lambda _: ArrowItem(self, None, heavy))
        bows = routing.bows(links, centres, outlines) if 0 < len(links) <= _MOST_LINKS_BOWED else {}
        for (a, b), item in self.links.items():
            item.follow(
                routing.route(centres[a], outlines[a], centres[b], outlines[b], bows.get((a, b), 0))
            )
            item.dress(Stroke.LINK, colors, headless=wanted[a, b])

    def _retouch(self) -> None:
        selection = self._session.selection
        hovered, state = self._hovered_state or (None, None)
        pointed = selection.pointed if selection.pointed_from_afar else None
        touched = {node for node in (*self._forbidden, hovered, pointed) if node is not None}
        hidden_neighbours = self._describe_hidden_neighbours()
        touched |= hidden_neighbours.keys()
        for node in (touched | self._touched) & self.nodes.keys():
            self.nodes[node].set_touch(
                Touch(
                    node == pointed,
                    state if node == hovered else None,
                    node in self._forbidden,
                    hidden_neighbours.get(node, ""),
                )
            )
        self._touched = touched


def _match[K, T: (NodeItem, NoteItem, ArrowItem)](
    items: dict[K, T], wanted: Collection[K], make: Callable[[K], T]
) -> None:
    # From the last, which Qt finds at once in its lists.
    for key in [key for key in reversed(items) if key not in wanted]:
        items.pop(key).remove()
    items |= {key: make(key) for key in wanted if key not in items}
