"""Finding the arrows among columns, by each of the methods."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bneditor import progress
from bneditor.data.climbing import Climber
from bneditor.data.exact_dependence import Dependence, is_function
from bneditor.data.independence import LEVEL, Tester, can_test
from bneditor.data.pc import pc_pattern, point_by_knowledge
from bneditor.data.scores import Parents, Score, Scorer
from bneditor.errors import ModelError
from bneditor.graph.patterns import Pattern
from bneditor.graph.structure import v_structures
from bneditor.model.dag import Arrow, Dag
from bneditor.model.dataset import Column
from bneditor.model.table import Array, Mask
from bneditor.options import Option

_KICKS_A_NODE, _LEAST_KICKS, _MOST_KICKS = 6, 40, 500
_KICKED_CELLS = 2e9  # of data or of pairs of nodes, over all kicks


class Method(Option):
    TABU = "tabu"
    CLIMB = "hill-climbing"
    PC = "pc"
    NAIVE = "naive-bayes"
    TAN = "tan"

    @property
    def classifies(self) -> bool:
        return self in (Method.NAIVE, Method.TAN)


@dataclass(frozen=True)
class Recipe:
    method: Method = Method.TABU
    score: Score = Score.BIC
    target: str = ""  # of naive Bayes and TAN
    required: Collection[tuple[str, str]] = ()
    forbidden: Collection[tuple[str, str]] = ()
    pseudocount: float = 0
    level: float = LEVEL  # of PC's tests
    prior_cases: float = 1  # BDeu's equivalent sample size
    seed: int = 0


class Rules(NamedTuple):
    """By the columns' places."""

    required: Collection[Arrow]
    allowed: Mask
    target: int = 0
    drawn: Sequence[Arrow] = ()


def by_score(
    scorer: Scorer, rules: Rules, recipe: Recipe, start: Sequence[Parents] = (), quick: bool = False
) -> list[Parents]:
    if recipe.method.classifies:
        return _classifier(scorer, rules, recipe.method is Method.TAN)
    climber = Climber(scorer, rules.required, rules.allowed)
    if scorer.total(climber.parents) == -math.inf:
        raise ModelError("The required arrows leave a continuous node too few cases to learn from.")
    if start and scorer.total(start) > -math.inf:
        climber.go_to(start)
    if quick or recipe.method is Method.CLIMB:
        climber.climb()
    else:
        count = len(rules.allowed)
        affordable = _KICKED_CELLS / (count * max(scorer.rows, 30 * count))
        kicks = max(_LEAST_KICKS, min(100 + _KICKS_A_NODE * count, _MOST_KICKS, int(affordable)))
        climber.explore(kicks, random.Random(recipe.seed))
    return climber.parents


def _classifier(scorer: Scorer, rules: Rules, with_tree: bool) -> list[Parents]:
    """The target points at every other node. TAN joins those by the tree that fits best (Prim)."""
    base, count = frozenset([rules.target]), len(scorer.sizes)
    parents = [frozenset[int]() if node == rules.target else base for node in range(count)]
    rest = [node for node in range(count) if node != rules.target]
    if not with_tree or not rest:
        return parents
    gains = np.full((count, count), -math.inf)
    for done, node in enumerate(rest):
        progress.advance(done / count)
        if (alone := scorer.family(node, base)) > -math.inf:
            gains[:, node] = scorer.additions(node, base) - alone
    gains[~rules.allowed] = -math.inf
    best, source = np.full(count, -math.inf), np.zeros(count, int)
    while rest:
        # Discrete nodes go first, since they cannot hang from continuous ones.
        rest.remove(node := max(rest, key=lambda each: (scorer.sizes[each] > 0, best[each])))
        if best[node] > -math.inf:
            parents[node] = base | {int(source[node])}
        source[gains[node] > best] = node
        best = np.maximum(best, gains[node])
    return parents


def by_tests(
    columns: Sequence[Column], counts: Array | None, rules: Rules, level: float
) -> Pattern:
    tester = Tester(counts)

    def test(a: int, b: int, others: Sequence[int]) -> float:
        given = [columns[at] for at in others]
        if not can_test(columns[a], columns[b], given):
            return 0
        found = tester.test(columns[a], columns[b], given)
        # Where the others fix one of the two, a test has nothing to go on.
        return found.cautious if found.dof or not others else 0

    weights = np.ones(len(columns[0].values)) if counts is None else counts

    def is_determined(node: int, others: Sequence[int]) -> bool:
        return is_function(columns, Dependence(node, tuple(others)), weights)

    return pc_pattern(test, level, rules.required, rules.allowed, is_determined)


def pattern_of(parents: Sequence[Parents], rules: Rules) -> Pattern:
    """A link is open if it points the other way in some equivalent graph that keeps the rules."""
    dag = Dag({node: tuple(each) for node, each in enumerate(parents)})
    pattern = Pattern(dag.parents, dag.arrows())
    for first, child, second in v_structures(dag):
        pattern.point(first, child)
        pattern.point(second, child)
    point_by_knowledge(pattern, rules.required, rules.allowed)
    pattern.propagate()
    return pattern


def nearest_graph(pattern: Pattern, rules: Rules) -> tuple[list[Parents], list[Arrow]]:
    """The graph in which open links point as they were drawn, and those links."""
    undirected = pattern.undirected
    pattern.complete(lambda tail, head: bool(rules.allowed[tail, head]), rules.drawn)
    return [frozenset(parents) for parents in pattern.parents.values()], undirected
