"""The shape of the native JSON file. A test holds the published JSON Schema to it."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from bneditor.model.aggregates import CountsSummary, GraphTestSummary
from bneditor.model.diagram import Layer, Look
from bneditor.model.lesson import Panel

FORMAT = "bneditor"
VERSION = 2

Position = Annotated[tuple[float, float], Meta(description="x to the right, y downward")]
Table = Annotated[
    list[list[float] | None],
    Meta(
        description="One row for each combination of parent states, the last parent changing "
        "fastest. A row has one probability for each state, or is null if it is not set."
    ),
]


Intervals = Annotated[
    dict[str, str],
    Meta(description='The numbers that each state stands for, such as "[35, 38)" or "[38, inf)"'),
]
Effect = Annotated[
    list[float] | float | None,
    Meta(description="A probability for each state, or of two states, that of the stronger"),
]


class Noisy(Struct, forbid_unknown_fields=True):
    """Noisy-OR or noisy-MAX: what each cause and the leak bring about by themselves."""

    causes: dict[str, dict[str, Effect] | list[float] | float | None] = msgspec.field(
        default_factory=dict
    )
    leak: Effect = None
    order: list[str] | None = None


class Function(Struct, forbid_unknown_fields=True):
    """A function of the parents, the numbers that their states count as, and those of its own."""

    function: str
    inputs: dict[str, list[float]] = msgspec.field(default_factory=dict)
    results: list[float] | None = None


class Equation(Struct, forbid_unknown_fields=True):
    """Linear in the continuous parents, with normal noise of standard deviation sd."""

    sd: float
    intercept: float = 0
    weights: dict[str, float] = msgspec.field(default_factory=dict)


class Draft(Struct, forbid_unknown_fields=True):
    """Typed probabilities for a row, counted from 1. They are not used, and need not sum to 1."""

    row: int
    values: tuple[float, ...]


class Node(Struct, forbid_unknown_fields=True):
    """A variable, with at most one of table, noisy, deterministic and gaussian."""

    name: str
    description: str = ""
    states: tuple[str, ...] | None = None
    parents: tuple[str, ...] = ()
    position: Position | None = None
    latent: bool = False
    identifier: str = ""
    table: Table | None = None
    noisy: Noisy | None = None
    deterministic: str | Function | list[str | None] | None = None
    gaussian: Equation | list[Equation | None] | None = None
    counts: list[list[float] | None] | None = None
    intervals: Intervals | None = None
    drafts: tuple[Draft, ...] = ()


class Finding(Struct, forbid_unknown_fields=True):
    """One of an intervention's state and a likelihood's weights."""

    do: str | float | None = None
    likelihood: list[float] | None = None


class Note(Struct, forbid_unknown_fields=True):
    """Text on the canvas."""

    text: str
    position: Position


class View(Struct, forbid_unknown_fields=True):
    """How the editor first shows the model."""

    focus: str | None = None
    look: Look = Look.CARDS


class Step(Struct, forbid_unknown_fields=True):
    """One scene of a lesson."""

    caption: str = ""
    answer: str = ""
    evidence: dict[str, str | float | Finding] = msgspec.field(default_factory=dict)
    focus: str | None = None
    panel: Panel = Panel.LIVE
    along: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    state: str | None = None
    stage: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    layers: tuple[Layer, ...] = tuple(Layer)
    look: Look = Look.CARDS
    view: tuple[str, ...] = ()


class Column(Struct, forbid_unknown_fields=True):
    """A variable of the data. Without states, it holds numbers."""

    name: str
    states: tuple[str, ...] = ()


class Data(Struct, forbid_unknown_fields=True):
    """Cases, with null for a missing value. If they are counted, each row ends in its count."""

    columns: list[Column]
    rows: list[list[str | float | None]]
    counted: bool = False
    source: str = ""


Digest = Annotated[str, Meta(pattern="^[0-9a-f]*$")]


class Search(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The options with which the graph was learned."""

    method: str
    score: str
    level: float
    prior_cases: float
    target: str = ""
    required: tuple[tuple[str, str], ...] = ()
    forbidden: tuple[tuple[str, str], ...] = ()


class TrainedNode(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A node's parents when it was learned, and digests of its column, family and numbers."""

    parents: tuple[str, ...] = ()
    column: Digest = ""
    family: Digest = ""
    parameters: Digest = ""


class Training(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """How the model was learned, so that validation can repeat it. It holds no case."""

    pseudocount: Annotated[float, Meta(ge=0)]
    seed: Annotated[int, Meta(ge=0)] = 0
    search: Search | None = None
    nodes: dict[str, TrainedNode] = msgspec.field(default_factory=dict)


class File(Struct, forbid_unknown_fields=True):
    """A Bayesian network, with its diagram, evidence, lesson and data."""

    format: Literal["bneditor"]
    version: Literal[1, 2]
    nodes: list[Node]
    title: str = ""
    author: str = ""
    description: str = ""
    evidence: dict[str, str | float | Finding] = msgspec.field(default_factory=dict)
    notes: list[Note] = msgspec.field(default_factory=list)
    view: View = msgspec.field(default_factory=View)
    lesson: list[Step] = msgspec.field(default_factory=list)
    data: Data | None = None
    data_source: str = ""
    aggregates: tuple[CountsSummary | GraphTestSummary, ...] = ()
    training: Training | None = None
    schema: str = msgspec.field(default="", name="$schema")
