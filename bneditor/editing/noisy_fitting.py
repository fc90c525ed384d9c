"""Finding a noisy-MAX that is near to a node's numbers."""

import math

import numpy as np

from bneditor.model.chain import Chain
from bneditor.model.network import Distribution, Network, Node
from bneditor.model.noisy import NoisyMax
from bneditor.model.sizing import Resized, check_room
from bneditor.model.state_names import ranking_of
from bneditor.model.table import Array, Table

_MOST_COMPARED = 2**20  # cells, since each form that is tried is written out in full


def fitted_noisy(network: Network, node: Node) -> NoisyMax:
    """The names say which states are absent, unless the table fits much better with others."""
    check_room(network, [Resized(node, NoisyMax, node.distribution.shape)])
    named = NoisyMax((), None, ranking_of(node.states))
    for parent in node.parents:
        named = named.with_parent(network[parent].states)
    if node.distribution.has_unset or math.prod(node.distribution.shape) > _MOST_COMPARED:
        return fit_noisy_rows(node.distribution, named)
    table, forms = node.table().probabilities, [named]
    for ranking in (named.ranking, named.ranking[::-1]):
        absent = table[..., ranking[-1]]
        quietest = np.unravel_index(absent.argmax(), absent.shape)
        causes = (c._replace(off=int(off)) for c, off in zip(named.causes, quietest, strict=True))
        forms.append(NoisyMax(tuple(causes), None, ranking))
    fits = [fit_noisy_rows(node.distribution, form) for form in forms]
    errors = [np.abs(fit.expanded(node.name).probabilities - table).max() for fit in fits]
    return next(
        fit for fit, error in zip(fits, errors, strict=True) if error <= 2 * min(errors) + 1e-9
    )


def fit_noisy_rows(old: Distribution, noisy: NoisyMax) -> NoisyMax:
    """Fill in `noisy` from the rows of `old` that have at most one cause.

    A table that is a noisy-MAX of that form is kept exactly.
    """
    weakest_first = list(noisy.ranking[::-1])

    def at_most(states: list[int]) -> Array | None:
        if isinstance(old, Table) and not old.unset[tuple(states)]:
            return np.cumsum(old.probabilities[tuple(states)][weakest_first])
        return np.cumsum(old.row(states)[weakest_first]) if isinstance(old, Chain) else None

    absent = [cause.off or 0 for cause in noisy.causes]
    leak = at_most(absent)
    base = np.ones(len(noisy.ranking)) if leak is None else leak
    rows, unset = noisy.rows.copy(), noisy.unset_rows.copy()
    alone = (at_most([*absent[:axis], state, *absent[axis + 1 :]]) for axis, state in noisy.places)
    # The chance of no stronger state is the product of the cause's and the leak's.
    shares = [
        None if a is None else np.divide(a, base, np.ones(len(a)), where=base > 0) for a in alone
    ]
    for row, share in enumerate([*shares, leak]):
        if share is not None:
            rising = np.minimum.accumulate(np.minimum(share, 1)[::-1])[::-1]
            rising[-1] = 1
            rows[row, weakest_first], unset[row] = np.diff(rising, prepend=0).round(14), False
    return noisy.with_rows(rows, unset)
