"""The plan of a network's inference, sized before anything is allocated."""

from collections.abc import Sequence
from dataclasses import dataclass

from bneditor.errors import TooLargeError
from bneditor.inference.fusing import fuse
from bneditor.inference.ordering import Order, Sizes
from bneditor.inference.reading import Reading, plan_readings
from bneditor.inference.tree import Branch, Leaf, Scope, Tree
from bneditor.progress import Checkpoint


@dataclass(frozen=True, slots=True)
class Plan:
    """Branches are listed children first: the leaves' come first and the root's last."""

    scopes: Sequence[Scope]
    sizes: Sizes
    leaves: Sequence[Leaf]
    branches: Sequence[Branch]
    readings: Sequence[Reading]
    room_for_two: bool  # whether two sets of messages fit in the memory allowed


def make_plan(
    scopes: Sequence[Scope], sizes: Sizes, memory: int, checkpoint: Checkpoint, order: Order | None
) -> Plan:
    """Plan the sum of the product of tables over `scopes`, within `memory` bytes."""
    if order is None:
        raise _too_large("far more than", memory)
    tree = Tree(sizes, {step.variable: position for position, step in enumerate(order.steps)})
    leaves = tree.plant(fuse(scopes, sizes, order.steps) or [[]], scopes)
    for variable, _ in order.steps:
        checkpoint()
        tree.merge(tree.holders[variable])
    tree.merge([index for index, branch in enumerate(tree.branches) if branch.parent < 0])

    readings = plan_readings(leaves, tree.branches, sizes)

    # Upward messages are kept. Downward ones and working copies come and go.
    messages = [tree.cells(branch.scope) for branch in tree.branches]
    blocks = sum(tree.cells(leaf.variables) for leaf in leaves)
    carried = sum(
        n * each.width for n, each in zip(messages, readings, strict=True) if each.carried
    )
    needed = 8 * (sum(messages) + 8 * max(messages) + 2 * blocks + carried)
    if needed > memory:
        raise _too_large(f"about {needed / 2**30:,.3g} GB, more than", memory)
    return Plan(scopes, sizes, leaves, tree.branches, readings, 2 * needed <= memory)


def _too_large(amount: str, memory: int) -> TooLargeError:
    return TooLargeError(
        "The network is too densely connected for exact inference: "
        f"it would need {amount} the {memory / 2**30:.3g} GB of memory allowed."
    )
