"""Learning the numbers of a given graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bneditor import progress
from bneditor.data import estimating
from bneditor.data.cases import Cases
from bneditor.data.em import MOST_ROUNDS, is_fixed, run_em
from bneditor.data.fingerprints import constrain_to_edits, create_record, is_training_data
from bneditor.data.gaps import Gap, gap_notes, keep_rows_without_cases, zero_notes
from bneditor.data.matching import Mismatch, adopt_states, align, find_adopted_states, unpaired
from bneditor.editing.replacing import check_numbers
from bneditor.errors import ModelError, counted, listing
from bneditor.model import limits
from bneditor.model.dag import NodeId
from bneditor.model.dataset import Dataset
from bneditor.model.network import Network
from bneditor.model.noisy import NoisyMax
from bneditor.model.snapshot import Model
from bneditor.model.training import SearchRecord
from bneditor.options import check_seed


class Fit(NamedTuple):
    network: Network
    learned: Sequence[NodeId]
    gaps: list[Gap]  # with the most rows first
    trace: Sequence[float] = ()
    converged: bool = True


@dataclass(frozen=True)
class Learned:
    model: Model
    remarks: list[str]  # on all but the gaps
    gaps: list[Gap]
    log_likelihoods: list[float]  # of the part that EM learned, before each of its rounds

    @property
    def notes(self) -> list[str]:
        return [*self.remarks, *gap_notes(self.gaps)]


def check_pseudocount(pseudocount: float) -> None:
    if not 0 <= pseudocount <= limits.COUNT:
        raise ModelError(f"A pseudocount must be from 0 to {limits.COUNT:,}, not {pseudocount:g}.")


def fit(
    network: Network, cases: Cases, pseudocount: float = 0, seed: int = 0, rounds: int = MOST_ROUNDS
) -> Fit:
    """Families that no case has a gap in are counted; the rest go to EM.

    The data say nothing about a node that has no column and none below it, nor about a row
    without cases. Both keep their numbers.
    """
    check_pseudocount(pseudocount)
    check_seed(seed)
    informed = network.in_order(network.dag.ancestry(cases.columns))
    changed, for_em = [], []
    for node in map(network.__getitem__, informed):
        progress.advance(0)
        if isinstance(node.distribution, NoisyMax) or not all(
            map(cases.is_complete, (node.id, *node.parents))
        ):
            for_em.append(node.id)
        elif node.continuous:
            changed.append(replace(node, distribution=estimating.regressed(network, node, cases)))
        elif not is_fixed(node):
            table = estimating.counted_table(node, cases, pseudocount)
            changed.append(replace(node, distribution=table))
    learned = [node for node in informed if not is_fixed(network[node])]
    run = run_em(network, for_em, cases, pseudocount, seed, rounds) if for_em else None
    changed += run.finish(cases, rounds) if run else []
    gaps = [Gap(network[node.id], node.distribution.unset_rows) for node in changed]
    gaps = sorted((gap for gap in gaps if gap.row_count), key=lambda gap: -gap.row_count)
    changed = [keep_rows_without_cases(network[node.id], node) for node in changed]
    check_numbers(changed, network)
    fitted = Fit(network.replacing(changed), learned, gaps)
    return fitted._replace(trace=run.trace, converged=run.converged) if run else fitted


def learn_tables(model: Model, data: Dataset, pseudocount: float = 0, seed: int = 0) -> Learned:
    original, model = model, adopt_states(model, find_adopted_states(model.network, data))
    cases, unmatched = align(model.network, data), unpaired(model.network, data)
    unmatched.check_spelling()
    found = fit(model.network, cases, pseudocount, seed)
    notes = fit_notes(model.network, found, cases, unmatched)
    notes += original.describe_dropped_drafts(model)
    search = None
    if model.training:
        # The graph was still chosen on these cases, however often its tables are learned again.
        record = model.training.restrict_to(model.network)
        if is_training_data(record, cases):
            search = constrain_to_edits(record, model.network)
    model = record_training(model, found, cases, pseudocount, seed, search)
    return Learned(model, notes, found.gaps, list(found.trace))


def record_training(
    model: Model,
    result: Fit,
    cases: Cases,
    pseudocount: float,
    seed: int,
    search: SearchRecord | None,
) -> Model:
    """Return `model` with the learned network, and the record of how it was learned."""
    typed_rows = {gap.node.id: gap.kept for gap in result.gaps}
    record = create_record(result.network, cases, typed_rows, pseudocount, seed, search)
    return replace(model, network=result.network, training=record)


def fit_notes(before: Network, found: Fit, cases: Cases, unmatched: Mismatch) -> list[str]:
    network = found.network
    hidden = [node for node in found.learned if node not in cases.columns]
    told = set(network.names(hidden))
    notes = unmatched._replace(nodes=[name for name in unmatched.nodes if name not in told]).notes

    def names(nodes: Sequence[NodeId]) -> str:
        return listing(network.names(nodes), 6)

    if hidden:
        notes.append(
            f"Learned as latent, without a column: {names(hidden)}. Other numbers may fit as "
            "well, such as the same with the states swapped."
        )
    if found.trace:
        outcome = "settled after" if found.converged else "had not quite settled after"
        notes.append(f"EM {outcome} {counted(len(found.trace), 'round')}.")
    learned = set(found.learned)
    if kept := [node.id for node in network if node.id not in learned and not is_fixed(node)]:
        notes.append(f"The data say nothing about {names(kept)}, whose numbers stay as they were.")
    return notes + zero_notes(before, network, found.learned)
