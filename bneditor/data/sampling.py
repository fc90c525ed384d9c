"""Drawing cases from a network, parents first."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np

from bneditor import progress
from bneditor.data.conditional_sampling import PosteriorSampler, apply_interventions
from bneditor.errors import ModelError, listing
from bneditor.inference.drawing import Drawer
from bneditor.model.dataset import Column, Dataset, check_data_size
from bneditor.model.evidence import Evidence, interventions
from bneditor.model.network import Network
from bneditor.model.snapshot import Model
from bneditor.options import check_seed

_PART_CELLS = 2**21


def sample_parts(
    network: Network, count: int, seed: int, evidence: Evidence | None = None
) -> Iterator[Dataset]:
    """Yield `count` cases given `evidence`, in parts. Raises `ImpossibleEvidenceError`.

    Each node has its own stream of numbers, so a larger sample begins with the smaller one.
    """
    if not network:
        raise ModelError("The network has no nodes to sample.")
    if not isinstance(count, Integral) or count < 1:
        raise ModelError(f"The number of cases must be a whole number from 1, not {count!r}.")
    check_seed(seed)
    check_data_size(count * len(network), 1)
    evidence = {} if evidence is None else evidence
    network = apply_interventions(network, evidence)
    *node_seeds, posterior_seed = np.random.SeedSequence(seed).spawn(len(network) + 1)
    seeds = dict(zip(network.nodes, node_seeds, strict=True))
    posterior = None
    if len(interventions(evidence)) < len(evidence):
        posterior = PosteriorSampler(network, evidence, np.random.default_rng(posterior_seed))
    conditioned = {node.id for node in posterior.nodes} if posterior else set()
    drawers = [
        Drawer(network, network[node], np.random.default_rng(seeds[node]))
        for node in network.dag.order
        if node not in conditioned
    ]
    stride = max(1024, _PART_CELLS // len(network))
    for start in range(0, count, stride):
        progress.advance(start / count)
        drawn = posterior.draw(min(stride, count - start)) if posterior else {}
        for drawer in drawers:
            progress.advance(start / count)
            drawn[drawer.node.id] = drawer.draw(drawn, min(stride, count - start))
        yield Dataset(tuple(Column(node.name, node.states, drawn[node.id]) for node in network))


def sample(network: Network, count: int, seed: int, evidence: Evidence | None = None) -> Dataset:
    parts = [part.columns for part in sample_parts(network, count, seed, evidence)]
    columns = (
        Column(pieces[0].name, pieces[0].states, np.concatenate([p.values for p in pieces]))
        for pieces in zip(*parts, strict=True)
    )
    return Dataset(tuple(columns), private=False)  # synthetic cases describe nobody


def sample_notes(model: Model) -> list[str]:
    unset = [node.name for node in model.network if node.distribution.has_unset]
    return [f"Not every row of {listing(unset, 6)} is set."] if unset else []
