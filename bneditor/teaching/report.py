"""What an explanation is made of. The window paints these blocks; the command line prints them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.snapshot import Model


@dataclass(frozen=True, slots=True)
class Marks:
    """What the canvas shows in place of the focus node's sets."""

    tags: Mapping[NodeId, str] = field(default_factory=dict)
    lit: Collection[Arrow] = ()
    blocked: Collection[Arrow] = ()
    dashed: Collection[Arrow] = ()
    headless: Collection[Arrow] = ()
    links: Collection[Arrow] = ()  # lines where the network has no arrow
    ball: tuple[NodeId | None, NodeId] | None = None  # where from and where to
    missing: Collection[Arrow] = ()  # arrows that the network lacks
    # For a legend: what the arrows of each field stand for, where that is not a path.
    key: Mapping[str, str] = field(default_factory=dict)


class Observe(NamedTuple):
    """Keep only these findings and observe these nodes; then, perhaps, ask about two sets."""

    nodes: Sequence[NodeId]
    keep: Evidence
    ask: tuple[Sequence[NodeId], Sequence[NodeId]] | None = None


class Edit(NamedTuple):
    label: str
    change: Callable[[Model], Model]


class OpenCell(NamedTuple):
    node: NodeId
    row: int
    state: int


class Copy(NamedTuple):
    text: str


class Choose(NamedTuple):
    """Ask for a model to compare with."""

    from_clipboard: bool


class OpenCounts(NamedTuple):
    first: NodeId
    second: NodeId
    split: Sequence[NodeId]


type Action = Observe | Edit | OpenCell | OpenCounts | Copy | Choose


class Tone(Enum):
    PLAIN = auto()
    ASIDE = auto()
    GLOSS = auto()  # background that a lecturer would say, so not projected
    HINT = auto()  # about the mouse, so not printed
    VERDICT = auto()
    PROBLEM = auto()


class Heading(NamedTuple):
    text: str


class Text(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


class Nodes(NamedTuple):
    caption: str
    nodes: Sequence[NodeId]


class Item(NamedTuple):
    """An entry of a list. Pointing at it shows its marks, and clicking takes its action."""

    title: str
    detail: str = ""
    badge: str = ""
    marks: Marks | None = None
    action: Action | None = None


class Button(NamedTuple):
    text: str
    action: Action


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # how many columns come before the numbers
    marked: Collection[int] = ()  # rows whose numbers differ
    lit: Collection[int] = ()
    over: str = ""  # what the columns of numbers are the states of


class Term(NamedTuple):
    parts: Sequence[tuple[str, bool]]  # pieces of text, and whether each is struck out
    node: NodeId | None = None

    @property
    def is_factor(self) -> bool:
        return self.parts[-1][0].endswith(")")


class Formula(NamedTuple):
    terms: Sequence[Term]


class Dots(NamedTuple):
    label: str
    number: int
    among: int  # the cases of all the states
    chosen: bool  # the state that is asked about
    first: bool


class Span(NamedTuple):
    """A row of a chart: a bar from `start` to `end`, on an axis from `low` to `high`."""

    title: str
    value: str
    start: float
    end: float
    low: float
    high: float
    pivot: float | None = None
    marks: Marks | None = None
    action: Action | None = None


type Block = Heading | Text | Nodes | Item | Button | Grid | Formula | Dots | Span


class Turns(NamedTuple):
    """Steps that edit the model."""

    back: Edit
    onward: Edit
    place: str


@dataclass(slots=True)
class Report:
    blocks: list[Block] = field(default_factory=list)
    marks: Marks | None = None
    steps: int = 0  # if it is stepped through
    turns: Turns | None = None

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    def say(self, text: str, tone: Tone = Tone.PLAIN) -> None:
        self.add(Text(text, tone))

    def aside(self, text: str) -> None:
        self.say(text, Tone.ASIDE)

    def gloss(self, text: str) -> None:
        self.say(text, Tone.GLOSS)

    def hint(self, text: str) -> None:
        self.say(text, Tone.HINT)

    def verdict(self, text: str) -> None:
        self.say(text, Tone.VERDICT)


def tagged(nodes: Collection[NodeId], tag: str) -> dict[NodeId, str]:
    return dict.fromkeys(nodes, tag)
