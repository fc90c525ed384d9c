"""A network as a product of tables over discrete variables.

A noisy-MAX node or a gate is a chain of small tables over hidden variables. A group of continuous
nodes is one table over its discrete parents: the likelihood of what was observed in it.
"""

from collections.abc import Sequence

from bneditor.inference.gaussians import Group, groups_of
from bneditor.inference.tree import Scope
from bneditor.model import limits
from bneditor.model.chain import Chain
from bneditor.model.dag import NodeId
from bneditor.model.gaussian import Gaussian
from bneditor.model.network import Network, Node
from bneditor.model.table import Array


def tables_of(node: Node) -> Sequence[Array]:
    """The last is the one that holds the node itself."""
    found = node.distribution
    if isinstance(found, Gaussian):
        return ()
    return found.links if isinstance(found, Chain) else [found.probabilities]


def scopes_of(node: Node) -> tuple[list[Scope], dict[int, int]]:
    """The variables of each of its tables, and the sizes of the hidden ones that vary."""
    tables = tables_of(node)
    if len(tables) < 2:
        return [(*node.parents, node.id)] * len(tables), {}
    # Negative, so that no node has these ids, and the same after any edit elsewhere.
    hidden = [-1 - node.id * limits.CAUSES - step for step in range(len(tables))]
    sizes = {v: table.shape[0] for v, table in zip(hidden, tables, strict=True) if len(table) > 1}
    return list(zip(hidden, node.parents, [*hidden[1:], node.id], strict=True)), sizes


class Factoring:
    """Variables with one state are constants. Leaving them out keeps within NumPy's axes."""

    def __init__(self, network: Network, memory: int) -> None:
        self.sizes = {node.id: len(node.states) for node in network if len(node.states) > 1}
        self.scopes: list[Scope] = []
        self.indexes: dict[NodeId, range] = {}
        for node in network:
            first = len(self.scopes)
            scopes, hidden = scopes_of(node)
            self.sizes |= hidden
            self.scopes += (tuple(v for v in scope if v in self.sizes) for scope in scopes)
            self.indexes[node.id] = range(first, len(self.scopes))
        self.first_group = len(self.scopes)
        self.groups = [Group(network, nodes, memory) for nodes in groups_of(network)]
        self.scopes += (tuple(group.switches) for group in self.groups)
