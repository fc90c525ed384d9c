"""PC-stable (Colombo and Maathuis 2014): a graph from tests of independence."""

import itertools
from collections.abc import Callable, Collection, Sequence

from bneditor import progress
from bneditor.graph.patterns import Pattern
from bneditor.model.dag import Arrow
from bneditor.model.table import Mask

# The p-value of two variables given others, or 0 where the data cannot tell.
type Test = Callable[[int, int, Sequence[int]], float]

MOST_GIVEN = 4


def pc_pattern(
    test: Test,
    level: float,
    required: Collection[Arrow],
    allowed: Mask,
    is_determined: Callable[[int, Sequence[int]], bool] = lambda *_: False,
) -> Pattern:
    """`is_determined` tells whether a variable is a function of others."""
    nodes = range(len(allowed))
    links = [(a, b) for a, b in itertools.combinations(nodes, 2) if allowed[a, b] or allowed[b, a]]
    pattern = Pattern(nodes, links)
    separators: dict[Arrow, tuple[float, Sequence[int]]] = {}
    for size in range(MOST_GIVEN + 1):
        # Neighbours are fixed for the round, so that the order of the columns does not matter.
        around = {node: sorted(others) for node, others in pattern.around.items()}
        for done, (a, b) in enumerate(links := pattern.undirected):
            if (a, b) in required or (b, a) in required:
                continue
            sides = ([n for n in around[end] if n not in (a, b)] for end in (a, b))
            best: tuple[float, Sequence[int]] = (level, ())
            for given in sorted({s for side in sides for s in itertools.combinations(side, size)}):
                progress.advance((size + done / len(links)) / (MOST_GIVEN + 1))
                best = max(best, (test(a, b, given), given), key=lambda found: found[0])
            if best[0] > level:
                separators[a, b] = best
                pattern.drop(a, b)
    # No test can separate a function from anything, given its arguments. Its edge is redundant
    # where they all have the same neighbour. Known functions are the heads of required edges.
    heads = {head for _, head in required}
    ends = [arrow for link in pattern.undirected for arrow in (link, link[::-1])]
    for a, b in sorted(ends, key=lambda arrow: arrow[0] not in heads):
        if b not in pattern.around[a] or (a, b) in required or (b, a) in required:
            continue
        progress.advance(0)
        if (shared := sorted(pattern.around[a] & pattern.around[b])) and is_determined(a, shared):
            separators[a, b] = (level, shared)
            pattern.drop(a, b)
    point_by_knowledge(pattern, required, allowed)
    # Where v-structures contradict each other, the one with the clearer separation wins.
    for (a, b), (_, separator) in sorted(separators.items(), key=lambda entry: -entry[1][0]):
        for middle in sorted((pattern.around[a] & pattern.around[b]).difference(separator)):
            if pattern.can_point(a, middle) and pattern.can_point(b, middle):
                pattern.point(a, middle)
                pattern.point(b, middle)
    pattern.propagate()
    return pattern


def point_by_knowledge(pattern: Pattern, required: Collection[Arrow], allowed: Mask) -> None:
    for arrow in required:
        pattern.point(*arrow)
    for link in pattern.undirected:
        for tail, head in (link, link[::-1]):
            if not allowed[head, tail]:
                pattern.point(tail, head)
                if tail not in pattern.parents[head]:
                    pattern.drop(tail, head)
