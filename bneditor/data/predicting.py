"""Predicting one node in every row from the rest of the row."""

import math
from dataclasses import replace
from numbers import Integral

import numpy as np

from bneditor import progress
from bneditor.data.batches import Layout
from bneditor.data.cases import Cases
from bneditor.data.expectation import Posterior
from bneditor.data.fitting import check_pseudocount
from bneditor.data.matching import adopt_states, align, find_adopted_states, unpaired
from bneditor.data.prediction_result import Prediction, find_likeliest_states
from bneditor.data.validation import (
    FoldLearner,
    Relearned,
    create_fold_learner,
    has_parameters,
    infer_search,
    replace_zeros,
)
from bneditor.errors import ModelError, counted, listing
from bneditor.model.dataset import Dataset, Values
from bneditor.model.network import Network, Node
from bneditor.model.snapshot import Model
from bneditor.model.table import Array
from bneditor.options import check_seed

FOLDS = 10
MOST_FOLDS = 1000


def posteriors_of(network: Network, target: Node, cases: Cases) -> Array:
    cases = cases.without(target.id)
    nodes = network.in_order(network.dag.ancestry([target.id, *cases.columns]))
    parts = []
    for batch in Layout(network, nodes, cases).batches():
        posterior = Posterior(batch, network.nodes)
        parts.append(np.where(posterior.possible()[:, None], posterior.marginal(target), np.nan))
    return np.concatenate(parts)


def predict(
    model: Model,
    data: Dataset,
    name: str,
    folds: int | None = None,
    pseudocount: float | None = None,
    seed: int | None = None,
) -> Prediction:
    """Predict the node `name` in every row, with the model's own tables or by cross-validation.

    `folds=0` asks for the former, and other `folds` or a `pseudocount` for the latter. By default
    the model's tables are used, unless they were learned from `data` or none is set.
    Raises `ModelError` for an argument that is out of range or could have no effect.
    """
    _check_options(folds, pseudocount, seed)
    seed = 0 if seed is None else seed
    is_requested = bool(folds) or pseudocount is not None
    is_blank = folds is None and not has_parameters(model.network)
    if is_requested or is_blank:
        model = adopt_states(model, find_adopted_states(model.network, data))
    network = model.network
    target, cases = network.named(name), align(network, data)
    unpaired(network, data).check_spelling()
    labels = cases.columns.get(target.id)
    is_labelled = np.zeros(data.rows, bool) if labels is None else ~labels.absent
    actual = np.zeros(data.rows, int) if labels is None else labels.values
    labelled_count = round(cases.weights[is_labelled].sum())
    if is_requested and not labelled_count:
        raise ModelError(f'Cross-validation needs a column with values for "{target.name}".')

    learner = create_fold_learner(model, cases, seed)
    if pseudocount is not None:
        learner = replace(learner, pseudocount=pseudocount)
    if folds is None:
        is_needed = labelled_count and data.cases > 1 and (learner.is_training_data or is_blank)
        folds = max(2, min(FOLDS, data.cases)) if is_requested or is_needed else 0
    if folds > data.cases:
        raise ModelError(f"{counted(data.cases, 'case')} cannot make {folds:,} folds.")

    if folds and model.training is None:
        learner = infer_search(learner, cases)

    state_count = len(target.states)
    sums, confusion = (
        np.zeros((data.rows, max(1, state_count))),
        np.zeros((state_count, state_count + 1)),
    )
    squared_error = scored_count = impossible_count = smoothed_count = 0.0
    row_weights, starts = np.zeros(data.rows), _dealing(actual, cases.weights, seed)
    fold_count = max(1, folds)
    for fold in range(fold_count):
        with progress.portion(fold / fold_count, (fold + 1) / fold_count):
            # A row's cases are consecutive in the order, and every `folds`-th is in this fold.
            ends = starts + cases.weights
            held_out = (ends - fold - 1) // fold_count - (starts - fold - 1) // fold_count
            rows = ((held_out > 0) | (cases.weights == 0)).nonzero()[0]
            test_cases = cases._replace(weights=held_out).taking(rows)
            if folds:
                training = cases._replace(weights=cases.weights - held_out)
                training = training.taking(training.weights.nonzero()[0])
                posteriors, smoothed = _predict_fold(
                    learner, target, training, test_cases, may_smooth=pseudocount is None
                )
                smoothed_count += smoothed
            else:
                posteriors = posteriors_of(network, target, test_cases)
        # A counted row may be in several folds, and gets their mean. One of 0 cases is in all.
        sums[rows] += posteriors * np.maximum(held_out[rows, None], 1)
        row_weights[rows] += np.maximum(held_out[rows], 1)
        impossible_count += float(held_out[rows] @ np.isnan(posteriors[:, 0]))
        posteriors, rows = posteriors[is_labelled[rows]], rows[is_labelled[rows]]
        scored_count += float(held_out[rows] @ ~np.isnan(posteriors[:, 0]))
        if state_count:
            # An impossible case is MISSING, and so falls in the spare last column.
            np.add.at(confusion, (actual[rows], find_likeliest_states(posteriors)), held_out[rows])
        else:
            squared_error += float(
                np.nansum(held_out[rows] * (posteriors[:, 0] - actual[rows]) ** 2)
            )

    row_numbers = data.source_table.case_numbers if data.source_table else np.arange(data.rows) + 1
    if folds:
        notes = learner.describe(folds, round(smoothed_count))
    else:
        notes = _describe_own_tables(network, target, cases, learner.is_training_data)
    return Prediction(
        target.name,
        target.states,
        folds,
        learner.relearned if folds else Relearned.NOTHING,
        sums / row_weights[:, None],
        labelled_count,
        round(impossible_count),
        row_numbers[np.isnan(sums[:, 0]) & (cases.weights > 0)].tolist(),
        confusion[:, :state_count],
        math.sqrt(squared_error / scored_count) if scored_count and not state_count else math.nan,
        _baseline(actual[is_labelled], cases.weights[is_labelled], state_count),
        notes,
        data,
    )


def _check_options(folds: int | None, pseudocount: float | None, seed: int | None) -> None:
    is_valid = folds is None or (isinstance(folds, Integral) and 0 <= folds <= MOST_FOLDS)
    if not is_valid or folds == 1:
        raise ModelError(f"Give from 2 to {MOST_FOLDS:,} folds, or 0 for the model's own tables.")
    for name, value in (("pseudocount", pseudocount), ("seed", seed)):
        if folds == 0 and value is not None:
            raise ModelError(f"{name} is for cross-validation, so it has no effect with folds=0.")
    if pseudocount is not None:
        check_pseudocount(pseudocount)
    if seed is not None:
        check_seed(seed)


def _predict_fold(
    learner: FoldLearner, target: Node, training: Cases, test: Cases, may_smooth: bool
) -> tuple[Array, float]:
    """Return the posteriors of `test`, and how many of its cases needed learned zeros replaced.

    Without that, a fold learned with no pseudocount rejects any case with one unseen combination,
    however far from the target, and the score measures the number of columns.
    """
    with progress.portion(0, 0.9):
        learned = learner.learn(training)
    with progress.portion(0.9, 1):
        posteriors = posteriors_of(learner.restore_typed_cells(learned), target, test)
        rows = np.isnan(posteriors[:, 0]).nonzero()[0]
        if not may_smooth or not len(rows):
            return posteriors, 0
        smoothed = learner.restore_typed_cells(replace_zeros(learned))
        posteriors[rows] = posteriors_of(smoothed, target, test.taking(rows))
    return posteriors, float(test.weights[rows] @ ~np.isnan(posteriors[rows, 0]))


def _describe_own_tables(
    network: Network, target: Node, cases: Cases, is_training_data: bool
) -> list[str]:
    notes = [
        "The model's own tables were used. They were learned from these cases, so the score is "
        "optimistic."
        if is_training_data
        else "The model's own tables were used. The score holds only for cases that it was not "
        "learned from."
    ]
    relevant = network.in_order(network.dag.ancestry([target.id, *cases.columns]))
    if unset := [node for node in relevant if network[node].distribution.has_unset]:
        names = listing(network.names(unset), 6)
        notes.append(f"The predictions may rest on rows that are not set, in {names}.")
    return notes


def _dealing(truth: Values, weights: Array, seed: int) -> Array:
    """Each row's place in a shuffled pack that is sorted by the target, to be dealt round."""
    shuffled = np.random.default_rng(seed).permutation(len(truth))
    order = shuffled[np.argsort(truth[shuffled], kind="stable")]
    starts = np.empty(len(truth))
    starts[order] = weights[order].cumsum() - weights[order]
    return starts


def _baseline(truth: Values, weights: Array, size: int) -> float:
    if not weights.any():
        return math.nan
    if size:
        return float(np.bincount(truth, weights).max() / weights.sum())
    return math.sqrt(np.average((truth - np.average(truth, weights=weights)) ** 2, weights=weights))
