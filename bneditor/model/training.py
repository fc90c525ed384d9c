"""How a network was learned, so that validation can repeat it on the same data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bneditor.model.dag import Arrow, NodeId
from bneditor.model.network import Network


@dataclass(frozen=True)
class SearchRecord:
    """The options of the structure search."""

    method: str
    score: str
    level: float
    prior_cases: float
    target: NodeId | None = None
    required: tuple[Arrow, ...] = ()
    forbidden: tuple[Arrow, ...] = ()


@dataclass(frozen=True)
class NodeRecord:
    """A node as it was learned. An empty digest is unknown, or no longer applies."""

    states: tuple[str, ...]
    parents: tuple[NodeId, ...]
    column_digest: str = ""  # of its column in the training data
    family_digest: str = ""  # of its parents' columns and its own, jointly
    parameter_digest: str = ""  # a few characters for each row that was learned


@dataclass(frozen=True)
class TrainingRecord:
    """Edits of the network leave it as it is: `restrict_to` drops what they have outdated."""

    nodes: Mapping[NodeId, NodeRecord]
    pseudocount: float = 0
    seed: int = 0
    search: SearchRecord | None = None  # None if only the tables were learned

    def restrict_to(self, network: Network) -> TrainingRecord:
        """Return the record without deleted nodes, and without digests over changed states."""
        remaining = {node: record for node, record in self.nodes.items() if node in network.nodes}
        unchanged = {
            node
            for node, record in remaining.items()
            if _has_same_indexes(record.states, network[node].states)
        }
        nodes = {}
        for node, record in remaining.items():
            parents = tuple(parent for parent in record.parents if parent in network.nodes)
            nodes[node] = NodeRecord(network[node].states, parents)
            if unchanged.issuperset((node, *record.parents)):
                nodes[node] = replace(record, states=network[node].states)
            elif node in unchanged:
                nodes[node] = replace(nodes[node], column_digest=record.column_digest)

        def filter_edges(edges: Iterable[Arrow]) -> tuple[Arrow, ...]:
            return tuple(edge for edge in edges if network.nodes.keys() >= set(edge))

        search = self.search
        if search and (search.target is None or search.target in network.nodes):
            required, forbidden = map(filter_edges, (search.required, search.forbidden))
            search = replace(search, required=required, forbidden=forbidden)
        else:
            search = None
        return replace(self, nodes=nodes, search=search)


def _has_same_indexes(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether states were at most renamed, and none was added, removed or moved."""
    if len(old) != len(new):
        return False
    names = set(old)
    return all(a == b or b not in names for a, b in zip(old, new, strict=True))
