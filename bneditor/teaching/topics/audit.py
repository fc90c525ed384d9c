"""What the data say against a graph."""

import weakref
from collections import deque

from bneditor import progress
from bneditor.data.auditing import Audit, audit
from bneditor.data.matching import is_sketch
from bneditor.data.summaries import summarise_audit
from bneditor.errors import ModelError, counted
from bneditor.model.aggregates import GraphTestSummary, IndependenceClaim
from bneditor.model.dataset import Dataset
from bneditor.model.network import Network
from bneditor.notation import format_p_value
from bneditor.teaching.case import Case
from bneditor.teaching.report import Heading, Item, Marks, OpenCounts, Report, tagged
from bneditor.teaching.topics.counts import figures

MOST_LISTED = 40
# Every save and autosave needs the summary, which takes a second on large data.
_summary_cache: deque[tuple[weakref.ref[Dataset], object, GraphTestSummary]] = deque(maxlen=8)


def write(case: Case, report: Report) -> None:
    described = describe_summary(get_summary(case), case.network)
    report.blocks, report.marks = described.blocks, described.marks


def get_summary(case: Case) -> GraphTestSummary:
    """Test the graph on the rows of `case`, or else find its saved test.

    Raises `ModelError` if there is neither.
    """
    network = case.network
    if case.data is not None:
        with progress.reporting(lambda _: case.inquiry.checkpoint()):
            return _test_graph(network, case.data)
    saved = [summary for summary in case.aggregates if isinstance(summary, GraphTestSummary)]
    if not saved:
        raise ModelError("This model holds no data. Open the data to test the graph.")
    if not (applicable := [summary for summary in saved if summary.applies_to(network)]):
        raise ModelError("The graph has changed since it was tested. Open the data to test it.")
    return max(applicable, key=lambda summary: len(summary.parents))


def _test_graph(network: Network, data: Dataset) -> GraphTestSummary:
    structure = [(n.id, n.name, n.identifier, n.states, n.parents, is_sketch(n)) for n in network]
    for cached_data, cached_structure, summary in _summary_cache.copy():  # other threads append
        if cached_data() is data and cached_structure == structure:
            return summary
    summary = summarise_audit(audit(network, data), network, MOST_LISTED)
    _summary_cache.append((weakref.ref(data), structure, summary))
    return summary


def describe(result: Audit, network: Network, max_rejected: int | None) -> Report:
    return describe_summary(summarise_audit(result, network, max_rejected), network)


def describe_summary(summary: GraphTestSummary, network: Network) -> Report:
    report, rejected, total = Report(), summary.rejected, summary.test_count
    tested = "the one independence" if total == 1 else f"the {total:,} independencies"
    if not total:
        report.verdict("The graph implies no independence that these data can test.")
    elif not rejected:
        verb = "do not reject" if total == 1 else "reject none of"
        report.verdict(f"The data {verb} {tested} tested. Other graphs may fit them as well.")
    else:
        share = f"{summary.rejected_count:,} of " * (total > 1)
        report.verdict(f"The data reject {share}{tested} tested: the graph lacks some dependence.")
        report.add(Heading("Rejected"), *(_item(claim, network) for claim in rejected))
        if summary.rejected_count > len(rejected):
            report.aside(f"The {len(rejected)} clearest are listed.")
        links = [_ends(claim, network) for claim in rejected]
        report.marks = Marks(links=links, key={"links": "dependent in the data"})
    if kept := summary.not_rejected:
        is_complete = summary.rejected_count + len(kept) == total
        title = "Not rejected" if is_complete else "Not rejected, the nearest first"
        report.add(Heading(title), *(_item(claim, network) for claim in kept))
    if total:
        dashes = " A dashed line on the canvas joins each rejected pair." * bool(rejected)
        report.hint(f"Click one for its counts.{dashes}")
    if summary.untested_count:
        report.aside(
            f"Not tested: {counted(summary.untested_count, 'pair')} that only nodes without a "
            "column separate, or that do not vary."
        )
    report.gloss(
        "Each pair that no arrow joins is tested once. Holm's correction keeps the chance of any "
        f"false rejection within {summary.level:.3g}, where the counts are large enough."
    )
    return report


def _ends(claim: IndependenceClaim, network: Network) -> tuple[int, int]:
    return network.named(claim.y).id, network.named(claim.x).id


def _item(claim: IndependenceClaim, network: Network) -> Item:
    given, outcome = claim.given, claim.test
    ends = _ends(claim, network)
    return Item(
        f"{claim.x} ⊥ {claim.y}" + f" | {', '.join(given)}" * bool(given),
        f"Corrected {format_p_value(claim.corrected)}, from {figures(outcome)}.",
        "" if outcome.reliable else "small counts",
        Marks(tagged(ends, "⊥") | tagged(network.ids(given), "given"), links=[ends]),
        OpenCounts(ends[1], ends[0], network.ids(given)),
    )
