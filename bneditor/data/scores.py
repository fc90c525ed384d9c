"""How well a set of parents explains a column, and how well it would with any one more."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from bneditor import progress
from bneditor.data.bundling import Bundles
from bneditor.data.counting import moments, strata, x_log_x
from bneditor.data.regression import Scale, sweep
from bneditor.model import limits
from bneditor.model.dataset import Column, Values
from bneditor.model.table import Array
from bneditor.options import Option

type Parents = frozenset[int]

_MOST_CELLS = 2**16  # of a family that may still grow
_EXACT = 1e-12  # the least share of a column's variance that is left unexplained
_NARROWEST = 1e-3  # of the pooled variance: a few equal values must not decide the graph


class Score(Option):
    BIC = "BIC"
    BDEU = "BDeu"


class Scorer:
    """Scores are logarithms, larger is better, and a graph's is the sum of its families'.

    The columns are complete. Continuous ones are scored by BIC, since BDeu is about counts.
    """

    def __init__(
        self,
        columns: Sequence[Column],
        weights: Array | None,
        score: Score = Score.BIC,
        prior_cases: float = 1,
        penalised: bool = True,
    ) -> None:
        self._columns = columns
        self._weights = weights
        self.rows = len(columns[0].values)
        self._cases = float(self.rows if weights is None else weights.sum())
        self._price = penalised * math.log(self._cases) / 2  # of one parameter
        self._prior = prior_cases if score is Score.BDEU and penalised else 0
        self.sizes = np.array([len(column.states) for column in columns])
        self._discrete = np.flatnonzero(self.sizes)
        self._continuous = np.flatnonzero(self.sizes == 0).tolist()
        self._scales = {at: Scale.of(columns[at]) for at in self._continuous}
        self._families: dict[tuple[int, Parents], float] = {}
        self._additions: dict[tuple[int, Parents], Array] = {}
        self._pooled: Array | None = None
        self._terms: dict[Parents, float] = {
            frozenset(): float(self._count_terms(np.array(self._cases), 1))
        }
        self._extended: dict[Parents, Values] = {}

    @functools.cached_property
    def _bundles(self) -> Bundles:
        return Bundles([self._columns[at] for at in self._discrete.tolist()], self._weights)

    def total(self, parents: Sequence[Parents]) -> float:
        return math.fsum(self.family(child, each) for child, each in enumerate(parents))

    def family(self, child: int, parents: Parents) -> float:
        if (key := (child, parents)) not in self._families:
            for parent in parents:
                known = self._additions.get((child, parents - {parent}))
                if known is not None and known[parent] > -math.inf:
                    return float(known[parent])
            own = self._counted if self.sizes[child] else self._regressed
            self._families[key] = own(child, parents)
        return self._families[key]

    def additions(self, child: int, parents: Parents) -> Array:
        """The family's score with each column as one more parent; -inf where it cannot be."""
        if (key := (child, parents)) not in self._additions:
            scores = np.full(len(self.sizes), -math.inf)
            if self.sizes[child]:
                self._add_to_counts(child, parents, scores)
            else:
                self._add_to_regression(child, parents, scores)
            scores[[child, *parents]] = -math.inf
            self._additions[key] = scores
        return self._additions[key]

    def _groups(self, parents: Parents) -> tuple[Values, int, float]:
        """Each row's group, the number of groups, and of all combinations, seen or not."""
        columns = [self._columns[at] for at in sorted(parents) if self.sizes[at]]
        combinations = math.prod(float(len(column.states)) for column in columns)
        return *strata(columns, self.rows), combinations

    def _count_terms(self, counts: Values, cells: Array | float) -> Array:
        """Each count's term, in a table of so many cells."""
        if not self._prior:
            return x_log_x(counts)
        from scipy.special import gammaln  # slow to import

        share = self._prior / cells
        return np.asarray(gammaln(counts + share) - gammaln(share))

    def _combinations(self, members: Parents) -> float:
        return math.prod(float(self.sizes[at]) for at in members)

    def _term(self, members: Parents) -> float:
        """A family's fit is the term of its members less that of its parents."""
        if members not in self._terms:
            for at in members:
                if (known := self._extended.get(members - {at})) is not None:
                    return float(known[at])
            groups, _, cells = self._groups(members)
            counts = np.bincount(groups, self._weights)
            self._terms[members] = float(self._count_terms(counts, cells).sum())
        return self._terms[members]

    def _counted(self, child: int, parents: Parents) -> float:
        free = self._combinations(parents) * (self.sizes[child] - 1) * (not self._prior)
        return self._term(parents | {child}) - self._term(parents) - self._price * float(free)

    def _extend(self, members: Parents, counts: Array) -> None:
        """Keep the term of these columns with each other one. Many families share it."""
        owners = self._discrete[self._bundles.owners]
        terms = self._count_terms(counts, self._combinations(members) * self.sizes[owners])
        self._extended[members] = np.bincount(owners, terms.sum(axis=0), len(self.sizes))

    def _add_to_counts(self, child: int, parents: Parents, scores: Array) -> None:
        rows, size, family = self._combinations(parents), int(self.sizes[child]), parents | {child}
        if rows * size > _MOST_CELLS:
            return
        if not self._extended:
            for at, counts in zip(self._discrete.tolist(), self._bundles.singles(), strict=True):
                progress.advance(0)
                self._extend(frozenset([at]), counts)
            self._extend(frozenset(), counts.sum(axis=0, keepdims=True))
        if family not in self._extended or parents not in self._extended:
            groups, count, _ = self._groups(parents)
            counts = self._bundles.count(groups * size + self._columns[child].values, count * size)
            self._extend(family, counts)
            if parents not in self._extended:
                self._extend(parents, counts.reshape(count, size, -1).sum(axis=1))
        price = self._price * (size - 1) * rows * (not self._prior)
        fits = self._extended[family] - self._extended[parents] - price * self.sizes
        possible = (self.sizes > 0) & (rows * size * self.sizes <= limits.TABLE_CELLS)
        scores[possible] = fits[possible]

    def _sums(self, parents: Parents, variables: Sequence[int]) -> tuple[Array, float]:
        """The moments within each group that has cases, and the number of combinations."""
        pooled = not any(self.sizes[at] for at in parents)
        if not pooled or self._pooled is None:
            groups, count, combinations = self._groups(parents)
            wanted = self._continuous if pooled else variables
            vectors = [self._columns[at].values for at in wanted]
            sums = moments(vectors, groups, count, self._weights, [self._scales[v] for v in wanted])
            if not pooled:
                return sums[sums[:, 0, 0] > 0], combinations
            self._pooled = sums
        places = [0, *(np.searchsorted(self._continuous, variables) + 1)]
        return self._pooled[0][np.ix_(places, places)][None], 1

    def _normal(
        self, child: int, left: Array, slope_squares: Array, cases: Array, inputs: int, rows: float
    ) -> Array:
        """BIC from the sums of squared residuals and of squared slopes, by group and candidate."""
        if rows > limits.EQUATIONS or (cases.min() < inputs + 3 and (inputs or rows > 1)):
            return np.full(left.shape[1], -math.inf)
        # Scaled by the slopes, an exact relation has one likelihood whichever column is the child.
        floor = np.maximum(
            _NARROWEST * left.sum(axis=0) / self._cases, _EXACT * (1 + slope_squares)
        )
        logs = cases @ np.log(np.maximum(left / cases[:, None], floor))
        constant = math.log(2 * math.pi) + 1 + 2 * math.log(self._scales[child].unit)
        return np.asarray(-(logs + self._cases * constant) / 2 - self._price * rows * (inputs + 2))

    def _regressed(self, child: int, parents: Parents) -> float:
        inputs = [at for at in sorted(parents) if not self.sizes[at]]
        sums, rows = self._sums(parents, [*inputs, child])
        swept = sweep(sums, range(len(inputs) + 1))[0]
        left, slope_squares = swept[:, -1, -1:], (swept[:, 1:-1, -1:] ** 2).sum(axis=1)
        return float(self._normal(child, left, slope_squares, sums[:, 0, 0], len(inputs), rows)[0])

    def _add_to_regression(self, child: int, parents: Parents, scores: Array) -> None:
        inputs = [at for at in sorted(parents) if not self.sizes[at]]
        others = [at for at in self._continuous if at != child and at not in parents]
        sums, rows = self._sums(parents, [*inputs, child, *others])
        own = len(inputs) + 1
        swept = sweep(sums, range(own))[0]
        spreads, wholes = (each.diagonal(0, 1, 2)[:, own + 1 :] for each in (swept, sums))
        products = swept[:, own, own + 1 :]
        new_slopes = products / np.where(spreads > _EXACT * wholes, spreads, np.inf)
        old_slopes = swept[:, 1:own, own, None] - new_slopes[:, None] * swept[:, 1:own, own + 1 :]
        left = swept[:, own, own, None] - new_slopes * products
        slope_squares = new_slopes**2 + (old_slopes**2).sum(axis=1)
        scores[others] = self._normal(child, left, slope_squares, sums[:, 0, 0], own, rows)
        for at in set(self._discrete.tolist()) - parents:
            scores[at] = self.family(child, parents | {at})
