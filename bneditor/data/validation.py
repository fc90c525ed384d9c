"""Choosing between a model's own tables and cross-validation, and learning each fold's network."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from bneditor import progress
from bneditor.data.cases import Cases
from bneditor.data.em import is_fixed
from bneditor.data.fingerprints import constrain_to_edits, find_typed_cells, is_training_data
from bneditor.data.fitting import fit
from bneditor.data.proposing import MOST_COLUMNS, propose
from bneditor.data.provenance import infer_record
from bneditor.data.scores import Score
from bneditor.data.searching import Method, Recipe
from bneditor.errors import counted, listing
from bneditor.model.dag import Arrow, NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.network import Network, Node
from bneditor.model.snapshot import Model
from bneditor.model.table import Mask
from bneditor.model.training import SearchRecord

_UNRECORDED_PSEUDOCOUNT = 1
_EM_ROUNDS = 100
_ZERO_REPLACEMENT = 1e-9


class Relearned(StrEnum):
    """What each fold learns again."""

    NOTHING = "nothing"
    TABLES = "tables"
    GRAPH = "graph and tables"


@dataclass(frozen=True)
class FoldLearner:
    """Learns a network from the training cases of one fold."""

    network: Network
    pseudocount: float
    seed: int
    is_training_data: bool = False
    search: Recipe | None = None
    typed_cells: Mapping[NodeId, Mask] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def relearned(self) -> Relearned:
        return Relearned.GRAPH if self.search else Relearned.TABLES

    def describe(self, folds: int, smoothed_count: int) -> list[str]:
        """Return notes on the validation. `smoothed_count` cases needed `replace_zeros`."""
        method = f" ({self.search.method})" if self.search else ""
        reason = "The model was learned from these cases. " if self.is_training_data else ""
        notes = [
            f"{reason}Each of {folds:,} folds was predicted after learning the {self.relearned}"
            f"{method} from the other folds, with pseudocount {self.pseudocount:g}.",
            *self.notes,
        ]
        if not self.search:
            notes.append("The graph was kept. If it was fitted to these cases, that is optimistic.")
        if smoothed_count:
            notes.append(
                f"Impossible under their fold's tables: {counted(smoothed_count, 'case')}, "
                f"predicted with {_ZERO_REPLACEMENT:g} in place of each 0. The model itself cannot "
                "predict such new cases unless it is learned with a pseudocount."
            )
        return notes

    def learn(self, cases: Cases) -> Network:
        """Return the network that `cases` give, before `restore_typed_cells`."""
        # Rows without cases keep their numbers, which must not come from the held-out cases.
        blank = self.network.replacing(map(_clear_parameters, self.network))
        if self.search is None:
            return fit(blank, cases, self.pseudocount, self.seed, _EM_ROUNDS).network
        columns = (replace(column, name=blank[node].name) for node, column in cases.columns.items())
        recipe = replace(self.search, pseudocount=self.pseudocount, seed=self.seed)
        return propose(Model(blank), Dataset(tuple(columns), cases.counts), recipe).model.network

    def restore_typed_cells(self, learned: Network) -> Network:
        """Return `learned` with the user's numbers, in each node that has the same parents."""
        changed = []
        for node, cells in self.typed_cells.items():
            old, new = self.network[node], learned[node]
            if old.parents == new.parents:
                rows = np.where(cells, old.distribution.rows, new.distribution.rows)
                unset = new.distribution.unset_rows & ~cells.any(axis=1)
                changed.append(replace(new, distribution=new.distribution.with_rows(rows, unset)))
        return learned.replacing(changed)


def _clear_parameters(node: Node) -> Node:
    if is_fixed(node):
        return node
    rows = node.distribution.rows
    return replace(node, distribution=node.distribution.with_rows(rows, np.ones(len(rows), bool)))


def replace_zeros(network: Network) -> Network:
    """Return `network` with a tiny probability in place of each learned 0."""
    changed = []
    for node in network:
        if node.states and not is_fixed(node) and not (old := node.distribution).rows.all():
            rows = np.maximum(old.rows, _ZERO_REPLACEMENT)
            rows /= rows.sum(axis=1, keepdims=True)
            changed.append(replace(node, distribution=old.with_rows(rows, old.unset_rows)))
    return network.replacing(changed)


def has_parameters(network: Network) -> bool:
    """Whether any number that learning could replace is set."""
    learnable = [node.distribution for node in network if not is_fixed(node)]
    return not learnable or not all(distribution.unset_rows.all() for distribution in learnable)


def create_fold_learner(model: Model, cases: Cases, seed: int) -> FoldLearner:
    """Return a learner that repeats how `model` was learned if `cases` are its training data.

    Otherwise the learner keeps the graph and learns every table. `seed` is used if the model
    records none.
    """
    network = model.network
    record = model.training.restrict_to(network) if model.training else infer_record(network, cases)
    if record is None:
        return FoldLearner(network, _UNRECORDED_PSEUDOCOUNT, seed)
    if model.training and not is_training_data(record, cases):
        return FoldLearner(network, record.pseudocount, seed)
    typed_cells = find_typed_cells(record, network)
    learner = FoldLearner(network, record.pseudocount, record.seed, True, None, typed_cells)
    notes = []
    if typed_cells:
        names = listing(network.names(typed_cells), 6)
        notes.append(f"The numbers typed for {names} are kept wherever the parents are the same.")
    if search := constrain_to_edits(record, network):
        learner = replace(learner, search=_create_recipe(search, network, cases, typed_cells))
        if learner.search and search != record.search:
            notes.append(
                "The graph was edited after the search. TAN cannot repeat those edits."
                if learner.search.method.classifies
                else "Arrows added since the search are required, and removed ones forbidden."
            )
    return replace(learner, notes=tuple(notes))


def _create_recipe(
    search: SearchRecord, network: Network, cases: Cases, typed_cells: Mapping[NodeId, Mask]
) -> Recipe | None:
    """Return None for naive Bayes, whose graph does not depend on the data."""
    method = Method.named(search.method)
    recipe = Recipe(method, Score.named(search.score), level=search.level)
    recipe = replace(recipe, prior_cases=search.prior_cases)
    if method.classifies:
        if method is Method.NAIVE or search.target is None or search.target not in cases.columns:
            return None
        return replace(recipe, target=network[search.target].name)
    required, forbidden = set(search.required), set(search.forbidden)
    for node, cells in typed_cells.items():
        if cells.all():  # a distribution that is typed throughout fixes its parents
            parents = network[node].parents
            required |= {(parent, node) for parent in parents}
            forbidden |= {(other, node) for other in cases.columns if other not in parents}

    def name_edges(edges: set[Arrow]) -> list[tuple[str, str]]:
        usable = (edge for edge in sorted(edges) if cases.columns.keys() >= set(edge))
        return [(network[parent].name, network[child].name) for parent, child in usable]

    return replace(recipe, required=name_edges(required), forbidden=name_edges(forbidden))


def infer_search(learner: FoldLearner, cases: Cases) -> FoldLearner:
    """Return `learner` with the default search if that finds most of its edges in `cases`.

    This is for training data of a model without a record, whose graph may have been learned too.
    """
    network = learner.network
    is_searchable = len(cases.columns) == len(network) <= MOST_COLUMNS
    if not learner.is_training_data or not is_searchable or any(map(is_fixed, network)):
        return learner
    note = (
        "The model does not record how its graph was chosen. The default search finds most of its "
        "arrows in these cases, so it is taken to have been learned."
    )
    searcher = replace(learner, search=Recipe(), notes=(*learner.notes, note))
    with progress.portion(0, 0):
        pairs = set(map(frozenset, searcher.learn(cases).dag.arrows()))
    shared_count = sum(frozenset(edge) in pairs for edge in network.dag.arrows())
    return searcher if 2 * shared_count > network.arrow_count else learner
