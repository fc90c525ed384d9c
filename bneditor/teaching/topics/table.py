"""A node's table, to be read and not edited."""

from bneditor.model.gate import Gate
from bneditor.model.table import Table, row_condition
from bneditor.notation import format_precise
from bneditor.teaching.case import Case
from bneditor.teaching.parameters import agrees, columns, definitions, headings, unset_meaning
from bneditor.teaching.report import Grid, Report, Text
from bneditor.teaching.topics.factorisation import conditional

MOST_ROWS = 64
MOST_STATES = 6


def write(case: Case, report: Report) -> None:
    network, node = case.network, case.network[case.node]
    found, parents = node.distribution, network.names(node.parents)
    if not isinstance(found, Table):
        report.add(*map(Text, definitions(network, node, MOST_ROWS)))
    else:
        report.say(conditional(node.name, parents))
    if not node.continuous and len(found.rows):
        _write_grid(case, report)
    if len(found.rows) > MOST_ROWS:
        report.aside(f"The first {MOST_ROWS} of its {len(found.rows):,} rows are shown.")
    if found.has_unset:
        report.aside(f"Rows that nobody has filled in {unset_meaning(node)}.")


def _write_grid(case: Case, report: Report) -> None:
    network, node = case.network, case.network[case.node]
    bands, names = headings(network, node), columns(network, node)
    rows = []
    for index, row in enumerate(node.distribution.rows[:MOST_ROWS, :MOST_STATES].tolist()):
        plain = isinstance(node.distribution, Gate)
        numbers = (f"{value:.12g}" if plain else format_precise(value, digits=4) for value in row)
        rows.append([*(label for _, label in row_condition(index, bands)), *numbers])
    lit = {index for index in range(len(rows)) if agrees(network, node, index, case.evidence)}
    report.add(
        Grid([*(name for name, _ in bands), *names[:MOST_STATES]], rows, len(bands), lit=lit)
    )
    if len(names) > MOST_STATES:
        report.aside(f"The first {MOST_STATES} of its {len(names):,} states are shown.")
