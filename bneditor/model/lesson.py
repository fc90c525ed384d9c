"""A lesson: the scenes that a lecturer steps through."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bneditor.errors import TooLargeError
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.diagram import Layer, Look
from bneditor.model.evidence import Evidence
from bneditor.options import Option


class Panel(Option):
    """What stands beside the graph. Those from PATHS on are topics of the Explain tab."""

    NONE = "none"
    LIVE = "live"
    TABLE = "table"
    COUNTS = "counts"
    FIT = "fit"
    PATHS = "paths"
    BALL = "ball"
    NUMBERS = "numbers"
    CHANGES = "changes"
    INFLUENCE = "influence"
    POPULATION = "population"
    FACTORISATION = "factorisation"
    BLANKET = "blanket"
    ELIMINATION = "elimination"
    RELATIVES = "relatives"
    INDEPENDENCIES = "independencies"
    MORAL = "moral"
    EQUIVALENTS = "equivalents"
    DOING = "doing"
    MPE = "mpe"
    MAP = "map"
    SENSITIVITY = "sensitivity"


@dataclass(frozen=True, slots=True)
class Step:
    """The two texts may hold references to figures: see `references`."""

    caption: str = ""
    answer: str = ""  # if there is one, the scene is held back until it is revealed
    evidence: Evidence = field(default_factory=dict)
    focus: NodeId | None = None
    panel: Panel = Panel.LIVE
    along: tuple[NodeId, ...] = ()  # asked about together with the focus
    against: tuple[NodeId, ...] = ()  # the other side of the question
    state: int = 0  # of the focus
    stage: int = 0  # where a topic that is stepped through starts
    layers: frozenset[Layer] = frozenset(Layer)
    look: Look = Look.CARDS
    view: tuple[NodeId, ...] = ()  # the nodes to fit on the screen, or none for all

    @property
    def asked(self) -> tuple[NodeId, ...]:
        return () if self.focus is None else (self.focus, *self.along)

    @property
    def shows_data(self) -> bool:
        return self.panel in (Panel.COUNTS, Panel.FIT)


type Lesson = tuple[Step, ...]


def checked_lesson(steps: Sequence[Step]) -> Lesson:
    check_step_count(len(steps))
    for number, step in enumerate(steps, 1):
        if max(len(step.caption), len(step.answer)) > limits.CAPTION_LENGTH:
            raise TooLargeError(
                f"Step {number}: a caption or an answer takes at most "
                f"{limits.CAPTION_LENGTH:,} characters."
            )
    return tuple(steps)


def check_step_count(count: int) -> None:
    if count > limits.STEPS:
        raise TooLargeError(f"The lesson has {count:,} steps; the limit is {limits.STEPS:,}.")
