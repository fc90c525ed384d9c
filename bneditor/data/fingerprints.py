"""Recording what a network was learned from, and recognising those data and later edits.

The data are identified by a 32-bit digest of each column and of each family. A digest is taken of
a sum over the cases, so it is independent of their order, and is an aggregate like the
family's counts. There is no digest of a single case.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bneditor import progress
from bneditor.data.cases import Cases
from bneditor.data.em import is_fixed
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Values
from bneditor.model.network import Network, Node
from bneditor.model.table import Mask
from bneditor.model.training import NodeRecord, SearchRecord, TrainingRecord

_DIGITS_PER_ROW = 4


def _mix_bits(values: Values) -> Values:
    """Return a hash of each uint64, by the finaliser of SplitMix64 (Steele et al. 2014)."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> np.uint64(31)))


def _digest_columns(cases: Cases, nodes: Sequence[NodeId]) -> str:
    """Return the digest of the nodes' columns jointly, or "" if a node has no column."""
    if not cases.columns.keys() >= set(nodes):
        return ""
    progress.advance(0)
    hashes = np.zeros(len(cases.weights), np.uint64)
    for column in map(cases.columns.__getitem__, nodes):
        # Adding 0.0 unifies the two zeros, and infinity stands for every encoding of NaN.
        values = np.where(column.absent, np.inf, column.values + 0.0)
        hashes = _mix_bits(hashes ^ values.view(np.uint64))
    total = int(hashes @ cases.weights.astype(np.uint64))
    return hashlib.blake2b(total.to_bytes(8), digest_size=4).hexdigest()


def _hash_parameters(node: Node) -> Values:
    """Return 16 bits for each row, or for each cell of equations, which are edited singly."""
    rows = node.distribution.rows
    rows = rows.reshape(-1, 1) if node.continuous else rows
    with np.errstate(over="ignore"):  # float32 absorbs the rounding of renormalised rows
        bits = (rows + 0.0).astype(np.float32).view(np.uint32).astype(np.uint64)
    positions = np.arange(rows.shape[1], dtype=np.uint64) << np.uint64(32)
    hashes = _mix_bits(bits | positions).sum(axis=1, keepdims=True).astype(np.uint16)
    return np.asarray(hashes.reshape(len(node.distribution.rows), -1))


def create_record(
    network: Network,
    cases: Cases,
    typed_rows: Mapping[NodeId, Mask],
    pseudocount: float,
    seed: int,
    search: SearchRecord | None,
) -> TrainingRecord:
    """Record that `network` was learned from `cases`, except for its `typed_rows`."""
    nodes = {}
    for node in map(network.__getitem__, network.in_order(network.dag.ancestry(cases.columns))):
        parameter_digest = ""
        if not is_fixed(node):
            hashes = _hash_parameters(node)
            if node.id in typed_rows:
                hashes[typed_rows[node.id]] ^= 1  # so that they never match
            parameter_digest = hashes.astype(">u2").tobytes().hex()
        nodes[node.id] = NodeRecord(
            node.states,
            node.parents,
            _digest_columns(cases, [node.id]),
            _digest_columns(cases, [*node.parents, node.id]) if node.parents else "",
            parameter_digest,
        )
    return TrainingRecord(nodes, float(pseudocount), int(seed), search)


def is_training_data(record: TrainingRecord, cases: Cases) -> bool:
    """Whether every digest that can be computed from `cases` matches, and there is at least one."""
    has_match = False
    for node, saved in record.nodes.items():
        family = (*saved.parents, node)
        for nodes, expected in (([node], saved.column_digest), (family, saved.family_digest)):
            if expected and (digest := _digest_columns(cases, nodes)):
                if digest != expected:
                    return False
                has_match = True
    return has_match


def find_typed_cells(record: TrainingRecord, network: Network) -> dict[NodeId, Mask]:
    """Return the cells that are set but were not learned, in nodes that kept their parents.

    Where the parents changed, the numbers were computed from learned ones, and are not typed.
    """
    typed = {}
    for node_id, saved in record.nodes.items():
        node = network[node_id]
        if is_fixed(node) or node.parents != saved.parents:
            continue
        hashes, distribution = _hash_parameters(node), node.distribution
        if len(saved.parameter_digest) == _DIGITS_PER_ROW * hashes.size:
            learned = np.frombuffer(bytes.fromhex(saved.parameter_digest), ">u2")
            differs = (hashes != learned.reshape(hashes.shape)) & ~distribution.unset_rows[:, None]
            if differs.any():
                typed[node_id] = np.broadcast_to(differs, distribution.rows.shape)
    return typed


def constrain_to_edits(record: TrainingRecord, network: Network) -> SearchRecord | None:
    """Return the recorded search, with edges added since then required and removed ones forbidden.

    A reversed edge is neither: the data chose it, so requiring it would leak them into each fold.
    """
    if (search := record.search) is None:
        return None
    learned = {(parent, node) for node, saved in record.nodes.items() for parent in saved.parents}
    current = set(network.dag.arrows())
    added = {edge for edge in current - learned if edge[::-1] not in learned}
    removed = {edge for edge in learned - current if edge[::-1] not in current}
    required = (current & set(search.required)) | added
    forbidden = (set(search.forbidden) - current) | removed | {edge[::-1] for edge in removed}
    return replace(search, required=tuple(sorted(required)), forbidden=tuple(sorted(forbidden)))
