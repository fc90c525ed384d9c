"""What a distribution would take, known from its shape before it is made."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bneditor.model.gaussian import Gaussian, check_equation_count, gaussian_cells
from bneditor.model.network import Distribution, Network, Node, check_size
from bneditor.model.noisy import NoisyMax, noisy_cells
from bneditor.model.table import Table, check_shape


class Resized(NamedTuple):
    """A node of the network, and the distribution that an edit is about to give it."""

    node: Node
    kind: type[Distribution]
    shape: Sequence[int]

    @classmethod
    def along(cls, node: Node, axis: int, size: int) -> Resized:
        old = node.distribution
        return cls(node, type(old), (*old.shape[:axis], size, *old.shape[axis + 1 :]))


def checked_cells(name: str, kind: type[Distribution], shape: Sequence[int]) -> int:
    """Its cells, if it is within the limits on one node."""
    if kind is Table:
        check_shape(name, shape)
        return math.prod(shape)
    if kind is Gaussian:
        check_equation_count(shape[:-1])
        return gaussian_cells(shape[:-1])
    if kind is NoisyMax:
        return noisy_cells(shape)
    return sum(shape[:-1])  # the least that a gate takes: it checks itself as it finds its results


def check_room(network: Network, changes: Iterable[Resized]) -> None:
    """A network checks its size too, but by then each of many large tables has been made."""
    growth = sum(
        checked_cells(node.name, kind, shape) - node.distribution.cells
        for node, kind, shape in changes
    )
    check_size(len(network), network.cells + growth)
