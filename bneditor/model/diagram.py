"""Where things are drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bneditor.model.dag import NodeId
from bneditor.options import Option

type Point = tuple[float, float]
type NoteId = int


class Look(Option):
    CARDS = "cards"
    CIRCLES = "circles"


class Layer(Option):
    CONNECTED = "d-connected"
    SEPARATED = "d-separated"
    PATHS = "open paths"
    BLANKET = "Markov blanket"
    BARS = "bars"
    TICKS = "previous value"


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    position: Point  # the top left corner


@dataclass(frozen=True, slots=True)
class Diagram:
    """Node centres, with y downward, and text notes. A node may have no position yet."""

    positions: Mapping[NodeId, Point] = field(default_factory=dict)
    notes: Mapping[NoteId, Note] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class View:
    """How a file is first shown."""

    focus: NodeId | None = None
    look: Look = Look.CARDS
