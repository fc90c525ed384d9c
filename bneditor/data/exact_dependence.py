"""Columns that are constant, copies of another, or linear functions of others.

They violate faithfulness: a score ties or diverges on them, and a test conditional on them has no
degrees of freedom. So they are found before a search and turned into edge constraints.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bneditor import progress
from bneditor.data.counting import moments, present, strata
from bneditor.data.regression import Scale, residual, sweep
from bneditor.errors import listing
from bneditor.model.dag import Arrow, find_reachable
from bneditor.model.dataset import Column
from bneditor.model.state_names import as_number
from bneditor.model.table import Array, Mask

_MIN_COEFFICIENT = 1e-6  # on standardised columns; a smaller one is rounding error
_MIN_SPARE_CASES = 3  # beyond the number of parents, below which any fit is nearly exact
_MIN_CASES_PER_GROUP = 3  # with fewer, one discrete column determines another by chance
_MIN_TOTAL_STATES = 3  # rare binary columns are sums of each other by chance
_MAX_TOTAL_ROWS = 2**14
_SUM_BONUS = 1.5  # times ln n, which is three parameters of BIC
_MAX_NOTES = 6


class Dependence(NamedTuple):
    """Column `child` is a function of the columns `parents`; of none, if it is constant."""

    child: int
    parents: tuple[int, ...]


def constrain_exact_dependences(
    columns: Sequence[Column],
    weights: Array,
    required: Collection[Arrow],
    allowed: Mask,
    preferred: Collection[Arrow],
) -> tuple[list[Dependence], list[Arrow], Mask]:
    """Return the dependences, and `required` and `allowed` with the edges that they imply.

    A dependent column gets exactly the parents that determine it, and a constant or a copy gets
    no children. The given constraints prevail, and `preferred` edges break ties of direction.
    """
    if not (weights > 0).all():
        columns = [Column(c.name, c.states, c.values[weights > 0]) for c in columns]
        weights = weights[weights > 0]
    parents_of = {index: [a for a, b in required if b == index] for index in range(len(columns))}
    allowed, dependences = allowed.copy(), list[Dependence]()

    def constrain(candidates: Sequence[Dependence]) -> Dependence | None:
        """Apply the first of the equivalent `candidates` that the constraints permit."""
        for child, parents in candidates:
            if allowed[parents, child].all() and child not in find_reachable(parents, parents_of):
                parents_of[child] += parents
                allowed[:, child] = False
                allowed[parents_of[child], child] = True
                if len(parents) < 2:
                    allowed[child] &= [child in others for others in parents_of.values()]
                dependences.append(Dependence(child, parents))
                return dependences[-1]
        return None

    varying = []
    for index, column in enumerate(columns):
        values = column.values[present([column])]
        if len(values) and values.min() < values.max():
            varying.append(index)
        else:
            constrain([Dependence(index, ())])
    for group in _group_copies(columns, varying, weights):
        # The original is the first column that may be the parent of all the others.
        original = max(
            group,
            key=lambda index: (
                sum(allowed[index, other] for other in group),
                find_reachable(parents_of[index], parents_of).isdisjoint(group),
                sum((index, other) in preferred for other in group),
            ),
        )
        for copy in group:
            if copy != original and constrain([Dependence(copy, (original,))]):
                varying.remove(copy)

    def constrain_relations(numeric_columns: Sequence[Column], indexes: Sequence[int]) -> None:
        solved: list[tuple[int, Array]] = []
        relations = _find_linear_relations(numeric_columns, indexes, weights)
        for relation in sorted(relations, key=lambda relation: len(_get_support(relation))):
            for child, earlier in solved:
                relation = relation - relation[child] / earlier[child] * earlier
            members = _rank_children(relation, float(weights.sum()))
            candidates = [
                Dependence(child, tuple(other for other in _get_support(form) if other != child))
                for child in members
                for form in (_substitute_subtotals(relation, child, solved), relation)
            ]
            if (
                len(members) > 1
                and _is_learnable(columns, candidates[0], weights)
                and _is_linear_function(numeric_columns, candidates[0], weights)
                and (dependence := constrain(candidates))
            ):
                solved.append((dependence.child, relation))

    constrain_relations(columns, [index for index in varying if columns[index].continuous])
    # A total of small whole numbers is discrete, and its table is too large for a score to find.
    converted = [_convert_numeric_states(column) for column in columns]
    discrete = [index for index in varying if converted[index] is not columns[index]]
    if any(len(columns[index].states) >= _MIN_TOTAL_STATES for index in discrete):
        constrain_relations(converted, discrete)
    edges = {(parent, child) for child, parents in parents_of.items() for parent in parents}
    return dependences, sorted(edges), allowed


def _convert_numeric_states(column: Column) -> Column:
    """Return `column` as continuous if all its states are named by numbers; else unchanged."""
    numbers = [as_number(state) for state in column.states]
    if not numbers or None in numbers:
        return column
    values = np.array(numbers, float)[column.values]
    return Column(column.name, (), np.where(column.absent, np.nan, values))


def _is_learnable(columns: Sequence[Column], dependence: Dependence, weights: Array) -> bool:
    """Whether the child is continuous, or else a total with no more table rows than cases."""
    child = columns[dependence.child]
    row_count = math.prod(len(columns[parent].states) for parent in dependence.parents)
    max_row_count = min(float(weights.sum()), _MAX_TOTAL_ROWS)
    return child.continuous or (
        len(child.states) >= _MIN_TOTAL_STATES and row_count <= max_row_count
    )


def _rank_children(relation: Array, case_count: float) -> list[int]:
    """Return the members of `relation`, with the likeliest to be computed from the rest first."""
    members = _get_support(relation)
    # With independent parents, the log-likelihood is n ln |the child's coefficient| + a constant.
    scores = case_count * np.log(np.abs(relation[members]) / np.abs(relation).max()).round(9)
    # A total and its dominant term differ only by sampling noise, so a sum gets a prior bonus.
    signs = np.sign(relation[members])
    scores[signs * signs.sum() == 2 - len(members)] += _SUM_BONUS * math.log(case_count)
    return [member for _, member in sorted(zip(scores, members, strict=True), reverse=True)]


def _group_copies(
    columns: Sequence[Column], indexes: Sequence[int], weights: Array
) -> list[list[int]]:
    """Group the columns that are equal up to their state labels, or their unit and origin."""
    groups: dict[tuple[bool, int], list[list[int]]] = {}
    for index in indexes:
        progress.advance(0)
        column = columns[index]
        if column.continuous:
            key = np.nan_to_num(np.abs(Scale.of(column).standard(column.values)))[:8].round(4)
        else:
            # The first row of each row's state is the same whatever the labels are.
            _, first_rows, inverse = np.unique(column.values[:1000], True, True)
            key = first_rows[inverse].astype(float)
        similar = groups.setdefault((column.continuous, hash(key.tobytes())), [])
        for group in similar:
            if _is_copy(columns, index, group[0], weights):
                group.append(index)
                break
        else:
            similar.append([index])
    return [group for similar in groups.values() for group in similar if len(group) > 1]


def _is_copy(columns: Sequence[Column], first: int, second: int, weights: Array) -> bool:
    if not np.array_equal(columns[first].absent, columns[second].absent):
        return False
    return is_function(columns, Dependence(first, (second,)), weights)


def is_function(columns: Sequence[Column], dependence: Dependence, weights: Array) -> bool:
    """Whether the parents of the child's own type determine it, in enough cases to tell."""
    child = columns[dependence.child]
    indexes = tuple(i for i in dependence.parents if columns[i].continuous == child.continuous)
    if child.continuous:
        return _is_linear_function(columns, Dependence(dependence.child, indexes), weights)
    parents = [columns[index] for index in indexes]
    rows = np.zeros(len(weights), bool)
    rows[present([child, *parents])] = True
    rows &= weights > 0
    groups, group_count = strata(parents, len(weights))
    groups, values = groups[rows], child.values[rows]
    last_values = np.zeros(group_count, values.dtype)
    last_values[groups] = values
    if not np.array_equal(last_values[groups], values):
        return False
    return bool(weights[rows].sum() >= _MIN_CASES_PER_GROUP * max(1, len(np.unique(groups))))


def find_deterministic_families(
    columns: Sequence[Column], parents: Sequence[Collection[int]], weights: Array
) -> list[Dependence]:
    """Return the families that have a discrete parent, and whose child is a function of them."""
    families = (
        Dependence(child, tuple(sorted(indexes)))
        for child, indexes in enumerate(parents)
        if any(columns[index].states for index in indexes)
    )
    return [
        family
        for family in families
        if (_is_piecewise_linear if columns[family.child].continuous else is_function)(
            columns, family, weights
        )
    ]


def _is_piecewise_linear(columns: Sequence[Column], dependence: Dependence, weights: Array) -> bool:
    """Whether the child is linear in its continuous parents, given each state of the others."""
    family = [columns[index] for index in (*dependence.parents, dependence.child)]
    continuous, rows = [column for column in family if column.continuous], present(family)
    groups, group_count = strata([column for column in family if column.states], len(weights))
    vectors = [column.values[rows] for column in continuous]
    scales = [Scale.of(column) for column in continuous]
    sums = moments(vectors, groups[rows], group_count, weights[rows], scales)
    swept, is_pivot = sweep(sums, range(len(continuous)))
    has_enough_cases = sums[:, 0, 0].sum() >= is_pivot.sum() + _MIN_SPARE_CASES
    return bool(has_enough_cases and not residual(swept, sums, len(continuous)).any())


def _get_moments(columns: Sequence[Column], weights: Array) -> Array:
    """Return the standardised sums of products over the rows that have all of `columns`."""
    rows = present(columns)
    vectors = [column.values[rows] for column in columns]
    scales = [Scale.of(column) for column in columns]
    return moments(vectors, np.zeros(len(vectors[0]), int), 1, weights[rows], scales)


def _is_linear_function(columns: Sequence[Column], dependence: Dependence, weights: Array) -> bool:
    child, parents = dependence
    sums = _get_moments([columns[index] for index in (*parents, child)], weights)
    swept, _ = sweep(sums, range(len(parents) + 1))
    has_enough_cases = sums[0, 0, 0] >= len(parents) + _MIN_SPARE_CASES
    return bool(has_enough_cases and residual(swept, sums, len(parents) + 1)[0] == 0)


def _find_linear_relations(
    columns: Sequence[Column], indexes: Sequence[int], weights: Array
) -> Iterator[Array]:
    """Yield coefficients over all `columns`, standardised, whose weighted sum is constant."""
    if len(indexes) < 2:
        return
    sums = _get_moments([columns[index] for index in indexes], weights)

    def iterate_pivots() -> Iterator[int]:
        for pivot in range(len(indexes) + 1):
            progress.advance(0)  # a cancellation point: each pivot is quadratic in the columns
            yield pivot

    swept, is_pivot = sweep(sums, iterate_pivots())
    for position in np.flatnonzero(~is_pivot[0, 1:]).tolist():
        relation = np.zeros(len(columns))
        relation[indexes] = -swept[0, 1:, position + 1]
        relation[indexes[position]] = 1
        # With more columns than cases, every further column is a trivial combination of the rest.
        if len(_get_support(relation)) - 1 + _MIN_SPARE_CASES <= sums[0, 0, 0]:
            yield relation


def _get_support(relation: Array) -> list[int]:
    is_member = np.abs(relation) > _MIN_COEFFICIENT * np.abs(relation).max()
    return list(np.flatnonzero(is_member).tolist())


def _substitute_subtotals(
    relation: Array, child: int, solved: Sequence[tuple[int, Array]]
) -> Array:
    """Shorten `relation` by using columns that are already solved for in place of their terms."""
    for _, earlier in reversed(solved):
        terms = _get_support(earlier)
        if child not in terms:
            forms = [relation - relation[term] / earlier[term] * earlier for term in terms]
            relation = min([relation, *forms], key=lambda form: len(_get_support(form)))
    return relation


def describe_dependences(
    dependences: Sequence[Dependence], families: Sequence[Dependence], names: Sequence[str]
) -> list[str]:
    """Return notes on the first few `dependences` and `families`, and one on all constants."""
    notes = []
    for child, parents in dependences:
        if parents:
            relation = "a linear function of" if len(parents) > 1 else "a one-to-one function of"
            parent_names = listing([names[parent] for parent in parents], 6)
            notes.append(
                f"Exact dependence: {names[child]} is {relation} {parent_names}. The data do not "
                "show which of them is computed from the rest."
            )
    described = {child for child, _ in dependences}
    notes += (
        f"Exact dependence: in these data, {names[child]} is a function of "
        f"{listing([names[parent] for parent in parents], 6)}."
        for child, parents in families
        if child not in described
    )
    if (omitted_count := len(notes) - _MAX_NOTES) > 0:
        notes[_MAX_NOTES:] = [f"Further exact dependences: {omitted_count:,}."]
    if constants := [names[child] for child, parents in dependences if not parents]:
        notes.append(f"Constant, so independent of every other column: {listing(constants, 6)}.")
    return notes
