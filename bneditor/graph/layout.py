"""Automatic layout: parents above children, in rows, with few crossings."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from bneditor.model.dag import Dag, NodeId
from bneditor.model.diagram import Point

type Sizes = Mapping[NodeId, tuple[float, float]]
type Slot = tuple[float, float]  # the x wanted and the width, which is 0 for an arrow
type Positions = dict[NodeId, Point]

_COLUMN_GAP = 44.0
_ROW_GAP = 72.0
_SWEEPS = 12
_NODES_WITH_LANES = 60
_SCREEN_ASPECT = 1.6
# Past this many arrows, the library's finer passes hold the window up for little gain.
_FINE_ARROWS = 600
# The library cuts each arrow at every layer, and holds the interpreter as it sorts the pieces.
_MOST_SEGMENTS = 5_000


def layout(dag: Dag, sizes: Sizes) -> Positions:
    """The centre of every node, with no two of these widths and heights overlapping."""
    components = _layers(dag)
    linked = {node for layers in components for layer in layers for node in layer}
    components += [[[node]] for node in dag.parents if node not in linked]
    return _pack([_place(dag, _fold(layers), sizes) for layers in components], sizes)


def missing(dag: Dag, sizes: Sizes, known: Mapping[NodeId, Point]) -> Positions:
    """Positions for the nodes that have none, below those that do."""
    rest = {
        node: tuple(parent for parent in parents if parent not in known)
        for node, parents in dag.parents.items()
        if node not in known
    }
    left = min((x - sizes[node][0] / 2 for node, (x, _) in known.items()), default=0)
    top = max((y + sizes[node][1] / 2 + _ROW_GAP for node, (_, y) in known.items()), default=0)
    placed = layout(Dag(rest), sizes)
    return {node: (x + left, y + top) for node, (x, y) in placed.items()}


def _layers(dag: Dag) -> list[list[list[NodeId]]]:
    """For each connected component, its layers from the top, each from the left."""
    arrows = list(dag.arrows())
    if not arrows:
        return []
    depth: dict[NodeId, int] = {}
    for node in dag.order:
        depth[node] = max((depth[parent] + 1 for parent in dag.parents[node]), default=0)
    if sum(depth[child] - depth[parent] for parent, child in arrows) > _MOST_SEGMENTS:
        return [_layers_by_depth(dag, depth)]
    import fast_sugiyama  # a saved drawing opens without it

    fine = len(arrows) <= _FINE_ARROWS
    drawings = fast_sugiyama.from_edges(
        arrows, dummy_vertices=False, transpose=fine, ranking_type="minimize" if fine else "up"
    )
    components = []
    for points, *_ in drawings:
        layers: defaultdict[float, list[NodeId]] = defaultdict(list)
        for vertex, (_, y) in sorted(points, key=lambda point: point[1]):
            layers[-y].append(int(vertex))  # the library's y points up
        components.append([layers[y] for y in sorted(layers)])
    return components


def _layers_by_depth(dag: Dag, depth: Mapping[NodeId, int]) -> list[list[NodeId]]:
    """One quick pass from the top, which puts each node near its parents."""
    layers: list[list[NodeId]] = [[] for _ in range(max(depth.values()) + 1)]
    for node in dag.order:
        if dag.parents[node] or dag.children[node]:
            layers[depth[node]].append(node)
    across: dict[NodeId, float] = {}
    for layer in layers:
        layer.sort(key=lambda node: fmean([across[p] for p in dag.parents[node]] or [0]))
        across |= {node: (index + 0.5) / len(layer) for index, node in enumerate(layer)}
    return layers


def _fold(layers: list[list[NodeId]]) -> list[list[NodeId]]:
    """Deal very wide layers into several rows, so that the whole is nearer a screen's shape."""
    widest = max(8, round(1.9 * math.sqrt(sum(map(len, layers)))))
    rows = []
    for layer in layers:
        count = math.ceil(len(layer) / widest)
        rows += [layer[start::count] for start in range(count)]
    return rows


def _place(dag: Dag, rows: list[list[NodeId]], sizes: Sizes) -> Positions:
    # Long sideways arrows need more height between rows to be followed.
    row_gap = _ROW_GAP * max(1.0, math.sqrt(max(map(len, rows)) / 8))
    y: dict[NodeId, float] = {}
    top = 0.0
    for row in rows:
        height = max(sizes[node][1] for node in row)
        y |= dict.fromkeys(row, top + height / 2)
        top += height + row_gap
    # A tall drawing has width to spare, which gives the arrows room.
    widest = max(rows, key=len)
    spare = top - sum(sizes[node][0] for node in widest)
    gap = max(_COLUMN_GAP, min(spare / len(widest), 3 * _COLUMN_GAP))

    x: dict[NodeId, float] = {}
    for row in rows:
        x |= zip(row, _spread([(0, sizes[node][0]) for node in row], gap), strict=True)
    arrows = [(parent, node) for node in y for parent in dag.parents[node]]
    for sweep in range(_SWEEPS if len(rows) > 1 else 0):
        for row in rows[::-1] if sweep % 2 else rows:
            slots = [
                (
                    fmean([x[other] for other in dag.parents[node] + dag.children[node]]),
                    sizes[node][0],
                )
                for node in row
            ]
            places = _spread(slots, gap)
            if sweep >= _SWEEPS // 2 and len(y) <= _NODES_WITH_LANES:
                level = y[row[0]]
                lanes = [
                    x[a] + (x[b] - x[a]) * (level - y[a]) / (y[b] - y[a])
                    for a, b in arrows
                    if y[a] < level < y[b]
                ]
                places = _clear_of(
                    lanes, [(at, width) for at, (_, width) in zip(places, slots, strict=True)], gap
                )
            x |= zip(row, places, strict=True)
    return {node: (x[node], y[node]) for node in y}


def _clear_of(lanes: Sequence[float], slots: Sequence[Slot], gap: float) -> list[float]:
    """Push the slots aside from the places where arrows cross their row."""
    everything = sorted([*slots, *((lane, 0.0) for lane in lanes)])
    places = _spread(everything, gap)
    return [at for at, (_, width) in zip(places, everything, strict=True) if width]


def _spread(slots: Sequence[Slot], gap: float) -> list[float]:
    """The places nearest to those wanted that keep order and gaps: pool adjacent violators."""
    steps = (
        (a + b) / 2 + (gap if a and b else _COLUMN_GAP if a or b else 0)
        for (_, a), (_, b) in itertools.pairwise(slots)
    )
    offsets = list(itertools.accumulate(steps, initial=0.0))
    pools: list[tuple[float, float, int]] = []
    for (wanted, width), offset in zip(slots, offsets, strict=True):
        # An arrow cannot step aside, so the nodes must.
        mean, weight, count = wanted - offset, 1.0 if width else 50.0, 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_count = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        pools.append((mean, weight, count))
    shifts = (mean for mean, _, count in pools for _ in range(count))
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _pack(components: list[Positions], sizes: Sizes) -> Positions:
    """Set the components side by side on shelves, tallest first."""
    boxes = []
    for positions in components:
        left = min(x - sizes[node][0] / 2 for node, (x, _) in positions.items())
        right = max(x + sizes[node][0] / 2 for node, (x, _) in positions.items())
        bottom = max(y + sizes[node][1] / 2 for node, (_, y) in positions.items())
        boxes.append((bottom + _ROW_GAP, right - left + _COLUMN_GAP, left, positions))
    shelf_width = 1.2 * math.sqrt(_SCREEN_ASPECT * sum(box[0] * box[1] for box in boxes))
    shelf_width = max([shelf_width, *(box[1] for box in boxes)])
    packed: Positions = {}
    used = top = shelf_height = 0.0
    for height, width, left, positions in sorted(boxes, key=lambda box: -box[0]):
        if used + width > shelf_width:
            used, top, shelf_height = 0.0, top + shelf_height, 0.0
        for node, (x, y) in positions.items():
            packed[node] = (float(round(x - left + used)), float(round(y + top)))
        used, shelf_height = used + width, max(shelf_height, height)
    return packed
