"""A model's training record in the native format."""

from collections.abc import Iterable

import msgspec

from bneditor.formats import native_schema
from bneditor.model.dag import Arrow
from bneditor.model.network import Network
from bneditor.model.training import NodeRecord, SearchRecord, TrainingRecord


def read_training(network: Network, saved: native_schema.Training) -> TrainingRecord | None:
    """Return the record, or None if it names a node that was since renamed in the file's text."""
    search = saved.search
    names = {*saved.nodes, *(parent for node in saved.nodes.values() for parent in node.parents)}
    if search:
        names.update(*search.required, *search.forbidden, filter(None, [search.target]))
    if not all(map(network.has_name, names)):
        return None

    def read_edges(edges: Iterable[tuple[str, str]]) -> tuple[Arrow, ...]:
        return tuple((network.named(a).id, network.named(b).id) for a, b in edges)

    nodes = {
        network.named(name).id: NodeRecord(
            network.named(name).states,
            tuple(network.ids(node.parents)),
            node.column,
            node.family,
            node.parameters,
        )
        for name, node in saved.nodes.items()
    }
    if search is None:
        return TrainingRecord(nodes, saved.pseudocount, saved.seed)
    options = search.method, search.score, search.level, search.prior_cases
    target = network.named(search.target).id if search.target else None
    edges = read_edges(search.required), read_edges(search.forbidden)
    return TrainingRecord(
        nodes, saved.pseudocount, saved.seed, SearchRecord(*options, target, *edges)
    )


def get_training_fields(network: Network, record: TrainingRecord) -> dict[str, object]:
    """Return the record's keys in the file, with nothing about nodes that were deleted."""
    record = record.restrict_to(network)

    def name_edges(edges: Iterable[Arrow]) -> tuple[tuple[str, str], ...]:
        return tuple((network[parent].name, network[child].name) for parent, child in edges)

    saved_search = None
    if search := record.search:
        options = search.method, search.score, search.level, search.prior_cases
        target = "" if search.target is None else network[search.target].name
        edges = name_edges(search.required), name_edges(search.forbidden)
        saved_search = native_schema.Search(*options, target, *edges)
    nodes = {
        network[node_id].name: native_schema.TrainedNode(
            tuple(network.names(node.parents)),
            node.column_digest,
            node.family_digest,
            node.parameter_digest,
        )
        for node_id, node in record.nodes.items()
    }
    saved = native_schema.Training(record.pseudocount, record.seed, saved_search, nodes)
    return dict(msgspec.to_builtins(saved))
