"""What leaves the program in place of case rows: the aggregates that a lesson's steps show."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bneditor.data.counting import tabulate
from bneditor.data.matching import fitted
from bneditor.errors import Error, counted
from bneditor.inference.engine import Engine
from bneditor.inference.inquiry import Inquiry
from bneditor.model.aggregates import Aggregate, CountsSummary, GraphTestSummary
from bneditor.model.dataset import Dataset
from bneditor.model.lesson import Panel, Step
from bneditor.model.network import Network, Node
from bneditor.model.snapshot import Model
from bneditor.model.table import Table
from bneditor.progress import Checkpoint, carry_on
from bneditor.teaching.case import Case
from bneditor.teaching.catalogue import lacks_nodes
from bneditor.teaching.playback import setting
from bneditor.teaching.report import Item, Report, Text, Tone
from bneditor.teaching.topics import audit, counts

CASE_OMITTED = "The case's findings were left out; the Data menu can include them."


def prepare_for_saving(model: Model, check_cancelled: Checkpoint = carry_on) -> Model:
    """Return `model` as its own file holds it.

    Rows that are not to be saved give way to the name of their source, and to the aggregates that
    the steps show in the editor and on the projector.
    """
    model = model.without_case()
    if model.data and model.data.saved:
        return replace(model, aggregates=(), data_source="")
    aggregates = _collect_aggregates(model, (False, True), check_cancelled)
    return replace(model, data=None, aggregates=aggregates, data_source=model.unsaved_data_source)


def prepare_for_copying(model: Model, check_cancelled: Checkpoint = carry_on) -> Model:
    """Return `model` as copied text holds it: with typed counts, but never with rows."""
    if model.data and model.data.is_typed:
        return _redact(model, model.data, ())
    return _redact(model, None, _collect_aggregates(model, (True,), check_cancelled))


def prepare_for_page(model: Model, check_cancelled: Checkpoint = carry_on) -> Model:
    """Return `model` as a web page carries it: with only the figures that the page shows."""
    aggregates = _collect_aggregates(model, (True,), check_cancelled)
    if model.data and model.data.is_typed and _shows_every_cell(aggregates, model.data):
        return _redact(model, model.data, ())
    return _redact(model, None, aggregates)


def describe_unsaved_rows(data: Dataset) -> str:
    """Return a sentence that says which rows a file lacks."""
    source = f" from {data.source}" if data.source else ""
    return f"The data{source} ({counted(data.cases, 'case')}) are not saved in the model's file."


def describe_saved_step(model: Model, step: Step) -> Report:
    """Return the editor's report of a data step. Raises `Error` if its figures are not at hand."""
    summary = _summarise_step(model, step, False, carry_on)
    if isinstance(summary, CountsSummary):
        return counts.describe_summary(summary)
    report = audit.describe_summary(summary, model.network)
    # Without rows, a click on an independence has no counts to open.
    blocks = [
        block._replace(action=None) if isinstance(block, Item) else block
        for block in report.blocks
        if not (isinstance(block, Text) and block.tone is Tone.HINT)
    ]
    return replace(report, blocks=blocks)


def _collect_aggregates(
    model: Model, projections: Iterable[bool], check_cancelled: Checkpoint
) -> tuple[Aggregate, ...]:
    aggregates: list[Aggregate] = []
    steps = [step for step in model.lesson if step.shows_data and not lacks_nodes(step)]
    for is_projected in projections:
        for step in steps:
            check_cancelled()
            with suppress(Error):  # the step then shows no figures, so there are none to keep
                summary = _summarise_step(model, step, is_projected, check_cancelled)
                if summary not in aggregates:
                    aggregates.append(summary)
    return tuple(aggregates)


def _summarise_step(
    model: Model, step: Step, is_projected: bool, check_cancelled: Checkpoint
) -> Aggregate:
    """The projector shows the part of the graph in view and the observed groups; the editor all."""
    shown, step, _ = setting(replace(model, lesson=(step,)), 0, whole=not is_projected)
    in_view = shown.network.names(step.view)
    aggregates = tuple(
        summary
        for summary in model.aggregates
        if not isinstance(summary, GraphTestSummary) or summary.parents.keys() >= set(in_view)
    )
    inquiry = Inquiry(Engine(shown), check_cancelled)
    case = Case(inquiry, step.evidence, step.asked, step.against, step.state)
    case = replace(case, data=model.data, aggregates=aggregates)
    if step.panel is Panel.COUNTS:
        return counts.get_summary(case, use_evidence=is_projected)
    return audit.get_summary(case)


def _shows_every_cell(aggregates: Iterable[Aggregate], data: Dataset) -> bool:
    """Whether tables over all the columns of `data`, with no state pooled, cover all its cases."""
    group_sizes: dict[tuple[str, ...], dict[tuple[str, ...], int]] = {}
    for summary in aggregates:
        if isinstance(summary, CountsSummary) and len(summary.names) == len(data.columns):
            for table in summary.tables:
                if np.shape(table.counts) == (len(summary.y_states), len(summary.x_states)):
                    sizes = group_sizes.setdefault(summary.split, {})
                    sizes[table.group] = sum(map(sum, table.counts))
    return any(sum(sizes.values()) == data.cases for sizes in group_sizes.values())


def _redact(model: Model, data: Dataset | None, aggregates: tuple[Aggregate, ...]) -> Model:
    """The counts of a learned table are a contingency table too, so they need `data` to stay."""
    network = model.network
    hidden = [node.id for node in network if not (data and _has_counts_of(data, network, node))]
    return replace(
        model.without_case(),
        network=network.without_counts(hidden),
        data=data,
        aggregates=aggregates,
        data_source="",
        training=None,  # its digests are of those counts
    )


def _has_counts_of(data: Dataset, network: Network, node: Node) -> bool:
    table = node.distribution
    if not isinstance(table, Table) or table.counts is None:
        return False
    columns, family = data.by_node(network), (*node.parents, node.id)
    with suppress(Error, KeyError):
        expected = tabulate([fitted(columns[n], network[n]) for n in family], data.counts)
        return bool((np.isnan(table.counts) | (table.counts == expected)).all())
    return False
