"""Where nodes, their tags and their arrows go, worked out only for those that changed."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QRectF

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.diagram import Look, Point
from bneditor.model.network import Network
from bneditor.ui.canvas import routing, shapes
from bneditor.ui.canvas.routing import Route
from bneditor.ui.canvas.shapes import Shape
from bneditor.ui.kit.text import Lettering


class Placer:
    def __init__(self, fonts: Lettering) -> None:
        self._fonts = fonts
        self.centres: dict[NodeId, Point] = {}
        self.shapes: dict[NodeId, Shape] = {}  # before a side is chosen for the tag or label
        self.routes: dict[Arrow, Route] = {}
        self.behind = False  # some nodes are left for the next turn
        self._drawn: dict[NodeId, tuple[Point, str, tuple[str, ...], Look]] = {}
        self._bows: dict[Arrow, float] = {}
        self._network = Network()
        self._small = True

    def follow(
        self, network: Network, positions: Mapping[NodeId, Point], look: Look, most: int | None
    ) -> tuple[dict[Arrow, Route], dict[NodeId, Shape]]:
        """Draw the nodes that have positions, at most so many more. Gives what has changed."""
        drawn, centres = self._drawn, self.centres
        due = {
            at: wanted
            for at, node in network.nodes.items()
            if at in positions
            and drawn.get(at) != (wanted := (positions[at], node.name, node.states, look))
        }
        self.behind = most is not None and len(due) > most
        moved = list(due)[:most]
        gone = [node for node in drawn if node not in positions or node not in network.nodes]
        # One that must wait cannot show other states in its old outline meanwhile.
        waiting = (node for node in list(due)[len(moved) :] if node in drawn)
        gone += [node for node in waiting if drawn[node][1:3] != due[node][1:3]]
        rewired = gone or network.dag is not self._network.dag or not drawn.keys() >= set(moved)
        self._network = network
        for node in gone:
            del drawn[node], centres[node], self.shapes[node]
        for node in moved:
            drawn[node], centres[node] = due[node], positions[node]
            self.shapes[node] = self._shape(node, 0)
        rerouted = {arrow for node in moved for arrow in self._arrows_at(node)}
        arrows = list(self.routes)
        if rewired:
            arrows = [(a, b) for a, b in network.dag.arrows() if a in centres and b in centres]
            rerouted |= self.routes.keys() ^ arrows
        if not (moved or gone or rerouted):
            return {}, {}
        bows = {} if self.behind else routing.bows(arrows, centres, self.shapes)
        rerouted |= {arrow for arrow, _ in bows.items() ^ self._bows.items()}
        self._bows = bows
        routes = {arrow: self._route(arrow) for arrow in arrows if arrow in rerouted}
        self.routes |= routes
        for arrow in rerouted - routes.keys():
            self.routes.pop(arrow, None)
        return routes, self._outlines({*moved, *(end for arrow in rerouted for end in arrow)})

    def _shape(self, node: NodeId, side: int) -> Shape:
        _, name, states, look = self._drawn[node]
        return (shapes.card if look is Look.CARDS else shapes.disc)(name, states, side, self._fonts)

    def _arrows_at(self, node: NodeId) -> list[Arrow]:
        arrows = self._network.dag.arrows_at(node)
        return [(a, b) for a, b in arrows if a in self.centres and b in self.centres]

    def _route(self, arrow: Arrow) -> Route:
        (tail, head), centres, bow = arrow, self.centres, self._bows.get(arrow, 0)
        return routing.route(
            centres[tail], self.shapes[tail], centres[head], self.shapes[head], bow
        )

    def _outlines(self, affected: set[NodeId]) -> dict[NodeId, Shape]:
        small = len(self.centres) <= routing.SMALL_DRAWING
        labels: dict[NodeId, QRectF] = {}
        found = {}
        crossed, self._small = small != self._small, small
        # In the network's order, which unlike that of `centres` does not depend on past edits.
        for node in filter(self.centres.__contains__, self._network.nodes):
            if node in affected or (
                (small or crossed) and isinstance(self.shapes[node], shapes.Disc)
            ):
                found[node] = shape = self._shape(node, self._free_side(node, small, labels))
                if isinstance(shape, shapes.Disc):
                    labels[node] = shape.label.translated(*self.centres[node])
        return found

    def _free_side(self, node: NodeId, small: bool, labels: Mapping[NodeId, QRectF]) -> int:
        """Where the node's tag or label is least in the way of arrows, discs and `labels`."""
        (x, y), outline = self.centres[node], self.shapes[node]
        taken = [routing.direction((x, y), self.routes[a].control) for a in self._arrows_at(node)]
        if isinstance(outline, shapes.Card):
            return outline.free_side(taken)
        if not small:
            return 0  # labels that all go the same way cannot meet
        near = [n for n, at in self.centres.items() if n != node and math.dist(at, (x, y)) < 480]
        obstacles = [outline.body.translated(*self.centres[other]) for other in near]
        obstacles += [labels[other] for other in near if other in labels]
        # The neighbour on the left is likely to want the gap for its own label.
        taken += [
            (-1, 0) for ox, oy in self.centres.values() if 0 < x - ox < 300 and abs(y - oy) < 50
        ]
        _, name, states, _ = self._drawn[node]
        sides = (shapes.disc(name, states, side, self._fonts) for side in range(4))
        clashes = [any(map(each.label.translated(x, y).intersects, obstacles)) for each in sides]
        return outline.free_side(taken, clashes)
