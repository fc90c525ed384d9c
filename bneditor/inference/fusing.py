"""Grouping small tables into blocks.

A NumPy call costs as much as a thousand multiplications, so neighbouring small tables are
multiplied together once and then handled as one. Only small cliques merge: the large ones,
which decide the cost of a plan, stay as the order left them.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bneditor.inference.ordering import Elimination, Sizes

BLOCK_CELLS = 256


@dataclass(slots=True)
class _Cluster:
    variables: frozenset[int]
    separator: frozenset[int]
    tables: list[int]


def fuse(
    scopes: Sequence[Sequence[int]], sizes: Sizes, order: Sequence[Elimination]
) -> list[list[int]]:
    """Partition the tables, given by index. Tables with an empty scope are left out."""
    rank = {step.variable: position for position, step in enumerate(order)}
    tables_at: defaultdict[int, list[int]] = defaultdict(list)
    for table, scope in enumerate(scopes):
        if scope:
            tables_at[min(scope, key=rank.__getitem__)].append(table)

    def small(variables: frozenset[int]) -> bool:
        return math.prod(map(sizes.__getitem__, variables)) <= BLOCK_CELLS

    def absorb(host: _Cluster, guest: _Cluster) -> bool:
        if not small(union := host.variables | guest.variables):
            return False
        host.variables = union
        host.tables += guest.tables
        guest.tables = []
        return True

    clusters: list[_Cluster] = []
    below: defaultdict[int, list[_Cluster]] = defaultdict(list)
    for variable, neighbours in order:
        cluster = _Cluster(neighbours | {variable}, neighbours, tables_at[variable])
        siblings: dict[frozenset[int], _Cluster] = {}
        for child in sorted(below.pop(variable, ()), key=lambda child: len(child.variables)):
            sibling = siblings.get(child.separator)
            if not absorb(cluster, child) and not (sibling and absorb(sibling, child)):
                siblings[child.separator] = child
        clusters.append(cluster)
        if neighbours:
            below[min(neighbours, key=rank.__getitem__)].append(cluster)

    blocks: list[list[int]] = []
    for cluster in clusters:
        if not small(cluster.variables):
            blocks += ([table] for table in cluster.tables)
        elif cluster.tables:
            blocks.append(cluster.tables)
    return blocks
