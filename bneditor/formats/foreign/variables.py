"""A variable as a reader finds it: under the file's identifiers, with its states by index."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Self

import numpy as np

from bneditor.errors import ModelError, counted, listing
from bneditor.model import limits
from bneditor.model.diagram import Point
from bneditor.model.evidence import Finding
from bneditor.model.intervals import Interval, convert_levels, find_state
from bneditor.model.table import Array, Mask, check_shape


class UnmodelledError(Exception):
    """A node is well-formed, but of a kind that is not modelled. It words what the node has."""


class Role(Enum):
    CHANCE = auto()
    DECISION = auto()
    UTILITY = auto()


class Rows(NamedTuple):
    values: Array  # the last parent changes fastest
    unset: Mask | None = None
    line_of: Callable[[int], int] | None = None  # a row's, if each has its own


class Causes(NamedTuple):
    """A noisy-MAX."""

    effects: Sequence[Sequence[Sequence[float] | None]]  # by parent and state; None is not set
    leak: Sequence[float] | None
    ranking: Sequence[int]  # the strongest state first


class Choices(NamedTuple):
    states: Sequence[int | None]


class Equation(NamedTuple):
    intercept: float
    weights: dict[str, float]
    sd: float


class Equations(NamedTuple):
    equations: Sequence[Equation]


type Rule = Rows | Causes | Choices | Equations


@dataclass(slots=True, eq=False)
class Variable:
    identifier: str
    line: int
    states: Sequence[str] = ()
    title: str = ""
    description: str = ""
    position: Point | None = None  # with y downward
    role: Role = Role.CHANCE
    state_titles: Sequence[str] = ()
    sheet: int = 0  # a submodel has coordinates of its own
    latent: bool = False
    finding: Finding | None = None
    intervals: Sequence[Interval] = ()  # one for each state, if the file gives numeric bounds
    has_padding_state: bool = False  # its last state was added by our own export
    parents: list[Self] = field(default_factory=list)
    defined_at: int = 0
    rule: Rule | None = None
    unmodelled: str = ""

    @property
    def headings(self) -> list[tuple[str, Sequence[str]]]:
        return [(parent.identifier, parent.states) for parent in self.parents if parent.states]

    @property
    def shape(self) -> tuple[int, ...]:
        """That of its table, which must be within the limits."""
        shape = (*(len(parent.states) for parent in self.parents), len(self.states))
        check_shape(self.identifier, shape)
        return shape

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    def describe(self, heading: str, texts: Sequence[str]) -> None:
        """Keep in its description what it has no other place for."""
        if any(texts):
            self.description += f"\n{heading}: {'; '.join(filter(None, texts))}"

    def state(self, name: str) -> int:
        if name not in self.states:
            known = listing(list(self.states))
            raise ModelError(f'"{self.identifier}" has no state "{name[:80]}", only {known}.')
        return self.states.index(name)

    def set_levels(self, levels: Sequence[str]) -> None:
        """Take a value for each state, or the edges around them. Other text gives no intervals."""
        with suppress(ValueError):
            self.intervals = convert_levels([*map(float, levels)], len(self.states))

    def locate_value(self, value: float) -> int:
        """Return the index of the state whose interval contains `value`."""
        intervals = dict(zip(self.states, self.intervals, strict=False))
        return self.state(find_state(self.identifier, intervals, value))

    def check_choices(self, names: Sequence[str]) -> None:
        """A function names one state for each row."""
        if len(names) != (count := math.prod(self.shape[:-1])):
            raise ModelError(f"expected {counted(count, 'state')} but found {len(names):,}.")

    def rows(self, values: Array, own_slowest: bool = False, first_fastest: bool = False) -> Rows:
        """From all of its cells. By default its own state is fastest, and then the last parent."""
        *sizes, width = self.shape
        table = values.reshape(width, -1).T if own_slowest else values.reshape(-1, width)
        if first_fastest:
            table = table[np.arange(len(table)).reshape(sizes[::-1]).T.ravel()]
        return Rows(table)


def interval_names(edges: Sequence[str]) -> list[str]:
    return [f"{low} to {high}" for low, high in itertools.pairwise(edges)]


def generate_state_names(count: str) -> list[str]:
    """`count` is in decimal digits. It is capped just past the limit, which is checked later."""
    return [f"state{index}" for index in range(min(int(count[:9]), limits.STATES + 1))]
