"""What learning leaves wanting: rows without cases, and new zeros."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bneditor.errors import counted, listing
from bneditor.model.dag import NodeId
from bneditor.model.network import Network, Node
from bneditor.model.table import Mask


class Gap(NamedTuple):
    """The rows of one node that had no cases."""

    node: Node  # as it was before learning
    rows: Mask

    @property
    def row_count(self) -> int:
        return int(self.rows.sum())

    @property
    def kept(self) -> Mask:
        """Those that had numbers, and keep them."""
        return self.rows & ~self.node.distribution.unset_rows


def keep_rows_without_cases(old: Node, learned: Node) -> Node:
    """Return `learned` with the numbers of `old` in the rows that learning left not set."""
    distribution = learned.distribution
    kept = Gap(old, distribution.unset_rows).kept
    if not kept.any():
        return learned
    rows = np.where(kept[:, None], old.distribution.rows, distribution.rows)
    unset = distribution.unset_rows & ~kept
    return replace(learned, distribution=distribution.with_rows(rows, unset))


def gap_notes(gaps: Sequence[Gap], named: bool = True) -> list[str]:
    """Return a note on the rows that kept their numbers, and one on those that stay not set."""
    notes = []
    for outcome, is_kept in (("Unchanged", True), ("Not set", False)):
        counts = [(gap.node, int((gap.rows & (gap.kept == is_kept)).sum())) for gap in gaps]
        if nodes := [node for node, count in counts if count]:
            cause = "no cases or too few" if any(node.continuous for node in nodes) else "no cases"
            rows = counted(sum(count for _, count in counts), "row")
            names = [node.name for node in nodes]
            owners = listing(names, 6) if named else counted(len(names), "node")
            notes.append(f"{outcome}, for having {cause}: {rows} of {owners}.")
    return notes


def zero_notes(before: Network, after: Network, learned: Iterable[NodeId]) -> list[str]:
    zeros = 0
    for node in learned:
        if not after[node].continuous:
            old, new = before[node].distribution, after[node].distribution
            zeros += int(((new.rows == 0) & (old.rows > 0))[~new.unset_rows].sum())
    what = "1 probability is" if zeros == 1 else f"{zeros:,} probabilities are"
    note = f"{what} now 0, which makes such cases impossible. A pseudocount avoids that."
    return [note] * bool(zeros)
