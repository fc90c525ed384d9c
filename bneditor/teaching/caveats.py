"""The sentences that say what a number assumes, the same in every interface."""

from collections.abc import Collection, Iterable, Sequence

from bneditor.errors import listing
from bneditor.inference.assumptions import find_latent_confounders, find_unset_tables
from bneditor.model.dag import NodeId
from bneditor.model.evidence import Evidence
from bneditor.model.network import Network


def describe_unset_tables(network: Network, tables: Sequence[NodeId], subject: str) -> str:
    """Return a sentence on the `tables` that are not set; empty if there are none.

    `subject` is a singular noun phrase, such as "The posterior of Rain".
    """
    if not tables:
        return ""
    return (
        f"{subject} rests on placeholders: the tables of {listing(network.names(tables), 5)} "
        "have rows that are not set."
        if len(tables) > 1
        else f"{subject} rests on placeholders: the table of {network[tables[0]].name} has rows "
        "that are not set."
    )


def describe_assumptions(
    network: Network, queries: Iterable[tuple[Collection[NodeId], Evidence]], subject: str
) -> list[str]:
    """Return the sentences that apply to any of `queries`, each its targets and their evidence."""
    tables, confounders = set[NodeId](), set[NodeId]()
    for targets, evidence in queries:
        tables.update(find_unset_tables(network, targets, evidence))
        confounders.update(find_latent_confounders(network, targets, evidence))
    sentences = (
        describe_unset_tables(network, network.in_order(tables), subject),
        describe_latent_confounders(network, network.in_order(confounders)),
    )
    return [sentence for sentence in sentences if sentence]


def describe_latent_confounders(network: Network, confounders: Sequence[NodeId]) -> str:
    """Return a sentence on the latent `confounders` of an intervention; empty if there are none."""
    if not confounders:
        return ""
    noun = "confounders" if len(confounders) > 1 else "confounder"
    return (
        f"The do() figures are computed from tables that involve the latent {noun} "
        f"{listing(network.names(confounders), 5)}, which no data can measure."
    )
