"""What lies under the pointer."""

import math
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import NoteId
from bneditor.ui.canvas.items import ArrowItem, NodeItem, NoteItem, scene_rect
from bneditor.ui.canvas.legibility import ROWS_ZOOM, TEXT_ZOOM, restrict_to_legible
from bneditor.ui.canvas.scene import Scene
from bneditor.ui.canvas.shapes import Spot
from bneditor.ui.state.selection import Chosen

# In screen pixels, so that they are as easy to hit at any zoom.
HANDLE_RADIUS = 7
_RIM_WIDTH = 11
_ARROW_SLACK = 5


class NodeHit(NamedTuple):
    node: NodeId
    spot: Spot


class HandleHit(NamedTuple):
    node: NodeId
    at: QPointF


class ArrowHit(NamedTuple):
    arrow: Arrow
    near_head: bool


class NoteHit(NamedTuple):
    note: NoteId


type Hit = NodeHit | HandleHit | ArrowHit | NoteHit | None


def get_hit_state(hit: Hit) -> tuple[NodeId, int] | None:
    """Return the node and the index of the state that `hit` is on, if it is on one."""
    if isinstance(hit, NodeHit) and hit.spot.state is not None:
        return hit.node, hit.spot.state
    return None


def resting_handle(item: NodeItem) -> QPointF:
    """Where the handle waits until the pointer comes to the rim."""
    return item.pos() + QPointF(0, item.outline.half_size[1] + 2)


def hit_test(scene: Scene, at: QPointF, zoom: float, chosen: Chosen, handles: bool = True) -> Hit:
    reach = _RIM_WIDTH / zoom
    near = scene.items(
        QRectF(at.x() - reach, at.y() - reach, 2 * reach, 2 * reach),
        Qt.ItemSelectionMode.IntersectsItemBoundingRect,
    )
    nodes = [item for item in near if isinstance(item, NodeItem) and item.isVisible()]
    with_handles = nodes if handles and zoom >= ROWS_ZOOM else []

    for item in with_handles if zoom >= TEXT_ZOOM else []:
        offset = at - resting_handle(item)
        if math.hypot(offset.x(), offset.y()) * zoom <= HANDLE_RADIUS:
            grip = _arrow_hit([scene.arrows[arrow] for arrow in chosen.arrows], at, zoom)
            return grip or HandleHit(item.node, resting_handle(item))
    for item in nodes:
        shape, face = item.outline, item.face
        spot = shape.spot(at - item.pos(), face.observed)
        if spot and (spot := restrict_to_legible(spot, shape, face, item.touch, item.style, zoom)):
            return NodeHit(item.node, spot)
    for each in near:
        if isinstance(each, NoteItem) and scene_rect(each).contains(at):
            return NoteHit(each.note_id)
    if on_arrow := _arrow_hit([each for each in near if isinstance(each, ArrowItem)], at, zoom):
        return on_arrow
    for item in with_handles:
        local = at - item.pos()
        if item.outline.distance(local) <= reach:
            length = math.hypot(local.x(), local.y())
            rim = item.outline.reach(local.x() / length, local.y() / length) + 2
            return HandleHit(item.node, item.pos() + local * (rim / length))
    return None


def _arrow_hit(items: list[ArrowItem], at: QPointF, zoom: float) -> ArrowHit | None:
    point = (at.x(), at.y())
    gaps = [(item.route.distance(point), item.arrow, item.route) for item in items if item.arrow]
    if not gaps or min(gaps)[0] * zoom > _ARROW_SLACK:
        return None
    _, arrow, route = min(gaps)
    return ArrowHit(arrow, math.dist(point, route.end) <= math.dist(point, route.start))


def node_at(scene: Scene, at: QPointF, zoom: float) -> NodeId | None:
    """The node that an arrow dropped here would join."""
    hit = hit_test(scene, at, zoom, Chosen())
    if isinstance(hit, NodeHit | HandleHit):
        return hit.node
    if isinstance(hit, ArrowHit):
        for node in hit.arrow:
            item = scene.nodes[node]
            if item.outline.distance(at - item.pos()) * zoom <= _RIM_WIDTH:
                return node
    return None


def within(scene: Scene, rect: QRectF) -> Chosen:
    return Chosen.of(
        (node for node, item in scene.nodes.items() if rect.intersects(scene_rect(item))),
        (note for note, item in scene.notes.items() if rect.intersects(scene_rect(item))),
    )
