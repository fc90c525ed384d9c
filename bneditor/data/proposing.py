"""Learning a graph and its tables, as a proposal against a model's own."""

import graphlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bneditor import progress
from bneditor.data.cases import Cases
from bneditor.data.exact_dependence import (
    constrain_exact_dependences,
    describe_dependences,
    find_deterministic_families,
)
from bneditor.data.filling import filled, spread_out
from bneditor.data.fitting import Learned, check_pseudocount, fit, fit_notes, record_training
from bneditor.data.independence import check_level
from bneditor.data.matching import adopt_states, align, find_adopted_states, unpaired
from bneditor.data.scores import Parents, Score, Scorer
from bneditor.data.searching import (
    Method,
    Recipe,
    Rules,
    by_score,
    by_tests,
    nearest_graph,
    pattern_of,
)
from bneditor.editing.reshaping import add_variables, reshape
from bneditor.errors import CycleError, ModelError, TooLargeError
from bneditor.model.dag import Dag, NodeId
from bneditor.model.dataset import Column, Dataset
from bneditor.model.names import NamePair, matches
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.model.table import Mask
from bneditor.model.training import SearchRecord
from bneditor.options import check_seed

MOST_COLUMNS = 2000
_FILLINGS = 8  # rounds of drawing the missing values and searching again


@dataclass(frozen=True)
class Proposal(Learned):
    added: list[NamePair]
    removed: list[NamePair]
    reversed: list[NamePair]  # as they now point
    unoriented: list[NamePair]  # the data fit as well with these the other way, as a whole
    score: float | None  # None where values are missing, as is the next
    score_before: float | None


def with_columns_as_nodes(model: Model, data: Dataset) -> Model:
    taken = {column.name for column in data.by_node(model.network).values()}
    return add_variables(model, {c.name: c.states for c in data.columns if c.name not in taken})


def propose(model: Model, data: Dataset, recipe: Recipe) -> Proposal:
    _check(data, recipe)
    before = model.network
    (unmatched := unpaired(before, data)).check_spelling()
    columns = data.by_node(before)
    # The old arrows go first: they need not suit the kinds that the columns turn out to have.
    states = find_adopted_states(before, data)
    bare = adopt_states(reshape(model, {}, dict.fromkeys(columns, ())), states)
    bare = with_columns_as_nodes(bare, data)
    cases = align(bare.network, data)
    nodes = list(cases.columns)
    place = {node: at for at, node in enumerate(nodes)}
    drawn = [(place[a], place[b]) for a, b in before.dag.arrows() if a in place and b in place]
    rules = _rules(bare.network, cases, recipe)._replace(drawn=drawn)
    search = _record_search(recipe, rules, cases)
    class_edges = [(rules.target, index) for index in range(len(nodes))]
    preferred = class_edges if recipe.method.classifies else drawn
    dependences, required, allowed = constrain_exact_dependences(
        [*cases.columns.values()], cases.weights, rules.required, rules.allowed, preferred
    )
    # A copy and its original are interchangeable, unless a constraint tells them apart.
    copies = [
        (parents[0], child)
        for child, parents in dependences
        if len(parents) == 1
        and rules.allowed[child, parents[0]]
        and (parents[0], child) not in rules.required
        and not recipe.method.classifies
    ]
    rules = rules._replace(required=required, allowed=allowed)
    scorer = Scorer([*cases.columns.values()], cases.counts, recipe.score, recipe.prior_cases)
    with progress.portion(0, 0.9):
        parents, undirected = _search(bare, cases, rules, recipe, scorer)
    wanted = {nodes[at]: tuple(nodes[p] for p in sorted(each)) for at, each in enumerate(parents)}
    shaped = reshape(with_columns_as_nodes(model, data), states, wanted)
    with progress.portion(0.9, 1):
        found = fit(shaped.network, cases, recipe.pseudocount, recipe.seed)
    network = found.network
    scores: list[float | None] = [None, None]
    old, new = set(before.dag.arrows()), set(network.dag.arrows())
    if cases.complete:
        scores = _scores(cases, scorer, [network.dag, before.dag])

    def named(arrows: set[tuple[NodeId, NodeId]]) -> list[NamePair]:
        return [(network[a].name, network[b].name) for a, b in sorted(arrows)]

    loose = {(nodes[a], nodes[b]) for link in (*undirected, *copies) for a, b in (link, link[::-1])}
    notes = fit_notes(shaped.network, found, cases, unmatched._replace(columns=[]))
    notes += model.describe_dropped_drafts(shaped)
    families = find_deterministic_families([*cases.columns.values()], parents, cases.weights)
    dependence_notes = describe_dependences(dependences, families, network.names(nodes))
    return Proposal(
        record_training(shaped, found, cases, recipe.pseudocount, recipe.seed, search),
        [*dependence_notes, *_notes(cases, recipe), *notes],
        found.gaps,
        list(found.trace),
        named({arrow for arrow in new - old if arrow[::-1] not in old}),
        named({arrow for arrow in old - new if arrow[::-1] not in new}),
        named({arrow for arrow in new if arrow[::-1] in old}),
        named(new & loose),
        *scores,
    )


def _record_search(recipe: Recipe, rules: Rules, cases: Cases) -> SearchRecord:
    nodes = list(cases.columns)
    excluded = _get_possible_edges([*cases.columns.values()]) & ~rules.allowed
    return SearchRecord(
        recipe.method.value,
        recipe.score.value,
        float(recipe.level),
        float(recipe.prior_cases),
        nodes[rules.target] if recipe.method.classifies else None,
        tuple(sorted((nodes[parent], nodes[child]) for parent, child in rules.required)),
        tuple(sorted((nodes[parent], nodes[child]) for parent, child in np.argwhere(excluded))),
    )


def _get_possible_edges(columns: Sequence[Column]) -> Mask:
    """Return a mask by parent and child. A discrete node cannot have a continuous parent."""
    continuous = np.array([column.continuous for column in columns])
    return np.asarray(~np.outer(continuous, ~continuous) & ~np.eye(len(columns), dtype=bool))


def _check(data: Dataset, recipe: Recipe) -> None:
    check_pseudocount(recipe.pseudocount)
    check_seed(recipe.seed)
    check_level(recipe.level)
    if not 1e-6 <= recipe.prior_cases <= 1e9:
        raise ModelError("BDeu's equivalent sample size must be from 1e-6 to 1e9.")
    if len(data.columns) > MOST_COLUMNS:
        raise TooLargeError(f"A graph can be learned over at most {MOST_COLUMNS:,} columns.")
    if recipe.method.classifies != bool(recipe.target):
        raise ModelError("Naive Bayes and TAN need a target, and the other methods take none.")
    if recipe.method.classifies and (recipe.required or recipe.forbidden):
        raise ModelError("Naive Bayes and TAN take no required or forbidden arrows.")


def _rules(network: Network, cases: Cases, recipe: Recipe) -> Rules:
    nodes, columns = list(cases.columns), list(cases.columns.values())
    places = {column.name: at for at, column in enumerate(columns)}
    places |= {network[node].name: at for at, node in enumerate(nodes)}

    def place(name: str) -> int:
        found = matches([name], places).get(name) or Dataset(tuple(columns)).column(name).name
        return places[found]

    allowed = _get_possible_edges(columns)
    forbidden = {(place(tail), place(head)) for tail, head in recipe.forbidden}
    required = sorted({(place(tail), place(head)) for tail, head in recipe.required})
    for tail, head in required:
        arrow = f"{columns[tail].name} → {columns[head].name}"
        if (tail, head) in forbidden:
            raise ModelError(f"{arrow} is both required and forbidden.")
        if tail != head and not allowed[tail, head]:
            raise ModelError(f"{arrow} would lead from numbers to states. Put the numbers in bins.")
    try:
        Dag({at: tuple(a for a, b in required if b == at) for at in range(len(nodes))})
    except graphlib.CycleError as error:
        raise CycleError([columns[at].name for at in error.args[1]]) from None
    for tail, head in forbidden:
        allowed[tail, head] = False
    target = place(recipe.target) if recipe.target else 0
    if recipe.target and columns[target].continuous:
        raise ModelError(f'The target "{columns[target].name}" holds numbers. Put it in bins.')
    return Rules(required, allowed, target)


def _search(
    bare: Model, cases: Cases, rules: Rules, recipe: Recipe, scorer: Scorer
) -> tuple[list[Parents], list[tuple[int, int]]]:
    """With gaps, each round fills them from the last graph and searches on (Friedman 1997)."""
    columns, nodes = list(cases.columns.values()), list(cases.columns)
    if recipe.method is Method.PC:
        return nearest_graph(by_tests(columns, cases.counts, rules, recipe.level), rules)
    rounds = 0 if cases.complete else _FILLINGS
    cases = spread_out(cases) if rounds else cases
    rng = np.random.default_rng(recipe.seed)
    parents: list[Parents] = []
    classifies = recipe.method.classifies
    for done in range(rounds + 1):
        with progress.portion(done / (rounds + 1), (done + 1) / (rounds + 1)):
            if rounds:
                graph = {
                    nodes[at]: tuple(nodes[p] for p in each) for at, each in enumerate(parents)
                }
                with progress.portion(0, 0):
                    columns = filled(reshape(bare, {}, graph).network, cases, rng)
            if rounds or classifies:
                # TAN takes the tree of the largest likelihood, whatever its size.
                scorer = Scorer(
                    columns,
                    cases.counts,
                    recipe.score,
                    recipe.prior_cases,
                    penalised=not classifies,
                )
            quick = done not in (rounds // 2, rounds)  # a full search is too slow for every round
            parents = by_score(scorer, rules, recipe, parents, quick)
    return (parents, []) if classifies else nearest_graph(pattern_of(parents, rules), rules)


def _scores(cases: Cases, scorer: Scorer, graphs: Sequence[Dag]) -> list[float | None]:
    """None for a graph that the columns cannot score."""
    columns, places = list(cases.columns.values()), {n: at for at, n in enumerate(cases.columns)}
    found = []
    for dag in graphs:
        families = [[places.get(p, -1) for p in dag.parents.get(node, ())] for node in places]
        fits = all(
            parent >= 0 and (columns[parent].states or column.continuous)
            for column, family in zip(columns, families, strict=True)
            for parent in family
        )
        total = scorer.total([*map(frozenset, families)]) if fits else -math.inf
        found.append(total if total > -math.inf else None)
    return found


def _notes(cases: Cases, recipe: Recipe) -> list[str]:
    kinds = {column.continuous for column in cases.columns.values()}
    gaps = not cases.complete
    notes = {
        "No arrow can lead from a column of numbers to one of states. Put a column in bins to "
        "allow that.": len(kinds) == 2,
        "Columns of numbers are scored by BIC.": True in kinds and recipe.score is Score.BDEU,
        "Each test used the cases that have all of its values.": gaps
        and recipe.method is Method.PC,
    }
    return [note for note, holds in notes.items() if holds]
