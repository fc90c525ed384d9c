"""The graph's verdict held against the numbers."""

import functools
import itertools
import math

import numpy as np

from bneditor.inference.dependence import Verdict, dependence, differs
from bneditor.inference.inquiry import MOST_QUERIES
from bneditor.model.dag import NodeId
from bneditor.model.evidence import shown_as
from bneditor.notation import format_bits, format_moments, format_precise, format_precise_pair
from bneditor.teaching.case import Case
from bneditor.teaching.curves import find_moment_digits, have_equal_moments
from bneditor.teaching.report import Grid, Heading, Marks, Report, tagged

_MOST_ROWS = 120


def _write_densities(case: Case, given: NodeId, other: NodeId, report: Report) -> None:
    """In place of a joint table: the continuous node under a few findings on the other."""
    evidence, now = case.others, case.inquiry.given(case.others).density(other)
    labels, rows, marked = ["any"], [now], set()
    for finding in case.samples(given):
        if (result := case.inquiry.given({**evidence, given: finding})).possible:
            after = result.density(other)
            marked |= set() if after.is_close(now) else {len(rows)}
            labels.append(shown_as(case.network[given], finding))
            rows.append(after)
    digits = max((find_moment_digits(now, rows[index]) for index in marked), default=3)
    lines = [
        [label, *format_moments(density.mean, density.sd, digits)]
        for label, density in zip(labels, rows, strict=True)
    ]
    report.add(Heading(f"{case.name(other)}, given {case.name(given)}"))
    report.add(Grid([case.name(given), "mean", "deviation"], lines, 1, marked))
    if any(have_equal_moments(now, rows[index]) for index in marked):
        report.aside("A marked row with the first row's mean and deviation differs in its shape.")
    report.gloss(
        "The mean and the standard deviation. ≠ marks a density that differs from the first."
    )


def _format_cell(joint: float, product: float, is_different: bool) -> tuple[str, str]:
    if not is_different:
        return format_precise(joint), format_precise(joint)
    return format_precise_pair(joint, product)


def write(case: Case, report: Report) -> None:
    evidence = case.others
    found = dependence(case.inquiry, case.first, case.second, evidence)
    pair = f"{case.set_name(case.first)} and {case.set_name(case.second)}"
    opening = f"{pair}, {case.given_phrase(evidence)}: {found.verdict}."
    continuous = case.network.continuous([*case.first, *case.second])
    unset_tables = case.find_unset_tables([*case.first, *case.second], [evidence])
    if unset_tables and found.verdict is not Verdict.SEPARATED:
        report.verdict(opening)
    elif found.verdict is Verdict.SEPARATED:
        report.verdict(f"{opening} No choice of tables could make them dependent.")
    elif found.verdict is Verdict.DEPENDENT:
        about = "about " * bool(continuous and found.bits < math.inf)
        report.verdict(f"{opening} Their mutual information is {about}{format_bits(found.bits)}.")
    elif continuous:
        report.verdict(f"{opening} A path is open, but these numbers send nothing along it.")
    else:
        report.verdict(
            f"{opening} A path is open, but these numbers send nothing along it: every "
            "combination of their states has the product of its parts."
        )
    case.note_unset_tables(report, unset_tables)
    case.note_set_aside(report)
    if found.average_bits is not None:
        elsewhere = found.average_bits and not found.bits
        report.say(
            "For other states of the observed nodes they are dependent. "
            * bool(elsewhere)
            + "Averaged over all states of the observed nodes, the conditional mutual "
            f"information is {format_bits(found.average_bits)}."
        )
    elif evidence and found.verdict is Verdict.INDEPENDENT:
        report.aside("This holds for these findings; others on the same nodes were not tried.")
    nodes = [*case.first, *case.second]
    # A tag "Y" on one node would be misread beside another that is named Y.
    first, second = (
        ("first", "second") if {"X", "Y"} & {node.name for node in case.network} else ("X", "Y")
    )
    report.marks = Marks(tagged(case.first, first) | tagged(case.second, second))
    if unset_tables:
        return
    if continuous:
        if len(nodes) == 2:
            given, other = sorted(nodes, key=continuous.__contains__)
            _write_densities(case, given, other, report)
        return
    if len(nodes) > 3 or case.inquiry.joint_queries(nodes) > MOST_QUERIES:
        report.aside("The joint table is shown for two or three nodes without very many states.")
        return

    joint = case.inquiry.joint(nodes, evidence)
    marginals = [case.inquiry.given(evidence).posterior(node) for node in nodes]
    product = functools.reduce(np.multiply.outer, marginals)
    different = differs(joint, product)
    cells = list(itertools.islice(np.ndindex(joint.shape), _MOST_ROWS))
    rows = [
        [
            *(case.network[node].states[state] for node, state in zip(nodes, cell, strict=True)),
            *_format_cell(float(joint[cell]), float(product[cell]), bool(different[cell])),
        ]
        for cell in cells
    ]
    marked = {index for index, cell in enumerate(cells) if different[cell]}
    report.add(Heading("The joint beside the product of its marginals"))
    report.add(Grid([*case.network.names(nodes), "joint", "product"], rows, len(nodes), marked))
    count = int(different.sum())
    report.aside(
        (f"{count:,} of the {joint.size:,} cells differ (≠)." if count else "No cell differs.")
        + f" The first {_MOST_ROWS} are shown." * (joint.size > _MOST_ROWS)
        + " With three nodes, the product takes all three as independent." * (len(nodes) == 3)
    )
