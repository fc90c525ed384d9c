"""The table entries that a posterior depends on most."""

import itertools

from bneditor.inference.sensitivity import levers, owners
from bneditor.inference.variation import entries, most_tried
from bneditor.teaching.case import Case
from bneditor.teaching.parameters import meaning
from bneditor.teaching.report import Marks, OpenCell, Report, Span

_MOST_LEVERS = 12


def write(case: Case, report: Report) -> None:
    evidence, network = case.others, case.network
    found = levers(case.inquiry, case.node, case.state, evidence, _MOST_LEVERS)
    now = case.quantity(evidence)
    opening = f"{case.subject} is {case.amount(now)} {case.given_phrase(evidence)}."
    if not found:
        report.verdict(f"{opening} No table entry between 0 and 1 moves it noticeably.")
        case.note_set_aside(report)
        return
    in_equations = network.continuous(lever.node for lever in found)
    what = "one number, or a probability's odds," if in_equations else "one entry's odds"
    report.verdict(f"{opening} Each bar shows where it would go if {what} were halved or doubled.")
    case.note_set_aside(report)
    report.hint("Click a bar to open its cell.")
    ends = [now] + [end for lever in found for end in (lever.halved, lever.doubled)]
    for lever in found:
        entry = meaning(network, network[lever.node], lever.row, lever.state)
        # The bar reaches the answer as it is, even where both ends lie on one side of that.
        reach = sorted((lever.halved, lever.doubled, now))
        drawn = (lever.halved, lever.doubled) if reach[1] == now else (reach[0], reach[2])
        report.add(
            Span(
                f"{entry}{':' if lever.node in in_equations else ' ='} {lever.value:.6g}",
                " to ".join(case.format_quantity_pair(lever.halved, lever.doubled)),
                *drawn,
                min(ends),
                max(ends),
                now,
                Marks({lever.node: "this table"}),
                OpenCell(lever.node, lever.row, lever.state),
            )
        )
    report.aside(
        "The rest of the row keeps its proportions. Entries of 0 and 1 are left as they are."
    )
    most = most_tried(network)
    if any(itertools.islice(entries(owners(network, case.node, evidence)[1]), most, None)):
        report.aside(f"Of the numbers that have to be tried one by one, only {most} were.")
