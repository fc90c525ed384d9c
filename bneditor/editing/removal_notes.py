"""What a removal of nodes or arrows changed besides the graph."""

from bneditor.editing.discrepancies import find_worst_discrepancy
from bneditor.editing.kinds import Kind, kind_of
from bneditor.errors import TooLargeError, listing
from bneditor.graph.given import working_arrows
from bneditor.inference.assumptions import find_requisite_tables
from bneditor.inference.engine import Engine
from bneditor.inference.transforms import prune_to_ancestors
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Observation
from bneditor.model.network import Network
from bneditor.progress import check_cancelled

# A note is not worth a wait, so it goes without its figures where they take more than this.
_MEMORY = 32 * 2**20


def describe_removal(before: Network, after: Network) -> list[str]:
    """Return notes on the nodes that changed type, on placeholders, and on the priors."""
    children = _find_changed_children(before, after)
    retyped = [child for child in children if kind_of(after[child]) is not kind_of(before[child])]
    notes = describe_absorbed_placeholders(before, after)
    for kind, noun in (
        (Kind.TABLE, "a table"),
        (Kind.CHOSEN, "a table"),
        (Kind.NOISY, "noisy-MAX"),
    ):
        if names := after.names(child for child in retyped if kind_of(after[child]) is kind):
            notes.append(f"{listing(names, 4)} became {noun}, to keep the probabilities.")
    if shift := _describe_shift(before, after, children):
        notes.append(f"The graph no longer holds some dependence, so {shift}.")
    return notes


def describe_absorbed_placeholders(before: Network, after: Network) -> list[str]:
    """Return a note if rows that were not set went into numbers that now count as set."""
    candidates = [node.id for node in before if node.distribution.has_unset]
    if not candidates:
        return []
    children, tables, effective = [], set[NodeId](), working_arrows(before)
    for child in map(after.__getitem__, _find_changed_children(before, after)):
        is_blank = child.distribution.has_unset and child.distribution.unset_rows.all()
        if is_blank or set(effective.parents[child.id]) <= set(child.parents):
            continue
        # The new rows are posteriors given the remaining parents, whatever their states.
        given = dict.fromkeys(child.parents, Observation())
        if requisite := find_requisite_tables(before, candidates, [child.id], given):
            children.append(child.name)
            tables.update(requisite)
    if not children:
        return []
    return [
        f"The new numbers of {listing(children, 4)} may rest on placeholders: rows of "
        f"{listing(before.names(before.in_order(tables)), 4)} were not set."
    ]


def _find_changed_children(before: Network, after: Network) -> list[NodeId]:
    return [
        node.id
        for node in after
        if node.id in before.nodes and not set(before[node.id].parents) <= set(node.parents)
    ]


def _describe_shift(before: Network, after: Network, children: list[NodeId]) -> str:
    descendants = after.in_order(after.dag.descent(children))
    # Each family keeps its conditional, so a prior can move only where several paths meet.
    if all(len(after[node].parents) < 2 for node in descendants):
        return ""
    comparable = [node for node in descendants if before[node].states == after[node].states]
    try:
        original, result = (
            Engine(prune_to_ancestors(network, comparable), memory=_MEMORY, effort=0).infer(
                {}, check_cancelled
            )
            for network in (before, after)
        )
    except TooLargeError:
        return "priors below it may have moved"
    discrepancy = find_worst_discrepancy(original, result, comparable, {}, "becomes")
    return discrepancy.description if discrepancy else ""
